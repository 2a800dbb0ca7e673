/* The domains, with a trail to undo their changes, and the work that those changes leave. */
#include "csp.h"

#define W WORDS(s->p)
#define EACH_WORD(w) for (int w = 0; w < W; w++)
#define DOMAIN(x) (s->domains + (size_t)(x) * W)
/* The first and last bit of a wide domain are kept in a word after all the masks, and on the trail. */
#define ENDS(x) (s->domains[(size_t)s->p->n * W + (x)])
#define OVERDRAFT 500000 /* work that a node may take beyond what is left, before it pauses */
#define EACH_BIT(bit, word) \
    for (Word bit##s_left = (word), bit; (bit = bit##s_left & -bit##s_left); bit##s_left ^= bit)

typedef struct {
    size_t at;
    Word was;
} Change;

/* How far the supposition of a CONDITIONAL had got when it paused: the masks of its scope. */
typedef struct Progress {
    struct Progress *next;
    const Propagator *of;
    Word masks[];
} Progress;

typedef struct {
    const CspProblem *p;
    bool strong; /* may infer more than the tree does */
    bool raised; /* an error in a user's function, or memory has run out */
    bool midway; /* a long propagation has paused */
    Word *domains;
    int supposing; /* conditions that are being tried out, whose changes must wake nobody */
    Progress *progress; /* of those that paused, outermost first */
    Change *trail;
    size_t changes, room;
    int *changed, n_changed; /* variables whose arcs have yet to be followed */
    bool *is_changed;
    Word *awake;         /* the set of propagators that have yet to see some change */
    const int *culprits; /* the variables of what failed last */
    int n_culprits, pair[2];
    int64_t work;
    void *scratch; /* for the propagator that is running */
    int resume;    /* the number of a propagator that paused, or 0 */
    int next_value; /* where a CALL that paused goes on, or 0 */
    Word *held;     /* the values before that one of which it was true */
} Store;

static inline int size_of(const Store *s, const Word *mask) {
    int size = 0;
    EACH_WORD(w) if (NARROW || mask[w]) size += count_bits(mask[w]);
    return size;
}

/* The first bit from `from` on, or -1. */
static inline int next_bit(const Store *s, const Word *mask, int from) {
    for (int w = from >> 6; w < W; w++) {
        Word word = w == from >> 6 ? mask[w] & ~0ull << (from & 63) : mask[w];
        if (word) return 64 * w + low_bit(word);
    }
    return -1;
}

/* These three take a mask that is not empty. */
static inline int first_bit(const Store *s, const Word *mask) {
    return NARROW ? low_bit(*mask) : next_bit(s, mask, 0);
}

static inline int last_bit(const Store *s, const Word *mask) {
    int w = W - 1;
    while (w && !mask[w]) w--;
    return 64 * w + high_bit(mask[w]);
}

static inline bool is_open(const Store *s, const Word *mask) {
    return NARROW ? several(*mask) : first_bit(s, mask) != last_bit(s, mask);
}

static inline int lowest_of(const Store *s, int x) {
    return NARROW ? low_bit(*DOMAIN(x)) : (int)(uint32_t)ENDS(x);
}

static inline int highest_of(const Store *s, int x) {
    return NARROW ? high_bit(*DOMAIN(x)) : (int)(ENDS(x) >> 32);
}

static inline bool is_undecided(const Store *s, int x) {
    return NARROW ? several(*DOMAIN(x)) : lowest_of(s, x) != highest_of(s, x);
}

static inline int values_left(const Store *s, int x) {
    int size = 0;
    if (NARROW) return count_bits(*DOMAIN(x));
    for (int w = lowest_of(s, x) >> 6; w <= highest_of(s, x) >> 6; w++) size += count_bits(DOMAIN(x)[w]);
    return size;
}

static inline bool has_bit(const Store *s, const Word *mask, int bit) {
    return mask[NARROW ? 0 : bit >> 6] >> (bit & 63) & 1;
}

static inline bool must_pause(const Store *s) { return s->work < -OVERDRAFT; }

static bool fail_with_error(Store *s) {
    s->raised = true;
    return false;
}

static bool grow_trail(Store *s) {
    size_t room = 2 * s->room + 8 * ((size_t)s->p->n + W);
    Change *trail = realloc(s->trail, room * sizeof(Change));
    if (!trail) return fail_with_error(s);
    s->trail = trail, s->room = room;
    return true;
}

/* Make sure that the trail can hold a change to every word of one domain, and to its ends. */
static inline bool make_room(Store *s) { return s->changes + W < s->room || grow_trail(s); }

/* Bring the ends of a wide domain up to date, after it has lost values. */
static inline void move_ends(Store *s, int x) {
    const Word *domain = DOMAIN(x);
    int first = lowest_of(s, x) >> 6, last = highest_of(s, x) >> 6;
    while (!domain[first]) first++;
    while (!domain[last]) last--;
    Word ends = (Word)(64 * last + high_bit(domain[last])) << 32 | (64 * first + low_bit(domain[first]));
    if (ends == ENDS(x)) return;
    s->trail[s->changes++] = (Change){&ENDS(x) - s->domains, ENDS(x)};
    ENDS(x) = ends;
}

static inline void wake(Store *s, int x) {
    if (s->supposing) return;
    const Variable *v = &s->p->variables[x];
    for (const Watch *watch = v->watches, *end = watch + v->n_watches; watch < end; watch++)
        s->awake[watch->word] |= watch->bits;
    s->changed[s->n_changed] = x;
    s->n_changed += !s->is_changed[x];
    s->is_changed[x] = true;
}

/* Keep only these values of a variable. False, with nothing changed, if that would leave none. */
static inline bool keep(Store *s, int x, const Word *mask) {
    Word *domain = DOMAIN(x), lost = 0, left = 0;
    EACH_WORD(w) lost |= domain[w] & ~mask[w], left |= domain[w] & mask[w];
    if (!lost || !left) return left;
    if (!make_room(s)) return false;
    EACH_WORD(w) if (domain[w] & ~mask[w]) {
        s->trail[s->changes++] = (Change){domain + w - s->domains, domain[w]};
        domain[w] &= mask[w];
    }
    if (!NARROW) move_ends(s, x);
    wake(s, x);
    return true;
}

/* The same, for the values among the first 64 that are in a word. */
static inline bool keep_word(Store *s, int x, Word word) {
    Word mask[W];
    EACH_WORD(w) mask[w] = w ? 0 : word;
    return keep(s, x, mask);
}

/* The bits from `first` to `last` that lie in word `w` of a mask. */
static inline Word range_in_word(int first, int last, int w) {
    int low = first - 64 * w, high = last - 64 * w;
    if (low > 63 || high < 0) return 0;
    return ~0ull << (low < 0 ? 0 : low) & ~0ull >> (high > 63 ? 0 : 63 - high);
}

/* As `keep`, for the bits from `first` to `last`. It looks only at the words that may change. */
static inline bool keep_range(Store *s, int x, int first, int last) {
    if (NARROW) return keep_word(s, x, range_in_word(first, last, 0));
    const int low = lowest_of(s, x), high = highest_of(s, x);
    if (first <= low && last >= high) return true;
    const int survivor = first <= low ? low : next_bit(s, DOMAIN(x), first);
    if (survivor < 0 || survivor > last || !make_room(s)) return false;
    Word *domain = DOMAIN(x);
    for (int w = (first > low ? low : last) >> 6; w <= (last < high ? high : first) >> 6; w++) {
        Word kept = domain[w] & range_in_word(first, last, w);
        if (kept == domain[w]) continue;
        s->trail[s->changes++] = (Change){domain + w - s->domains, domain[w]};
        domain[w] = kept;
    }
    move_ends(s, x);
    wake(s, x);
    return true;
}

static inline bool discard(Store *s, int x, int bit) {
    Word *word = DOMAIN(x) + (NARROW ? 0 : bit >> 6), one = 1ull << (bit & 63);
    if (!(*word & one)) return true;
    if (*word == one && !is_undecided(s, x)) return false;
    if (!make_room(s)) return false;
    s->trail[s->changes++] = (Change){word - s->domains, *word};
    *word ^= one;
    if (!NARROW) move_ends(s, x);
    wake(s, x);
    return true;
}

static inline void undo(Store *s, size_t mark) {
    for (size_t i = s->changes; i-- > mark;) s->domains[s->trail[i].at] = s->trail[i].was;
    s->changes = mark;
}

static void drop_progress(Store *s) {
    Progress *first = s->progress;
    s->progress = first->next;
    free(first);
}

static void forget_work(Store *s) {
    while (s->progress) drop_progress(s);
    while (s->n_changed) s->is_changed[s->changed[--s->n_changed]] = false;
    memset(s->awake, 0, ((s->p->n_propagators >> 6) + 1) * sizeof(Word));
}

/* The same, even if a propagation has paused half way. */
static void abandon_work(Store *s) {
    forget_work(s);
    s->midway = false, s->resume = s->next_value = 0;
}

/* Start afresh from the domains as they stand, with all still to do. False if one is empty. */
static bool reset(Store *s) {
    abandon_work(s);
    s->changes = 0;
    for (int x = 0; x < s->p->n; x++) {
        if (next_bit(s, DOMAIN(x), 0) < 0) return false;
        if (!NARROW) ENDS(x) = (Word)last_bit(s, DOMAIN(x)) << 32 | first_bit(s, DOMAIN(x));
        wake(s, x);
    }
    for (int number = 0; number < s->p->n_propagators; number++) /* some have no variables */
        s->awake[number >> 6] |= 1ull << (number & 63);
    return true;
}

/* The store must be zeroed. It can hold any domains within these masks. */
static bool open_store(Store *s, const CspProblem *p, const Word *masks) {
    s->p = p;
    size_t n = p->n + 1;
    if (!(s->domains = malloc(n * (W + !NARROW) * sizeof(Word)))) return false;
    memcpy(s->domains, masks, (n - 1) * W * sizeof(Word));
    return (s->changed = malloc(n * sizeof(int))) && (s->is_changed = calloc(n, sizeof(bool))) &&
           (s->awake = calloc((p->n_propagators >> 6) + 1, sizeof(Word))) &&
           (s->scratch = malloc((p->scratch + 1) * sizeof(int))) &&
           (s->held = malloc(W * sizeof(Word)));
}

static void close_store(Store *s) {
    while (s->progress) drop_progress(s);
    free(s->domains), free(s->trail), free(s->changed), free(s->is_changed), free(s->awake);
    free(s->scratch), free(s->held);
}
