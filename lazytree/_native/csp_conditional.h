/* A propagator of any kind, under a condition. Its numbers begin with the condition's bit. */

static inline bool run_filter(Store *s, const Propagator *c);

/* Take each decided value from the others, as `follow` does for a group that always holds. */
static bool separate(Store *s, const Propagator *c) {
    for (size_t mark = SIZE_MAX; mark != s->changes;) {
        Word unused[W];
        mark = s->changes;
        EACH_WORD(w) unused[w] = ~0ull;
        for (int i = 0; i < c->size; i++) {
            if (is_open(s, DOMAIN(c->scope[i]))) continue;
            int bit = first_bit(s, DOMAIN(c->scope[i]));
            if (!has_bit(s, unused, bit)) return false;
            unused[bit >> 6] ^= 1ull << (bit & 63);
        }
        for (int i = 0; i < c->size; i++)
            if (is_open(s, DOMAIN(c->scope[i])) && !keep(s, c->scope[i], unused)) return false;
    }
    return true;
}

/* Run one propagator to its own fixpoint. A supposition is undone, so it cannot pause half way. */
static bool run_alone(Store *s, const Propagator *c) {
    for (;;) {
        size_t mark = s->changes;
        if (c->traits & ALL_DIFFER && !separate(s, c)) return false;
        if (!run_filter(s, c)) return false;
        if (c->traits & IDEMPOTENT || s->changes == mark || s->midway) return true;
        if (!s->supposing && must_pause(s)) return s->midway = true;
    }
}

static bool filter_conditional(Store *s, const Propagator *c) {
    const int x = c->scope[0], bit = (int)c->numbers[0];
    if (!has_bit(s, DOMAIN(x), bit)) return true;
    if (!is_open(s, DOMAIN(x))) return run_alone(s, c->inner);
    size_t mark = s->changes;
    s->supposing++;
    bool possible = keep_range(s, x, bit, bit) && run_alone(s, c->inner);
    s->supposing--;
    undo(s, mark);
    return !s->raised && (possible || discard(s, x, bit));
}
