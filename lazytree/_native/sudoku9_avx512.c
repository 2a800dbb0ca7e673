/* As wide as AVX2, with twice the registers and three-way logic.
 * The tuning keeps GCC from copying with 512-bit moves, which slow some Intel cores down. */
#ifdef __x86_64__
#define ENGINE sudoku9_avx512
#define NAME "avx512"
#define LANES 16
#define TARGET __attribute__((target("avx512vl,avx512bw,tune=skylake-avx512")))
#include "sudoku9_walk.h"
#endif
