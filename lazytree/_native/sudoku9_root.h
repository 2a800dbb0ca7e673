/* Inference on one board, which is all that most puzzles need.
 *
 * A digit's places in a band are 32 bits: three rows of nine, each under a guard bit. A digit
 * takes 128 bits, three bands and a spare. A triad is the three cells that a box shares with
 * a row or column; a digit's triads in a band or stack must form a permutation.
 */
#include "sudoku9_vectors.h"

#define ROWS(bits) ((bits) * 0x100401u) /* the same bits in all three rows */
#define VECTORS (LANES == 8 ? 9 : 5)    /* to hold nine digits */

typedef enum { IMPOSSIBLE, SOLVED, OPEN } Verdict;

INLINE Bands rows_holding(Bands x) {
    Bands guards = (x + ROWS(511)) & ROWS(512);
    return guards - (guards >> 9);
}

INLINE Bands next_row(Bands x) { return x >> 10 | x << 20; }

/* The cells of the row triads that fit some permutation of their band. */
INLINE Bands fit_band(Bands x) {
    Bands triads = (x | x >> 1 | x >> 2) & ROWS(0111);
    Bands next = (triads >> 3 & ROWS(0011)) | (triads << 6 & ROWS(0100));
    Bands last = (triads >> 6 & ROWS(0001)) | (triads << 3 & ROWS(0110));
    Bands fit = next_row((next & next_row(last)) | (last & next_row(next))) & ROWS(0111);
    return (fit << 3) - fit;
}

/* The cells of the column triads that fit some permutation of their stack. */
INLINE Bands fit_stack(Bands x) {
    Bands triads = (x | x >> 10 | x >> 20) & 511;
    Bands next = (triads >> 1 & 0333) | (triads << 2 & 0444);
    Bands last = (triads >> 2 & 0111) | (triads << 1 & 0666);
    Bands minors = (next & NEXT_BAND(last)) | (last & NEXT_BAND(next));
    Bands fit = NEXT_BAND(minors);
    return fit | fit << 10 | fit << 20;
}

INLINE Verdict settle(const uint8_t clues[81], Board *board) {
    union {
        uint32_t digit[10][4];
        Bands vector[VECTORS];
    } places = {{{0}}};
    EACH(band, 3) {
        uint32_t rows[3][10] = {{0}}; /* apart, so that the three chains of stores overlap */
        EACH(c, 9) EACH(r, 3) rows[r][clues[27 * band + 9 * r + c]] |= 1u << (10 * r + c);
        uint32_t blank = rows[0][0] | rows[1][0] | rows[2][0];
        EACH(d, 9) places.digit[d][band] = blank | rows[0][d + 1] | rows[1][d + 1] | rows[2][d + 1];
    }

    Bands x[VECTORS], once, twice, changed;
    EACH(d, VECTORS) x[d] = places.vector[d];
    do {
        once = twice = changed = (Bands){0};
        EACH(d, VECTORS) {
            twice |= once & x[d];
            once |= x[d];
        }
        twice |= OTHER_HALF(twice) | (once & OTHER_HALF(once));
        once |= OTHER_HALF(once);

        Bands kept[VECTORS], alone[VECTORS], taken = {0};
        EACH(d, VECTORS) {
            Bands naked = x[d] & ~twice, y = x[d] & (naked | ~rows_holding(naked));
            y &= fit_band(y);
            y &= fit_stack(y);
            alone[d] = y & ~rows_holding(y & ((y | ROWS(512)) - ROWS(1)));
            taken |= alone[d];
            kept[d] = y;
        }
        taken |= OTHER_HALF(taken);
        EACH(d, VECTORS) {
            Bands y = kept[d] & (alone[d] | ~taken);
            changed |= x[d] ^ y;
            x[d] = y;
        }
        changed |= OTHER_HALF(changed);
    } while (changed[0] | changed[1] | changed[2]);
    if ((once[0] & once[1] & once[2]) != ROWS(511)) return IMPOSSIBLE;

    /* From places by digit to digits by cell, a row at a time. */
    EACH(d, VECTORS) places.vector[d] = x[d];
    const Lanes columns = {1, 2, 4, 8, 16, 32, 64, 128,
#if LANES == 16
                           256
#endif
    };
    for (int r = 0; r < 9; r++) {
        Lanes cells = {0};
        int16_t ninth = 0;
        EACH(d, 9) {
            int16_t row = places.digit[d][r / 3] >> r % 3 * 10 & 511;
            cells |= ((columns & row) != 0) & (int16_t)(1 << d);
            ninth |= row >> 8 << d;
        }
        memcpy(board->cell + 9 * r, &cells, sizeof cells);
        if (LANES == 8) board->cell[9 * r + 8] = ninth;
    }
    return twice[0] | twice[1] | twice[2] ? OPEN : SOLVED;
}
