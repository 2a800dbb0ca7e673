/* A*'s open list: a binary heap of records, lowest total first, and among equals the newest. */
#include "support.h"

typedef struct {
    PyObject *total;
    double value; /* the total if a double holds it exactly, which is quicker to compare; or NaN */
    int64_t order; /* in which it was pushed */
    Py_ssize_t record;
} Entry;

typedef ARRAY(Entry) Heap;

/* The value of a plain float, or of a plain int that a double holds exactly. Otherwise NaN. */
static inline double plain_value(PyObject *number) {
    const long long largest = 1LL << 53;
    if (PyFloat_CheckExact(number)) return PyFloat_AS_DOUBLE(number);
    if (!PyLong_CheckExact(number)) return NAN;
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(number, &overflow);
    return overflow || value > largest || value < -largest ? NAN : (double)value;
}

/* 1 if `a` comes out before `b`, 0 if not, and -1 if comparing them raised. */
static inline int precedes(const Entry *a, const Entry *b) {
    if (a->value < b->value) return 1;
    if (a->value > b->value) return 0;
    if (a->value != b->value) { /* one of them is NaN, so ask Python */
        int equal = PyObject_RichCompareBool(a->total, b->total, Py_EQ);
        if (equal <= 0) return equal ? -1 : PyObject_RichCompareBool(a->total, b->total, Py_LT);
    }
    return a->order > b->order;
}

/* Entries are swapped, so that the heap holds each exactly once whenever Python is called. */
static inline void swap_entries(Entry *a, Entry *b) {
    Entry held = *a;
    *a = *b;
    *b = held;
}

static inline bool sift_up(Entry *entries, Py_ssize_t at) {
    while (at) {
        Py_ssize_t parent = (at - 1) / 2;
        int rises = precedes(&entries[at], &entries[parent]);
        if (rises <= 0) return !rises;
        swap_entries(&entries[at], &entries[parent]);
        at = parent;
    }
    return true;
}

/* This consumes the total. */
static inline bool heap_push(Heap *heap, PyObject *total, int64_t order, Py_ssize_t record) {
    if (!RESERVE(*heap)) {
        Py_DECREF(total);
        return false;
    }
    heap->items[heap->size++] = (Entry){total, plain_value(total), order, record};
    return sift_up(heap->items, heap->size - 1);
}

/* Remove the first entry. As in heapq, the last one sinks to a leaf and then rises, since it
 * usually belongs near the bottom. */
static inline bool heap_drop_first(Heap *heap) {
    Entry *entries = heap->items;
    PyObject *total = entries[0].total;
    entries[0] = entries[--heap->size];
    Py_DECREF(total);
    Py_ssize_t at = 0;
    for (Py_ssize_t child = 1; child < heap->size; child = 2 * at + 1) {
        int right = child + 1 < heap->size ? precedes(&entries[child + 1], &entries[child]) : 0;
        if (right < 0) return false;
        swap_entries(&entries[at], &entries[child + right]);
        at = child + right;
    }
    return sift_up(entries, at);
}
