/* The twin of `python_descent` in _core/depth_first.py, with the position and count of a cursor.
 *
 * The records are the path from the root. Record d came out of the edges of level d, so there are
 * as many levels as records, or one more while the next edge is being pulled.
 */
#include "walk.h"

typedef struct {
    PyObject *edges; /* an iterator, or NULL at the depth limit */
    Py_ssize_t next; /* the index of the edge that it will give next */
} Level;

typedef enum {
    DFS_BEGIN,
    DFS_PULL,        /* take the next edge of the deepest level */
    DFS_ADMIT,       /* the last record waits for fuel and its tests */
    DFS_DESCEND,     /* it has been visited, and has children */
    DFS_PASS,        /* it has been visited, and has none */
    DFS_BACKTRACKED, /* all its children have been visited */
} DepthFirstPhase;

typedef struct {
    Walk walk;
    DepthFirstPhase phase;
    ARRAY(Level) levels;
    PyObject *begin;    /* gives the levels that `seek` has found */
    PyObject *classify; /* the strategy's own tests of a link, or NULL for the usual ones */
} DepthFirst;

/* This consumes the iterator. */
static inline bool push_level(DepthFirst *self, PyObject *edges, Py_ssize_t next) {
    if (!RESERVE(self->levels)) {
        Py_XDECREF(edges);
        return false;
    }
    self->levels.items[self->levels.size++] = (Level){edges, next};
    return true;
}

static inline void pop_level(DepthFirst *self) {
    PyObject *edges = self->levels.items[--self->levels.size].edges;
    Py_XDECREF(edges);
}

/* Take over a `Level` from Python, and with it the link of its parent. */
static bool adopt_level(DepthFirst *self, PyObject *level) {
    Walk *walk = &self->walk;
    PyObject *parent, *edges;
    Py_ssize_t first;
    if (!PyArg_ParseTuple(level, "OOn", &parent, &edges, &first)) return false;
    if (self->levels.size) {
        PyObject *edge = PyObject_GetAttrString(parent, "edge");
        if (!edge || !push_record(walk, edge, walk->records.size - 1)) return false;
        walk->records.items[walk->current].link = Py_NewRef(parent);
    }
    edges = PyObject_GetIter(edges);
    return edges && push_level(self, edges, first);
}

static bool begin_depth_first(DepthFirst *self) {
    PyObject *levels = iterator_of(PyObject_CallNoArgs(self->begin)), *level;
    if (!levels) return false;
    bool ok = true;
    while (ok && (level = PyIter_Next(levels))) {
        ok = adopt_level(self, level);
        Py_DECREF(level);
    }
    Py_DECREF(levels);
    return !PyErr_Occurred();
}

static Outcome classify_in_python(DepthFirst *self) {
    PyObject *link = current_link(&self->walk);
    PyObject *answer = link ? call(self->classify, link) : NULL;
    if (!answer) return FAILED;
    int kind = ENTER;
    while (kind <= SOLUTION && answer != kinds[kind]) kind++;
    if (kind > SOLUTION) PyErr_Format(PyExc_TypeError, "%R is not a kind of node", answer);
    Py_DECREF(answer);
    return kind > SOLUTION ? FAILED : (Outcome)kind;
}

static Outcome step_depth_first(Walk *walk) {
    DepthFirst *self = (DepthFirst *)walk;
    for (;;) {
        switch (self->phase) {
        case DFS_BEGIN:
            if (!begin_depth_first(self)) return FAILED;
            if (!self->levels.size) return EXHAUSTED;
            self->phase = DFS_PULL;
            break;

        case DFS_PULL: {
            if (!poll_interpreter(walk)) return FAILED;
            Py_ssize_t depth = self->levels.size - 1;
            Level *level = &self->levels.items[depth];
            PyObject *edge = level->edges ? next_of(level->edges) : NULL;
            if (edge) {
                if (!push_record(walk, edge, depth - 1)) return FAILED;
                level->next++;
                walk->depth = depth;
                self->phase = DFS_ADMIT;
                break;
            }
            if (PyErr_Occurred()) return FAILED;
            if (!depth) return EXHAUSTED;
            walk->current = walk->depth = depth - 1;
            self->phase = DFS_BACKTRACKED;
            pop_level(self);
            if (!walk->meter->fuel) return BACKTRACK;
            break;
        }

        case DFS_ADMIT: {
            if (!burn(walk->meter)) return PAUSE;
            Outcome kind =
                self->classify ? classify_in_python(self) : classify_once(walk, current_node(walk));
            if (kind == FAILED) return FAILED;
            self->phase = has_children(walk, kind) ? DFS_DESCEND : DFS_PASS;
            if (must_report(walk, kind)) return kind;
            break;
        }

        case DFS_DESCEND: {
            PyObject *edges = NULL;
            if (walk->depth != walk->limit && !(edges = edges_from(walk, walk->current)))
                return FAILED;
            if (!push_level(self, edges, 0)) return FAILED;
            self->phase = DFS_PULL;
            break;
        }

        case DFS_PASS:
            self->phase = DFS_PULL;
            pop_record(walk);
            break;

        case DFS_BACKTRACKED:
            self->phase = DFS_PULL;
            pop_record(walk);
            if (is_overdue(walk->meter, self->levels.size)) return PAUSE;
            break;
        }
    }
}

static Details depth_first_details(Walk *walk, Py_ssize_t record) {
    return (Details){((DepthFirst *)walk)->levels.items[record].next - 1, Py_None};
}

/* The indices, from that of the root, of the first position that has not been visited. This is
 * empty before the walk has begun, and None when it is exhausted. */
static PyObject *depth_first_indices(PyObject *object, PyObject *unused) {
    DepthFirst *self = (DepthFirst *)object;
    PyObject *indices = PyList_New(0); /* first, since only this may start a collection */
    if (!indices || self->phase == DFS_BEGIN) return indices;
    if (!self->begin) {
        Py_DECREF(indices);
        Py_RETURN_NONE;
    }
    Py_ssize_t levels = self->levels.size;
    bool visited = self->phase == DFS_DESCEND || self->phase == DFS_PASS;
    bool on_last_record = visited || self->phase == DFS_ADMIT;
    for (Py_ssize_t depth = 0; indices && depth < levels + visited; depth++) {
        Py_ssize_t index = 0; /* of the first child, if the last record has been visited */
        if (depth < levels) {
            bool on_record = depth < levels - 1 || on_last_record;
            index = self->levels.items[depth].next - on_record;
        }
        PyObject *number = PyLong_FromSsize_t(index);
        if (!number || PyList_Append(indices, number) < 0) Py_CLEAR(indices);
        Py_XDECREF(number);
    }
    return indices;
}

/* Add up to `quota` solutions to the meter. Give the pause that cuts this short, or else None. */
static PyObject *depth_first_count(PyObject *self, PyObject *number) {
    Walk *walk = (Walk *)self;
    long long quota = PyLong_AsLongLong(number);
    if (PyErr_Occurred() || !enter_walk(walk)) return NULL;
    Outcome outcome = ENTER;
    while (quota > 0 && (outcome = advance_walk(walk)) < PAUSE) {
        if (outcome != SOLUTION) continue;
        walk->meter->more_solutions++;
        quota--;
    }
    walk->running = false;
    if (outcome == FAILED) return NULL;
    return outcome == PAUSE ? event_of(walk, PAUSE) : Py_NewRef(Py_None);
}

static PyObject *depth_first_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *spec, *meter, *begin, *classify;
    if (!PyArg_ParseTuple(args, "OO!OO", &spec, &CountersType, &meter, &begin, &classify))
        return NULL;
    DepthFirst *self = (DepthFirst *)new_walk(type, spec, meter);
    if (!self) return NULL;
    self->walk.step = step_depth_first;
    self->walk.details = depth_first_details;
    self->begin = Py_NewRef(begin);
    self->classify = classify == Py_None ? NULL : Py_NewRef(classify);
    if (self->walk.key && !(self->walk.seen = PySet_New(NULL))) Py_CLEAR(self);
    return (PyObject *)self;
}

static int depth_first_traverse(PyObject *object, visitproc visit, void *arg) {
    DepthFirst *self = (DepthFirst *)object;
    Py_VISIT(self->begin);
    Py_VISIT(self->classify);
    for (Py_ssize_t i = 0; i < self->levels.size; i++) Py_VISIT(self->levels.items[i].edges);
    return walk_traverse(object, visit, arg);
}

static int depth_first_clear(PyObject *object) {
    DepthFirst *self = (DepthFirst *)object;
    self->walk.finished = true;
    Py_CLEAR(self->begin);
    Py_CLEAR(self->classify);
    while (self->levels.size) pop_level(self);
    RELEASE(self->levels);
    return walk_clear(&self->walk);
}

static PyMethodDef depth_first_methods[] = {
    {"indices", depth_first_indices, METH_NOARGS, NULL},
    {"count", depth_first_count, METH_O, NULL},
    {NULL},
};

static PyTypeObject DepthFirstType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._walks.DepthFirst",
    .tp_base = &WalkType,
    .tp_basicsize = sizeof(DepthFirst),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = depth_first_new,
    .tp_traverse = depth_first_traverse,
    .tp_clear = depth_first_clear,
    .tp_methods = depth_first_methods,
};
