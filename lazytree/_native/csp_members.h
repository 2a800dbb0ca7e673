/* The propagators that ask one thing of each variable: is it a member, with the value of some bit?
 * Their numbers begin with that bit for each variable. The Python says why each rule is sound. */

typedef enum { OUT, OPEN, IN } Membership;

static inline Membership membership(const Store *s, const Propagator *c, int i) {
    const Word *domain = DOMAIN(c->scope[i]);
    if (!has_bit(s, domain, (int)c->numbers[i])) return OUT;
    return is_open(s, domain) ? OPEN : IN;
}

/* False if the variable is already decided the other way. */
static inline bool put(Store *s, const Propagator *c, int i, Membership verdict) {
    int bit = (int)c->numbers[i];
    return verdict == IN ? keep_range(s, c->scope[i], bit, bit) : discard(s, c->scope[i], bit);
}

/* Each variable's membership, and how many there are of each. */
static void read_members(const Store *s, const Propagator *c, int *state, int counts[3]) {
    counts[OUT] = counts[OPEN] = counts[IN] = 0;
    for (int i = 0; i < c->size; i++) counts[state[i] = membership(s, c, i)]++;
}

/* Of the sizes (first, last, step), the least and the most that the members can still reach. */
static bool sizes_left(const int64_t *sizes, const int counts[3], int *least, int *most) {
    int64_t first = sizes[0], last = sizes[1], step = sizes[2];
    int fewest = counts[IN], all = counts[IN] + counts[OPEN];
    if (first < fewest) first += (fewest - first + step - 1) / step * step;
    if (last > all) last -= (last - all + step - 1) / step * step;
    *least = (int)first, *most = (int)last;
    return first <= last;
}

static void put_all_open(Store *s, const Propagator *c, Membership verdict) {
    for (int i = 0; i < c->size; i++)
        if (membership(s, c, i) == OPEN) put(s, c, i, verdict);
}

static bool filter_tally(Store *s, const Propagator *c) {
    int counts[3] = {0}, least, most;
    for (int i = 0; i < c->size; i++) counts[membership(s, c, i)]++;
    if (!sizes_left(c->numbers + c->size, counts, &least, &most)) return false;
    if (counts[OPEN] && most == counts[IN]) put_all_open(s, c, OUT);
    else if (counts[OPEN] && least == counts[IN] + counts[OPEN]) put_all_open(s, c, IN);
    return true;
}
