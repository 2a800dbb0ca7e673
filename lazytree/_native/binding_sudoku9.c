/* The 9x9 engine, as Python sees it. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "sudoku9.h"

#define QUICK 4000 /* nodes, under a millisecond: not worth releasing the GIL for */

static const Sudoku9Engine *engines[3], *engine; /* those this processor runs, best first */
static int n_engines;

/* Is this exactly a puzzle on one line, with one kind of blank? Python reads all the rest. */
static bool plain(PyObject *text, uint8_t clues[81]) {
    if (!PyUnicode_CheckExact(text) || !PyUnicode_IS_ASCII(text)) return false;
    const uint8_t *chars = PyUnicode_1BYTE_DATA(text);
    Py_ssize_t n = PyUnicode_GET_LENGTH(text);
    if (n != 81 && !(n == 82 && chars[81] == '\n')) return false;
    uint8_t odd = 0, dots = 0, zeros = 0;
    for (int i = 0; i < 81; i++) {
        uint8_t dot = chars[i] == '.', digit = chars[i] - '0';
        clues[i] = dot ? 0 : digit;
        odd |= !dot & (digit > 9);
        dots |= dot;
        zeros |= !digit;
    }
    return !odd && !(dots && zeros);
}

static bool read_cells(PyObject *cells, uint8_t clues[81]) {
    uint8_t odd = !PyBytes_Check(cells) || PyBytes_GET_SIZE(cells) != 81;
    if (!odd) {
        memcpy(clues, PyBytes_AS_STRING(cells), 81);
        for (int i = 0; i < 81; i++) odd |= clues[i] > 9;
    }
    if (odd) PyErr_SetString(PyExc_ValueError, "expected 81 bytes from 0 to 9");
    return !odd;
}

/* The solution, if there is just one; else None. */
static PyObject *only_solution(const Sudoku9 *s) {
    if (s->found != 1 || s->size) Py_RETURN_NONE;
    char cells[81];
    for (int i = 0; i < 81; i++) cells[i] = __builtin_ctz(s->solution.cell[i]) + 1;
    return PyBytes_FromStringAndSize(cells, 81);
}

/* Search for at most QUICK nodes. The GIL guards the stack, which is kept between calls. */
static const Sudoku9 *quickly(const uint8_t clues[81]) {
    static Sudoku9 s;
    s.size = 0;
    if (engine->begin(&s, clues) && engine->run(&s, 2, QUICK)) return &s;
    PyErr_NoMemory();
    return NULL;
}

static PyObject *parse(PyObject *module, PyObject *text) {
    uint8_t clues[81];
    if (!plain(text, clues)) Py_RETURN_NONE;
    return PyBytes_FromStringAndSize((char *)clues, 81);
}

static PyObject *unique(PyObject *module, PyObject *text) {
    uint8_t clues[81];
    if (!plain(text, clues)) Py_RETURN_NONE;
    const Sudoku9 *s = quickly(clues);
    if (!s) return NULL;
    if (s->size) Py_RETURN_NONE;
    return PyBool_FromLong(s->found == 1);
}

static PyObject *settle(PyObject *module, PyObject *cells) {
    uint8_t clues[81];
    const Sudoku9 *s = read_cells(cells, clues) ? quickly(clues) : NULL;
    if (!s) return NULL;
    int found = s->size ? -1 : s->found < 2 ? (int)s->found : 2, nodes = (int)s->nodes;
    return Py_BuildValue("iiN", found, nodes, only_solution(s));
}

static PyObject *use(PyObject *module, PyObject *name) {
    for (int i = 0; i < n_engines && PyUnicode_Check(name); i++)
        if (!PyUnicode_CompareWithASCIIString(name, engines[i]->name)) {
            engine = engines[i];
            Py_RETURN_NONE;
        }
    return PyErr_Format(PyExc_ValueError, "this processor has no instruction set %R", name);
}

static PyObject *in_use(PyObject *module, PyObject *unused) {
    return PyUnicode_FromString(engine->name);
}

typedef struct {
    PyObject_HEAD
    const Sudoku9Engine *engine;
    Sudoku9 search;
} Counter;

static PyObject *counter_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *cells;
    uint8_t clues[81];
    if (!PyArg_ParseTuple(args, "O", &cells) || !read_cells(cells, clues)) return NULL;
    Counter *self = (Counter *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->engine = engine;
    if (engine->begin(&self->search, clues)) return (PyObject *)self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static void counter_free(Counter *self) {
    free(self->search.stack);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *counter_run(Counter *self, PyObject *args) {
    unsigned long long limit, more;
    Sudoku9 *s = &self->search;
    bool ok;
    if (!PyArg_ParseTuple(args, "KK", &limit, &more)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    ok = self->engine->run(s, limit, s->nodes + more);
    Py_END_ALLOW_THREADS
    if (!ok) return PyErr_NoMemory();
    unsigned long long found = s->found, nodes = s->nodes;
    return Py_BuildValue("nKKN", (Py_ssize_t)s->size, found, nodes, only_solution(s));
}

static PyTypeObject CounterType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._sudoku9.Counter",
    .tp_basicsize = sizeof(Counter),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = counter_new,
    .tp_dealloc = (destructor)counter_free,
    .tp_methods = (PyMethodDef[]){{"run", (PyCFunction)counter_run, METH_VARARGS, NULL}, {0}},
};

static PyMethodDef functions[] = {
    {"parse", parse, METH_O, NULL},   {"unique", unique, METH_O, NULL},
    {"settle", settle, METH_O, NULL}, {"use", use, METH_O, NULL},
    {"in_use", in_use, METH_NOARGS, NULL}, {0},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_sudoku9", NULL, -1, functions};

PyMODINIT_FUNC PyInit__sudoku9(void) {
    n_engines = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        engines[n_engines++] = &sudoku9_avx512;
    if (__builtin_cpu_supports("avx2")) engines[n_engines++] = &sudoku9_avx2;
#endif
    engines[n_engines++] = &sudoku9_baseline;
    engine = engines[0];
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddType(module, &CounterType)) Py_CLEAR(module);
    return module;
}
