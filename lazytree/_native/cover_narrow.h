/* The narrow form, for problems of up to 256 items and colours. A state is the list of its
 * live options. An option `has` some bits and `bars` every option that has others, so a
 * child's list is one pass over its parent's. `W` is a constant once inlined. */
#include "cover_search.h"

#define WORDS(w) for (int w = 0; w < W; w++)
#define UNROLLED(i, n) _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < (n); i++)
#define HAS(o) (has + (ptrdiff_t)(o) * W)

INLINE bool meets(const uint64_t *a, const uint64_t *b, int W) {
    uint64_t common = 0;
    WORDS(w) common |= a[w] & b[w];
    return common;
}

INLINE uint64_t bits_below(int n, int w) {
    n -= 64 * w;
    return n <= 0 ? 0 : n >= 64 ? ~(uint64_t)0 : ((uint64_t)1 << n) - 1;
}

INLINE bool narrow_choose(CoverSearch *s, int o, uint64_t *open, uint64_t *barred, int W) {
    const uint64_t *has = s->p->has + o * W, *bars = s->p->bars + o * W;
    if (meets(has, barred, W)) return false;
    WORDS(w) open[w] &= ~has[w], barred[w] |= bars[w];
    s->chosen[s->n_chosen++] = o;
    return true;
}

/* The first of the `among` items with fewest options, counted one by one. */
INLINE int narrow_fewest(const uint64_t *has, const int *list, int n, uint64_t *among, int W) {
    int count[64 * MAX_WORDS], best = -1;
    memset(count, 0, 64 * W * sizeof(int));
    for (int i = 0; i < n; i++)
        WORDS(w) for (uint64_t x = HAS(list[i])[w] & among[w]; x; x &= x - 1)
            count[64 * w + __builtin_ctzll(x)]++;
    WORDS(w) for (uint64_t x = among[w]; x; x &= x - 1) {
        int item = 64 * w + __builtin_ctzll(x);
        if (best < 0 || count[item] < count[best]) best = item;
    }
    return best;
}

/* Every item's number of options, in binary: bit i of plane k is digit k of item i's count.
 * The last plane marks the items that have overflowed. */
enum { PLANES = 5 };
typedef uint64_t Pair __attribute__((vector_size(16), aligned(8), may_alias));

INLINE void tally(const uint64_t *has, const int *list, int n, uint64_t planes[][MAX_WORDS],
                  int W) {
    for (int w = 0; w < W; w += 2) {
        Pair plane[PLANES] = {{0}};
        UNROLLED(i, n) {
            Pair carry = *(const Pair *)(HAS(list[i]) + w);
            for (int k = 0; k < PLANES - 1; k++) {
                Pair next = plane[k] & carry;
                plane[k] ^= carry;
                carry = next;
            }
            plane[PLANES - 1] |= carry;
        }
        for (int k = 0; k < PLANES; k++) memcpy(planes[k] + w, &plane[k], sizeof(Pair));
    }
}

INLINE Outcome narrow_enter(CoverSearch *s, int option, int W) {
    const CoverProblem *p = s->p;
    const uint64_t *has = p->has;
    Frame *parent = &s->frames[s->depth], *child = parent + 1;
    uint64_t open[MAX_WORDS], barred[MAX_WORDS] = {0}, among[MAX_WORDS], planes[PLANES][MAX_WORDS];
    const int *source = s->lists + parent->from;
    int *list = s->lists + parent->to, n = parent->to - parent->from;

    WORDS(w) open[w] = s->open[s->depth][w];
    if (option >= 0) narrow_choose(s, option, open, barred, W);
    for (int i = 0; option < 0 && i < s->n_givens; i++)
        if (!narrow_choose(s, s->givens[i], open, barred, W)) return DEAD;

    for (;; source = list) {
        ptrdiff_t kept = 0;
        s->work += n;
        UNROLLED(i, n) {
            int o = source[i];
            list[kept] = o;
            kept += !meets(HAS(o), barred, W);
        }
        n = kept;
        uint64_t any = 0, any_among = 0, empty[MAX_WORDS], forced[MAX_WORDS];
        WORDS(w) {
            any |= empty[w] = open[w];
            any_among |= among[w] = open[w] & bits_below(p->branchable, w);
        }
        if (!any) return SOLVED;
        bool forcing = option >= 0 || !any_among; /* the root is not propagated */
        /* Most children die of an empty item, which costs less to find than a tally. */
        UNROLLED(i, n) WORDS(w) empty[w] &= ~HAS(list[i])[w];
        if (forcing && meets(empty, open, W)) return DEAD;
        tally(has, list, n, planes, W);
        WORDS(w) {
            forced[w] = open[w];
            for (int k = 1; k < PLANES; k++) forced[w] &= ~planes[k][w];
        }
        if (!forcing || !meets(forced, open, W)) break;
        for (int i = 0; i < n; i++)
            if (meets(HAS(list[i]), forced, W) && !narrow_choose(s, list[i], open, barred, W))
                return DEAD;
    }

    /* From the top digit down, keep the items that have a 0 there, if any do. */
    int item = -1;
    bool overflow = false;
    for (int k = PLANES - 1; k >= 0 && !overflow; k--) {
        uint64_t zeros[MAX_WORDS];
        WORDS(w) zeros[w] = ~planes[k][w];
        uint64_t none = -(uint64_t)!meets(among, zeros, W);
        WORDS(w) among[w] &= zeros[w] | none;
        overflow = none && k == PLANES - 1;
    }
    WORDS(w) if (among[w] && item < 0) item = 64 * w + __builtin_ctzll(among[w]);
    if (overflow) item = narrow_fewest(has, list, n, among, W);
    /* The item's options move from the list to the branches, since no child keeps any. */
    int count = s->n_branches, others = 0;
    for (int i = 0; i < n && item >= 0; i++) {
        int o = list[i], own = HAS(o)[item / 64] >> item % 64 & 1;
        s->branches[count] = list[others] = o;
        count += own, others += !own;
    }
    s->n_branches = count;
    WORDS(w) s->open[s->depth + 1][w] = open[w];
    child->from = parent->to;
    child->to = parent->to + others;
    return OPEN;
}

/* Give the problem masks if it is narrow: a bit an item, then a bit an (item, colour). */
static bool narrow_prepare(CoverProblem *p) {
    enum { MAX_BITS = 64 * MAX_WORDS };
    int item[MAX_BITS], color[MAX_BITS], bits = p->items;
    if (p->lookahead || bits > MAX_BITS || (int64_t)p->options * p->primary > 1 << 22) return true;
    const Lists *lists = &p->items_of;
    for (int e = 0; e < lists->start[p->options]; e++) {
        int b = p->items;
        if (!lists->color[e]) continue;
        while (b < bits && (item[b] != lists->value[e] || color[b] != lists->color[e])) b++;
        if (b == MAX_BITS) return true;
        item[b] = lists->value[e], color[b] = lists->color[e];
        bits += b == bits;
    }
    int W = p->words = bits <= 128 ? 2 : MAX_WORDS;
    p->has = calloc(p->options * W + 1, sizeof(uint64_t));
    p->bars = calloc(p->options * W + 1, sizeof(uint64_t));
    if (!p->has || !p->bars) return false;
#define SET(masks, b) (p->masks[o * W + (b) / 64] |= (uint64_t)1 << (b) % 64)
    for (int o = 0; o < p->options; o++) FOR_LIST(e, *lists, o) {
        int i = lists->value[e];
        SET(bars, i);
        if (!lists->color[e]) SET(has, i);
        for (int b = p->items; b < bits; b++)
            if (item[b] == i) color[b] == lists->color[e] ? SET(has, b) : SET(bars, b);
    }
#undef SET
    return true;
}

static bool narrow_begin(CoverSearch *s) {
    const CoverProblem *p = s->p;
    s->lists = malloc(((size_t)p->options * (p->primary + 2) + 1) * sizeof(int));
    s->open = malloc((p->primary + 2) * sizeof *s->open);
    if (!s->lists || !s->open) return false;
    for (int o = 0; o < p->options; o++)
        FOR_LIST(e, p->items_of, o) if (p->items_of.value[e] < p->primary) {
            s->lists[s->frames[0].to++] = o;
            break;
        }
    for (int w = 0; w < MAX_WORDS; w++) s->open[0][w] = bits_below(p->primary, w);
    return true;
}
