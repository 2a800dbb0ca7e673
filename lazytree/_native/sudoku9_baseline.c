/* 128-bit vectors: SSE2 on x86-64, NEON on Arm. */
#define ENGINE sudoku9_baseline
#define NAME "baseline"
#define LANES 8
#define TARGET
#include "sudoku9_walk.h"
