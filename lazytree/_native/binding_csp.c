/* The constraint engines, as Python sees them. A problem borrows its data from the bytes that
 * Python has packed, once, for each domain and propagator. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "csp.h"

#define BRIEF 50000  /* work that is not worth releasing the GIL for */
#define SLICE 500000 /* work between returns to Python: a few milliseconds */
#define INTS(buffer) ((const int *)(buffer).buf)
#define LENGTH(buffer) ((int)((buffer).len / sizeof(int)))

typedef struct {
    PyObject_HEAD
    CspProblem problem;
    PyObject *names, *domains, *filters, *scopes; /* tuples, which keep what is borrowed alive */
    PyObject *solution_type;
    int *places;
} Problem;

/* A new reference. */
static PyObject *value_of(const Problem *self, int variable, int bit) {
    return PySequence_GetItem(PyTuple_GET_ITEM(PyTuple_GET_ITEM(self->domains, variable), 0), bit);
}

static int holds(void *context, const Propagator *c, const int *bits) {
    PyObject *values = PyTuple_New(c->size);
    for (int i = 0; values && i < c->size; i++) {
        PyObject *value = value_of(context, c->scope[i], bits[i]);
        if (value) PyTuple_SET_ITEM(values, i, value);
        else Py_CLEAR(values);
    }
    PyObject *answer = values ? PyObject_Call(c->function, values, NULL) : NULL;
    int truth = answer ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(values);
    Py_XDECREF(answer);
    return truth;
}

static bool malformed(void) {
    if (!PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, "malformed constraint problem");
    return false;
}

/* A new tuple of the values in a variable's mask. */
static PyObject *values_in(const Problem *self, int variable, const Word *mask) {
    int size = 0, filled = 0;
    for (int w = 0; w < self->problem.words; w++) size += __builtin_popcountll(mask[w]);
    PyObject *values = PyTuple_New(size);
    for (int w = 0; w < self->problem.words; w++) {
        for (Word left = mask[w]; values && left; left &= left - 1) {
            PyObject *value = value_of(self, variable, 64 * w + __builtin_ctzll(left));
            if (value) PyTuple_SET_ITEM(values, filled++, value);
            else Py_CLEAR(values);
        }
    }
    return values;
}

/* The function takes each variable's values and the words in a mask. It gives the packed masks of
 * the values that may stay, or True if all may, or False if the rule cannot hold. */
static int narrow(void *context, const Propagator *c, Word *masks) {
    const Problem *self = context;
    const int words = self->problem.words;
    PyObject *candidates = PyTuple_New(c->size);
    for (int i = 0; candidates && i < c->size; i++) {
        PyObject *values = values_in(self, c->scope[i], masks + (size_t)i * words);
        if (values) PyTuple_SET_ITEM(candidates, i, values);
        else Py_CLEAR(candidates);
    }
    if (!candidates) return -1;
    PyObject *answer = PyObject_CallFunction(c->function, "Oi", candidates, words);
    Py_DECREF(candidates);
    if (!answer) return -1;
    int outcome = answer != Py_False;
    const Py_ssize_t size = (Py_ssize_t)c->size * words * sizeof(Word);
    if (PyBytes_Check(answer) && PyBytes_GET_SIZE(answer) == size) {
        memcpy(masks, PyBytes_AS_STRING(answer), size);
    } else if (!PyBool_Check(answer)) {
        malformed();
        outcome = -1;
    }
    Py_DECREF(answer);
    return outcome;
}

static bool is_tuple(PyObject *thing, Py_ssize_t size) {
    return PyTuple_Check(thing) && PyTuple_GET_SIZE(thing) == size;
}

/* The 64-bit numbers in a bytes object that a tuple holds, and how many; NULL if it holds none. */
static const void *packed(PyObject *tuple, int index, int *count) {
    PyObject *bytes = PyTuple_GET_ITEM(tuple, index);
    if (!PyBytes_Check(bytes)) return NULL;
    *count = (int)(PyBytes_GET_SIZE(bytes) / 8);
    return PyBytes_AS_STRING(bytes);
}

/* Fill in a propagator that has its scope. A condition's inner one is allocated with its own. */
static bool read_filter(const CspProblem *p, Propagator *c, PyObject *filter) {
    int numbers;
    if (!is_tuple(filter, 5) || !(c->numbers = packed(filter, 1, &numbers)) ||
        !(c->masks = packed(filter, 3, &c->n_masks)))
        return malformed();
    long kind = PyLong_AsLong(PyTuple_GET_ITEM(filter, 0));
    long words = PyLong_AsLong(PyTuple_GET_ITEM(filter, 2));
    if (kind < 0 || kind >= LOCKED || words < 1 || words > p->words) return malformed();
    c->kind = (Kind)kind, c->words = (int)words, c->n_masks /= c->words;
    c->function = PyTuple_GET_ITEM(filter, 4);
    if (kind != CONDITIONAL) return true;
    if (numbers < 3 || c->numbers[2] < 0 || c->numbers[2] > numbers - 3) return malformed();
    const int64_t size = c->numbers[2], *places = c->numbers + 3;
    if (!(c->inner = calloc(1, sizeof(Propagator) + size * sizeof(int)))) return PyErr_NoMemory();
    int *scope = (int *)(c->inner + 1);
    for (int i = 0; i < size; i++) {
        if (places[i] < 0 || places[i] >= c->size) return malformed();
        scope[i] = c->scope[places[i]];
    }
    c->inner->scope = scope, c->inner->size = (int)size;
    return read_filter(p, c->inner, c->function);
}

static void free_inner(Propagator *c) {
    if (c->inner) free_inner(c->inner);
    free(c->inner);
}

static bool read_problem(Problem *self) {
    CspProblem *p = &self->problem;
    p->n = (int)PyTuple_GET_SIZE(self->names), p->n_given = (int)PyTuple_GET_SIZE(self->filters);
    if (p->words < 1 || p->words > 1024 || !is_tuple(self->domains, p->n) ||
        !is_tuple(self->scopes, p->n_given))
        return malformed();
    size_t places = 1;
    for (int i = 0; i < p->n_given; i++) {
        if (!PyTuple_Check(PyTuple_GET_ITEM(self->scopes, i))) return malformed();
        places += PyTuple_GET_SIZE(PyTuple_GET_ITEM(self->scopes, i));
    }
    int *place = self->places = malloc(places * sizeof(int));
    p->variables = calloc(p->n + 1, sizeof(Variable));
    p->given = calloc(p->n_given + 1, sizeof(Propagator));
    if (!place || !p->variables || !p->given) return PyErr_NoMemory();
    for (int x = 0; x < p->n; x++) {
        PyObject *domain = PyTuple_GET_ITEM(self->domains, x);
        Variable *v = &p->variables[x];
        if (!is_tuple(domain, 2) || !(v->integers = packed(domain, 1, &v->n_integers)))
            return malformed();
    }
    for (int i = 0; i < p->n_given; i++) {
        PyObject *scope = PyTuple_GET_ITEM(self->scopes, i);
        Propagator *c = &p->given[i];
        c->scope = place, c->size = (int)PyTuple_GET_SIZE(scope);
        for (int j = 0; j < c->size; j++) {
            long variable = PyLong_AsLong(PyTuple_GET_ITEM(scope, j));
            if (variable < 0 || variable >= p->n) return malformed();
            *place++ = (int)variable;
        }
        if (!read_filter(p, c, PyTuple_GET_ITEM(self->filters, i))) return false;
    }
    p->holds = holds, p->narrow = narrow, p->context = self;
    return csp_prepare(p) || PyErr_NoMemory();
}

static PyObject *problem_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *names, *domains, *scopes, *filters, *solution_type;
    int words;
    PyTypeObject *tuple = &PyTuple_Type;
    if (!PyArg_ParseTuple(args, "iO!O!O!O!O", &words, tuple, &names, tuple, &domains, tuple,
                          &scopes, tuple, &filters, &solution_type))
        return NULL;
    Problem *self = (Problem *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->names = Py_NewRef(names), self->domains = Py_NewRef(domains);
    self->scopes = Py_NewRef(scopes), self->filters = Py_NewRef(filters);
    self->solution_type = Py_NewRef(solution_type), self->problem.words = words;
    if (!read_problem(self)) Py_CLEAR(self);
    return (PyObject *)self;
}

/* A predicate may well refer to an object that holds its problem. */
static int problem_traverse(Problem *self, visitproc visit, void *arg) {
    Py_VISIT(self->names);
    Py_VISIT(self->domains);
    Py_VISIT(self->filters);
    return 0;
}

static void problem_free(Problem *self) {
    PyObject_GC_UnTrack(self);
    csp_release(&self->problem);
    for (int i = 0; self->problem.given && i < self->problem.n_given; i++)
        free_inner(&self->problem.given[i]);
    free(self->problem.variables), free(self->problem.given), free(self->places);
    Py_DECREF(self->names);
    Py_DECREF(self->domains);
    Py_DECREF(self->scopes);
    Py_DECREF(self->filters);
    Py_DECREF(self->solution_type);
    Py_TYPE(self)->tp_free(self);
}

static PyTypeObject ProblemType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._csp.Problem",
    .tp_basicsize = sizeof(Problem),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = problem_new,
    .tp_traverse = (traverseproc)problem_traverse,
    .tp_dealloc = (destructor)problem_free,
};

typedef struct {
    PyObject_HEAD
    Problem *problem;
    const CspEngine *methods;
    void *search;
    PyObject *latest; /* a dict of the last solution shown, whose bits are `shown` */
    int *shown, *position;
} Engine;

static Py_ssize_t bytes_of_masks(const CspProblem *p) {
    return (Py_ssize_t)p->n * p->words * sizeof(Word);
}

static PyObject *engine_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    Problem *problem;
    Py_buffer masks, prefer, failures, start, stop;
    int in_order;
    if (!PyArg_ParseTuple(args, "O!y*y*y*py*y*", &ProblemType, &problem, &masks, &prefer, &failures,
                          &in_order, &start, &stop))
        return NULL;
    const CspProblem *p = &problem->problem;
    const CspTask task = {masks.buf, prefer.len ? prefer.buf : NULL,
                          failures.len ? failures.buf : NULL, INTS(start), INTS(stop),
                          LENGTH(start), LENGTH(stop)};
    Engine *self = NULL;
    if (masks.len != bytes_of_masks(p) || (prefer.len && prefer.len != masks.len) ||
        (failures.len && (size_t)failures.len != p->n * sizeof(double))) {
        malformed();
    } else if ((self = (Engine *)type->tp_alloc(type, 0))) {
        self->problem = (Problem *)Py_NewRef(problem);
        if (p->words == 1) self->methods = in_order ? &csp_narrow_walk : &csp_narrow_solver;
        else self->methods = in_order ? &csp_wide_walk : &csp_wide_solver;
        self->search = self->methods->begin(p, &task);
        self->shown = malloc((p->n + 1) * sizeof(int));
        self->position = malloc(((size_t)p->n + LENGTH(start) + 1) * sizeof(int));
        self->latest = PyDict_New();
        if (self->search && self->shown && self->position && self->latest) {
            for (int x = 0; x < p->n; x++) self->shown[x] = -1;
        } else {
            Py_CLEAR(self);
            PyErr_NoMemory();
        }
    }
    PyBuffer_Release(&masks), PyBuffer_Release(&prefer), PyBuffer_Release(&failures);
    PyBuffer_Release(&start), PyBuffer_Release(&stop);
    return (PyObject *)self;
}

static int engine_traverse(Engine *self, visitproc visit, void *arg) {
    Py_VISIT(self->problem);
    Py_VISIT(self->latest);
    return 0;
}

static void engine_free(Engine *self) {
    PyObject_GC_UnTrack(self);
    if (self->search) self->methods->end(self->search);
    free(self->shown), free(self->position);
    Py_XDECREF(self->latest);
    Py_DECREF(self->problem);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *engine_run(Engine *self, PyObject *args) {
    unsigned long long fuel, quota;
    if (!PyArg_ParseTuple(args, "KK", &fuel, &quota)) return NULL;
    CspRun run = {.fuel = fuel, .quota = quota, .work = BRIEF};
    CspStatus status = self->methods->run(self->search, &run);
    if (status == CSP_PAUSED && run.fuel && !self->problem->problem.calls_python) {
        run.work = SLICE;
        Py_BEGIN_ALLOW_THREADS
        status = self->methods->run(self->search, &run);
        Py_END_ALLOW_THREADS
    }
    if (status == CSP_RAISED) return PyErr_Occurred() ? NULL : PyErr_NoMemory();
    return Py_BuildValue("KKii", (unsigned long long)run.fuel, quota - run.quota,
                         status == CSP_EXHAUSTED ? -1 : run.depth, run.max_depth);
}

/* One solution is much like the last, and to copy a dict is far quicker than to fill one. */
static PyObject *engine_solution(Engine *self, PyObject *unused) {
    const Problem *problem = self->problem;
    const int *bits = self->methods->solution(self->search);
    for (int x = 0; x < problem->problem.n; x++) {
        if (bits[x] == self->shown[x]) continue;
        PyObject *value = value_of(problem, x, bits[x]);
        PyObject *name = PyTuple_GET_ITEM(problem->names, x);
        bool stored = value && !PyDict_SetItem(self->latest, name, value);
        Py_XDECREF(value);
        if (!stored) return NULL;
        self->shown[x] = bits[x];
    }
    return PyObject_CallOneArg(problem->solution_type, self->latest);
}

static PyObject *engine_position(Engine *self, PyObject *unused) {
    int n = self->methods->position(self->search, self->position);
    if (n < 0) Py_RETURN_NONE;
    PyObject *tuple = PyTuple_New(n);
    for (int i = 0; tuple && i < n; i++) {
        PyObject *number = PyLong_FromLong(self->position[i]);
        if (number) PyTuple_SET_ITEM(tuple, i, number);
        else Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *engine_failures(Engine *self, PyObject *unused) {
    if (!self->methods->failures) return PyBytes_FromString("");
    const double *failures = self->methods->failures(self->search);
    return PyBytes_FromStringAndSize((const char *)failures, self->problem->problem.n * sizeof(double));
}

static const Word *doubt_of(Engine *self) {
    return self->methods->doubt ? self->methods->doubt(self->search) : NULL;
}

static PyObject *engine_doubt(Engine *self, PyObject *unused) {
    const Word *masks = doubt_of(self);
    if (!masks) Py_RETURN_NONE;
    return PyBytes_FromStringAndSize((const char *)masks, bytes_of_masks(&self->problem->problem));
}

static PyObject *engine_answer(Engine *self, PyObject *solution) {
    Py_ssize_t size = bytes_of_masks(&self->problem->problem);
    bool found = PyBytes_Check(solution) && PyBytes_GET_SIZE(solution) == size;
    if ((!found && solution != Py_None) || !doubt_of(self)) return malformed(), NULL;
    self->methods->answer(self->search, found ? (const Word *)PyBytes_AS_STRING(solution) : NULL);
    Py_RETURN_NONE;
}

static PyTypeObject EngineType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._csp.Engine",
    .tp_basicsize = sizeof(Engine),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = engine_new,
    .tp_traverse = (traverseproc)engine_traverse,
    .tp_dealloc = (destructor)engine_free,
    .tp_methods = (PyMethodDef[]){{"run", (PyCFunction)engine_run, METH_VARARGS, NULL},
                                  {"solution", (PyCFunction)engine_solution, METH_NOARGS, NULL},
                                  {"position", (PyCFunction)engine_position, METH_NOARGS, NULL},
                                  {"failures", (PyCFunction)engine_failures, METH_NOARGS, NULL},
                                  {"doubt", (PyCFunction)engine_doubt, METH_NOARGS, NULL},
                                  {"answer", (PyCFunction)engine_answer, METH_O, NULL},
                                  {0}},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_csp", .m_size = -1};

PyMODINIT_FUNC PyInit__csp(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &ProblemType) || PyModule_AddType(module, &EngineType)))
        Py_CLEAR(module);
#ifdef Py_GIL_DISABLED
    if (module) PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}
