/* The twin of `_by_total` in strategies/_astar.py, but for a key under a depth limit.
 *
 * Each node that is pushed has a record, and beside it an arrival. As with the links in Python, a
 * record lasts only while it or a descendant is waiting. Then its place is used again.
 */
#include "heap.h"
#include "keys.h"
#include "walk.h"

#define NO_RECORD (-1)

typedef struct {
    PyObject *cost; /* of the path; NULL until the record has been admitted */
    int32_t key;    /* the number of its entry in `keys` */
    int32_t depth;
    int32_t holders; /* its children's records, and itself until it has been dealt with */
} Arrival;

typedef enum {
    ASTAR_BEGIN,
    ASTAR_PULL,    /* take the next edge of the parent */
    ASTAR_PUSH,    /* the current record waits for fuel and its tests */
    ASTAR_DISCARD, /* the current record is not to be queued, or not to be expanded */
    ASTAR_POP,     /* the cheapest record waits for fuel and its tests */
    ASTAR_EXPAND,  /* the current record becomes the parent */
} AStarPhase;

typedef struct {
    Walk walk;
    AStarPhase phase;
    PyObject *heuristic; /* NULL for Dijkstra */
    Py_ssize_t parent;
    PyObject *edges; /* an iterator over those of the parent */
    ARRAY(Arrival) arrivals;
    Py_ssize_t unused; /* the first record of the free list, which is chained through `parent` */
    Heap heap;
    int64_t pushes;
    Keys keys;
} AStar;

/* Records */

/* Make the current record that of a child of the parent. This consumes the edge. */
static inline bool add_child(AStar *self, PyObject *edge) {
    Walk *walk = &self->walk;
    if (self->unused == NO_RECORD) {
        if (self->arrivals.size == INT32_MAX) PyErr_NoMemory();
        if (PyErr_Occurred() || !RESERVE(self->arrivals) || !RESERVE(walk->records)) {
            Py_DECREF(edge);
            return false;
        }
        self->unused = walk->records.size;
        walk->records.items[walk->records.size++] = (Record){.parent = NO_RECORD};
        self->arrivals.items[self->arrivals.size++] = (Arrival){.cost = NULL};
    }
    PyObject *node = node_of(walk, edge);
    if (!node) {
        Py_DECREF(edge);
        return false;
    }
    walk->current = self->unused;
    walk->depth = 0;
    if (self->parent != NO_PARENT) {
        walk->depth = self->arrivals.items[self->parent].depth + 1;
        self->arrivals.items[self->parent].holders++;
    }
    self->unused = walk->records.items[walk->current].parent;
    walk->records.items[walk->current] = (Record){edge, node, NULL, self->parent};
    self->arrivals.items[walk->current] = (Arrival){.depth = (int32_t)walk->depth, .holders = 1};
    return true;
}

/* Let go of a record, and of each ancestor that nothing else holds. */
static inline void release(AStar *self, Py_ssize_t at) {
    while (at != NO_PARENT && --self->arrivals.items[at].holders == 0) {
        Record record = self->walk.records.items[at];
        self->walk.records.items[at] = (Record){.parent = self->unused};
        self->unused = at;
        Py_CLEAR(self->arrivals.items[at].cost);
        free_record(record);
        at = record.parent;
    }
}

/* Costs. Plain ints and floats take a short way, and all else goes to _support/costs.py. */

/* `checked(spec.cost(edge))`. */
static inline PyObject *price_of(const Walk *walk, PyObject *edge) {
    if (!walk->labelled) return Py_NewRef(one);
    if (PyTuple_CheckExact(edge)) {
        PyObject *price = PyTuple_GET_SIZE(edge) > 2 ? PyTuple_GET_ITEM(edge, 2) : one;
        if (plain_value(price) >= 0) return Py_NewRef(price);
    }
    PyObject *given = PyObject_CallMethod(walk->spec, "cost", "(O)", edge);
    PyObject *price = given ? PyObject_CallOneArg(core.checked, given) : NULL;
    Py_XDECREF(given);
    return price;
}

static inline PyObject *cost_through(const AStar *self, PyObject *edge) {
    if (self->parent == NO_PARENT) return Py_NewRef(zero);
    PyObject *price = price_of(&self->walk, edge);
    PyObject *cost = price ? PyNumber_Add(self->arrivals.items[self->parent].cost, price) : NULL;
    Py_XDECREF(price);
    return cost;
}

/* `below(cost, other)`. Only Python knows how much of a gain in floats is rounding. */
static inline int is_below(PyObject *cost, PyObject *other) {
    double a = plain_value(cost), b = plain_value(other);
    if (a >= b) return 0;
    if (a < b && PyLong_CheckExact(cost) && PyLong_CheckExact(other)) return 1;
    return truth_of(PyObject_CallFunctionObjArgs(core.below, cost, other, NULL));
}

/* The cost plus the heuristic, if that is above zero. */
static inline PyObject *total_of(const AStar *self, PyObject *node, PyObject *cost) {
    if (!self->heuristic) return Py_NewRef(cost);
    PyObject *rest = call(self->heuristic, node);
    if (!rest) return NULL;
    double value = plain_value(rest);
    int positive = isnan(value) ? PyObject_RichCompareBool(rest, zero, Py_GT) : value > 0;
    if (positive <= 0) {
        Py_DECREF(rest);
        return positive ? NULL : Py_NewRef(cost);
    }
    if (isnan(value)) Py_SETREF(rest, PyObject_CallOneArg(core.exact, rest));
    PyObject *total = rest ? PyNumber_Add(cost, rest) : NULL;
    Py_XDECREF(rest);
    return total;
}

/* The tests */

/* Note the current record's cost under its key, unless an arrival there was as cheap. */
static inline int is_cheapest_arrival(AStar *self) {
    Walk *walk = &self->walk;
    Arrival *arrival = &self->arrivals.items[walk->current];
    if (!walk->key) return 1;
    PyObject *key = call(walk->key, current_node(walk));
    if (!key) return -1;
    arrival->key = entry_of(&self->keys, key);
    Py_DECREF(key);
    if (arrival->key < 0) return -1;
    Key *known = &self->keys.entries.items[arrival->key];
    int cheaper = known->cost ? is_below(arrival->cost, known->cost) : 1;
    if (cheaper > 0) Py_XSETREF(known->cost, Py_NewRef(arrival->cost));
    return cheaper;
}

/* `_Frontier.push`. ENTER stands for a node that has been queued. */
static inline Outcome push_current(AStar *self) {
    Walk *walk = &self->walk;
    const Record *record = &walk->records.items[walk->current];
    Arrival *arrival = &self->arrivals.items[walk->current];
    if (!(arrival->cost = cost_through(self, record->edge))) return FAILED;
    int truth = is_valid(walk, record->node);
    if (truth <= 0) return truth ? FAILED : REJECT;
    truth = is_cheapest_arrival(self);
    if (truth <= 0) return truth ? FAILED : DUPLICATE;
    PyObject *total = total_of(self, record->node, arrival->cost);
    if (!total || !heap_push(&self->heap, total, self->pushes++, walk->current)) return FAILED;
    walk->frontier->value = self->heap.size;
    return ENTER;
}

/* `_Frontier.pop`. */
static inline Outcome pop_cheapest(AStar *self) {
    Walk *walk = &self->walk;
    Entry first = self->heap.items[0];
    Arrival *arrival = &self->arrivals.items[first.record];
    walk->current = first.record;
    walk->depth = arrival->depth;
    int hopeless = isnan(first.value) ? PyObject_RichCompareBool(first.total, infinity, Py_EQ)
                                      : first.value == HUGE_VAL;
    if (hopeless < 0 || !heap_drop_first(&self->heap)) return FAILED;
    walk->frontier->value = self->heap.size;
    if (hopeless) return REJECT;
    Key *known = walk->key ? &self->keys.entries.items[arrival->key] : NULL;
    if (known && known->cost != arrival->cost) return DUPLICATE; /* it has been superseded */
    int truth = is_goal(walk, current_node(walk));
    if (truth <= 0) return truth ? FAILED : ENTER;
    if (known && known->yielded) return walk->expand_goals ? ENTER : DUPLICATE;
    if (known) known->yielded = true;
    return SOLUTION;
}

/* The walk */

static Outcome step_astar(Walk *walk) {
    AStar *self = (AStar *)walk;
    for (;;) {
        switch (self->phase) {
        case ASTAR_BEGIN:
            if (!(self->edges = root_edges(walk))) return FAILED;
            self->phase = ASTAR_PULL;
            break;

        case ASTAR_PULL: {
            if (!poll_interpreter(walk)) return FAILED;
            PyObject *edge = next_of(self->edges);
            if (edge) {
                if (!add_child(self, edge)) return FAILED;
                self->phase = ASTAR_PUSH;
                break;
            }
            if (PyErr_Occurred()) return FAILED;
            self->phase = ASTAR_POP;
            Py_CLEAR(self->edges);
            release(self, self->parent);
            break;
        }

        case ASTAR_PUSH: {
            if (!burn(walk->meter)) return PAUSE;
            Outcome kind = push_current(self);
            self->phase = kind == ENTER ? ASTAR_PULL : ASTAR_DISCARD;
            if (kind == ENTER) walk->meter->queued++;
            else if (must_report(walk, kind)) return kind;
            break;
        }

        case ASTAR_DISCARD:
            self->phase = self->edges ? ASTAR_PULL : ASTAR_POP;
            release(self, walk->current);
            break;

        case ASTAR_POP: {
            if (!self->heap.size) return EXHAUSTED;
            if (!poll_interpreter(walk)) return FAILED;
            if (!burn(walk->meter)) return PAUSE;
            Outcome kind = pop_cheapest(self);
            bool expands = has_children(walk, kind) && walk->depth != walk->limit;
            self->phase = expands ? ASTAR_EXPAND : ASTAR_DISCARD;
            if (must_report(walk, kind)) return kind;
            break;
        }

        case ASTAR_EXPAND:
            self->parent = walk->current;
            if (!(self->edges = edges_from(walk, self->parent))) return FAILED;
            self->phase = ASTAR_PULL;
            break;
        }
    }
}

static Details astar_details(Walk *walk, Py_ssize_t record) {
    return (Details){0, ((AStar *)walk)->arrivals.items[record].cost};
}

static PyObject *astar_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *spec, *meter, *heuristic;
    if (!PyArg_ParseTuple(args, "OO!O", &spec, &CountersType, &meter, &heuristic)) return NULL;
    AStar *self = (AStar *)new_walk(type, spec, meter);
    if (!self) return NULL;
    self->walk.step = step_astar;
    self->walk.details = astar_details;
    self->heuristic = heuristic == Py_None ? NULL : Py_NewRef(heuristic);
    self->parent = NO_PARENT;
    self->unused = NO_RECORD;
    if (!watch_frontier(&self->walk)) Py_CLEAR(self);
    return (PyObject *)self;
}

static int astar_traverse(PyObject *object, visitproc visit, void *arg) {
    AStar *self = (AStar *)object;
    Py_VISIT(self->heuristic);
    Py_VISIT(self->edges);
    for (Py_ssize_t i = 0; i < self->arrivals.size; i++) Py_VISIT(self->arrivals.items[i].cost);
    for (Py_ssize_t i = 0; i < self->keys.entries.size; i++) {
        Py_VISIT(self->keys.entries.items[i].key);
        Py_VISIT(self->keys.entries.items[i].cost);
    }
    for (Py_ssize_t i = 0; i < self->heap.size; i++) Py_VISIT(self->heap.items[i].total);
    return walk_traverse(object, visit, arg);
}

static int astar_clear(PyObject *object) {
    AStar *self = (AStar *)object;
    self->walk.finished = true;
    Py_CLEAR(self->heuristic);
    Py_CLEAR(self->edges);
    while (self->heap.size) {
        PyObject *total = self->heap.items[--self->heap.size].total;
        Py_DECREF(total);
    }
    while (self->arrivals.size) {
        PyObject *cost = self->arrivals.items[--self->arrivals.size].cost;
        Py_XDECREF(cost);
    }
    RELEASE(self->heap);
    RELEASE(self->arrivals);
    clear_keys(&self->keys);
    return walk_clear(&self->walk);
}

static PyTypeObject AStarType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._walks.AStar",
    .tp_base = &WalkType,
    .tp_basicsize = sizeof(AStar),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = astar_new,
    .tp_traverse = astar_traverse,
    .tp_clear = astar_clear,
};
