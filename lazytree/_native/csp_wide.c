/* The engines for domains of any size. */
#define NARROW 0
#define WORDS(problem) ((problem)->words)
#define NAMED(name) csp_wide_##name
#include "csp_walk.h"
