/* Counting and walking the solutions of a 9x9 Sudoku. Nothing here knows of Python. */
#ifndef LAZYTREE_SUDOKU9_H
#define LAZYTREE_SUDOKU9_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each cell's candidates, a bit a digit; padded to whole vectors. */
typedef struct {
    int16_t cell[96];
} Board;

/* The same the other way round: each digit's places, a bit a cell; padded too. */
typedef struct {
    uint32_t digit[10][4];
} Places;

/* A count in progress. Zero it, `begin`, `run` while `size` is not 0, then free `stack`. */
typedef struct {
    Board *stack; /* boards still to search */
    size_t size, capacity;
    uint64_t found, nodes;
    uint8_t solution[81]; /* the first one found */
} Count;

/* A digit, from 0, and the bit of a cell in its places. */
typedef struct {
    uint8_t digit, bit;
} Option;

/* A node on a walk's path, with the options that lead to its children. */
typedef struct {
    Places places;
    Option options[9];
    uint8_t next, end;
} Frame;

/* A walk in progress. `seek` begins it; at its end, free `count.stack`. */
typedef struct {
    uint8_t clues[81], solution[81];
    int depth;     /* of the next node, whose parent is frames[depth]; -1 at the end */
    int most_open; /* a subtree with more open cells is too large to count in one go */
    Count count;
    Frame frames[83]; /* frames[0] has the root as its one child */
} Walk;

/* One stretch of a walk, which uses up fuel, a unit a node, and a quota of solutions. */
typedef struct {
    uint64_t fuel, quota;
    int depth, max_depth; /* of the last node that it visited, and of the deepest */
} Stretch;

/* The child indices that lead from the root to a node. */
typedef struct {
    const uint8_t *index;
    size_t length;
} Position;

/* One build of the algorithms. A function that returns false has run out of memory. */
typedef struct {
    const char *name;
    /* Both stop once `found` reaches `limit`, and `run` also once `nodes` has reached `until`. */
    bool (*begin)(Count *, const uint8_t clues[81], uint64_t limit);
    bool (*run)(Count *, uint64_t limit, uint64_t until);
    /* The walk will end short of `stop`, unless that is empty. */
    void (*seek)(Walk *, const uint8_t clues[81], Position start, Position stop);
    /* Stops at the end, at the quota's last solution, or when the fuel runs low. */
    bool (*walk)(Walk *, Stretch *);
} Sudoku9Engine;

extern const Sudoku9Engine sudoku9_baseline, sudoku9_avx2, sudoku9_avx512;

#endif
