/* A*'s closed list: the lowest cost at which each key has been reached.
 *
 * It is laid out like a dict, as an array of entries and a hash table of their numbers. A node keeps
 * the number of its entry, so its key need not be looked up again when the node is popped.
 */
#include "support.h"

#define VACANT (-1)

typedef struct {
    PyObject *key;
    PyObject *cost; /* NULL until its first arrival has been accepted */
    uint32_t hash;
    bool yielded; /* has it been a solution? */
} Key;

typedef struct {
    ARRAY(Key) entries;
    int32_t *slots; /* open addressing with linear probing; at most half are taken */
    int bits;       /* there are 2**bits slots */
} Keys;

/* Fibonacci hashing, since the hash of an int is the int, and its low bits may be all alike. */
static inline uint32_t scrambled(Py_hash_t hash) {
    return (uint32_t)((uint64_t)hash * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static bool grow_keys(Keys *keys) {
    int bits = keys->slots ? keys->bits + 1 : 6;
    int32_t *slots = bits < 32 ? PyMem_New(int32_t, (size_t)1 << bits) : NULL;
    if (!slots) {
        PyErr_NoMemory();
        return false;
    }
    size_t size = (size_t)1 << bits;
    for (size_t slot = 0; slot < size; slot++) slots[slot] = VACANT;
    for (int32_t entry = 0; entry < keys->entries.size; entry++) {
        size_t slot = keys->entries.items[entry].hash >> (32 - bits);
        while (slots[slot] != VACANT) slot = (slot + 1) & (size - 1);
        slots[slot] = entry;
    }
    PyMem_Free(keys->slots);
    keys->slots = slots;
    keys->bits = bits;
    return true;
}

/* The number of a key's entry, which is made if the key is new; or -1 if that raised. */
static inline int32_t entry_of(Keys *keys, PyObject *key) {
    Py_hash_t full_hash = PyObject_Hash(key);
    if (full_hash == -1) return -1;
    bool is_full = 2 * (size_t)keys->entries.size >= (size_t)1 << keys->bits;
    if ((!keys->slots || is_full) && !grow_keys(keys)) return -1;
    uint32_t hash = scrambled(full_hash);
    size_t mask = ((size_t)1 << keys->bits) - 1, slot = hash >> (32 - keys->bits);
    for (; keys->slots[slot] != VACANT; slot = (slot + 1) & mask) {
        const Key *other = &keys->entries.items[keys->slots[slot]];
        int equal = other->hash == hash ? PyObject_RichCompareBool(other->key, key, Py_EQ) : 0;
        if (equal) return equal > 0 ? keys->slots[slot] : -1;
    }
    if (!RESERVE(keys->entries)) return -1;
    keys->slots[slot] = (int32_t)keys->entries.size;
    keys->entries.items[keys->entries.size++] = (Key){Py_NewRef(key), NULL, hash, false};
    return keys->slots[slot];
}

static void clear_keys(Keys *keys) {
    while (keys->entries.size) {
        Key last = keys->entries.items[--keys->entries.size];
        Py_DECREF(last.key);
        Py_XDECREF(last.cost);
    }
    RELEASE(keys->entries);
    PyMem_Free(keys->slots);
    keys->slots = NULL;
}
