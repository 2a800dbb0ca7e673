/* The one state of the wide form, as in lazytree/cover/_counts.py: a count of live options for
 * each item, and a trail to undo changes by. */
#pragma once
#include "cover_search.h"

#define CLOSED (1 << 30) /* added to the size of an item that is covered */
#define LONG_LIST 64     /* options of one item, from which a pass over them all is avoided */

INLINE void discard(CoverSearch *s, int o) {
    const int primary = s->p->primary, *items = s->p->items_of.value;
    int *restrict size = s->size, *restrict forced = s->forced, n = s->n_forced;
    bool dead = false;
    s->alive[o] = false;
    s->trail[s->n_trail++] = o;
    FOR_LIST(e, s->p->items_of, o) {
        int i = items[e], left = --size[i] + 2 * (i >= primary);
        forced[n] = i;
        n += left == 1;
        dead |= left == 0;
    }
    s->n_forced = n;
    s->dead |= dead;
}

INLINE bool is_long(const CoverSearch *s, int item) {
    const int *start = s->options_of.start + item;
    return start[1] - start[0] >= LONG_LIST && !s->p->lookahead; /* which needs lists in order */
}

/* Where an item's live options end in its list. In a long list they are first moved to the
 * front, so that siblings do not each pass over the same dead ones. */
INLINE int live_end(CoverSearch *s, int item) {
    int *value = s->options_of.value, *color = s->options_of.color;
    if (!is_long(s, item)) return s->options_of.start[item + 1];
    int to = s->options_of.start[item], end = to + s->size[item] % CLOSED;
    for (int from = to; to < end; from++) {
        int o = value[from], c = color[from];
        if (!s->alive[o]) continue;
        value[from] = value[to], color[from] = color[to];
        value[to] = o, color[to++] = c;
    }
    return end;
}

#define FOR_OPTIONS(f, s, item) \
    for (int f = (s)->options_of.start[item], f##_end = live_end(s, item); f < f##_end; f++)

static void choose(CoverSearch *s, int o) {
    const Lists *own = &s->p->items_of, *others = &s->options_of;
    int closed = s->n_trail;
    s->chosen[s->n_chosen++] = o;
    FOR_LIST(e, *own, o) if (s->size[own->value[e]] < CLOSED) {
        s->size[own->value[e]] += CLOSED;
        s->uncovered -= own->value[e] < s->p->primary;
        s->trail[s->n_trail++] = ~e;
    }
    for (int end = s->n_trail; closed < end; closed++) {
        int e = ~s->trail[closed], color = own->color[e];
        FOR_OPTIONS(f, s, own->value[e])
            if (s->alive[others->value[f]] && (!color || others->color[f] != color))
                discard(s, others->value[f]);
    }
}

static void undo(CoverSearch *s, int mark) {
    const Lists *own = &s->p->items_of;
    int *restrict size = s->size;
    s->work += 8 * (s->n_trail - mark);
    for (int t = mark, end = s->n_trail; t < end; t++) {
        int change = s->trail[t];
        if (change < 0) {
            size[own->value[~change]] -= CLOSED;
            s->uncovered += own->value[~change] < s->p->primary;
            continue;
        }
        s->alive[change] = true;
        FOR_LIST(e, *own, change) size[own->value[e]]++;
    }
    s->n_trail = mark;
    s->n_forced = 0;
    s->dead = false;
}

/* Choose every option that is the last of some item. False if an item is left with none. */
static bool propagate(CoverSearch *s) {
    for (int k = 0; k < s->n_forced && !s->dead; k++) {
        if (s->size[s->forced[k]] != 1) continue;
        const int *option = s->options_of.value + s->options_of.start[s->forced[k]];
        live_end(s, s->forced[k]);
        while (!s->alive[*option]) option++;
        choose(s, *option);
    }
    s->n_forced = 0;
    return !s->dead;
}

static void branch_on(CoverSearch *s, int item) {
    int first = s->n_branches;
    FOR_OPTIONS(f, s, item)
        if (s->alive[s->options_of.value[f]]) s->branches[s->n_branches++] = s->options_of.value[f];
    if (is_long(s, item)) qsort(s->branches + first, s->n_branches - first, sizeof(int), ascending);
}
