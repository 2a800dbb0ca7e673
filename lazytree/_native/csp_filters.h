/* The propagators of lazytree/csp/_propagators/. Each returns false if it fails. They run only when
 * every decided value has left the variables that must differ from it. */
#include "csp_store.h"

static bool filter_different(Store *s, const Propagator *c) {
    Word once[W], twice[W], decided[W], any = 0;
    EACH_WORD(w) once[w] = twice[w] = decided[w] = 0;
    for (int i = 0; i < c->size; i++) {
        const Word *domain = DOMAIN(c->scope[i]);
        Word if_decided = is_open(s, domain) ? 0 : ~0ull;
        EACH_WORD(w) {
            twice[w] |= once[w] & domain[w];
            once[w] |= domain[w];
            decided[w] |= domain[w] & if_decided;
        }
    }
    int spare = size_of(s, once) - c->size;
    EACH_WORD(w) any |= once[w] &= ~twice[w] & ~decided[w];
    if (spare || !any) return spare >= 0;
    for (int i = 0; i < c->size; i++) {
        Word hidden[W], found = 0;
        EACH_WORD(w) found |= hidden[w] = DOMAIN(c->scope[i])[w] & once[w];
        if (found && (is_open(s, hidden) || !keep(s, c->scope[i], hidden))) return false;
    }
    return true;
}

/* Singles and hidden singles, among masks that are to take all of these values between them. */
static inline bool apply_singles(Word *masks, int n, Word values) {
    for (;;) {
        Word once = 0, twice = 0, decided = 0, clash = 0;
        for (int i = 0; i < n; i++) {
            Word mask = masks[i], single = several(mask) ? 0 : mask;
            clash |= (decided & single) | !mask;
            decided |= single, twice |= once & mask, once |= mask;
        }
        if (clash || once != values) return false;
        Word hidden = once & ~twice & ~decided;
        if (!hidden && !(decided & twice)) return true;
        for (int i = 0; i < n; i++) {
            if (several(masks[i] & hidden)) return false;
            masks[i] &= masks[i] & hidden ? hidden : several(masks[i]) ? ~decided : ~0ull;
        }
    }
}

static bool filter_sets(Store *s, const Propagator *c) {
    Word masks[64], kept[64], within[64], decided = 0, possible = 0;
    int open[64], n = 0;
    if (c->size > 64) return false;
    for (int i = 0; i < c->size; i++) {
        Word mask = masks[n] = *DOMAIN(c->scope[i]);
        possible |= mask, kept[n] = 0, open[n] = c->scope[i];
        decided |= several(mask) ? 0 : mask;
        n += several(mask);
    }
    bool any = false;
    s->work -= c->n_masks;
    for (const Word *set = c->masks, *end = set + c->n_masks; set < end; set++) {
        if ((*set & ~possible) | (decided & ~*set)) continue;
        Word news = 0, missing = 0;
        for (int i = 0; i < n; i++) news |= (within[i] = masks[i] & *set) & ~kept[i];
        if ((any && !news) || !apply_singles(within, n, *set & ~decided)) continue;
        for (int i = 0; i < n; i++) missing |= masks[i] ^ (kept[i] |= within[i]);
        if (!missing) return true;
        any = true;
    }
    for (int i = 0; any && i < n; i++) keep_word(s, open[i], kept[i]);
    return any;
}

/* Only a table under a condition comes here: any other has become two arcs. */
static bool filter_table(Store *s, const Propagator *c) {
    const Word *rows = c->masks;
    for (int side = 0; side < 2; side++) {
        Word supported[W];
        EACH_WORD(w) supported[w] = 0;
        EACH_WORD(w) EACH_BIT(value, DOMAIN(c->scope[side])[w]) {
            const Word *row = rows + (size_t)(64 * w + low_bit(value)) * c->words;
            for (int u = 0; u < c->words; u++) supported[u] |= row[u];
            s->work -= c->words;
        }
        if (!keep(s, c->scope[!side], supported)) return false;
        rows += c->numbers[0] * c->words;
    }
    return true;
}

/* The least and the most that a term can be. */
static inline void term_ends(const Store *s, int x, int64_t weight, int64_t *least, int64_t *most) {
    const int64_t *values = s->p->variables[x].integers;
    int64_t first = weight * values[lowest_of(s, x)];
    int64_t last = weight * values[highest_of(s, x)];
    *least = weight < 0 ? last : first, *most = weight < 0 ? first : last;
}

/* How many of a variable's values, times a positive weight, are below a limit. */
static inline int count_below(const Variable *v, int64_t weight, int64_t limit) {
    int low = 0, high = v->n_integers;
    if (weight == 1 && are_consecutive(v)) {
        int64_t below = limit - v->integers[0];
        return below < low ? low : below > high ? high : (int)below;
    }
    while (low < high) {
        int middle = (low + high) / 2;
        if (weight * v->integers[middle] < limit) low = middle + 1;
        else high = middle;
    }
    return low;
}

static bool filter_bounds(Store *s, const Propagator *c) {
    const int64_t low = c->numbers[0], high = c->numbers[1], *weights = c->numbers + 3;
    for (;;) {
        int64_t least = 0, most = 0, widest = 0, first, last;
        for (int i = 0; i < c->size; i++) {
            term_ends(s, c->scope[i], weights[i], &first, &last);
            least += first, most += last;
            if (last - first > widest) widest = last - first;
        }
        if (least > high || most < low) return false;
        if (least == most) return (least - low) % c->numbers[2] == 0;
        int64_t slack = high - least < most - low ? high - least : most - low;
        if (widest <= slack) return true;
        s->work -= c->size * W;
        for (int i = 0; i < c->size; i++) {
            term_ends(s, c->scope[i], weights[i], &first, &last);
            if (last - first <= slack) continue;
            const Variable *v = &s->p->variables[c->scope[i]];
            int64_t floor = last - (most - low), ceiling = first + (high - least);
            int64_t weight = weights[i];
            if (weight < 0) first = floor, floor = -ceiling, ceiling = -first, weight = -weight;
            int begin = count_below(v, weight, floor), end = count_below(v, weight, ceiling + 1);
            if (!keep_range(s, c->scope[i], begin, end - 1)) return false;
        }
    }
}

static bool check_balance(const Store *s, const Propagator *c) {
    const int *x = c->scope;
    int64_t least = 0, most = 0;
    for (const int64_t *part = c->numbers + 2; x < c->scope + c->size; part += 3) {
        int64_t low = 0, high = 0, first, last;
        for (int i = 0; i < part[0]; i++) {
            term_ends(s, *x++, 1, &first, &last);
            low += first, high += last;
        }
        least += low > part[1] ? low : part[1], most += high < part[2] ? high : part[2];
    }
    return least <= c->numbers[1] && most >= c->numbers[0];
}

typedef struct {
    int source, target, edge;
} Passage;

/* Forwards, list the edges that can be passed. Backwards, keep those that lead on to the end. */
static bool filter_diagram(Store *s, const Propagator *c) {
    const Diagram d = diagram_of(c);
    const int nodes = d.nodes, words = NARROW ? 1 : c->words;
    int *restrict starts = s->scratch; /* of each layer's passages */
    Passage *restrict passages = (Passage *)(starts + c->size);
    bool *restrict reached = (bool *)(passages + c->n_masks + 1), *restrict alive = reached + nodes;
    int n = 0;
    memset(reached, 0, 2 * nodes * sizeof(bool));
    reached[0] = alive[nodes - 1] = true;
    for (int i = 0; i < c->size; i++) {
        const Word *domain = DOMAIN(c->scope[i]);
        starts[i] = n;
        const int last = (int)d.first_node[i + 1];
        for (int node = (int)d.first_node[i]; node < last; node++) {
            if (!reached[node]) continue;
            const int end = (int)d.first_edge[node + 1];
            for (int edge = (int)d.first_edge[node]; edge < end; edge++) {
                const Word *mask = c->masks + (size_t)edge * words;
                Word common = 0;
                for (int w = 0; w < words; w++) common |= mask[w] & domain[w];
                passages[n] = (Passage){node, (int)d.targets[edge], edge};
                n += common != 0;
            }
        }
        if (n == starts[i]) return false;
        for (int j = starts[i]; j < n; j++) reached[passages[j].target] = true;
    }
    s->work -= n + nodes / 4;
    for (int i = c->size; i--; n = starts[i]) {
        Word supported[W];
        EACH_WORD(w) supported[w] = 0;
        for (const Passage *each = passages + starts[i]; each < passages + n; each++) {
            bool leads_on = alive[each->target];
            alive[each->source] |= leads_on;
            for (int w = 0; w < words; w++)
                supported[w] |= c->masks[(size_t)each->edge * words + w] & -(Word)leads_on;
        }
        if (!keep(s, c->scope[i], supported)) return false;
    }
    return true;
}

static bool filter_rows(Store *s, const Propagator *c) {
    Word *supported = s->scratch;
    const int64_t *row = c->numbers + 1, *end = row + c->numbers[0] * c->size;
    memset(supported, 0, (size_t)c->size * W * sizeof(Word));
    s->work -= 2 * c->numbers[0];
    for (; row < end; row += c->size) {
        int fits = 0;
        while (fits < c->size && has_bit(s, DOMAIN(c->scope[fits]), (int)row[fits])) fits++;
        for (int i = 0; fits == c->size && i < c->size; i++)
            supported[(size_t)i * W + (row[i] >> 6)] |= 1ull << (row[i] & 63);
    }
    for (int i = 0; i < c->size; i++)
        if (!keep(s, c->scope[i], supported + (size_t)i * W)) return false;
    return true;
}
