/* A walk of a 9x9's tree, as Python sees it: an iterator of events, to the contract in _core/walk.py.
 *
 * It reads and writes its meter itself, since a generator that did so would take longer than
 * finding a solution does.
 */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdatomic.h>
#include <structmember.h>

#include "sudoku9.h"

#define QUICK 4000  /* nodes, under a millisecond: not worth releasing the GIL for */
#define SLICE 40000 /* nodes between returns to Python in a count: a few milliseconds */

static const Sudoku9Engine *_Atomic engine;

/* Interned on import, which makes SOLUTION the very object that walk.py has. */
enum { SOLUTION, FUEL, MAX_DEPTH, GRID_RULES, GRID_SYMBOLS, GRID_CELLS, NAMES };
static const char *const spellings[NAMES] = {"solution", "fuel",     "max_depth",
                                             "_rules",   "_symbols", "_cells"};
static PyObject *names[NAMES];

static bool read_cells(PyObject *cells, uint8_t clues[81]) {
    uint8_t odd = !PyBytes_Check(cells) || PyBytes_GET_SIZE(cells) != 81;
    if (!odd) {
        memcpy(clues, PyBytes_AS_STRING(cells), 81);
        for (int i = 0; i < 81; i++) odd |= clues[i] > 9;
    }
    if (odd) PyErr_SetString(PyExc_ValueError, "expected 81 bytes from 0 to 9");
    return !odd;
}

typedef struct {
    PyObject_HEAD
    PyObject *cells, *wrap, *meter, *stop;
    const Sudoku9Engine *engine;
    atomic_bool busy;
    uint8_t clues[81];
    Count count;   /* up to two solutions: with fewer, there is no order to keep */
    uint64_t paid; /* those of the count's nodes that the meter has been charged for */
    Walk *walk;    /* NULL until the tree is needed */
    int max_depth;
} Walker;

static bool seek(Walker *self, Position start, Position stop) {
    if (!(self->walk = malloc(sizeof(Walk)))) return false;
    self->engine->seek(self->walk, self->clues, start, stop);
    return true;
}

/* No node has more than nine children, so larger indices are all alike. */
static bool read_position(PyObject *tuple, uint8_t indices[83], Position *position) {
    *position = (Position){indices, 0};
    if (tuple == Py_None) return true;
    Py_ssize_t n = PyTuple_Size(tuple);
    for (Py_ssize_t i = 0; i < n && i < 83; i++) {
        Py_ssize_t index = PyNumber_AsSsize_t(PyTuple_GET_ITEM(tuple, i), NULL);
        if (index < 0 && !PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, "no such position");
        if (index < 0) return false;
        indices[position->length++] = index < 9 ? index : 9;
    }
    return n >= 0;
}

static PyObject *walker_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *cells, *wrap, *meter, *start = Py_None, *stop = Py_None;
    if (!PyArg_UnpackTuple(args, "Walker", 3, 5, &cells, &wrap, &meter, &start, &stop)) return NULL;
    Walker *self = (Walker *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->cells = Py_NewRef(cells);
    self->wrap = Py_NewRef(wrap);
    self->meter = Py_NewRef(meter);
    self->stop = Py_NewRef(stop);
    self->engine = engine;
    uint8_t indices[2][83];
    Position from, to;
    if (read_cells(cells, self->clues) && read_position(start, indices[0], &from) &&
        read_position(stop, indices[1], &to) &&
        (start == Py_None || seek(self, from, to) || PyErr_NoMemory()))
        return (PyObject *)self;
    Py_DECREF(self);
    return NULL;
}

static int walker_traverse(Walker *self, visitproc visit, void *arg) {
    Py_VISIT(self->wrap);
    Py_VISIT(self->meter);
    return 0;
}

static void walker_free(Walker *self) {
    PyObject_GC_UnTrack(self);
    if (self->walk) free(self->walk->count.stack);
    free(self->walk);
    free(self->count.stack);
    Py_DECREF(self->cells);
    Py_DECREF(self->wrap);
    Py_DECREF(self->meter);
    Py_DECREF(self->stop);
    Py_TYPE(self)->tp_free(self);
}

/* The depth of the next node, or -1 if there is none. */
static int next_depth(const Walker *self) {
    const Count *s = &self->count;
    return self->walk ? self->walk->depth : !s->nodes || s->size || self->paid < s->nodes ? 0 : -1;
}

/* Count, a little ahead of the fuel, until that decides the puzzle or finds a second solution. */
static bool count_first(Walker *self, Stretch *left) {
    Count *s = &self->count;
    if (!s->nodes && !self->engine->begin(s, self->clues, 2)) return false;
    if (!self->engine->run(s, 2, self->paid + QUICK)) return false;
    if (s->found > 1) return seek(self, (Position){0}, (Position){0});
    uint64_t payment = Py_MIN(left->fuel, s->nodes - self->paid);
    left->fuel -= payment;
    self->paid += payment;
    left->quota -= s->found && next_depth(self) < 0;
    return true;
}

/* As a generator does, refuse a second thread. */
static bool enter(Walker *self) {
    return !atomic_exchange(&self->busy, true) ||
           PyErr_Format(PyExc_ValueError, "this search is already running");
}

static void leave(Walker *self) { atomic_store_explicit(&self->busy, false, memory_order_release); }

static bool get(PyObject *meter, int name, long *value) {
    PyObject *number = PyObject_GetAttr(meter, names[name]);
    *value = number ? PyLong_AsLong(number) : -1;
    Py_XDECREF(number);
    return *value != -1 || !PyErr_Occurred();
}

static bool set(PyObject *meter, int name, long value) {
    PyObject *number = PyLong_FromLong(value);
    bool ok = number && !PyObject_SetAttr(meter, names[name], number);
    Py_XDECREF(number);
    return ok;
}

/* Run for one stretch on the meter's fuel. */
static bool advance(Walker *self, Stretch *left, bool counting) {
    long fuel, max_depth;
    if (next_depth(self) < 0) return true;
    if (!get(self->meter, FUEL, &fuel)) return false;
    fuel -= left->fuel = Py_MIN(fuel, counting ? SLICE : QUICK);
    bool ok = self->walk ||
              (counting ? seek(self, (Position){0}, (Position){0}) : count_first(self, left));
    if (ok && self->walk) {
        PyThreadState *thread = left->fuel > QUICK ? PyEval_SaveThread() : NULL;
        ok = self->engine->walk(self->walk, left);
        if (thread) PyEval_RestoreThread(thread);
    }
    if (!ok) return PyErr_NoMemory();
    if (!set(self->meter, FUEL, fuel + (long)left->fuel)) return false;
    if (left->max_depth <= self->max_depth) return true;
    self->max_depth = left->max_depth;
    return get(self->meter, MAX_DEPTH, &max_depth) &&
           set(self->meter, MAX_DEPTH, Py_MAX(max_depth, left->max_depth));
}

static PyTypeObject *event_type; /* the named tuple `Event`, which Python hands over on import */

static PyObject *report_as(PyObject *module, PyObject *type) {
    if (!PyType_Check(type) || !PyType_IsSubtype((PyTypeObject *)type, &PyTuple_Type))
        return PyErr_Format(PyExc_TypeError, "expected a named tuple");
    Py_XSETREF(event_type, (PyTypeObject *)Py_NewRef(type));
    Py_RETURN_NONE;
}

static PyObject *event(PyObject *kind, PyObject *state, int depth) {
    if (!event_type) return PyErr_Format(PyExc_RuntimeError, "call report_as() first");
    PyObject *number = PyLong_FromLong(depth);
    PyObject *tuple = number ? event_type->tp_alloc(event_type, 4) : NULL;
    PyObject *fields[] = {kind, state, Py_None, number};
    for (int i = 0; tuple && i < 4; i++) PyTuple_SET_ITEM(tuple, i, Py_NewRef(fields[i]));
    Py_XDECREF(number);
    return tuple;
}

static PyObject *walker_next(Walker *self) {
    if (!enter(self)) return NULL;
    Stretch left = {.quota = 1};
    bool ok = advance(self, &left, false);
    int depth = next_depth(self);
    const uint8_t *solution = self->walk ? self->walk->solution : self->count.solution;
    PyObject *cells = ok && !left.quota ? PyBytes_FromStringAndSize((char *)solution, 81) : NULL;
    leave(self);
    if (!cells) return ok && left.quota && depth >= 0 ? event(Py_None, Py_None, depth) : NULL;
    PyObject *state = PyObject_CallOneArg(self->wrap, cells);
    PyObject *found = state ? event(names[SOLUTION], state, left.depth) : NULL;
    Py_DECREF(cells);
    Py_XDECREF(state);
    return found;
}

static PyObject *walker_skip(Walker *self, PyObject *args) {
    unsigned long long quota;
    if (!PyArg_ParseTuple(args, "K", &quota) || !enter(self)) return NULL;
    Stretch left = {.quota = quota};
    bool ok = advance(self, &left, true);
    int depth = next_depth(self);
    leave(self);
    return ok ? Py_BuildValue("Ki", quota - left.quota, depth) : NULL;
}

static PyObject *walker_position(Walker *self, PyObject *unused) {
    if (!enter(self)) return NULL;
    int depth = next_depth(self);
    PyObject *position = depth < 0 ? Py_NewRef(Py_None) : PyTuple_New(depth);
    for (int d = 1; position && d <= depth; d++) {
        PyObject *index = PyLong_FromLong(self->walk->frames[d].next - (d < depth));
        if (index) PyTuple_SET_ITEM(position, d - 1, index);
        else Py_CLEAR(position);
    }
    leave(self);
    return position;
}

static PyObject *walker_run(PyObject *self, PyObject *unused) { return Py_NewRef(self); }

#define MEMBER(name) {#name, T_OBJECT_EX, offsetof(Walker, name), READONLY, NULL}

static PyTypeObject WalkerType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._sudoku9.Walker",
    .tp_basicsize = sizeof(Walker),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = walker_new,
    .tp_traverse = (traverseproc)walker_traverse,
    .tp_dealloc = (destructor)walker_free,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = (iternextfunc)walker_next,
    .tp_methods = (PyMethodDef[]){{"run", walker_run, METH_NOARGS, NULL},
                                  {"skip", (PyCFunction)walker_skip, METH_VARARGS, NULL},
                                  {"position", (PyCFunction)walker_position, METH_NOARGS, NULL},
                                  {0}},
    .tp_members = (PyMemberDef[]){MEMBER(cells), MEMBER(wrap), MEMBER(meter), MEMBER(stop), {0}},
};
