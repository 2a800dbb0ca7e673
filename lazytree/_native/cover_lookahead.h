/* Stronger inference and a better choice of branch, in the wide form. It follows
 * lazytree/cover/_lookahead.py, which explains it; sums must keep the order they have there. */
#include <math.h>

#include "cover_counts.h"

#define LOCKED_MOST 6
#define BELIEF_ROUNDS 10

static bool has_item(const CoverSearch *s, int o, int item) {
    FOR_LIST(e, s->p->items_of, o) if (s->p->items_of.value[e] == item) return true;
    return false;
}

static bool lock(CoverSearch *s) {
    const Lists *own = &s->p->items_of, *others = &s->options_of;
    for (int before = -1; before != s->n_trail;) {
        before = s->n_trail;
        s->work += 4 * s->p->primary;
        for (int i = 0; i < s->p->primary; i++) {
            if (s->size[i] > LOCKED_MOST) continue;
            int options[LOCKED_MOST], n = 0;
            FOR_LIST(f, *others, i) if (s->alive[others->value[f]]) options[n++] = others->value[f];
            FOR_LIST(e, *own, options[0]) {
                int wider = own->value[e], k = 1;
                if (s->size[wider] <= n) continue;
                while (k < n && has_item(s, options[k], wider)) k++;
                if (k == n) FOR_LIST(f, *others, wider)
                    if (s->alive[others->value[f]] && !has_item(s, others->value[f], i))
                        discard(s, others->value[f]);
            }
            if (!propagate(s)) return false;
        }
    }
    return true;
}

/* The impact of choosing an option, or -1 if that fails. */
static int64_t probe(CoverSearch *s, int o) {
    int mark = s->n_trail, chosen = s->n_chosen;
    int64_t impact = -1;
    choose(s, o);
    if (propagate(s)) {
        impact = 1;
        for (int t = mark; t < s->n_trail; t++)
            if (s->trail[t] >= 0) FOR_LIST(e, s->p->items_of, s->trail[t]) {
                int size = s->size[s->p->items_of.value[e]];
                impact += (size < CLOSED) + 7 * (size == 2) + (size == 3);
            }
    }
    undo(s, mark);
    s->n_chosen = chosen;
    return impact;
}

static bool look_ahead(CoverSearch *s, int *pair) {
    const Lists *others = &s->options_of;
    for (int before = -1; before != s->n_trail;) {
        if (!lock(s)) return false;
        before = s->n_trail;
        int64_t best = 0;
        *pair = -1;
        for (int i = 0; i < s->p->primary; i++)
            if (s->size[i] == 2) FOR_LIST(f, *others, i) s->impact[others->value[f]] = 0;
        for (int i = 0; i < s->p->primary; i++) {
            if (s->size[i] != 2) continue;
            int64_t product = 1;
            FOR_LIST(f, *others, i) {
                int o = others->value[f];
                if (!s->alive[o]) continue;
                if (s->n_trail != before || !s->impact[o]) s->impact[o] = probe(s, o);
                product *= s->impact[o];
                if (s->impact[o] > 0) continue;
                discard(s, o);
                if (!propagate(s)) return false;
            }
            if (i < s->p->branchable && product > best) best = product, *pair = i;
        }
    }
    return true;
}

static void believe(CoverSearch *s) {
    const Lists *own = &s->p->items_of;
    double *message = s->message, *total = s->total;
    int n = 0;
    for (int o = 0; o < s->p->options; o++)
        if (s->alive[o]) {
            s->live[n++] = o;
            FOR_LIST(e, *own, o) message[e] = 1;
        }
    s->work += s->p->options + 16 * BELIEF_ROUNDS * n;
    for (int round = 0;; round++) {
        memset(total, 0, s->p->items * sizeof(double));
        for (int k = 0; k < n; k++) FOR_LIST(e, *own, s->live[k]) total[own->value[e]] += message[e];
        if (round == BELIEF_ROUNDS) return;
        for (int k = 0; k < n; k++) {
#define RIVALS(e) (total[own->value[e]] - message[e] + 1e-12)
            double product = 1;
            FOR_LIST(e, *own, s->live[k]) product *= RIVALS(e);
            FOR_LIST(e, *own, s->live[k])
                message[e] = sqrt(RIVALS(e) / (product + 1e-200) * message[e]);
#undef RIVALS
        }
    }
}

static double share(const CoverSearch *s, int o) {
    double sum = 0;
    FOR_LIST(e, s->p->items_of, o)
        sum += s->message[e] / (s->total[s->p->items_of.value[e]] + 1e-200);
    return sum / (s->p->items_of.start[o + 1] - s->p->items_of.start[o]);
}

static void branch_on_pair(CoverSearch *s, int item) {
    int *two = s->branches + s->n_branches;
    branch_on(s, item);
    believe(s);
    if (share(s, two[1]) > share(s, two[0])) {
        int first = two[0];
        two[0] = two[1];
        two[1] = first;
    }
}
