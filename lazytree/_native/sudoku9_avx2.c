#ifdef __x86_64__
#define ENGINE sudoku9_avx2
#define NAME "avx2"
#define LANES 16
#define TARGET __attribute__((target("avx2")))
#include "sudoku9_walk.h"
#endif
