/* One board, as each digit's places, in VECTORS vectors.
 *
 * A digit's places in a band are 32 bits: three rows of nine, each under a guard bit. A digit
 * takes 128 bits, three bands and a spare. A cell is decided if just one digit has it.
 */
#include "sudoku9_vectors.h"

#define ROWS(bits) ((bits) * 0x100401u) /* the same bits in all three rows */
#define VECTORS (LANES == 8 ? 9 : 5)    /* to hold nine digits */

#if LANES == 8
#define FOR_DIGITS(a, b, c) ((Bands){a, b, c, 0})
#define DIGITS_IN(d) ((Bands){0} + (uint32_t)(d))
#else
#define FOR_DIGITS(a, b, c) ((Bands){a, b, c, 0, a, b, c, 0})
#define DIGITS_IN(d) ((Bands){0, 0, 0, 0, 1, 1, 1, 1} + (uint32_t)(2 * (d)))
#endif
#define ALL_CELLS FOR_DIGITS(ROWS(511), ROWS(511), ROWS(511))
#define ALL_PLACES(d) (ALL_CELLS & (Bands)(DIGITS_IN(d) < 9)) /* in vector d, but for padding */

typedef enum { IMPOSSIBLE, SOLVED, OPEN } Verdict;

INLINE void load(Bands x[VECTORS], const Places *places) {
    EACH(d, VECTORS) memcpy(&x[d], places->digit[d * LANES / 8], sizeof(Bands));
}

INLINE void store(Places *places, const Bands x[VECTORS]) {
    EACH(d, VECTORS) memcpy(places->digit[d * LANES / 8], &x[d], sizeof(Bands));
}

INLINE bool any(Bands x) {
    typedef uint64_t Words __attribute__((vector_size(sizeof(Bands))));
    Words words = (Words)(x | OTHER_HALF(x));
    return words[0] | words[1];
}

INLINE int size_of(Bands cells) {
    return __builtin_popcountll((uint64_t)cells[0] << 32 | cells[1]) + __builtin_popcount(cells[2]);
}

INLINE Bands rows_holding(Bands x) {
    Bands guards = (x + ROWS(511)) & ROWS(512);
    return guards - (guards >> 9);
}

INLINE Bands rows_holding_two(Bands x) { return rows_holding(x & ((x | ROWS(512)) - ROWS(1))); }

/* What some sets hold at least once, and at least twice. */
typedef struct {
    Bands once, twice;
} Tally;

INLINE Tally add(Tally a, Tally b) {
    return (Tally){a.once | b.once, a.twice | b.twice | (a.once & b.once)};
}

/* The cells that have a candidate, and those that have several. */
INLINE Tally by_cell(const Bands x[VECTORS]) {
    Tally cells = {x[0]};
    EACH(d, VECTORS - 1) cells = add(cells, (Tally){x[d + 1]});
    return add(cells, (Tally){OTHER_HALF(cells.once), OTHER_HALF(cells.twice)});
}

/* The cells that have just two. */
INLINE Bands pairs_in(const Bands x[VECTORS]) {
    Tally cells = {{0}};
    Bands thrice = {0};
    EACH(d, VECTORS) {
        thrice |= cells.twice & x[d];
        cells = add(cells, (Tally){x[d]});
    }
    Tally other = {OTHER_HALF(cells.once), OTHER_HALF(cells.twice)};
    thrice |= OTHER_HALF(thrice) | (cells.twice & other.once) | (cells.once & other.twice);
    return add(cells, other).twice & ~thrice;
}

INLINE Bands cell_at(uint32_t bit) {
    return (Bands)(FOR_DIGITS(1, 2, 3) == bit / 32 + 1) & 1u << bit % 32;
}

INLINE bool allows(const Places *places, Option option) {
    return places->digit[option.digit][option.bit / 32] >> option.bit % 32 & 1;
}

/* Take all other digits out of the option's cell. */
INLINE void choose(Bands x[VECTORS], Option option) {
    Bands cell = cell_at(option.bit);
    EACH(d, VECTORS) x[d] &= ~(cell & (Bands)(DIGITS_IN(d) != option.digit));
}

/* Fill the clues' cells, and leave every digit in the others, which are returned. */
INLINE Bands read_clues(Bands x[VECTORS], const uint8_t clues[81]) {
    Places places = {{{0}}};
    uint32_t blank[3];
    EACH(band, 3) {
        uint32_t rows[3][10] = {{0}}; /* apart, so that the three chains of stores overlap */
        EACH(c, 9) EACH(r, 3) rows[r][clues[27 * band + 9 * r + c]] |= 1u << (10 * r + c);
        blank[band] = rows[0][0] | rows[1][0] | rows[2][0];
        EACH(d, 9)
            places.digit[d][band] = blank[band] | rows[0][d + 1] | rows[1][d + 1] | rows[2][d + 1];
    }
    load(x, &places);
    return FOR_DIGITS(blank[0], blank[1], blank[2]);
}

/* The values of a solved board, in which a digit has one place a row. */
INLINE void write_solution(uint8_t cells[81], const Places *places) {
    for (int d = 0; d < 9; d++)
        EACH(r, 9) cells[9 * r + __builtin_ctz(places->digit[d][r / 3] >> r % 3 * 10)] = d + 1;
}

/* From places by digit to digits by cell, a row at a time. */
INLINE void write_board(Board *board, const Places *places) {
    const Lanes columns = {1, 2, 4, 8, 16, 32, 64, 128,
#if LANES == 16
                           256
#endif
    };
    for (int r = 0; r < 9; r++) {
        Lanes cells = {0};
        int16_t ninth = 0;
        EACH(d, 9) {
            int16_t row = places->digit[d][r / 3] >> r % 3 * 10 & 511;
            cells |= ((columns & row) != 0) & (int16_t)(1 << d);
            ninth |= row >> 8 << d;
        }
        memcpy(board->cell + 9 * r, &cells, sizeof cells);
        if (LANES == 8) board->cell[9 * r + 8] = ninth;
    }
}
