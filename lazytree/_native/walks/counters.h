/* The twin of `Counters` in _core/meter.py: the base of `Meter`, with fields that C can reach. */
#ifndef WALKS_COUNTERS_H
#define WALKS_COUNTERS_H

#include "support.h"

#define PLENTY ((1 << 30) - 1)

typedef struct {
    PyObject_HEAD
    long long fuel, queued;
    Py_ssize_t max_depth, depth;
    double seconds, deadline;
    char paused;
    /* The count of solutions is the sum of these two, since a `Space` may set it to any integer. */
    PyObject *solutions;
    long long more_solutions;
} Counters;

static inline bool burn(Counters *meter) {
    if (!meter->fuel) return false;
    meter->fuel--;
    return true;
}

static inline void reach(Counters *meter, Py_ssize_t depth) {
    if (depth > meter->max_depth) meter->max_depth = depth;
}

/* As in _core/admit.py. */
static inline bool is_overdue(const Counters *meter, Py_ssize_t frontier) {
    return frontier > long_frontier && meter->deadline < HUGE_VAL && now() >= meter->deadline;
}

static PyObject *counters_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    Counters *self = (Counters *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->fuel = PLENTY;
    self->depth = -1;
    self->deadline = HUGE_VAL;
    self->solutions = Py_NewRef(zero);
    return (PyObject *)self;
}

static void counters_free(PyObject *self) {
    Py_XDECREF(((Counters *)self)->solutions);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *counters_burn(PyObject *self, PyObject *unused) {
    return Py_NewRef(burn((Counters *)self) ? Py_True : Py_False);
}

static PyObject *counters_reach(PyObject *self, PyObject *number) {
    Py_ssize_t depth = PyLong_AsSsize_t(number);
    if (depth == -1 && PyErr_Occurred()) return NULL;
    reach((Counters *)self, depth);
    Py_RETURN_NONE;
}

static PyObject *get_solutions(PyObject *object, void *unused) {
    Counters *self = (Counters *)object;
    if (!self->more_solutions) return Py_NewRef(self->solutions);
    PyObject *more = PyLong_FromLongLong(self->more_solutions);
    PyObject *sum = more ? PyNumber_Add(self->solutions, more) : NULL;
    Py_XDECREF(more);
    return sum;
}

static int set_solutions(PyObject *object, PyObject *number, void *unused) {
    Counters *self = (Counters *)object;
    PyObject *integer = PyNumber_Index(number ? number : Py_None);
    if (!integer) return -1;
    self->more_solutions = 0;
    Py_SETREF(self->solutions, integer);
    return 0;
}

static PyMethodDef counters_methods[] = {
    {"burn", counters_burn, METH_NOARGS, NULL},
    {"reach", counters_reach, METH_O, NULL},
    {NULL},
};

static PyMemberDef counters_members[] = {
    {"fuel", T_LONGLONG, offsetof(Counters, fuel), 0, NULL},
    {"queued", T_LONGLONG, offsetof(Counters, queued), 0, NULL},
    {"max_depth", T_PYSSIZET, offsetof(Counters, max_depth), 0, NULL},
    {"depth", T_PYSSIZET, offsetof(Counters, depth), 0, NULL},
    {"paused", T_BOOL, offsetof(Counters, paused), 0, NULL},
    {"seconds", T_DOUBLE, offsetof(Counters, seconds), 0, NULL},
    {"deadline", T_DOUBLE, offsetof(Counters, deadline), 0, NULL},
    {NULL},
};

static PyGetSetDef counters_properties[] = {
    {"solutions", get_solutions, set_solutions, NULL, NULL},
    {NULL},
};

static PyTypeObject CountersType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._walks.Counters",
    .tp_basicsize = sizeof(Counters),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = counters_new,
    .tp_dealloc = counters_free,
    .tp_methods = counters_methods,
    .tp_members = counters_members,
    .tp_getset = counters_properties,
};

/* What a meter watches in place of a walk's queue. If it held the walk, the two would form a cycle,
 * and a search that is dropped would keep its states until the next garbage collection. */
typedef struct {
    PyObject_HEAD
    Py_ssize_t value;
} Length;

static Py_ssize_t length_value(PyObject *self) { return ((Length *)self)->value; }

static PySequenceMethods length_methods = {.sq_length = length_value};

static PyTypeObject LengthType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._walks.Length",
    .tp_basicsize = sizeof(Length),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_as_sequence = &length_methods,
};

#endif
