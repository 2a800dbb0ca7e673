/* The engines for domains of up to 64 values. */
#define NARROW 1
#define WORDS(problem) 1
#define NAMED(name) csp_narrow_##name
#include "csp_walk.h"
