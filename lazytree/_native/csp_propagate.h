/* Propagation: first all that follows from each changed variable alone, then the next propagator
 * that is awake, and so on until nothing is left to do. */
#include "csp_strong.h"
#include "csp_calls.h"
#include "csp_members.h"
#include "csp_graphs.h"
#include "csp_conditional.h"

static inline bool blame(Store *s, int x, int y) {
    s->pair[0] = x, s->pair[1] = y;
    s->culprits = s->pair, s->n_culprits = 2;
    return false;
}

/* A decided value leaves the variables that must differ. */
static inline bool leave_peers(Store *s, int x, int bit) {
    const CspProblem *p = s->p;
    const Variable *v = &p->variables[x];
    for (int w = 0; NARROW && w < p->peer_words; w++) {
        Word holders = 0; /* found first, with no branch to mispredict */
        EACH_BIT(peer, p->peers[x * p->peer_words + w])
            holders |= peer & -(s->domains[64 * w + low_bit(peer)] >> bit & 1);
        EACH_BIT(peer, holders) {
            int y = 64 * w + low_bit(peer);
            if (!discard(s, y, bit)) return blame(s, x, y);
        }
    }
    for (int g = 0; !p->peers && g < v->n_groups; g++) {
        const int *scope = v->groups[g]->scope, members = v->groups[g]->size;
        for (int i = 0; i < members; i++)
            if (scope[i] != x && !discard(s, scope[i], bit)) return blame(s, x, scope[i]);
    }
    return true;
}

static inline bool follow(Store *s, int x) {
    const Variable *v = &s->p->variables[x];
    const Word *domain = DOMAIN(x);
    const int size = values_left(s, x), bit = lowest_of(s, x);
    s->work -= (1 + v->n_arcs) * W;
    if (size == 1 && !leave_peers(s, x, bit)) return false;
    for (const Arc *arc = v->arcs, *end = arc + v->n_arcs; arc < end; arc++) {
        const bool differ = NARROW && arc->differ & s->strong;
        if (size > arc->reach + differ) continue;
        if (!arc->rows) {
            if (!discard(s, arc->other, bit)) return blame(s, x, arc->other);
            continue;
        }
        const int words = NARROW ? 1 : arc->words;
        Word supported[W];
        EACH_WORD(w) supported[w] = 0;
        EACH_WORD(w) EACH_BIT(value, domain[w]) {
            const Word *row = arc->rows + (size_t)(64 * w + low_bit(value)) * words;
            for (int u = 0; u < words; u++) supported[u] |= row[u] & ~(differ ? value : 0);
        }
        if (!NARROW) s->work -= size * words;
        if (!keep(s, arc->other, supported)) return blame(s, x, arc->other);
    }
    return true;
}

static inline bool run_filter(Store *s, const Propagator *c) {
    s->work -= c->size * W;
#define RUN(name, filter, traits, rank, scratch) \
    case name: return filter(s, c);
    switch (c->kind) { CSP_KINDS(RUN) }
    return true;
}

/* Run a propagator. One that reaches its own fixpoint need not be woken by its own changes. */
static inline bool filter(Store *s, int number) {
    const Propagator *c = &s->p->propagators[number];
    Word *awake = &s->awake[number >> 6], own = 1ull << (number & 63);
    s->culprits = c->scope, s->n_culprits = c->size;
    bool fine = run_filter(s, c);
    if (s->midway) *awake |= own, s->resume = number;
    else if (c->traits & IDEMPOTENT && !is_grouped(s, c)) *awake &= ~own;
    return fine;
}

/* Take the first propagator that is awake, from one number up to another; or give -1. */
static inline int take_awake(Store *s, int from, int end) {
    for (int w = from >> 6; 64 * w < end; w++) {
        Word awake = w == from >> 6 ? s->awake[w] & ~0ull << (from & 63) : s->awake[w];
        if (!awake) continue;
        if (64 * w + low_bit(awake) >= end) break;
        s->awake[w] ^= awake & -awake;
        return 64 * w + low_bit(awake);
    }
    return -1;
}

/* Propagators run in sweeps. The solver's own get one only when all the others are at their fixpoint. */
static bool propagate(Store *s) {
    const int plain = s->p->n_plain, allowed = s->strong ? s->p->n_propagators : plain;
    bool fine = true;
    int last = s->resume - 1;
    s->resume = 0;
    while (fine && !s->raised) {
        if ((s->midway = must_pause(s))) return true;
        if (s->n_changed) {
            int x = s->changed[--s->n_changed];
            s->is_changed[x] = false;
            fine = follow(s, x);
            continue;
        }
        last = take_awake(s, last + 1, last < plain ? plain : allowed);
        if (last < 0 && (last = take_awake(s, 0, allowed)) < 0) break;
        fine = filter(s, last);
    }
    forget_work(s);
    return fine && !s->raised;
}
