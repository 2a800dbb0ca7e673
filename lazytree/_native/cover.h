/* Exact cover: the tree of lazytree/cover/_tree.py, walked depth first with an explicit
 * stack. Nothing here knows of Python. */
#ifndef LAZYTREE_COVER_H
#define LAZYTREE_COVER_H

#include <stdbool.h>
#include <stdint.h>

/* Lists of ints, end to end: list i is value[start[i]] up to value[start[i + 1]]. */
typedef struct {
    int *start, *value, *color;
} Lists;

/* Items below `primary` must be covered, and those below `branchable` may be branched on. */
typedef struct {
    int items, primary, branchable, options;
    bool lookahead;
    Lists items_of; /* by option; colour 0 is none */
    int words;      /* of a mask in the narrow form; 0 if the problem takes the wide form */
    uint64_t *has, *bars;
} CoverProblem;

typedef struct CoverSearch CoverSearch;
typedef enum { COVER_EXHAUSTED, COVER_FOUND, COVER_PAUSED } CoverStatus;

typedef struct {
    uint64_t fuel;  /* nodes that may still be visited */
    uint64_t quota; /* solutions still to find before returning COVER_FOUND */
    uint64_t work;  /* roughly, list entries that may still be looked at */
    int max_depth, depth;
} CoverRun;

/* Finish a problem whose counts and `items_of` are filled in. False if memory runs out. */
bool cover_prepare(CoverProblem *);
void cover_release(CoverProblem *);

/* Search under the given options, from position `start` up to `stop` (NULL: to the end). */
CoverSearch *cover_begin(const CoverProblem *, const int *givens, int n_givens, const int *start,
                         int n_start, const int *stop, int n_stop);
CoverStatus cover_run(CoverSearch *, CoverRun *);
void cover_end(CoverSearch *);

/* These fill `out`, which has room for `primary + 1` ints, and return a length. */
int cover_solution(const CoverSearch *, int *out);
int cover_position(CoverSearch *, int *out); /* of the next node; -1 if there is none */

#endif
