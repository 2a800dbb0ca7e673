/* The nodes of the exact cover tree in cover/_tree.py, for the matrix of a plain 9x9.
 *
 * Its items are the cells, then each row's digits, each column's and each box's. To choose every
 * option that is the last of some item is to fill in naked and hidden singles.
 */
#include "sudoku9_places.h"

/* The cells that share a row, column or box with one of a digit's places, and with two. */
typedef struct {
    Tally row, column, box;
} Units;

INLINE Tally of_three(Bands a, Bands b, Bands c) {
    return (Tally){a | b | c, (a & b) | ((a | b) & c)};
}

INLINE Bands in_all_rows(Bands row) { return row | row << 10 | row << 20; }

INLINE Units by_unit(Bands x) {
    Tally triads = of_three(x & 511, x >> 10 & 511, x >> 20);
    Bands once = triads.once, twice = triads.twice;
    Tally column = of_three(once, NEXT_BAND(once), NEXT_BAND(NEXT_BAND(once)));
    Tally box = of_three(once, once >> 1, once >> 2);
    column.twice |= twice | NEXT_BAND(twice) | NEXT_BAND(NEXT_BAND(twice));
    box = (Tally){box.once & 0111, (box.twice | twice | twice >> 1 | twice >> 2) & 0111};
    return (Units){
        {rows_holding(x), rows_holding_two(x)},
        {in_all_rows(column.once), in_all_rows(column.twice)},
        {in_all_rows((box.once << 3) - box.once), in_all_rows((box.twice << 3) - box.twice)},
    };
}

INLINE Bands seen_from(Bands x) {
    Units units = by_unit(x);
    return units.row.once | units.column.once | units.box.once;
}

/* Take the digit of each decided cell out of the open cells that see it. */
INLINE void eliminate(Bands x[VECTORS], Bands open) {
    EACH(d, VECTORS) x[d] &= ~(seen_from(x[d] & ~open) & open);
}

/* After that: the places that are alone in some unit. It is IMPOSSIBLE if a unit has no place
 * for a digit, or has it in two decided cells. */
INLINE Verdict find_hidden(const Bands x[VECTORS], Bands open, Bands hidden[VECTORS]) {
    Bands wrong = {0};
    EACH(d, VECTORS) {
        Units u = by_unit(x[d]);
        wrong |= ALL_PLACES(d) & ~(u.row.once & u.column.once & u.box.once);
        wrong |= x[d] & ~open & (u.row.twice | u.column.twice | u.box.twice);
        hidden[d] = x[d] & open & ~(u.row.twice & u.column.twice & u.box.twice);
    }
    return any(wrong) ? IMPOSSIBLE : any(open) ? OPEN : SOLVED;
}

/* Fill in singles until there is none, and give the cells that are left open. */
INLINE Verdict fill_singles(Bands x[VECTORS], Bands *open) {
    for (Tally cells = by_cell(x);;) {
        do { /* naked singles come first, since they take a third of the time */
            eliminate(x, *open = cells.twice);
            cells = by_cell(x);
        } while (any(cells.twice ^ *open) && any(cells.twice));
        *open = cells.twice;
        if (any(cells.once ^ ALL_CELLS)) return IMPOSSIBLE;
        Bands hidden[VECTORS];
        Verdict verdict = find_hidden(x, *open, hidden);
        Tally taken = by_cell(hidden);
        if (verdict != OPEN || !any(taken.once)) return verdict;
        if (any(taken.twice)) return IMPOSSIBLE;
        EACH(d, VECTORS) x[d] &= hidden[d] | ~taken.once;
        cells.twice &= ~taken.once;
    }
}

INLINE int first_of(Bands cells) {
    uint64_t two_bands = (uint64_t)cells[1] << 32 | cells[0];
    return two_bands ? __builtin_ctzll(two_bands) : 64 + __builtin_ctz(cells[2]);
}

/* The options of the first open cell with fewest, given that none has fewer than `least`. */
INLINE int options_of_cell(const Places *places, Bands open, int least, Option options[9]) {
    Bands x[VECTORS];
    load(x, places);
    Bands best = least == 2 ? pairs_in(x) : (Bands){0};
    if (!any(best)) {
        Bands more_than[10] = {{0}}; /* the cells with more candidates than that */
        EACH(d, 9) {
            Bands cells = FOR_DIGITS(places->digit[d][0], places->digit[d][1], places->digit[d][2]);
            EACH(n, 8) more_than[8 - n] |= more_than[7 - n] & cells;
            more_than[0] |= cells;
        }
        for (int n = least; !any(best); n++) best = open & ~more_than[n];
    }
    int n = 0, bit = first_of(best);
    EACH(d, 9) n += allows(places, options[n] = (Option){d, bit});
    return n;
}

/* The same, of all open items. */
INLINE int options_of_item(const Places *places, Bands open, int least, Option options[9]) {
    int fewest = options_of_cell(places, open, least, options);
    for (int unit = 0; unit < 27 && fewest > least; unit++) {
        int n = unit % 9;
        uint32_t cells[3];
        EACH(band, 3) {
            uint32_t within = unit < 9 ? 511u << n % 3 * 10 : ROWS(7) << n % 3 * 3;
            cells[band] = open[band] & (unit / 9 == 1 ? ROWS(1) << n : within * (n / 3 == band));
        }
        for (int d = 0; d < 9; d++) {
            const uint32_t *band = places->digit[d];
            Bands left = FOR_DIGITS(band[0] & cells[0], band[1] & cells[1], band[2] & cells[2]);
            int size = size_of(left); /* 0 if the unit has the digit already */
            if (!size || size >= fewest) continue;
            fewest = size;
            for (int i = 0; i < size; i++) {
                options[i] = (Option){d, first_of(left)};
                left ^= cell_at(options[i].bit);
            }
        }
    }
    return fewest;
}

/* The root holds the clues and nothing more, so it may branch on a single. */
INLINE Verdict enter_root(Frame *root, const uint8_t clues[81], Bands *open) {
    Bands x[VECTORS], hidden[VECTORS];
    eliminate(x, *open = read_clues(x, clues));
    store(&root->places, x);
    Verdict verdict = any(by_cell(x).once ^ ALL_CELLS) ? IMPOSSIBLE : find_hidden(x, *open, hidden);
    if (verdict == OPEN) root->end = options_of_item(&root->places, *open, 1, root->options);
    return verdict;
}

INLINE Verdict enter_child(Frame *child, const Places *parent, Option option, Bands *open) {
    Bands x[VECTORS];
    load(x, parent);
    choose(x, option);
    Verdict verdict = fill_singles(x, open);
    store(&child->places, x);
    if (verdict == OPEN) child->end = options_of_item(&child->places, *open, 2, child->options);
    return verdict;
}
