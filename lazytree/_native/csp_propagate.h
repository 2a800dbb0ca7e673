/* Propagation: first all that follows from each changed variable alone, then the cheapest
 * propagator that is awake, and so on until nothing is left to do. */
#include "csp_strong.h"

static inline bool blame(Store *s, int x, int y) {
    s->pair[0] = x, s->pair[1] = y;
    s->culprits = s->pair, s->n_culprits = 2;
    return false;
}

static inline bool follow(Store *s, int x) {
    const Variable *v = &s->p->variables[x];
    const Word *domain = DOMAIN(x);
    const int size = size_of(s, domain), bit = first_bit(s, domain);
    s->work -= (1 + v->n_arcs) * W;
    for (int g = 0; size == 1 && g < v->n_groups; g++) {
        const int *scope = v->groups[g]->scope, members = v->groups[g]->size;
        for (int i = 0; i < members; i++)
            if (scope[i] != x && !discard(s, scope[i], bit)) return blame(s, x, scope[i]);
    }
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

/* Run a propagator. One that comes to rest by itself need not be woken by its own changes. */
static inline bool filter(Store *s, int number) {
    const Propagator *c = &s->p->propagators[number];
    bool fine = true;
    s->work -= c->size * W;
    s->culprits = c->scope, s->n_culprits = c->size;
    switch (c->kind) {
    case DIFFERENT: return filter_different(s, c);
    case LOCKED: return !NARROW || filter_locked(s, c);
    case BOUNDS:
        if (NARROW && s->strong && c->terms) return filter_groups(s, c);
        fine = filter_bounds(s, c);
        break;
    case SETS: fine = filter_sets(s, c); break;
    case DIAGRAM: fine = filter_diagram(s, c); break;
    case CALL: fine = filter_call(s, c); break;
    case TABLE: break; /* it has become two arcs */
    }
    if (!c->repeats) s->awake[number >> 6] &= ~(1ull << (number & 63));
    return fine;
}

static inline int take_awake(Store *s) {
    for (int i = 0; i <= s->p->n_propagators >> 12; i++)
        for (; s->awake_words[i]; s->awake_words[i] &= s->awake_words[i] - 1) {
            int word = 64 * i + low_bit(s->awake_words[i]);
            Word awake = s->awake[word];
            if (!awake) continue;
            s->awake[word] &= awake - 1;
            return 64 * word + low_bit(awake);
        }
    return INT32_MAX;
}

static bool propagate(Store *s) {
    const int allowed = s->strong ? s->p->n_propagators : s->p->n_plain;
    bool fine = true;
    while (fine) {
        if (s->n_changed) {
            int x = s->changed[--s->n_changed];
            s->is_changed[x] = false;
            fine = follow(s, x);
        } else {
            int number = take_awake(s);
            if (number >= allowed) break;
            fine = filter(s, number);
        }
    }
    forget_work(s);
    return fine;
}
