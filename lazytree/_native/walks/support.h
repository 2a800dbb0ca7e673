/* What this module borrows from the Python core, and small helpers over CPython's API. */
#ifndef WALKS_SUPPORT_H
#define WALKS_SUPPORT_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <structmember.h>

/* What a step of a walk comes to. Those up to PAUSE are the kinds of event in _core/walk.py. */
typedef enum { ENTER, REJECT, DUPLICATE, SOLUTION, BACKTRACK, PAUSE, EXHAUSTED, FAILED } Outcome;

static PyObject *kinds[PAUSE + 1]; /* interned, so they are the very objects that Python has */
static PyObject *zero, *one, *infinity, *refuel_name;

static bool make_constants(void) {
    const char *spellings[] = {"enter", "reject", "duplicate", "solution", "backtrack"};
    for (int kind = ENTER; kind < PAUSE; kind++)
        if (!(kinds[kind] = PyUnicode_InternFromString(spellings[kind]))) return false;
    kinds[PAUSE] = Py_NewRef(Py_None);
    return (zero = PyLong_FromLong(0)) && (one = PyLong_FromLong(1)) &&
           (infinity = PyFloat_FromDouble(HUGE_VAL)) &&
           (refuel_name = PyUnicode_InternFromString("refuel"));
}

/* _core/compiled.py hands these over when it is imported, and says what each is. */
static struct {
    PyObject *Event, *Link, *LONG_FRONTIER, *always, *below, *checked, *exact, *opposite, *poll;
} core;
static Py_ssize_t long_frontier;

static bool take_attribute(PyObject *owner, const char *name, PyObject **field) {
    PyObject *value = PyObject_GetAttrString(owner, name);
    if (value) Py_XSETREF(*field, value);
    return value != NULL;
}

static PyObject *connect_to_core(PyObject *module, PyObject *names) {
#define TAKE(name) take_attribute(names, #name, &core.name)
    if (!(TAKE(Event) && TAKE(Link) && TAKE(LONG_FRONTIER) && TAKE(always) && TAKE(below) &&
          TAKE(checked) && TAKE(exact) && TAKE(opposite) && TAKE(poll)))
        return NULL;
#undef TAKE
    long_frontier = PyLong_AsSsize_t(core.LONG_FRONTIER);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static bool require_connection(void) {
    if (!core.poll) PyErr_SetString(PyExc_RuntimeError, "import lazytree._core.compiled first");
    return core.poll != NULL;
}

static inline bool is_set(PyObject *field) { return field != NULL && field != Py_None; }

/* These two do what `PyObject_CallOneArg` and `PyIter_Next` do, but go straight to the usual
 * callee. From Python 3.12, Python's own calls are so quick that the detour would show. */

static inline PyObject *call(PyObject *function, PyObject *argument) {
    if (!PyFunction_Check(function)) return PyObject_CallOneArg(function, argument);
    return ((PyFunctionObject *)function)->vectorcall(function, &argument, 1, NULL);
}

static inline PyObject *next_of(PyObject *iterator) {
    PyObject *item = Py_TYPE(iterator)->tp_iternext(iterator);
    if (!item && PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_StopIteration)) PyErr_Clear();
    return item;
}

/* These three consume the result of a call, which is NULL if the call raised. */

static inline bool succeeded(PyObject *result) {
    Py_XDECREF(result);
    return result != NULL;
}

static inline int truth_of(PyObject *result) {
    if (!result) return -1;
    int truth = result == Py_True ? 1 : result == Py_False ? 0 : PyObject_IsTrue(result);
    Py_DECREF(result);
    return truth;
}

static inline PyObject *iterator_of(PyObject *result) {
    if (!result || PyGen_CheckExact(result)) return result;
    PyObject *iterator = PyObject_GetIter(result);
    Py_DECREF(result);
    return iterator;
}

/* `time.perf_counter()`. */
static inline double now(void) {
#if PY_VERSION_HEX >= 0x030D0000
    PyTime_t nanoseconds;
    (void)PyTime_PerfCounterRaw(&nanoseconds);
#else
    _PyTime_t nanoseconds = _PyTime_GetPerfCounter();
#endif
    return (double)nanoseconds * 1e-9;
}

/* Take the exception that is being raised, with its traceback attached. */
static PyObject *catch_error(void) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    Py_XDECREF(traceback);
    Py_XDECREF(type);
    return error;
}

/* Raise it again as it was. This consumes the reference. */
static void raise_again(PyObject *error) {
    PyErr_Restore(Py_NewRef(Py_TYPE(error)), error, PyException_GetTraceback(error));
}

/* A growing array. Only the first `size` items have been set. */
#define ARRAY(Item)                \
    struct {                       \
        Item *items;               \
        Py_ssize_t size, capacity; \
    }

/* Make room for one more item, or raise MemoryError and give false. */
#define RESERVE(array)                                                                       \
    ((array).size < (array).capacity ||                                                      \
     ((array).items = grown((array).items, &(array).capacity, sizeof *(array).items),        \
      (array).size < (array).capacity))

/* If there is no memory, this gives the old items, and leaves the capacity as it was. */
static void *grown(void *items, Py_ssize_t *capacity, size_t item_size) {
    size_t wanted = (size_t)*capacity + (size_t)*capacity / 8 + 16;
    bool fits = wanted <= (size_t)PY_SSIZE_T_MAX / item_size;
    void *larger = fits ? PyMem_Realloc(items, wanted * item_size) : NULL;
    if (!larger) {
        PyErr_NoMemory();
        return items;
    }
    *capacity = (Py_ssize_t)wanted;
    return larger;
}

/* Free an array that has been emptied. */
#define RELEASE(array) (PyMem_Free((array).items), (array).items = NULL, (array).capacity = 0)

#endif
