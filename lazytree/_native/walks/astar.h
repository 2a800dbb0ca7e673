/* The twin of `cheapest_first` in strategies/_astar.py, but for a key under a depth limit.
 *
 * Each node that is pushed keeps a record, and beside it an arrival. A hash table gives the
 * cheapest arrival at each key. It holds only their numbers, so it is a fifth the size of a dict.
 */
#include "heap.h"
#include "walk.h"

#define VACANT (-1)

typedef struct {
    PyObject *cost; /* of the path; NULL until the record has been admitted */
    PyObject *key;
    Py_hash_t hash;
    int32_t depth;
    bool superseded; /* by a cheaper arrival at its key */
    bool yielded;    /* has its key been a solution? */
} Arrival;

typedef enum {
    ASTAR_BEGIN,
    ASTAR_PULL,    /* take the next edge of the parent */
    ASTAR_PUSH,    /* the last record waits for fuel and its tests */
    ASTAR_DISCARD, /* it is invalid, or a duplicate */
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
    Heap heap;
    Py_ssize_t *slots; /* open addressing with linear probing; at most half are taken */
    Py_ssize_t keys;
    int bits; /* there are 2**bits slots */
} AStar;

/* The table of keys */

/* Fibonacci hashing, since the hash of an int is the int, and its low bits may be all alike. */
static inline size_t first_slot(Py_hash_t hash, int bits) {
    return (size_t)((uint64_t)hash * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits));
}

static bool grow_table(AStar *self) {
    int bits = self->slots ? self->bits + 1 : 6;
    size_t size = (size_t)1 << bits, old_size = self->slots ? size / 2 : 0;
    Py_ssize_t *slots = PyMem_New(Py_ssize_t, size);
    if (!slots) return PyErr_NoMemory() != NULL;
    for (size_t slot = 0; slot < size; slot++) slots[slot] = VACANT;
    for (size_t old = 0; old < old_size; old++) {
        Py_ssize_t record = self->slots[old];
        if (record == VACANT) continue;
        size_t slot = first_slot(self->arrivals.items[record].hash, bits);
        while (slots[slot] != VACANT) slot = (slot + 1) & (size - 1);
        slots[slot] = record;
    }
    PyMem_Free(self->slots);
    self->slots = slots;
    self->bits = bits;
    return true;
}

/* The slot that has this arrival's key, or else the vacant one where it belongs. */
static inline Py_ssize_t *find_slot(AStar *self, const Arrival *arrival) {
    if (2 * self->keys >= (Py_ssize_t)1 << self->bits && !grow_table(self)) return NULL;
    size_t mask = ((size_t)1 << self->bits) - 1;
    for (size_t slot = first_slot(arrival->hash, self->bits);; slot = (slot + 1) & mask) {
        if (self->slots[slot] == VACANT) return &self->slots[slot];
        const Arrival *other = &self->arrivals.items[self->slots[slot]];
        if (other->hash != arrival->hash) continue;
        int equal = PyObject_RichCompareBool(other->key, arrival->key, Py_EQ);
        if (equal) return equal > 0 ? &self->slots[slot] : NULL;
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

/* Enter the current record in the table, unless an arrival at its key was as cheap. */
static inline int is_cheapest_arrival(AStar *self) {
    Walk *walk = &self->walk;
    Arrival *arrival = &self->arrivals.items[walk->current];
    if (!walk->key) return 1;
    if (!(arrival->key = call(walk->key, current_node(walk)))) return -1;
    if ((arrival->hash = PyObject_Hash(arrival->key)) == -1) return -1;
    Py_ssize_t *slot = find_slot(self, arrival);
    if (!slot) return -1;
    if (*slot == VACANT) {
        self->keys++;
    } else {
        Arrival *earlier = &self->arrivals.items[*slot];
        int cheaper = is_below(arrival->cost, earlier->cost);
        if (cheaper <= 0) return cheaper;
        earlier->superseded = true;
        arrival->yielded = earlier->yielded;
    }
    *slot = walk->current;
    return 1;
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
    if (!total || !heap_push(&self->heap, total, walk->current)) return FAILED;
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
    if (arrival->superseded) return DUPLICATE;
    int truth = is_goal(walk, current_node(walk));
    if (truth <= 0) return truth ? FAILED : ENTER;
    if (arrival->yielded) return walk->expand_goals ? ENTER : DUPLICATE;
    arrival->yielded = true;
    return SOLUTION;
}

/* The walk */

/* This consumes the edge. */
static inline bool push_arrival(AStar *self, PyObject *edge) {
    Walk *walk = &self->walk;
    if (!push_record(walk, edge, self->parent) || !RESERVE(self->arrivals)) return false;
    walk->depth = 0;
    if (self->parent != NO_PARENT) {
        if (self->arrivals.items[self->parent].depth == INT32_MAX) return PyErr_NoMemory() != NULL;
        walk->depth = self->arrivals.items[self->parent].depth + 1;
    }
    self->arrivals.items[self->arrivals.size++] = (Arrival){.depth = (int32_t)walk->depth};
    return true;
}

static inline void pop_arrival(AStar *self) {
    Arrival last = self->arrivals.items[--self->arrivals.size];
    Py_XDECREF(last.cost);
    Py_XDECREF(last.key);
}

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
            if (edge ? !push_arrival(self, edge) : PyErr_Occurred() != NULL) return FAILED;
            self->phase = edge ? ASTAR_PUSH : ASTAR_POP;
            if (!edge) Py_CLEAR(self->edges);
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
            self->phase = ASTAR_PULL;
            pop_arrival(self);
            pop_record(walk);
            break;

        case ASTAR_POP: {
            if (!self->heap.size) return EXHAUSTED;
            if (!poll_interpreter(walk)) return FAILED;
            if (!burn(walk->meter)) return PAUSE;
            Outcome kind = pop_cheapest(self);
            if (has_children(walk, kind) && walk->depth != walk->limit) self->phase = ASTAR_EXPAND;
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
    if (!grow_table(self) || !watch_frontier(&self->walk)) Py_CLEAR(self);
    return (PyObject *)self;
}

static int astar_traverse(PyObject *object, visitproc visit, void *arg) {
    AStar *self = (AStar *)object;
    Py_VISIT(self->heuristic);
    Py_VISIT(self->edges);
    for (Py_ssize_t i = 0; i < self->arrivals.size; i++) {
        Py_VISIT(self->arrivals.items[i].cost);
        Py_VISIT(self->arrivals.items[i].key);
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
    while (self->arrivals.size) pop_arrival(self);
    RELEASE(self->heap);
    RELEASE(self->arrivals);
    PyMem_Free(self->slots);
    self->slots = NULL;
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
