/* What the walk in cover.c shares with the two forms of a state. */
#pragma once
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "cover.h"

#define INLINE static inline __attribute__((always_inline))
#define MAX_WORDS 4
#define FOR_LIST(e, lists, i) \
    for (int e = (lists).start[i], e##_end = (lists).start[(i) + 1]; e < e##_end; e++)

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

typedef enum { DEAD, SOLVED, OPEN } Outcome;

/* A node on the path, with the options that lead to its children. */
typedef struct {
    int first, next, end, top; /* in `branches`; `end` falls short of `top` at a stop */
    int chosen;                /* options chosen so far */
    int from, to;              /* narrow: its options in `lists`; wide: first open item, trail */
    bool aside;                /* wide: the options of its branches are discarded already */
} Frame;

struct CoverSearch {
    const CoverProblem *p;
    Frame *frames; /* frames[0] has the root as its one child */
    int depth, *branches, n_branches, *chosen, n_chosen;
    int *givens, n_givens, *start, n_start, *stop, n_stop, sought;
    uint64_t work;

    /* the narrow form */
    int *lists;
    uint64_t (*open)[MAX_WORDS]; /* by depth */

    /* the wide form */
    Lists options_of;
    int *size, *trail, n_trail, *forced, n_forced, uncovered;
    bool *alive, dead;
    int64_t *impact;
    int *live;
    double *message, *total;
};
