/* The wide form, for problems of any size; the twin of lazytree/cover/_counts.py. There is
 * one state: a count of live options for each item, and a trail to undo changes by. */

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

#include "cover_lookahead.h"

/* Index the live options by item. */
static void index_options(CoverSearch *s) {
    const CoverProblem *p = s->p;
    int *start = s->options_of.start;
    for (int i = 0, end = 0; i <= p->items; i++) start[i] = end += s->size[i] % CLOSED;
    for (int o = p->options - 1; o >= 0; o--)
        if (s->alive[o]) FOR_LIST(e, p->items_of, o) {
            int at = --start[p->items_of.value[e]];
            s->options_of.value[at] = o;
            s->options_of.color[at] = p->items_of.color[e];
        }
}

static Outcome wide_enter(CoverSearch *s, int option) {
    const CoverProblem *p = s->p;
    Frame *parent = &s->frames[s->depth], *child = parent + 1;
    int first = parent->from, pair = -1;
    if (option < 0) {
        for (int i = 0; i < s->n_givens; i++) {
            if (!s->alive[s->givens[i]]) return DEAD;
            choose(s, s->givens[i]);
        }
        index_options(s); /* what the givens removed is gone for good */
    } else {
        undo(s, parent->to);
        choose(s, option);
    }
    while (first < p->branchable && s->size[first] >= CLOSED) first++;
    bool settle = option >= 0 || first == p->branchable; /* the root is not propagated */
    if (settle && s->depth < 2) {
        s->n_forced = 0;
        for (int i = 0; i < p->primary; i++) {
            if (s->size[i] == 1) s->forced[s->n_forced++] = i;
            s->dead |= !s->size[i];
        }
    }
    if (settle && !(propagate(s) && (!p->lookahead || look_ahead(s, &pair)))) return DEAD;

    while (first < p->primary && s->size[first] >= CLOSED) first++;
    if (first == p->primary) return SOLVED;
    if (pair >= 0) {
        branch_on_pair(s, pair);
    } else if (first < p->branchable) {
        int item = first, fewest = s->size[first], floor = settle ? 2 : 0, i = first;
        for (; i < p->branchable && fewest > floor; i++)
            if (s->size[i] < fewest) fewest = s->size[item = i];
        s->work += i - first;
        branch_on(s, item);
    }
    child->from = first;
    child->to = s->n_trail;
    return OPEN;
}

static bool wide_begin(CoverSearch *s) {
    const CoverProblem *p = s->p;
    size_t items = p->items + 1, options = p->options + 1;
    size_t entries = p->items_of.start[p->options] + 1;
#define NEW(field, n) (s->field = malloc((n) * sizeof *s->field))
    if (!(NEW(options_of.start, items) && NEW(options_of.value, entries) &&
          NEW(options_of.color, entries) && NEW(size, items) && NEW(forced, items) &&
          NEW(trail, items + options) && NEW(alive, options)))
        return false;
    if (p->lookahead && !(NEW(impact, options) && NEW(live, options) &&
                          NEW(message, entries) && NEW(total, items)))
        return false;
#undef NEW
    memset(s->size, 0, items * sizeof(int));
    memset(s->alive, true, options);
    for (size_t e = 0; e < entries - 1; e++) s->size[p->items_of.value[e]]++;
    index_options(s);
    return true;
}
