/* The twin of `_by_level` in strategies/_breadth_first.py.
 *
 * A record is kept only if its node is to be expanded. So the records after `parent` are the queue,
 * and those up to it are the ancestors that a path may need.
 */
#include "walk.h"

typedef enum {
    BFS_BEGIN,
    BFS_PULL,    /* take the next edge of the parent */
    BFS_ADMIT,   /* the last record waits for fuel and its tests */
    BFS_DISCARD, /* it has been visited, and is not to be expanded */
    BFS_DEQUEUE, /* the next record becomes the parent */
} BreadthFirstPhase;

typedef struct {
    Walk walk;
    BreadthFirstPhase phase;
    Py_ssize_t parent;
    Py_ssize_t next_level; /* the first record that is deeper than the parent */
    PyObject *edges;       /* an iterator over those of the parent */
} BreadthFirst;

static Outcome step_breadth_first(Walk *walk) {
    BreadthFirst *self = (BreadthFirst *)walk;
    for (;;) {
        switch (self->phase) {
        case BFS_BEGIN:
            if (!(self->edges = root_edges(walk))) return FAILED;
            self->phase = BFS_PULL;
            break;

        case BFS_PULL: {
            if (!poll_interpreter(walk)) return FAILED;
            PyObject *edge = next_of(self->edges);
            if (edge) {
                if (!push_record(walk, edge, self->parent)) return FAILED;
                self->phase = BFS_ADMIT;
                break;
            }
            if (PyErr_Occurred()) return FAILED;
            Py_CLEAR(self->edges);
            if (!walk->frontier->value) return EXHAUSTED;
            self->phase = BFS_DEQUEUE;
            if (is_overdue(walk->meter, walk->frontier->value)) return PAUSE;
            break;
        }

        case BFS_ADMIT: {
            if (!burn(walk->meter)) return PAUSE;
            Outcome kind = classify_once(walk, current_node(walk));
            bool queued = has_children(walk, kind) && walk->depth != walk->limit;
            walk->frontier->value += queued;
            self->phase = queued ? BFS_PULL : BFS_DISCARD;
            if (must_report(walk, kind)) return kind;
            break;
        }

        case BFS_DISCARD:
            self->phase = BFS_PULL;
            pop_record(walk);
            break;

        case BFS_DEQUEUE:
            walk->frontier->value--;
            if (++self->parent == self->next_level) {
                self->next_level = walk->records.size;
                walk->depth++;
            }
            if (!(self->edges = edges_from(walk, self->parent))) return FAILED;
            self->phase = BFS_PULL;
            break;
        }
    }
}

static Details breadth_first_details(Walk *walk, Py_ssize_t record) {
    return (Details){0, Py_None};
}

static PyObject *breadth_first_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *spec, *meter;
    if (!PyArg_ParseTuple(args, "OO!", &spec, &CountersType, &meter)) return NULL;
    BreadthFirst *self = (BreadthFirst *)new_walk(type, spec, meter);
    if (!self) return NULL;
    self->walk.step = step_breadth_first;
    self->walk.details = breadth_first_details;
    self->parent = NO_PARENT;
    if (!(self->walk.seen = PySet_New(NULL)) || !watch_frontier(&self->walk)) Py_CLEAR(self);
    return (PyObject *)self;
}

static int breadth_first_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(((BreadthFirst *)self)->edges);
    return walk_traverse(self, visit, arg);
}

static int breadth_first_clear(PyObject *object) {
    BreadthFirst *self = (BreadthFirst *)object;
    self->walk.finished = true;
    Py_CLEAR(self->edges);
    return walk_clear(&self->walk);
}

static PyTypeObject BreadthFirstType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._walks.BreadthFirst",
    .tp_base = &WalkType,
    .tp_basicsize = sizeof(BreadthFirst),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = breadth_first_new,
    .tp_traverse = breadth_first_traverse,
    .tp_clear = breadth_first_clear,
};
