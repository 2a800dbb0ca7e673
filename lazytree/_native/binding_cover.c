/* The exact cover engine, as Python sees it. Lists of ints arrive as array("i") buffers. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "cover.h"

#define BRIEF 50000   /* work that is not worth releasing the GIL for */
#define SLICE 1000000 /* work between returns to Python: a few milliseconds */
#define INTS(buffer) ((const int *)(buffer).buf)
#define LENGTH(buffer) ((int)((buffer).len / sizeof(int)))

static bool within(Py_buffer buffer, int end) {
    for (int i = 0; i < LENGTH(buffer); i++)
        if (INTS(buffer)[i] < 0 || INTS(buffer)[i] >= end) return false;
    return true;
}

static int *duplicate(Py_buffer buffer) {
    int *ints = malloc(buffer.len + 1);
    return ints && buffer.len ? memcpy(ints, buffer.buf, buffer.len) : ints;
}

typedef struct {
    PyObject_HEAD
    CoverProblem problem;
} Problem;

static PyObject *problem_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    CoverProblem p = {0};
    Py_buffer start, item, color;
    int lookahead;
    if (!PyArg_ParseTuple(args, "iiipy*y*y*", &p.items, &p.primary, &p.branchable, &lookahead,
                          &start, &item, &color))
        return NULL;
    p.lookahead = lookahead;
    p.options = LENGTH(start) - 1;
    Problem *self = NULL;
    if (p.options < 0 || p.branchable < 0 || p.branchable > p.primary || p.primary > p.items ||
        item.len != color.len || !within(start, LENGTH(item) + 1) || !within(item, p.items)) {
        PyErr_SetString(PyExc_ValueError, "malformed exact cover problem");
    } else if ((self = (Problem *)type->tp_alloc(type, 0))) {
        Lists lists = p.items_of = (Lists){duplicate(start), duplicate(item), duplicate(color)};
        self->problem = p;
        if (!lists.start || !lists.value || !lists.color || !cover_prepare(&self->problem)) {
            Py_CLEAR(self);
            PyErr_NoMemory();
        }
    }
    PyBuffer_Release(&start), PyBuffer_Release(&item), PyBuffer_Release(&color);
    return (PyObject *)self;
}

static void problem_free(Problem *self) {
    cover_release(&self->problem);
    Py_TYPE(self)->tp_free(self);
}

static PyTypeObject ProblemType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._cover.Problem",
    .tp_basicsize = sizeof(Problem),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = problem_new,
    .tp_dealloc = (destructor)problem_free,
};

typedef struct {
    PyObject_HEAD
    Problem *problem;
    CoverSearch *search;
    int *scratch;
} Engine;

static PyObject *engine_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    Problem *problem;
    Py_buffer givens, start, stop;
    if (!PyArg_ParseTuple(args, "O!y*y*y*", &ProblemType, &problem, &givens, &start, &stop))
        return NULL;
    const CoverProblem *p = &problem->problem;
    Engine *self = NULL;
    if (!within(givens, p->options) || !within(start, INT_MAX) || !within(stop, INT_MAX)) {
        PyErr_SetString(PyExc_ValueError, "no such option or position");
    } else if ((self = (Engine *)type->tp_alloc(type, 0))) {
        self->problem = (Problem *)Py_NewRef(problem);
        self->scratch = malloc((p->primary + LENGTH(givens) + 1) * sizeof(int));
        self->search = cover_begin(p, INTS(givens), LENGTH(givens), INTS(start), LENGTH(start),
                                   INTS(stop), LENGTH(stop));
        if (!self->scratch || !self->search) {
            Py_CLEAR(self);
            PyErr_NoMemory();
        }
    }
    PyBuffer_Release(&givens), PyBuffer_Release(&start), PyBuffer_Release(&stop);
    return (PyObject *)self;
}

static void engine_free(Engine *self) {
    if (self->search) cover_end(self->search);
    free(self->scratch);
    Py_DECREF(self->problem);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *engine_run(Engine *self, PyObject *args) {
    unsigned long long fuel, quota;
    if (!PyArg_ParseTuple(args, "KK", &fuel, &quota)) return NULL;
    CoverRun run = {.fuel = fuel, .quota = quota, .work = BRIEF};
    CoverStatus status = cover_run(self->search, &run);
    if (status == COVER_PAUSED && run.fuel) {
        run.work = SLICE;
        Py_BEGIN_ALLOW_THREADS
        status = cover_run(self->search, &run);
        Py_END_ALLOW_THREADS
    }
    return Py_BuildValue("KKii", (unsigned long long)run.fuel, quota - run.quota, run.depth,
                         run.max_depth);
}

static PyObject *tuple_of(const int *ints, int n) {
    if (n < 0) Py_RETURN_NONE;
    PyObject *tuple = PyTuple_New(n);
    for (int i = 0; tuple && i < n; i++) {
        PyObject *number = PyLong_FromLong(ints[i]);
        if (number) PyTuple_SET_ITEM(tuple, i, number);
        else Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *engine_solution(Engine *self, PyObject *unused) {
    return tuple_of(self->scratch, cover_solution(self->search, self->scratch));
}

static PyObject *engine_position(Engine *self, PyObject *unused) {
    return tuple_of(self->scratch, cover_position(self->search, self->scratch));
}

static PyTypeObject EngineType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._cover.Engine",
    .tp_basicsize = sizeof(Engine),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = engine_new,
    .tp_dealloc = (destructor)engine_free,
    .tp_methods = (PyMethodDef[]){{"run", (PyCFunction)engine_run, METH_VARARGS, NULL},
                                  {"solution", (PyCFunction)engine_solution, METH_NOARGS, NULL},
                                  {"position", (PyCFunction)engine_position, METH_NOARGS, NULL},
                                  {0}},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_cover", .m_size = -1};

PyMODINIT_FUNC PyInit__cover(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &ProblemType) || PyModule_AddType(module, &EngineType)))
        Py_CLEAR(module);
#ifdef Py_GIL_DISABLED /* a Problem never changes, and an Engine belongs to one search */
    if (module) PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}
