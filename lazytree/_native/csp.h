/* Constraint problems: the tree of lazytree/csp/_tree/, and a solver that is free to search in
 * its own order. Nothing here knows of Python. */
#ifndef LAZYTREE_CSP_H
#define LAZYTREE_CSP_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "csp_kinds.h"

typedef uint64_t Word;

static inline int low_bit(Word word) { return __builtin_ctzll(word); }
static inline int high_bit(Word word) { return 63 - __builtin_clzll(word); }
static inline bool several(Word word) { return word & (word - 1); }

static inline int count_bits(Word word) {
#if defined(__x86_64__) && !defined(__POPCNT__) /* where the builtin is a slow call */
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return (int)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#else
    return __builtin_popcountll(word);
#endif
}

/* A term of a sum, as the solver orders them: terms of one weight that must differ are a group. */
typedef struct {
    int variable;
    bool ends_group;
    int64_t weight;
} Term;

typedef struct Propagator {
    Kind kind;
    int traits, rank; /* from the table of kinds */
    int size, words; /* variables in the scope; words in each of `masks` */
    int n_masks;
    const int *scope;
    const int64_t *numbers;
    const Word *masks;
    void *function;           /* that it calls, if it calls Python */
    struct Propagator *inner; /* of a CONDITIONAL */
    const Word *members;      /* of LOCKED: its scope, as a set like those in `peers` */
    Term *terms;              /* of BOUNDS, if the solver can reason about them in groups */
} Propagator;

/* The numbers of a DIAGRAM, by name. Its nodes are in order of layer, and its edges of node. */
typedef struct {
    int nodes;
    const int64_t *first_node; /* of each layer */
    const int64_t *first_edge; /* of each node */
    const int64_t *targets;    /* of each edge */
} Diagram;

static inline Diagram diagram_of(const Propagator *c) {
    const int nodes = (int)c->numbers[0];
    const int64_t *first_node = c->numbers + 1, *first_edge = first_node + c->size + 1;
    return (Diagram){nodes, first_node, first_edge, first_edge + nodes};
}

/* One direction of a table. Without `rows`, the two variables just differ. */
typedef struct {
    int other, words;
    int reach;   /* a domain with more values than this supports every value of the other */
    bool differ; /* some other constraint says that the two differ */
    const Word *rows;
} Arc;

/* Some of the propagators that a variable wakes: bits in one word of the set of them. */
typedef struct {
    int word;
    Word bits;
} Watch;

typedef struct {
    const int64_t *integers; /* the value of each bit, for sums */
    int n_integers;
    int n_arcs, n_groups, n_watches;
    Arc *arcs;
    const Propagator **groups; /* those whose variables all differ */
    Watch *watches;
    Word required; /* values that some diagram on it cannot do without */
} Variable;

typedef struct {
    int n, words, n_given;
    Variable *variables;
    Propagator *given;
    /* Is a CALL true of the values with these bits? -1 if it raised an error. */
    int (*holds)(void *context, const Propagator *, const int *bits);
    /* Narrow these masks of a NARROWING in place. 0 if it cannot hold, -1 if it raised an error. */
    int (*narrow)(void *context, const Propagator *, Word *masks);
    void *context;

    /* csp_prepare fills in the rest. */
    Propagator *propagators; /* all but the arcs, cheapest first; then those for the solver alone */
    int n_plain, n_propagators;
    size_t scratch; /* the most ints that any propagator needs */
    bool calls_python;
    int peer_words;
    Word *peers; /* for each variable, the set that must differ from it; NULL if too costly */
    void *blocks[5];
} CspProblem;

typedef enum { CSP_EXHAUSTED, CSP_FOUND, CSP_PAUSED, CSP_RAISED } CspStatus;

typedef struct {
    uint64_t fuel;  /* nodes that may still be visited */
    uint64_t quota; /* solutions still to find before returning CSP_FOUND */
    int64_t work;   /* roughly, domains that may still be looked at */
    int max_depth, depth;
} CspRun;

typedef struct {
    const Word *masks;       /* to search within */
    const Word *prefer;      /* values for the solver to try first, or NULL */
    const double *failures;  /* what an earlier solver had learnt of each variable, or NULL */
    const int *start, *stop; /* the positions between which a walk goes */
    int n_start, n_stop;
} CspTask;

/* A walk of the tree, or a solver. Each is compiled for masks of one word, and of any number. */
typedef struct {
    void *(*begin)(const CspProblem *, const CspTask *); /* NULL if memory runs out */
    CspStatus (*run)(void *, CspRun *);
    const int *(*solution)(const void *);   /* a bit for each variable, after CSP_FOUND */
    int (*position)(const void *, int *out); /* of the next node, as a length; -1: there is none */
    void (*end)(void *);
    const double *(*failures)(const void *); /* only a solver has this */
    /* Only a walk has these two, through which another solver helps it to skip subtrees. */
    const Word *(*doubt)(void *);            /* the masks that it asks about, or NULL */
    void (*answer)(void *, const Word *);    /* a solution within those, or NULL if there is none */
} CspEngine;

extern const CspEngine csp_narrow_walk, csp_narrow_solver, csp_wide_walk, csp_wide_solver;

/* Finish a problem whose first part is filled in. False if memory runs out. */
bool csp_prepare(CspProblem *);
void csp_release(CspProblem *);

static inline bool are_consecutive(const Variable *v) {
    return v->n_integers && v->integers[v->n_integers - 1] - v->integers[0] == v->n_integers - 1;
}

static inline Word *peers_of(const CspProblem *p, int x) {
    return p->peers + (size_t)x * p->peer_words;
}

static inline bool csp_differ(const CspProblem *p, int x, int y) {
    return peers_of(p, x)[y >> 6] >> (y & 63) & 1;
}

#endif
