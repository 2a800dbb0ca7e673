/* The propagators that call a user's function. That may take any time, so they read the clock. */
#include <time.h>

#define NANOSECONDS_PER_WORK 4
#define FEW_TUPLES 256

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Charge the time that has passed as work, and give the time now. */
static int64_t charge_time(Store *s, int64_t since) {
    int64_t now = nanoseconds();
    s->work -= 1 + (now - since) / NANOSECONDS_PER_WORK;
    return now;
}

/* Step to the next tuple, as an odometer does. False after the last. */
static bool next_tuple(const Store *s, const Propagator *c, int *bits) {
    for (int i = 0; i < c->size; i++) {
        const Word *domain = DOMAIN(c->scope[i]);
        if ((bits[i] = next_bit(s, domain, bits[i] + 1)) >= 0) return true;
        bits[i] = first_bit(s, domain);
    }
    return false;
}

/* For the solver alone: once few tuples are left, keep the values that are in one that holds.
 * This inference is optional, so it gives up if the function is slow enough to need a pause. */
static bool filter_tuples(Store *s, const Propagator *c) {
    Word *supported = s->scratch;
    int *bits = (int *)(supported + (size_t)c->size * W), tuples = 1;
    for (int i = 0; i < c->size; i++) {
        if ((tuples *= values_left(s, c->scope[i])) > FEW_TUPLES) return true;
        bits[i] = lowest_of(s, c->scope[i]);
    }
    memset(supported, 0, (size_t)c->size * W * sizeof(Word));
    int64_t time = nanoseconds();
    do {
        bool is_news = false;
        for (int i = 0; i < c->size; i++) is_news |= !has_bit(s, supported + (size_t)i * W, bits[i]);
        if (!is_news) continue;
        if (must_pause(s)) return true;
        int holds = s->p->holds(s->p->context, c, bits);
        if (holds < 0) return fail_with_error(s);
        for (int i = 0; holds && i < c->size; i++)
            supported[(size_t)i * W + (bits[i] >> 6)] |= 1ull << (bits[i] & 63);
        time = charge_time(s, time);
    } while (next_tuple(s, c, bits));
    for (int i = 0; i < c->size; i++)
        if (!keep(s, c->scope[i], supported + (size_t)i * W)) return false;
    return true;
}

/* Forward checking. It may pause between two values, and is then the first to run again. */
static bool filter_call(Store *s, const Propagator *c) {
    int *bits = s->scratch, last = 0, open = 0;
    for (int i = 0; i < c->size; i++) {
        bits[i] = lowest_of(s, c->scope[i]);
        if (is_undecided(s, c->scope[i])) last = i, open++;
        if (open > 1) return !s->strong || filter_tuples(s, c);
    }
    const Word *domain = DOMAIN(c->scope[last]);
    if (s->next_value) bits[last] = s->next_value;
    else EACH_WORD(w) s->held[w] = 0;
    s->next_value = 0;
    for (int64_t time = nanoseconds();;) {
        int holds = s->p->holds(s->p->context, c, bits);
        if (holds < 0) return fail_with_error(s);
        if (holds) s->held[bits[last] >> 6] |= 1ull << (bits[last] & 63);
        time = charge_time(s, time);
        bits[last] = next_bit(s, domain, bits[last] + 1);
        if (bits[last] < 0) return keep(s, c->scope[last], s->held);
        if (must_pause(s)) {
            s->next_value = bits[last], s->midway = true;
            return true;
        }
    }
}

/* A user's own `narrow`. */
static bool filter_narrowing(Store *s, const Propagator *c) {
    Word *masks = s->scratch;
    for (int i = 0; i < c->size; i++) EACH_WORD(w) masks[(size_t)i * W + w] = DOMAIN(c->scope[i])[w];
    int64_t began = nanoseconds();
    int holds = s->p->narrow(s->p->context, c, masks);
    charge_time(s, began);
    if (holds < 0) return fail_with_error(s);
    for (int i = 0; holds && i < c->size; i++) holds = keep(s, c->scope[i], masks + (size_t)i * W);
    return holds;
}
