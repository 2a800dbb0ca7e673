/* The search by lanes, which counts in an order of its own.
 *
 * Counting has to visit every branch, so it visits LANES of them at once: each lane of a
 * vector is a different board. The inference then reads like scalar code, with no shuffle
 * and no branch to mispredict. Each step takes boards off a stack, narrows them, and puts
 * back two halves of each that is still open.
 */
#include <stdlib.h>

#include "sudoku9_root.h"

#define OPEN_CELLS 81 /* a spare slot of a board: how many cells were open after its last step */
#define HEADWAY 5     /* a board that decides more cells than this in a step can wait to split */

INLINE Lanes drop_lowest(Lanes x) { return x & (x - 1); }

/* Compilers make one instruction of this loop. */
INLINE Lanes greater(Lanes a, Lanes b) {
    for (int i = 0; i < LANES; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

/* Narrow three lines of nine cells, a band or a stack. Returns the digits that still fit. */
INLINE Lanes narrow(Lanes *cell, int line, int step) {
#define CELL(r, b, i) cell[(r) * line + (3 * (b) + (i)) * step]
    Lanes triad[3][3], fit[3][3];
    EACH(r, 3) {
        Lanes naked[3];
        EACH(b, 3) {
            triad[r][b] = naked[b] = (Lanes){0};
            EACH(i, 3) {
                triad[r][b] |= CELL(r, b, i);
                naked[b] |= CELL(r, b, i) & (drop_lowest(CELL(r, b, i)) == 0);
            }
        }
        EACH(b, 3) triad[r][b] &= ~(naked[(b + 1) % 3] | naked[(b + 2) % 3]);
    }
    EACH(r, 3) {
        const Lanes *next = triad[(r + 1) % 3], *last = triad[(r + 2) % 3];
        EACH(b, 3) {
            int u = (b + 1) % 3, v = (b + 2) % 3;
            fit[r][b] = triad[r][b] & ((next[u] & last[v]) | (next[v] & last[u]));
        }
        EACH(b, 3) {
            Lanes must = fit[r][b] & ~(fit[r][(b + 1) % 3] | fit[r][(b + 2) % 3]);
            /* Three digits that must go in a triad fill it. */
            Lanes may = fit[r][b] & (must | (drop_lowest(drop_lowest(must)) == 0));
            Lanes x = CELL(r, b, 0), y = CELL(r, b, 1), z = CELL(r, b, 2);
            Lanes once = must & ~((x & y) | ((x | y) & z));
            EACH(i, 3) {
                Lanes hidden = CELL(r, b, i) & once;
                CELL(r, b, i) = hidden | (CELL(r, b, i) & may & (hidden == 0));
            }
        }
    }
    return fit[0][0] | fit[0][1] | fit[0][2];
#undef CELL
}

typedef struct {
    Lanes dead, open;
    Lanes pick; /* in its low 7 bits, the two-candidate cell with most open peers; 0 if none */
} Survey;

INLINE Survey survey(const Lanes *cell) {
    /* A true comparison is -1, so these sums fall by one for each decided cell. */
    Lanes row[9] = {{0}}, column[9] = {{0}}, box[9] = {{0}}, pair[81];
    Survey s = {{0}, {0}, {0}};
    LOOP(r, 9) EACH(b, 3) { /* unrolled, this runs out of registers */
        Lanes triad = {0};
        EACH(i, 3) {
            int c = 3 * b + i;
            Lanes rest = drop_lowest(cell[9 * r + c]), decided = rest == 0;
            s.dead |= cell[9 * r + c] == 0;
            pair[9 * r + c] = ~decided & (drop_lowest(rest) == 0);
            triad += decided;
            column[c] += decided;
        }
        row[r] += triad;
        box[r / 3 * 3 + b] += triad;
    }
    EACH(i, 9) {
        s.open += row[i] + 9;
        row[i] = (row[i] + 28) * 128 + (int16_t)(9 * i);
        column[i] = column[i] * 128 + (int16_t)i;
        box[i] *= 128;
    }
    LOOP(r, 9) {
        Lanes best = {0};
        EACH(c, 9) {
            Lanes score = pair[9 * r + c] & (row[r] + box[r / 3 * 3 + c / 3] + column[c]);
            best = greater(best, score);
        }
        s.pick = greater(s.pick, best);
    }
    return s;
}

/* For a board with no two-candidate cell: a cell and a digit with few alternatives. Counting
 * a digit's places too refutes sparse puzzles on which cells alone take minutes. */
static int fallback(const Board *board, int16_t *digit) {
    int best = 0, fewest = 10;
    for (int unit = 0; unit < 27; unit++) {
        int n = unit % 9, once = 0, twice = 0, thrice = 0, cells[9];
        for (int i = 0; i < 9; i++) {
            int in_box = n / 3 * 27 + n % 3 * 3 + i / 3 * 9 + i % 3;
            cells[i] = unit < 9 ? in_box : unit < 18 ? 9 * n + i : 9 * i + n;
            int x = board->cell[cells[i]];
            thrice |= twice & x;
            twice |= once & x;
            once |= x;
        }
        for (int i = 0; i < 9; i++) {
            int x = board->cell[cells[i]], paired = x & twice & ~thrice;
            if (paired && x & (x - 1)) return *digit = paired & -paired, cells[i];
        }
    }
    for (int i = 0; i < 81; i++) {
        int n = __builtin_popcount(board->cell[i]);
        if (n > 1 && n < fewest) fewest = n, best = i;
    }
    *digit = board->cell[best] & -board->cell[best];
    return best;
}

/* The stack stays sorted by depth with at most 2 * LANES boards a level, so it stays small. */
static bool reserve(Count *s) {
    if (s->size + LANES <= s->capacity) return true;
    size_t capacity = 2 * s->capacity + 4 * LANES;
    Board *stack = realloc(s->stack, capacity * sizeof(Board));
    if (!stack) return false;
    s->stack = stack;
    s->capacity = capacity;
    return true;
}

INLINE void step(Count *s) {
    int n = s->size < LANES ? s->size : LANES;
    s->size -= n;
    Lanes cell[96], block[LANES];
    const Board *in[LANES];
    EACH(lane, LANES) in[lane] = &s->stack[s->size + (lane < n ? lane : 0)];
    for (int at = 0; at <= OPEN_CELLS; at += LANES) {
        EACH(lane, LANES) memcpy(&block[lane], in[lane]->cell + at, sizeof(Lanes));
        transpose(block);
        EACH(i, LANES) cell[at + i] = block[i];
    }

    /* While most lanes are idle, splitting is free and inference is not. */
    int sweeps = n <= LANES / 4 ? 1 : 2;
    Lanes digits = (Lanes){0} + 511;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int band = 0; band < 3; band++) digits &= narrow(cell + 27 * band, 9, 1);
        for (int stack = 0; stack < 3; stack++) digits &= narrow(cell + 3 * stack, 1, 9);
    }
    Survey now = survey(cell);
    Lanes dead = now.dead | (digits != 511), was_open = cell[OPEN_CELLS];
    cell[OPEN_CELLS] = now.open;

    unsigned alive = 0;
    EACH(lane, LANES) alive |= ~dead[lane] & 1u << lane;
    alive &= (1u << n) - 1;
    if (!alive) return;
    Board out[LANES];
    for (int at = 0; at <= OPEN_CELLS; at += LANES) {
        EACH(i, LANES) block[i] = cell[at + i];
        transpose(block);
        EACH(lane, LANES) memcpy(out[lane].cell + at, &block[lane], sizeof(Lanes));
    }

    for (; alive; alive &= alive - 1) {
        int lane = __builtin_ctz(alive);
        if (!was_open[lane]) { /* it was full before this step, and the step found no clash */
            if (!s->found++)
                for (int i = 0; i < 81; i++) s->solution[i] = __builtin_ctz(out[lane].cell[i]) + 1;
            continue;
        }
        Board *without = &s->stack[s->size++];
        *without = out[lane];
        bool busy = s->size > LANES / 2;
        if (!now.open[lane] || (busy && was_open[lane] - now.open[lane] > HEADWAY)) continue;
        int at = now.pick[lane] & 127;
        int16_t digit = out[lane].cell[at] & -out[lane].cell[at];
        if (!now.pick[lane]) at = fallback(&out[lane], &digit);
        Board *with = &s->stack[s->size++];
        *with = out[lane];
        with->cell[at] = digit;
        without->cell[at] = out[lane].cell[at] ^ digit;
        s->nodes += 2;
    }
}

TARGET static bool push(Count *s, const Places *places) {
    if (!reserve(s)) return false;
    write_board(&s->stack[s->size], places);
    s->stack[s->size++].cell[OPEN_CELLS] = 81;
    return true;
}

TARGET static bool begin(Count *s, const uint8_t clues[81], uint64_t limit) {
    Places waiting[MAX_WAITING];
    for (int i = 0, n = dive(s, clues, limit, waiting); i < n; i++)
        if (!push(s, &waiting[i])) return false;
    return true;
}

TARGET static bool run(Count *s, uint64_t limit, uint64_t until) {
    while (s->size && s->found < limit && s->nodes < until) {
        if (!reserve(s)) return false;
        step(s);
    }
    if (s->found >= limit) s->size = 0;
    return true;
}
