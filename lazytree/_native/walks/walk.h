/* What the three walks share: the tree's functions, the nodes that are kept, and their events.
 *
 * A Python walk is a generator. Here, `step` runs to the next event and returns its kind, and a
 * `phase` remembers where to go on. Nodes are kept in a flat array of records, and a record gets
 * its `Link` only if Python asks for one.
 *
 * Any call into Python, and any release of a reference, may run the user's code, which may look at
 * the walk or start the garbage collector. So the arrays are whole at each such point. They cannot
 * move meanwhile, since a walk that is running refuses to be run again.
 */
#ifndef WALKS_WALK_H
#define WALKS_WALK_H

#include "counters.h"

#define NO_PARENT (-1)
#define POLL_EVERY 32 /* turns of a walk's loop */

typedef struct {
    PyObject *edge, *node;
    PyObject *link; /* NULL until it is needed */
    Py_ssize_t parent;
} Record;

/* The fields of a `Link` that only some walks know. The cost is borrowed. */
typedef struct {
    Py_ssize_t index;
    PyObject *cost;
} Details;

typedef struct Walk {
    PyObject_HEAD
    Outcome (*step)(struct Walk *);
    Details (*details)(struct Walk *, Py_ssize_t record);
    Counters *meter;
    PyObject *spec, *edges;
    PyObject *goal, *key; /* NULL if every node is a goal, or if there is no key */
    PyObject *test;       /* NULL if every node is valid */
    bool test_is_for_bad; /* `prune(bad)` is tested directly, which saves a call for each node */
    bool labelled, expand_goals;
    Py_ssize_t limit; /* -1 if there is none */
    PyObject *seen;   /* the set of keys, for the walks that visit each once */
    Length *frontier; /* NULL for a stack, whose length is the depth */
    ARRAY(Record) records;
    Py_ssize_t current, depth; /* the record of the latest event, and its depth */
    unsigned turns;
    bool running, finished;
} Walk;

static bool read_function(PyObject *spec, const char *name, PyObject *absent, PyObject **field) {
    if (!take_attribute(spec, name, field)) return false;
    if (*field == absent) Py_CLEAR(*field);
    return true;
}

static bool read_flag(PyObject *spec, const char *name, bool *field) {
    int truth = truth_of(PyObject_GetAttrString(spec, name));
    *field = truth > 0;
    return truth >= 0;
}

static bool read_limit(Walk *walk) {
    PyObject *limit = PyObject_GetAttrString(walk->spec, "limit");
    if (!limit) return false;
    walk->limit = limit == Py_None ? -1 : PyNumber_AsSsize_t(limit, NULL);
    Py_DECREF(limit);
    return !PyErr_Occurred();
}

static bool read_test(Walk *walk) {
    if (!read_function(walk->spec, "valid", Py_None, &walk->test)) return false;
    if (!walk->test) return true;
    PyObject *bad = PyObject_CallOneArg(core.opposite, walk->test);
    if (!bad) return false;
    walk->test_is_for_bad = bad != Py_None;
    if (walk->test_is_for_bad) Py_SETREF(walk->test, Py_NewRef(bad));
    Py_DECREF(bad);
    return true;
}

/* A new walk of any of the three types. It has evaluated nothing of the tree. */
static Walk *new_walk(PyTypeObject *type, PyObject *spec, PyObject *meter) {
    Walk *walk = require_connection() ? (Walk *)type->tp_alloc(type, 0) : NULL;
    if (!walk) return NULL;
    walk->spec = Py_NewRef(spec);
    walk->meter = (Counters *)Py_NewRef(meter);
    if (take_attribute(spec, "edges", &walk->edges) && read_test(walk) && read_limit(walk) &&
        read_function(spec, "goal", core.always, &walk->goal) &&
        read_function(spec, "key", Py_None, &walk->key) &&
        read_flag(spec, "labelled", &walk->labelled) &&
        read_flag(spec, "expand_goals", &walk->expand_goals))
        return walk;
    Py_DECREF(walk);
    return NULL;
}

/* Give a walk a queue's length for its meter to report. */
static bool watch_frontier(Walk *walk) {
    walk->frontier = (Length *)PyType_GenericAlloc(&LengthType, 0);
    return walk->frontier && succeeded(PyObject_CallMethod((PyObject *)walk->meter,
                                                           "watch_frontier", "O", walk->frontier));
}

/* The user's functions may all be built in, and then no bytecode would run. Only the interpreter's
 * loop handles Ctrl-C and lets other threads in, so an empty Python function is called at times. */
static inline bool poll_interpreter(Walk *walk) {
    return ++walk->turns % POLL_EVERY || succeeded(PyObject_CallNoArgs(core.poll));
}

/* Records */

static inline PyObject *node_of(const Walk *walk, PyObject *edge) {
    if (!walk->labelled) return Py_NewRef(edge);
    if (PyTuple_CheckExact(edge) && PyTuple_GET_SIZE(edge) > 1)
        return Py_NewRef(PyTuple_GET_ITEM(edge, 1));
    return PyObject_GetItem(edge, one);
}

/* Add a record for the end of an edge, and make it the current one. This consumes the edge. */
static inline bool push_record(Walk *walk, PyObject *edge, Py_ssize_t parent) {
    PyObject *node = RESERVE(walk->records) ? node_of(walk, edge) : NULL;
    if (!node) {
        Py_DECREF(edge);
        return false;
    }
    walk->current = walk->records.size;
    walk->records.items[walk->records.size++] = (Record){edge, node, NULL, parent};
    return true;
}

static inline void free_record(Record record) {
    Py_XDECREF(record.link);
    Py_XDECREF(record.node);
    Py_XDECREF(record.edge);
}

static inline void pop_record(Walk *walk) {
    free_record(walk->records.items[--walk->records.size]);
}

static inline PyObject *current_node(const Walk *walk) {
    return walk->records.items[walk->current].node;
}

/* Make the link of a record whose parent has one. */
static bool make_link(Walk *walk, Py_ssize_t at, Py_ssize_t depth) {
    Record *records = walk->records.items, *record = &records[at];
    PyObject *parent = record->parent == NO_PARENT ? Py_None : records[record->parent].link;
    Details details = walk->details(walk, at);
    PyObject *level = PyLong_FromSsize_t(depth);
    PyObject *index = level ? PyLong_FromSsize_t(details.index) : NULL;
    PyObject *fields[] = {record->edge, record->node, parent, level, index, details.cost};
    record->link = index ? PyObject_Vectorcall(core.Link, fields, 6, NULL) : NULL;
    Py_XDECREF(level);
    Py_XDECREF(index);
    return record->link != NULL;
}

/* The link of the current record, borrowed. Missing ancestors' are made first, from the top. */
static PyObject *current_link(Walk *walk) {
    Record *records = walk->records.items;
    ARRAY(Py_ssize_t) missing = {NULL, 0, 0};
    bool ok = true;
    for (Py_ssize_t at = walk->current; ok && at != NO_PARENT && !records[at].link;
         at = records[at].parent)
        if ((ok = RESERVE(missing))) missing.items[missing.size++] = at;
    for (Py_ssize_t up = missing.size - 1; ok && up >= 0; up--)
        ok = make_link(walk, missing.items[up], walk->depth - up);
    RELEASE(missing);
    return ok ? records[walk->current].link : NULL;
}

/* The tests of a node. Each gives 1, 0, or -1 if the user's function raised. */

static inline int is_valid(const Walk *walk, PyObject *node) {
    if (!walk->test) return 1;
    int truth = truth_of(call(walk->test, node));
    return truth >= 0 && walk->test_is_for_bad ? !truth : truth;
}

static inline int is_goal(const Walk *walk, PyObject *node) {
    return walk->goal ? truth_of(call(walk->goal, node)) : 1;
}

static inline int is_first_arrival(const Walk *walk, PyObject *node) {
    if (!walk->key) return 1;
    PyObject *key = call(walk->key, node);
    if (!key) return -1;
    Py_ssize_t before = PySet_GET_SIZE(walk->seen);
    int status = PySet_Add(walk->seen, key);
    Py_DECREF(key);
    return status < 0 ? -1 : PySet_GET_SIZE(walk->seen) > before;
}

/* The twin of `classifier(spec, Once())`. */
static inline Outcome classify_once(const Walk *walk, PyObject *node) {
    int truth = is_valid(walk, node);
    if (truth <= 0) return truth ? FAILED : REJECT;
    truth = is_first_arrival(walk, node);
    if (truth <= 0) return truth ? FAILED : DUPLICATE;
    truth = is_goal(walk, node);
    if (truth <= 0) return truth ? FAILED : ENTER;
    return SOLUTION;
}

/* The end of `admit`: note the visit to the current record, and say whether to report it. */
static inline bool must_report(Walk *walk, Outcome kind) {
    if (kind == FAILED) return true;
    reach(walk->meter, walk->depth);
    return kind == SOLUTION || !walk->meter->fuel;
}

static inline bool has_children(const Walk *walk, Outcome kind) {
    return kind == ENTER || (kind == SOLUTION && walk->expand_goals);
}

static inline PyObject *edges_from(const Walk *walk, Py_ssize_t record) {
    return iterator_of(call(walk->edges, walk->records.items[record].node));
}

static PyObject *root_edges(const Walk *walk) {
    return iterator_of(PyObject_CallMethod(walk->spec, "root_edges", NULL));
}

/* Running */

static inline bool enter_walk(Walk *walk) {
    if (walk->running) {
        PyErr_SetString(PyExc_ValueError, "this search is already running");
        return false;
    }
    return walk->running = true;
}

/* As in a generator, a StopIteration from the user's function must not pass for the end. */
static void disguise_stop_iteration(void) {
    if (!PyErr_ExceptionMatches(PyExc_StopIteration)) return;
    PyObject *cause = catch_error();
    PyErr_SetString(PyExc_RuntimeError, "generator raised StopIteration");
    PyObject *error = catch_error();
    PyException_SetContext(error, Py_NewRef(cause));
    PyException_SetCause(error, cause);
    raise_again(error);
}

/* One step of a walk that has been entered. */
static inline Outcome advance_walk(Walk *walk) {
    if (walk->finished) return EXHAUSTED;
    Outcome outcome = walk->step(walk);
    if (outcome == FAILED) {
        walk->finished = true;
        disguise_stop_iteration();
    } else if (outcome == EXHAUSTED) {
        Py_TYPE(walk)->tp_clear((PyObject *)walk);
    }
    return outcome;
}

/* The `Event` of the latest step. */
static PyObject *event_of(Walk *walk, Outcome kind) {
    if (kind == PAUSE)
        return PyObject_CallFunction(core.Event, "OOOn", Py_None, Py_None, Py_None, walk->depth);
    PyObject *link = current_link(walk);
    if (!link) return NULL;
    return PyObject_CallFunction(core.Event, "OOOn", kinds[kind], current_node(walk), link,
                                 walk->depth);
}

static PyObject *walk_next(PyObject *self) {
    Walk *walk = (Walk *)self;
    if (!enter_walk(walk)) return NULL;
    Outcome outcome = advance_walk(walk);
    PyObject *event = outcome <= PAUSE ? event_of(walk, outcome) : NULL;
    walk->running = false;
    return event;
}

/* Garbage collection */

static int walk_traverse(PyObject *self, visitproc visit, void *arg) {
    Walk *walk = (Walk *)self;
    Py_VISIT(walk->meter);
    Py_VISIT(walk->spec);
    Py_VISIT(walk->edges);
    Py_VISIT(walk->goal);
    Py_VISIT(walk->key);
    Py_VISIT(walk->test);
    Py_VISIT(walk->seen);
    for (Py_ssize_t i = 0; i < walk->records.size; i++) {
        Py_VISIT(walk->records.items[i].edge);
        Py_VISIT(walk->records.items[i].node);
        Py_VISIT(walk->records.items[i].link);
    }
    return 0;
}

/* Each type's `tp_clear` marks the walk finished, lets go of its own fields, and calls this. */
static int walk_clear(Walk *walk) {
    while (walk->records.size) pop_record(walk);
    RELEASE(walk->records);
    Py_CLEAR(walk->meter);
    Py_CLEAR(walk->spec);
    Py_CLEAR(walk->edges);
    Py_CLEAR(walk->goal);
    Py_CLEAR(walk->key);
    Py_CLEAR(walk->test);
    Py_CLEAR(walk->seen);
    Py_CLEAR(walk->frontier);
    return 0;
}

static void walk_free(PyObject *self) {
    PyObject_GC_UnTrack(self);
    Py_TRASHCAN_BEGIN(self, walk_free)
    Py_TYPE(self)->tp_clear(self);
    Py_TYPE(self)->tp_free(self);
    Py_TRASHCAN_END
}

static PyTypeObject WalkType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._walks.Walk",
    .tp_basicsize = sizeof(Walk),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = walk_traverse,
    .tp_dealloc = walk_free,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = walk_next,
};

static inline bool is_compiled(PyObject *walk) { return Py_TYPE(walk)->tp_iternext == walk_next; }

#endif
