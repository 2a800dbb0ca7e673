/* Vector types and shuffles for LANES of 8 or 16, in the extensions that GCC and Clang share. */
#include <string.h>

#include "sudoku9.h"

typedef int16_t Lanes __attribute__((vector_size(2 * LANES)));
typedef uint32_t Bands __attribute__((vector_size(2 * LANES)));

#define INLINE static inline __attribute__((always_inline)) TARGET
#define EACH(i, n) _Pragma("GCC unroll 16") for (int i = 0; i < (n); i++)
#define LOOP(i, n) _Pragma("GCC unroll 1") for (int i = 0; i < (n); i++)

#if defined(__clang__)
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

#if LANES == 8
#define ZIP_LOW(a, b) SHUFFLE(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
#define ZIP_HIGH(a, b) SHUFFLE(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
#define NEXT_BAND(x) SHUFFLE(x, x, 1, 2, 0, 3)
#define OTHER_HALF(x) ((Bands){0})
#else
#define ZIP_LOW(a, b) SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 8, 24, 9, 25, 10, 26, 11, 27)
#define ZIP_HIGH(a, b) SHUFFLE(a, b, 4, 20, 5, 21, 6, 22, 7, 23, 12, 28, 13, 29, 14, 30, 15, 31)
#define NEXT_BAND(x) SHUFFLE(x, x, 1, 2, 0, 3, 5, 6, 4, 7)
#define OTHER_HALF(x) SHUFFLE(x, x, 4, 5, 6, 7, 0, 1, 2, 3)
#endif

/* Transpose a LANES x LANES matrix. Three perfect shuffles transpose each 8x8 block. */
INLINE void transpose(Lanes m[LANES]) {
    Lanes zipped[LANES];
    EACH(round, 3) {
        EACH(i, LANES / 2) {
            int from = i / 4 * 8 + i % 4;
            zipped[2 * i] = ZIP_LOW(m[from], m[from + 4]);
            zipped[2 * i + 1] = ZIP_HIGH(m[from], m[from + 4]);
        }
        EACH(i, LANES) m[i] = zipped[i];
    }
#if LANES == 16
    EACH(i, 8) {
        Bands upper = (Bands)zipped[i], lower = (Bands)zipped[i + 8];
        m[i] = (Lanes)SHUFFLE(upper, lower, 0, 1, 2, 3, 8, 9, 10, 11);
        m[i + 8] = (Lanes)SHUFFLE(upper, lower, 4, 5, 6, 7, 12, 13, 14, 15);
    }
#endif
}
