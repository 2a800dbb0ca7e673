/* The twin of `PythonDriver.__next__` and `_next_with_cost` in _core/driver.py.
 *
 * It drives any walk. From one of this module it takes each solution directly, with no `Event` or
 * `Link` made. Whatever happens at most once in a search is left to the methods in Python.
 */
#include "walk.h"

typedef struct {
    PyObject_HEAD
    PyObject *meter, *walk, *show, *failure, *last;
    unsigned long runner;
    char halting;
} Driver;

/* What a turn of the driver's loop comes to. */
typedef struct {
    Outcome outcome;
    PyObject *result; /* for a solution, as it is to be handed out */
} Turn;

static inline void record_event(Counters *meter, Outcome kind, Py_ssize_t depth) {
    meter->paused = kind == PAUSE;
    meter->depth = depth;
    meter->more_solutions += kind == SOLUTION;
}

/* `_solution`. */
static inline PyObject *present_state(Driver *self, PyObject *node, bool has_link) {
    PyObject *state;
    if (has_link && is_set(self->show)) {
        PyObject *show = Py_NewRef(self->show);
        state = call(show, node);
        Py_DECREF(show);
    } else {
        state = Py_NewRef(node);
    }
    if (state) Py_XSETREF(self->last, Py_NewRef(state));
    return state;
}

static PyObject *present_in_python(Driver *self, PyObject *event) {
    return PyObject_CallMethod((PyObject *)self, "_with_cost", "(O)", event);
}

/* `_with_cost`. Only A* adds up the costs of labelled moves as it goes. */
static PyObject *present_with_cost(Driver *self, Walk *walk) {
    PyObject *known = walk->details(walk, walk->current).cost, *result;
    if (known == Py_None && walk->labelled) {
        PyObject *event = event_of(walk, SOLUTION);
        result = event ? present_in_python(self, event) : NULL;
        Py_XDECREF(event);
        return result;
    }
    PyObject *cost = known == Py_None ? PyLong_FromSsize_t(walk->depth) : Py_NewRef(known);
    PyObject *state = cost ? present_state(self, current_node(walk), true) : NULL;
    result = state ? PyTuple_Pack(2, state, cost) : NULL;
    Py_XDECREF(state);
    Py_XDECREF(cost);
    return result;
}

static inline Turn turn_of_compiled(Driver *self, Counters *meter, Walk *walk, bool with_cost) {
    if (!enter_walk(walk)) return (Turn){FAILED, NULL};
    Turn turn = {advance_walk(walk), NULL};
    if (turn.outcome <= PAUSE) record_event(meter, turn.outcome, walk->depth);
    if (turn.outcome == SOLUTION) {
        turn.result = with_cost ? present_with_cost(self, walk)
                                : present_state(self, current_node(walk), true);
        if (!turn.result) turn.outcome = FAILED;
    }
    walk->running = false;
    return turn;
}

enum { EVENT_KIND, EVENT_NODE, EVENT_LINK, EVENT_DEPTH };

static Turn turn_of_event(Driver *self, Counters *meter, PyObject *event, bool with_cost) {
    if ((PyObject *)Py_TYPE(event) != core.Event || PyTuple_GET_SIZE(event) <= EVENT_DEPTH) {
        PyErr_Format(PyExc_TypeError, "a walk must yield events, got %R", event);
        return (Turn){FAILED, NULL};
    }
    PyObject *kind = PyTuple_GET_ITEM(event, EVENT_KIND);
    Py_ssize_t depth = PyLong_AsSsize_t(PyTuple_GET_ITEM(event, EVENT_DEPTH));
    if (depth == -1 && PyErr_Occurred()) return (Turn){FAILED, NULL};
    /* The other kinds are all alike to a driver that is not stepping. */
    Turn turn = {kind == kinds[SOLUTION] ? SOLUTION : kind == kinds[PAUSE] ? PAUSE : ENTER, NULL};
    record_event(meter, turn.outcome, depth);
    if (turn.outcome == SOLUTION) {
        PyObject *node = PyTuple_GET_ITEM(event, EVENT_NODE);
        bool has_link = PyTuple_GET_ITEM(event, EVENT_LINK) != Py_None;
        turn.result =
            with_cost ? present_in_python(self, event) : present_state(self, node, has_link);
        if (!turn.result) turn.outcome = FAILED;
    }
    return turn;
}

static inline Turn take_turn(Driver *self, Counters *meter, bool with_cost) {
    if (!self->walk || !PyIter_Check(self->walk)) {
        PyErr_SetString(PyExc_TypeError, "a walk must be an iterator");
        return (Turn){FAILED, NULL};
    }
    PyObject *walk = Py_NewRef(self->walk), *event; /* `close` may let go of it while it runs */
    Turn turn;
    if (is_compiled(walk)) {
        turn = turn_of_compiled(self, meter, (Walk *)walk, with_cost);
    } else if ((event = PyIter_Next(walk))) {
        turn = turn_of_event(self, meter, event, with_cost);
        Py_DECREF(event);
    } else {
        turn = (Turn){PyErr_Occurred() ? FAILED : EXHAUSTED, NULL};
    }
    Py_DECREF(walk);
    return turn;
}

/* `_run`. It ends in a solution, a failure, or EXHAUSTED with the `OutOfBudget` if there is one. */
static inline Turn run_driver(Driver *self, Counters *meter, bool with_cost) {
    for (;;) {
        if (meter->paused) {
            PyObject *spent = PyObject_CallMethodNoArgs((PyObject *)meter, refuel_name);
            if (spent != Py_None) return (Turn){spent ? EXHAUSTED : FAILED, spent};
            Py_DECREF(spent);
        }
        PyObject *object = (PyObject *)self;
        if (self->halting && !succeeded(PyObject_CallMethod(object, "_stand_still", NULL)))
            return (Turn){FAILED, NULL};
        Turn turn = take_turn(self, meter, with_cost);
        if (turn.outcome == SOLUTION || turn.outcome > PAUSE) return turn;
    }
}

/* Tell Python of the exception that is being raised. It goes on, unless Python raises another. */
static void break_driver(Driver *self) {
    PyObject *error = catch_error();
    if (succeeded(PyObject_CallMethod((PyObject *)self, "_break", "(O)", error)))
        raise_again(error);
    else
        Py_DECREF(error);
}

/* `_advance`. */
static inline PyObject *advance_driver(Driver *self, bool with_cost) {
    if (is_set(self->failure) || self->runner)
        return PyObject_CallMethod((PyObject *)self, "_refuse", NULL);
    if (!self->meter || !PyObject_TypeCheck(self->meter, &CountersType))
        return PyErr_Format(PyExc_TypeError, "a search needs a Meter");
    self->runner = PyThread_get_thread_ident();
    Counters *meter = (Counters *)Py_NewRef(self->meter);
    double began = now();
    Turn turn = {FAILED, NULL};
    if (began < meter->deadline || succeeded(PyObject_CallMethod((PyObject *)meter, "drain", NULL)))
        turn = run_driver(self, meter, with_cost);
    if (turn.outcome == FAILED) break_driver(self);
    self->runner = 0;
    meter->seconds += now() - began;
    Py_DECREF(meter);
    if (turn.outcome != EXHAUSTED) return turn.result;
    PyObject *spent = turn.result ? turn.result : Py_NewRef(Py_None);
    return PyObject_CallMethod((PyObject *)self, "_end", "(N)", spent);
}

static PyObject *driver_next(PyObject *self) { return advance_driver((Driver *)self, false); }

static PyObject *driver_next_with_cost(PyObject *self, PyObject *unused) {
    return advance_driver((Driver *)self, true);
}

static PyObject *driver_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    return require_connection() ? type->tp_alloc(type, 0) : NULL;
}

static int driver_traverse(PyObject *object, visitproc visit, void *arg) {
    Driver *self = (Driver *)object;
    Py_VISIT(self->meter);
    Py_VISIT(self->walk);
    Py_VISIT(self->show);
    Py_VISIT(self->failure);
    Py_VISIT(self->last);
    return 0;
}

static int driver_clear(PyObject *object) {
    Driver *self = (Driver *)object;
    Py_CLEAR(self->walk);
    Py_CLEAR(self->meter);
    Py_CLEAR(self->show);
    Py_CLEAR(self->failure);
    Py_CLEAR(self->last);
    return 0;
}

static void driver_free(PyObject *self) {
    PyObject_GC_UnTrack(self);
    driver_clear(self);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef driver_methods[] = {
    {"_next_with_cost", driver_next_with_cost, METH_NOARGS, NULL},
    {NULL},
};

/* A field of type T_OBJECT reads as None until it is set. */
static PyMemberDef driver_members[] = {
    {"_meter", T_OBJECT_EX, offsetof(Driver, meter), 0, NULL},
    {"_walk", T_OBJECT_EX, offsetof(Driver, walk), 0, NULL},
    {"_show", T_OBJECT, offsetof(Driver, show), 0, NULL},
    {"_failure", T_OBJECT, offsetof(Driver, failure), 0, NULL},
    {"last", T_OBJECT, offsetof(Driver, last), 0, NULL},
    {"_runner", T_ULONG, offsetof(Driver, runner), 0, NULL},
    {"_halting", T_BOOL, offsetof(Driver, halting), 0, NULL},
    {NULL},
};

static PyTypeObject DriverType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "lazytree._native._walks.Driver",
    .tp_basicsize = sizeof(Driver),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = driver_new,
    .tp_traverse = driver_traverse,
    .tp_clear = driver_clear,
    .tp_dealloc = driver_free,
    .tp_iternext = driver_next,
    .tp_methods = driver_methods,
    .tp_members = driver_members,
};
