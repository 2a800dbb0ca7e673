/* A propagator of any kind, under a condition. Its numbers begin with the condition's bit. */

static inline bool run_filter(Store *s, const Propagator *c);

/* Take each decided value from the others, as `follow` does for a group that always holds. */
static bool separate(Store *s, const Propagator *c) {
    for (size_t mark = SIZE_MAX; mark != s->changes;) {
        Word unused[W];
        mark = s->changes;
        EACH_WORD(w) unused[w] = ~0ull;
        for (int i = 0; i < c->size; i++) {
            if (is_undecided(s, c->scope[i])) continue;
            int bit = lowest_of(s, c->scope[i]);
            if (!has_bit(s, unused, bit)) return false;
            unused[bit >> 6] ^= 1ull << (bit & 63);
        }
        for (int i = 0; i < c->size; i++)
            if (is_undecided(s, c->scope[i]) && !keep(s, c->scope[i], unused)) return false;
    }
    return true;
}

/* Run one propagator to its own fixpoint, or until it has to pause. */
static bool run_alone(Store *s, const Propagator *c) {
    for (;;) {
        size_t mark = s->changes;
        if (c->traits & ALL_DIFFER && !separate(s, c)) return false;
        if (!run_filter(s, c)) return false;
        if (c->traits & IDEMPOTENT || s->changes == mark || s->midway) return true;
        if (must_pause(s)) return s->midway = true;
    }
}

/* A sum that can be wrong on one side only fails at once or not at all, so there is no need to
 * try it. This gives 1 if it can hold, 0 if it cannot, and -1 if the propagator is no such sum. */
static inline int inequality_can_hold(Store *s, const Propagator *c) {
    const Propagator *sum = c->inner;
    if (sum->kind != BOUNDS || sum->numbers[2] != 1 || sum->size != c->size - 1) return -1;
    int64_t least = 0, most = 0, first, last;
    for (int i = 0; i < sum->size; i++) {
        term_ends(s, sum->scope[i], sum->numbers[3 + i], &first, &last);
        least += first, most += last;
    }
    if (least > sum->numbers[1] || most < sum->numbers[0]) return 0;
    return least >= sum->numbers[0] || most <= sum->numbers[1] ? 1 : -1;
}

/* A supposition is undone before a pause, so note how far it has got. */
static bool note_progress(Store *s, const Propagator *c) {
    Progress *progress = malloc(sizeof(Progress) + (size_t)c->size * W * sizeof(Word));
    if (!progress) return fail_with_error(s);
    for (int i = 0; i < c->size; i++)
        memcpy(progress->masks + (size_t)i * W, DOMAIN(c->scope[i]), W * sizeof(Word));
    progress->of = c, progress->next = s->progress, s->progress = progress;
    return true;
}

/* Go on from there. Domains have only shrunk since, so what it had excluded still holds. */
static bool regain_progress(Store *s, const Propagator *c) {
    if (!s->progress || s->progress->of != c) return true;
    bool fine = true;
    for (int i = 0; fine && i < c->size; i++)
        fine = keep(s, c->scope[i], s->progress->masks + (size_t)i * W);
    drop_progress(s);
    return fine;
}

static bool filter_conditional(Store *s, const Propagator *c) {
    const int x = c->scope[0], bit = (int)c->numbers[0];
    if (!has_bit(s, DOMAIN(x), bit)) return true;
    if (!is_undecided(s, x)) return run_alone(s, c->inner);
    const int can_hold = inequality_can_hold(s, c);
    if (can_hold >= 0) return can_hold || discard(s, x, bit);
    size_t mark = s->changes;
    s->supposing++;
    bool possible = keep_range(s, x, bit, bit) && regain_progress(s, c) && run_alone(s, c->inner);
    if (possible && s->midway) note_progress(s, c);
    s->supposing--;
    undo(s, mark);
    return !s->raised && (possible || discard(s, x, bit));
}
