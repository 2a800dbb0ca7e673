/* Inference that only the solver makes, from knowing which variables must differ. It is never
 * needed for a right answer. All but the last works only on masks of one word. */
#include "csp_filters.h"

#define FEW_PARTNERS 256 /* values of a term, for each of which a partner is looked for */

/* The values that some member of a group has to take. */
static inline Word needed_values(const Propagator *c, Word possible, Word decided) {
    if (count_bits(possible) == c->size) return possible;
    Word needed = c->n_masks ? possible : 0;
    for (const Word *set = c->masks, *end = set + c->n_masks; set < end; set++)
        needed &= (*set & ~possible) | (decided & ~*set) ? ~0ull : *set;
    return needed;
}

/* Locked candidates: a value that a group needs leaves all who differ from each of its places. */
static bool filter_locked(Store *s, const Propagator *c) {
    const CspProblem *p = s->p;
    if (!NARROW || c->size > 64) return true;
    Word masks[64], decided = 0, once = 0, twice = 0, thrice = 0, often = 0;
    for (int i = 0; i < c->size; i++) {
        Word mask = masks[i] = s->domains[c->scope[i]];
        decided |= several(mask) ? 0 : mask;
        often |= thrice & mask, thrice |= twice & mask, twice |= once & mask, once |= mask;
    }
    /* With many places, few but the group itself differ from them all. */
    Word rare = twice & (c->n_masks ? ~0ull : ~often);
    EACH_BIT(value, rare ? rare & needed_values(c, once, decided) : 0) {
        const int bit = low_bit(value);
        Word places = 0;
        for (int i = c->size; i--;) places = 2 * places + (masks[i] >> bit & 1);
        const Word *first = peers_of(p, c->scope[low_bit(places)]);
        const Word *second = peers_of(p, c->scope[low_bit(places & (places - 1))]);
        const Word *last = peers_of(p, c->scope[high_bit(places)]);
        for (int w = 0; w < p->peer_words; w++) {
            Word common = first[w] & second[w] & last[w] & ~c->members[w];
            if (!common) continue;
            if (value & often)
                EACH_BIT(place, places) common &= peers_of(p, c->scope[low_bit(place)])[w];
            EACH_BIT(peer, common)
                if (!discard(s, 64 * w + low_bit(peer), bit)) return false;
        }
    }
    return true;
}

/* Try every way to make the total from two or three open terms. */
static bool filter_few(Store *s, const Term *terms, int n, int64_t total) {
    const CspProblem *p = s->p;
    int x = terms[0].variable, y = terms[n - 2].variable, z = terms[n - 1].variable;
    Word xs = n == 3 ? s->domains[x] : 1, ys = s->domains[y], zs = s->domains[z];
    Word xy = -(Word)(n == 3 && csp_differ(p, x, y)), xz = -(Word)(n == 3 && csp_differ(p, x, z));
    Word yz = -(Word)csp_differ(p, y, z), kept[3] = {0};
    int64_t sign = terms[n - 1].weight, step = sign * terms[n - 2].weight;
    for (int i = 0; i < n; i++)
        total -= terms[i].weight * p->variables[terms[i].variable].integers[0];
    EACH_BIT(a, xs) {
        int64_t rest = sign * (total - terms[0].weight * low_bit(a));
        Word thirds = zs & ~(a & xz), found = 0;
        EACH_BIT(b, ys & ~(a & xy)) {
            uint64_t bit = (uint64_t)(rest - step * low_bit(b));
            Word third = (Word)(bit < 64) << (bit & 63) & thirds & ~(b & yz);
            found |= third, kept[1] |= third ? b : 0;
        }
        kept[2] |= found, kept[0] |= found ? a : 0;
    }
    if (n == 3 && !keep_word(s, x, kept[0])) return false;
    return keep_word(s, y, kept[1]) && keep_word(s, z, kept[2]);
}

/* Bounds on a sum, in which the terms of a group take different values. Their least sum comes of
 * giving each, in any order, the first free value from its own lowest on; the most, likewise. */
static bool filter_groups(Store *s, const Propagator *c) {
    struct {
        Word possible, lowest, highest;
        int end;
    } groups[c->size + 1];
    Term open[c->size + 1];
    int64_t low = c->numbers[0], high = c->numbers[1], least = 0, most = 0;
    int n = 0, n_groups = 0, begin = 0;
    Word possible = 0;
    for (const Term *term = c->terms; term < c->terms + c->size; term++) {
        Word mask = s->domains[term->variable];
        int64_t base = s->p->variables[term->variable].integers[0];
        int64_t part = several(mask) ? 0 : term->weight * (base + low_bit(mask));
        low -= part, high -= part, possible |= several(mask) ? mask : 0;
        open[n] = *term, n += several(mask);
        if (!term->ends_group || n == begin) continue;
        Word lowest = 0, highest = 0;
        int64_t first = base * (n - begin), last = first;
        for (; begin < n; begin++) {
            mask = s->domains[open[begin].variable];
            Word above = possible & ~lowest & (mask | -mask);
            Word below = possible & ~highest & ~0ull >> (63 - high_bit(mask));
            if (!above || !below) return false;
            lowest |= above & -above, first += low_bit(above);
            highest |= 1ull << high_bit(below), last += high_bit(below);
        }
        least += term->weight * (term->weight < 0 ? last : first);
        most += term->weight * (term->weight < 0 ? first : last);
        groups[n_groups].possible = possible, groups[n_groups].lowest = lowest;
        groups[n_groups].highest = highest, groups[n_groups++].end = n;
        possible = 0;
    }
    if (least > high || most < low) return false;
    if (!n) return low % c->numbers[2] == 0;
    Word tried = n == 3 ? s->domains[open[0].variable] | s->domains[open[1].variable] : ~0ull;
    if (low == high && llabs(open[n - 1].weight) == 1 && (n == 2 || count_bits(tried) <= 16))
        return filter_few(s, open, n, low);
    for (int g = 0, i = 0; g < n_groups; i = groups[g++].end) {
        int64_t weight = llabs(open[i].weight), rise = high - least, fall = most - low;
        if (weight > 1) rise /= weight, fall /= weight;
        if (open[i].weight < 0) weight = rise, rise = fall, fall = weight;
        Word all = groups[g].possible, lowest = groups[g].lowest, highest = groups[g].highest;
        int span = high_bit(all) - low_bit(all);
        if (rise >= span && fall >= span) continue;
        /* Without a term, the least sum loses the last of the run of taken values that it is in. */
        for (; i < groups[g].end; i++) {
            Word mask = s->domains[open[i].variable];
            Word above = all & ~lowest & (mask | -mask);
            Word below = all & ~highest & ~0ull >> (63 - high_bit(mask));
            int64_t last = high_bit(lowest & ((above & -above) - 1)) + rise;
            int64_t first = low_bit(below ? highest & ~0ull << high_bit(below) : highest) - fall;
            first = first < 0 ? 0 : first, last = last > 63 ? 63 : last;
            if (!keep_range(s, open[i].variable, (int)first, (int)last)) return false;
        }
    }
    return true;
}

static inline bool is_grouped(const Store *s, const Propagator *c) {
    return NARROW && s->strong && c->terms;
}

/* For wide masks: where an equation has two open terms left, each value of one needs its partner. */
static bool filter_partners(Store *s, const Propagator *c) {
    int open[2], n = 0;
    int64_t total = c->numbers[0], signs[2];
    for (int i = 0; i < c->size; i++) {
        const Variable *v = &s->p->variables[c->scope[i]];
        const Word *domain = DOMAIN(c->scope[i]);
        const int64_t weight = c->numbers[3 + i];
        if (!is_open(s, domain)) {
            total -= weight * v->integers[first_bit(s, domain)];
            continue;
        }
        if (n == 2 || llabs(weight) != 1 || !are_consecutive(v)) return true;
        total -= weight * v->integers[0];
        open[n] = c->scope[i], signs[n++] = weight;
    }
    if (n < 2 || values_left(s, open[0]) > FEW_PARTNERS) return true;
    Word firsts[W], seconds[W];
    EACH_WORD(w) firsts[w] = seconds[w] = 0;
    EACH_WORD(w) EACH_BIT(one, DOMAIN(open[0])[w]) {
        int64_t bit = signs[1] * (total - signs[0] * (64 * w + low_bit(one)));
        if (bit < 0 || bit >= 64 * W || !has_bit(s, DOMAIN(open[1]), (int)bit)) continue;
        firsts[w] |= one, seconds[bit >> 6] |= 1ull << (bit & 63);
    }
    return keep(s, open[0], firsts) && keep(s, open[1], seconds);
}

static inline bool filter_sum(Store *s, const Propagator *c) {
    if (is_grouped(s, c)) return filter_groups(s, c);
    if (!filter_bounds(s, c)) return false;
    return NARROW || !s->strong || c->numbers[0] != c->numbers[1] || filter_partners(s, c);
}
