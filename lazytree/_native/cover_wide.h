/* The wide form, for problems of any size: how it begins, and how it enters a node. */
#include "cover_counts.h"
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

INLINE void notice(CoverSearch *s, int item) {
    if (s->size[item] == 1) s->forced[s->n_forced++] = item;
    s->dead |= !s->size[item];
}

/* A long branch's options are discarded once, not by each child. No item had fewer options, so
 * one that is now down to one or none belongs to one of any two of them. */
static void notice_set_aside(CoverSearch *s, const Frame *parent) {
    const Lists *own = &s->p->items_of;
    for (int k = 0; k < 2; k++)
        FOR_LIST(e, *own, s->branches[parent->first + k])
            if (own->value[e] < s->p->primary) notice(s, own->value[e]);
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
    while (option < 0 && first < p->branchable && s->size[first] >= CLOSED) first++;
    bool forcing = option >= 0 || first == p->branchable; /* the root is not propagated */
    if (parent->aside) {
        notice_set_aside(s, parent);
    } else if (forcing && s->depth < 2) {
        s->n_forced = 0;
        for (int i = 0; i < p->primary; i++) notice(s, i);
    }
    if (forcing && !(propagate(s) && (!p->lookahead || look_ahead(s, &pair)))) return DEAD;

    if (!s->uncovered) return SOLVED;
    while (s->size[first] >= CLOSED) first++;
    if (pair >= 0) {
        branch_on_pair(s, pair);
    } else if (first < p->branchable) {
        int item = first, fewest = s->size[first], floor = forcing ? 2 : 0, i = first;
        for (; i < p->branchable && fewest > floor; i++)
            if (s->size[i] < fewest) fewest = s->size[item = i];
        s->work += i - first;
        branch_on(s, item);
    }
    child->aside = s->n_branches - parent->top >= LONG_LIST && p->branchable == p->primary;
    for (int b = parent->top; child->aside && b < s->n_branches; b++) discard(s, s->branches[b]);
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
          NEW(options_of.color, entries) && NEW(size, items) && NEW(forced, 3 * items) &&
          NEW(trail, items + options) && NEW(alive, options)))
        return false;
    if (p->lookahead && !(NEW(impact, options) && NEW(live, options) &&
                          NEW(message, entries) && NEW(total, items)))
        return false;
#undef NEW
    s->uncovered = p->primary;
    memset(s->size, 0, items * sizeof(int));
    memset(s->alive, true, options);
    for (size_t e = 0; e < entries - 1; e++) s->size[p->items_of.value[e]]++;
    index_options(s);
    return true;
}
