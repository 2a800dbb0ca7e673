/* The 9x9 engine, as Python sees it. */
#include "binding_sudoku9_walker.h"

static const Sudoku9Engine *engines[3]; /* those this processor runs, best first */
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

/* The solution, if there is just one; else None. */
static PyObject *only_solution(const Count *s) {
    if (s->found != 1 || s->size) Py_RETURN_NONE;
    return PyBytes_FromStringAndSize((const char *)s->solution, 81);
}

/* Look for two solutions, for at most QUICK nodes. */
static bool quickly(Count *s, const uint8_t clues[81]) {
    const Sudoku9Engine *e = engine;
    *s = (Count){0};
    bool ok = e->begin(s, clues, 2) && e->run(s, 2, QUICK);
    free(s->stack);
    return ok || PyErr_NoMemory();
}

static PyObject *parse(PyObject *module, PyObject *text) {
    uint8_t clues[81];
    if (!plain(text, clues)) Py_RETURN_NONE;
    return PyBytes_FromStringAndSize((char *)clues, 81);
}

static PyObject *unique(PyObject *module, PyObject *text) {
    uint8_t clues[81];
    if (!plain(text, clues)) Py_RETURN_NONE;
    Count s;
    if (!quickly(&s, clues)) return NULL;
    if (s.size) Py_RETURN_NONE;
    return PyBool_FromLong(s.found == 1);
}

static PyObject *quick_count(PyObject *module, PyObject *cells) {
    uint8_t clues[81];
    Count s;
    if (!read_cells(cells, clues) || !quickly(&s, clues)) return NULL;
    int found = s.size ? -1 : s.found < 2 ? (int)s.found : 2;
    return Py_BuildValue("iiN", found, (int)s.nodes, only_solution(&s));
}

static PyObject *new_grid(PyObject *module, PyObject *const *args, Py_ssize_t n) {
    if (n != 4 || !PyType_Check(args[0]))
        return PyErr_Format(PyExc_TypeError, "expected a class, rules, symbols and cells");
    PyObject *grid = PyType_GenericNew((PyTypeObject *)args[0], NULL, NULL);
    for (int i = 0; grid && i < 3; i++)
        if (PyObject_SetAttr(grid, names[GRID_RULES + i], args[1 + i])) Py_CLEAR(grid);
    return grid;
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
    Count search;
} Counter;

static PyObject *counter_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *cells;
    uint8_t clues[81];
    if (!PyArg_ParseTuple(args, "O", &cells) || !read_cells(cells, clues)) return NULL;
    Counter *self = (Counter *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->engine = engine;
    if (self->engine->begin(&self->search, clues, UINT64_MAX)) return (PyObject *)self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static void counter_free(Counter *self) {
    free(self->search.stack);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *counter_run(Counter *self, PyObject *args) {
    unsigned long long limit, more;
    Count *s = &self->search;
    bool ok;
    if (!PyArg_ParseTuple(args, "KK", &limit, &more)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    ok = self->engine->run(s, limit, s->nodes + more);
    Py_END_ALLOW_THREADS
    if (!ok) return PyErr_NoMemory();
    unsigned long long found = s->found, nodes = s->nodes;
    return Py_BuildValue("nKK", (Py_ssize_t)s->size, found, nodes);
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
    {"parse", parse, METH_O, NULL},
    {"unique", unique, METH_O, NULL},
    {"quick_count", quick_count, METH_O, NULL},
    {"new_grid", (PyCFunction)(void (*)(void))new_grid, METH_FASTCALL, NULL},
    {"report_as", report_as, METH_O, NULL},
    {"use", use, METH_O, NULL},
    {"in_use", in_use, METH_NOARGS, NULL},
    {0},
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
    for (int i = 0; i < NAMES; i++)
        if (!(names[i] = PyUnicode_InternFromString(spellings[i]))) return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &CounterType) || PyModule_AddType(module, &WalkerType)))
        Py_CLEAR(module);
#ifdef Py_GIL_DISABLED
    if (module) PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}
