/* The one state of the wide form, as in lazytree/cover/_counts.py: a count of live options for
 * each item, and a trail to undo changes by. */
#pragma once
#include "cover_search.h"

#define CLOSED (1 << 30) /* added to the size of an item that is covered */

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

static void choose(CoverSearch *s, int o) {
    const Lists *own = &s->p->items_of, *others = &s->options_of;
    int closed = s->n_trail;
    s->chosen[s->n_chosen++] = o;
    FOR_LIST(e, *own, o) if (s->size[own->value[e]] < CLOSED) {
        s->size[own->value[e]] += CLOSED;
        s->trail[s->n_trail++] = ~e;
    }
    for (int end = s->n_trail; closed < end; closed++) {
        int e = ~s->trail[closed], color = own->color[e];
        FOR_LIST(f, *others, own->value[e])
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
        while (!s->alive[*option]) option++;
        choose(s, *option);
    }
    s->n_forced = 0;
    return !s->dead;
}

static void branch_on(CoverSearch *s, int item) {
    FOR_LIST(e, s->options_of, item)
        if (s->alive[s->options_of.value[e]]) s->branches[s->n_branches++] = s->options_of.value[e];
}
