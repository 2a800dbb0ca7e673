/* A count's first nodes, a board at a time, which are all that most puzzles need.
 *
 * A triad is the three cells that a box shares with a row or column; a digit's triads in a band
 * or stack must form a permutation.
 */
#include "sudoku9_tree.h"

#define MAX_WAITING 64
#define PATIENCE 6     /* failed guesses, after which the lanes are the quicker way */
#define NEARLY_FULL 40 /* open cells: with more, one failed guess is the mark of a hard puzzle */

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
    return in_all_rows(NEXT_BAND(minors));
}

/* Apply singles and permutations until nothing changes, and give the cells that are left open. */
INLINE Verdict propagate(Bands x[VECTORS], Bands *open) {
    Tally cells;
    Bands changed;
    do {
        cells = by_cell(x);
        Bands kept[VECTORS], alone[VECTORS], taken = {0};
        EACH(d, VECTORS) {
            Bands naked = x[d] & ~cells.twice, y = x[d] & (naked | ~rows_holding(naked));
            y &= fit_band(y);
            y &= fit_stack(y);
            alone[d] = y & ~rows_holding_two(y);
            taken |= alone[d];
            kept[d] = y;
        }
        taken |= OTHER_HALF(taken);
        changed = (Bands){0};
        EACH(d, VECTORS) {
            Bands y = kept[d] & (alone[d] | ~taken);
            changed |= x[d] ^ y;
            x[d] = y;
        }
    } while (any(changed));
    /* A digit that fits nowhere has lost all its places. If none has, a full board is valid. */
    Bands wrong = cells.once ^ ALL_CELLS;
    EACH(d, VECTORS) wrong |= ALL_PLACES(d) & (Bands)(x[d] == 0);
    *open = cells.twice;
    return any(wrong) ? IMPOSSIBLE : any(*open) ? OPEN : SOLVED;
}


/* Search depth first while that goes well, as it does on an easy puzzle and on one with many
 * solutions. Returns how many boards it has left in `waiting`. */
INLINE int dive(Count *s, const uint8_t clues[81], uint64_t limit, Places waiting[MAX_WAITING]) {
    Bands x[VECTORS], open;
    read_clues(x, clues);
    s->nodes = 1;
    int n = 0, failures = 0;
    for (Verdict verdict = propagate(x, &open);; verdict = fill_singles(x, &open)) {
        store(&waiting[n], x);
        if (verdict == OPEN) {
            if (n + 1 == MAX_WAITING) return n + 1;
            Option options[9];
            options_of_cell(&waiting[n], open, 2, options);
            waiting[n++].digit[options->digit][options->bit / 32] ^= 1u << options->bit % 32;
            choose(x, *options);
            s->nodes += 2;
            continue;
        }
        if (verdict == SOLVED && !s->found++) write_solution(s->solution, &waiting[n]);
        if (!n || s->found >= limit) return 0;
        load(x, &waiting[n - 1]);
        failures += verdict == IMPOSSIBLE;
        bool hard = failures && n > 2 && size_of(by_cell(x).twice) > NEARLY_FULL;
        if (hard || failures > PATIENCE || s->found > 1) return n;
        n--;
    }
}
