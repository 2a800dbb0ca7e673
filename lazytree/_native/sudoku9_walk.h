/* The depth-first walk over the exact cover tree, compiled once for each instruction set.
 *
 * It has the same order, positions and nodes as the walk in Python. But when it is asked for
 * many solutions at once, it hands the subtrees that it can to the search by lanes, which is
 * several times as fast. That cannot stop half way, so a subtree is walked after all if it turns
 * out to be too large for the fuel or the quota.
 */
#include "sudoku9_search.h"

#define FEW 64 /* solutions or nodes: walking them is quicker than filling the lanes */

/* Examine the top frame's next child, and push it if it has children of its own. */
TARGET static Verdict visit(Walk *w, Bands *open) {
    Frame *parent = &w->frames[w->depth], *child = parent + 1;
    int index = parent->next++;
    Verdict verdict = w->depth ? enter_child(child, &parent->places, parent->options[index], open)
                               : enter_root(child, w->clues, open);
    child->next = 0;
    w->depth += verdict == OPEN;
    return verdict;
}

INLINE void backtrack(Walk *w) {
    while (w->depth >= 0 && w->frames[w->depth].next >= w->frames[w->depth].end) w->depth--;
}

TARGET static void seek(Walk *w, const uint8_t clues[81], Position start, Position stop) {
    memcpy(w->clues, clues, 81);
    w->depth = 0;
    w->most_open = 50;
    w->count = (Count){0};
    w->frames[0] = (Frame){.end = 1};
    for (size_t level = 0; level < start.length; level++) {
        Bands open;
        Frame *f = &w->frames[w->depth];
        /* If there is no such position, go on from the next that exists. */
        if (f->next >= f->end || visit(w, &open) != OPEN) break;
        (++f)->next = start.index[level];
        if (level < stop.length && stop.index[level] < f->end)
            f->end = stop.index[level] + (level + 1 < stop.length);
    }
    backtrack(w);
}

TARGET static bool walk(Walk *w, Stretch *left) {
    /* A subtree may take a quarter of the fuel, and a count may overshoot by one step. */
    uint64_t allowed = left->fuel / 4, lost = 0;
    uint64_t reserved = left->quota > FEW && allowed > FEW ? allowed + 2 * LANES + 1 : 0;
    for (; w->depth >= 0 && left->quota && left->fuel > reserved + lost; backtrack(w)) {
        left->depth = w->depth;
        if (w->depth > left->max_depth) left->max_depth = w->depth;
        left->fuel--;
        Bands open;
        Verdict verdict = visit(w, &open);
        if (verdict == SOLVED && !--left->quota)
            write_solution(w->solution, &w->frames[w->depth + 1].places);
        if (verdict != OPEN || !reserved || left->quota <= FEW || size_of(open) > w->most_open)
            continue;

        Count *s = &w->count;
        s->size = s->found = s->nodes = 0;
        if (!push(s, &w->frames[w->depth].places) || !run(s, left->quota, allowed)) return false;
        if (s->size || s->found >= left->quota) {
            w->most_open = size_of(open) - 4;
            lost += s->nodes;
        } else {
            w->most_open += s->nodes < allowed / 32 && size_of(open) + 2 > w->most_open;
            left->fuel -= s->nodes;
            left->quota -= s->found;
            w->depth--;
        }
    }
    return true;
}

const Sudoku9Engine ENGINE = {NAME, begin, run, seek, walk};
