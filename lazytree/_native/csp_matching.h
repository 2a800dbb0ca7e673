/* Arc consistency for variables that must all differ, as in _solver/_matching.py. */
#include "csp_propagate.h"

#define MAX_MATCHING 16000000 /* work for one group, beyond which it is not matched */

typedef struct {
    int *owner;  /* for each bit, the member that has it in the matching, or -1 */
    int *value;  /* for each member, its bit */
    int *parent; /* for each member that a search has reached, the one that wants its value */
    int *queue;
} Matching;

static size_t ints_for_matching(const CspProblem *p) {
    return 64 * (size_t)WORDS(p) + 3 * (size_t)p->n;
}

/* Search breadth first from a member: on to the owners of its values, and so on. Give a value that
 * has no owner, and in `last` the member that can take it. If there is none, give -1: then the
 * members reached need all the values in `seen`, which are a Hall set. */
static int free_value(Store *s, const Propagator *c, Matching *m, int start, Word *seen, int *last) {
    int length = 0;
    EACH_WORD(w) seen[w] = 0;
    m->queue[length++] = start;
    for (int next = 0; next < length; next++) {
        const int member = *last = m->queue[next];
        const Word *domain = DOMAIN(c->scope[member]);
        s->work -= W;
        EACH_WORD(w) {
            EACH_BIT(one, domain[w] & ~seen[w]) {
                int bit = 64 * w + low_bit(one), owner = m->owner[bit];
                if (owner < 0) return bit;
                if (owner != start) m->parent[owner] = member, m->queue[length++] = owner;
            }
            seen[w] |= domain[w];
        }
    }
    return -1;
}

/* Give each member a value of its own, along augmenting paths. False if that cannot be done. */
static bool match_all(Store *s, const Propagator *c, Matching *m) {
    Word seen[W];
    memset(m->owner, -1, 64 * W * sizeof(int));
    for (int start = 0, member; start < c->size; start++) {
        int bit = free_value(s, c, m, start, seen, &member);
        if (bit < 0) return false;
        for (; member != start; member = m->parent[member]) {
            int released = m->value[member];
            m->owner[m->value[member] = bit] = member;
            bit = released;
        }
        m->owner[m->value[start] = bit] = start;
    }
    return true;
}

/* The values of a Hall set leave the members outside it. `memory` has `ints_for_matching`. */
static bool filter_by_matching(Store *s, const Propagator *c, int *memory) {
    if ((double)c->size * c->size * W > MAX_MATCHING) return true;
    int *rest = memory + 64 * W, last;
    Matching m = {memory, rest, rest + c->size, rest + 2 * c->size};
    s->culprits = c->scope, s->n_culprits = c->size;
    if (!match_all(s, c, &m)) return false;
    for (int start = 0; start < c->size; start++) {
        Word hall[W], others[W];
        if (!is_undecided(s, c->scope[start])) continue;
        if (free_value(s, c, &m, start, hall, &last) >= 0) continue;
        EACH_WORD(w) others[w] = ~hall[w];
        s->work -= c->size * W;
        for (int i = 0; i < c->size; i++)
            if (!has_bit(s, hall, m.value[i]) && !keep(s, c->scope[i], others)) return false;
    }
    return true;
}
