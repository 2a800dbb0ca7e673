/* Counting the solutions of a 9x9 Sudoku. Nothing here knows of Python. */
#ifndef LAZYTREE_SUDOKU9_H
#define LAZYTREE_SUDOKU9_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each cell's candidates, a bit a digit; padded to whole vectors. */
typedef struct {
    int16_t cell[96];
} Board;

/* A count in progress. Zero it, `begin`, `run` while `size` is not 0, then free `stack`. */
typedef struct {
    Board *stack; /* boards still to search */
    size_t size, capacity;
    uint64_t found, nodes;
    Board solution; /* the last one found */
} Sudoku9;

/* One build of the algorithm. Both functions return false if memory runs out. */
typedef struct {
    const char *name;
    bool (*begin)(Sudoku9 *, const uint8_t clues[81]);
    /* Stops once `found` reaches `limit`, or `nodes` has reached `until`. */
    bool (*run)(Sudoku9 *, uint64_t limit, uint64_t until);
} Sudoku9Engine;

extern const Sudoku9Engine sudoku9_baseline, sudoku9_avx2, sudoku9_avx512;

#endif
