/* The solver finds every solution once, in its own order. It gives a variable a value, and when
 * that is done with takes the value away. It turns to the variables that have failed most and,
 * ever more rarely, starts again from the root, with a note of what it has already searched. */
#include "csp_matching.h"

#define FIRST_RUN 16 /* failures before the first restart */
#define GROWTH 1.2   /* of each run over the last */
#define REQUIRED_WEIGHT 4 /* on the failures of a variable that may take a required value */
#define PLENTY 64    /* solutions, after which costly inference must pay its way */
#define MIN_MATCHED 4 /* variables in a group that is worth matching */
#define FIRST_REST 256 /* failures before the groups are first matched... */
#define MAX_REST 1024 /* ...and the most between two passes */
#define LARGE 2048   /* variables, past which a decision may not look at them all */
#define WIDE 65536   /* the same, in the words of all their masks */
#define WINDOW 64    /* open variables that it then looks at, and fewer if they are wide */

/* The variable has this value or, once that has been searched, has not. */
typedef struct {
    int variable, bit;
    bool searched;
    size_t mark; /* of the trail before it; in an old path, how many decisions follow it there */
} Decision;

typedef struct {
    Store store;
    bool finished;
    int depth; /* decisions on the path that have yet to be searched */
    Decision *path, *old_paths; /* the latter end to end, as they were at each restart */
    size_t length, room, old_length;
    int window; /* where the next scan of a large problem begins; -1 for a scan of it all */
    double patience, run_length;
    uint64_t found, failed;
    double *failures; /* by variable */
    int rest, wait;   /* failures between two passes of matching, and until the next */
    int next_group;   /* the propagator at which that pass begins */
    int *matching;    /* its memory */
    int *solution;
    Word *prefer;
} Solver;

static void write_solution(const Store *s, int *bits) {
    for (int x = 0; x < s->p->n; x++) bits[x] = lowest_of(s, x);
}

/* Search the store's domains, which have been set anew. Each variable's failures are kept. */
static void ask(Solver *solver) {
    solver->depth = 0, solver->length = solver->old_length = 0;
    solver->patience = solver->run_length = FIRST_RUN;
    solver->found = solver->failed = 0, solver->window = -1;
    solver->rest = solver->wait = FIRST_REST;
    solver->store.strong = true;
    solver->finished = !reset(&solver->store);
}

static void end_solver(void *self) {
    Solver *solver = self;
    close_store(&solver->store);
    free(solver->path), free(solver->old_paths), free(solver->failures);
    free(solver->solution), free(solver->prefer), free(solver->matching), free(solver);
}

static void *begin_solver(const CspProblem *p, const CspTask *task) {
    Solver *solver = calloc(1, sizeof(Solver));
    if (!solver) return NULL;
    size_t n = p->n + 1, mask = WORDS(p) * sizeof(Word);
    if (!open_store(&solver->store, p, task->masks) ||
        !(solver->failures = malloc(n * sizeof(double))) ||
        !(solver->solution = calloc(n, sizeof(int))) ||
        (task->prefer && !(solver->prefer = malloc(n * mask))))
        return end_solver(solver), NULL;
    if (task->prefer) memcpy(solver->prefer, task->prefer, p->n * mask);
    for (int x = 0; x < p->n; x++) solver->failures[x] = 0.25;
    /* It begins as if each rule had failed once, but for those that only keep values apart. */
    for (const Propagator *c = p->given; c < p->given + p->n_given; c++)
        for (int i = 0; c->kind != DIFFERENT && i < c->size; i++)
            solver->failures[c->scope[i]] += 2.0 / c->size;
    if (task->failures) memcpy(solver->failures, task->failures, p->n * sizeof(double));
    ask(solver);
    return solver;
}

/* The blame is shared by the variables of what failed, and the one that was last decided. */
static void note_failure(Solver *solver) {
    const Store *s = &solver->store;
    for (int i = 0; i < s->n_culprits; i++) solver->failures[s->culprits[i]] += 2.0 / s->n_culprits;
    if (solver->length) solver->failures[solver->path[solver->length - 1].variable]++;
    solver->wait -= solver->wait > 0;
    solver->failed++, solver->patience--, solver->window = -1;
}

/* A value that a group must hold, and has two places for, is as good a choice as a variable with
 * two values. Take the best such, if it is more urgent. */
static void consider_places(Solver *solver, Decision *best, double most) {
    Store *s = &solver->store;
    const Propagator *end = s->p->propagators + s->p->n_plain;
    for (const Propagator *c = s->p->propagators; c < end && c->kind == DIFFERENT; c++) {
        Word once = 0, twice = 0, thrice = 0, hot = 0;
        for (int i = 0; i < c->size; i++) {
            Word mask = s->domains[c->scope[i]];
            thrice |= twice & mask, twice |= once & mask, once |= mask;
            hot |= solver->failures[c->scope[i]] * 0.2 > most ? mask : 0;
        }
        s->work -= c->size;
        EACH_BIT(value, count_bits(once) == c->size ? twice & ~thrice & hot : 0) {
            int places[3], n = 0;
            for (int i = 0; n < 2; i++) n += (s->domains[places[n] = c->scope[i]] & value) != 0;
            double first = solver->failures[places[0]], second = solver->failures[places[1]];
            if ((first + second) * 0.1 <= most) continue;
            most = (first + second) * 0.1;
            best->variable = places[second > first], best->bit = low_bit(value);
        }
    }
}

/* Placing a value that a diagram requires tells it most, so the solver turns to those first. */
static inline Word required_of(const Store *s, int x) {
    return NARROW ? *DOMAIN(x) & s->p->variables[x].required : 0;
}

/* The open variable with most failures for the square of its size; -1 if there is none.
 * While a large problem meets no failure, the choice is among the next few, to take linear time. */
static Decision decide(Solver *solver) {
    Store *s = &solver->store;
    Decision best = {.variable = -1, .mark = s->changes};
    double failures = 0, square = 1;
    const int n = s->p->n;
    const bool windowed = (n > LARGE || (size_t)n * W > WIDE) && solver->window >= 0;
    int scanned = 0, wanted = windowed ? WINDOW / (1 + W / 64) : n;
    for (int x = windowed ? solver->window : 0; scanned < n && wanted; scanned++, x++) {
        if (x == n) x = 0;
        if (!is_undecided(s, x)) continue;
        double size = values_left(s, x);
        double weight = solver->failures[x] * (required_of(s, x) ? REQUIRED_WEIGHT : 1);
        if (weight * square > failures * size * size)
            best.variable = x, failures = weight, square = size * size;
        wanted--;
    }
    s->work -= scanned * W;
    solver->window = best.variable;
    if (best.variable < 0) return best;
    const Word required = required_of(s, best.variable);
    best.bit = required ? low_bit(required) : lowest_of(s, best.variable);
    if (solver->prefer) EACH_WORD(w) {
        Word preferred = DOMAIN(best.variable)[w] & solver->prefer[(size_t)best.variable * W + w];
        if (preferred) return best.bit = 64 * w + low_bit(preferred), best;
    }
    if (NARROW && s->strong && square > 4 && !windowed)
        consider_places(solver, &best, failures / square);
    return best;
}

static bool grow_path(Solver *solver) {
    size_t room = 2 * solver->room + 64;
    Decision *path = realloc(solver->path, room * sizeof(Decision));
    if (path) solver->path = path, solver->room = room;
    return path;
}

/* Go back to the root. If there is no memory to note the path, just go on. */
static void restart(Solver *solver) {
    const Decision *first = solver->path;
    while (first->searched) first++; /* those hold at the root */
    size_t length = solver->path + solver->length - first;
    solver->patience = solver->run_length *= GROWTH;
    Decision *paths = realloc(solver->old_paths, (solver->old_length + length) * sizeof(Decision));
    if (!paths) return;
    solver->old_paths = paths;
    for (size_t i = 0; i < length; i++) {
        paths[solver->old_length] = first[i];
        paths[solver->old_length++].mark = length - 1 - i;
    }
    undo(&solver->store, first->mark);
    solver->depth = 0, solver->length = 0;
}

/* Where the decisions of an old path hold again, what was searched under them is ruled out. */
static bool avoid_old_paths(Solver *solver) {
    Store *s = &solver->store;
    for (size_t i = 0; i < solver->old_length; i++) {
        const Decision *open = NULL; /* the one decision so far that may or may not hold */
        for (;; i++) {
            const Decision *d = &solver->old_paths[i], *barred = NULL;
            bool may = DOMAIN(d->variable)[d->bit >> 6] >> (d->bit & 63) & 1;
            bool holds = may && !is_undecided(s, d->variable);
            if (d->searched) barred = !open ? d : holds ? open : NULL;
            else if (!holds && (open || !may)) break;
            else if (!holds) open = d;
            if (barred && !discard(s, barred->variable, barred->bit))
                return blame(s, d->variable, barred->variable);
            if (!d->mark || (open && barred)) break;
        }
        i += solver->old_paths[i].mark;
    }
    return true;
}

static bool reach_fixpoint(Solver *solver) {
    Store *s = &solver->store;
    do
        if (!propagate(s) || (!s->midway && !avoid_old_paths(solver))) return false;
    while (s->n_changed && !s->midway);
    return true;
}

/* Match each group in turn. This inference is optional, so it simply stops if it has to pause. */
static bool match_groups(Solver *solver) {
    Store *s = &solver->store;
    const CspProblem *p = s->p;
    if (!solver->matching && !(solver->matching = malloc(ints_for_matching(p) * sizeof(int))))
        return true;
    for (int i = 0; i < p->n_plain && !must_pause(s); i++) {
        const Propagator *c = &p->propagators[solver->next_group];
        if (c->kind == DIFFERENT && c->size >= MIN_MATCHED)
            if (!filter_by_matching(s, c, solver->matching)) return false;
        if (++solver->next_group == p->n_plain) solver->next_group = 0;
    }
    return true;
}

/* Matching costs too much for every node. It runs more often while it ends branches. */
static bool consistent(Solver *solver) {
    Store *s = &solver->store;
    if (!reach_fixpoint(solver)) return false;
    if (s->midway || solver->wait || !s->strong) return true;
    bool fine = match_groups(solver) && reach_fixpoint(solver);
    solver->rest = fine ? 2 * solver->rest + 1 : solver->rest / 4;
    if (solver->rest > MAX_REST) solver->rest = MAX_REST;
    solver->wait = solver->rest;
    return fine;
}

static CspStatus run_solver(void *self, CspRun *run) {
    Solver *solver = self;
    Store *s = &solver->store;
    CspStatus status = CSP_PAUSED;
    s->work = run->work;
    while (status == CSP_PAUSED && !solver->finished && run->fuel && s->work > 0) {
        run->fuel--, s->work--;
        if (solver->depth > run->max_depth) run->max_depth = solver->depth;
        if (!consistent(solver)) {
            if (s->raised) return solver->finished = true, CSP_RAISED;
            forget_work(s);
            note_failure(solver);
        } else if (s->midway) {
            run->fuel++;
            break;
        } else if (solver->patience < 0 && solver->depth) {
            restart(solver);
            continue;
        } else {
            Decision next = decide(solver);
            if (next.variable >= 0) {
                if (solver->length == solver->room && !grow_path(solver))
                    return solver->finished = true, CSP_RAISED;
                solver->path[solver->length++] = next, solver->depth++;
                keep_range(s, next.variable, next.bit, next.bit);
                continue;
            }
            solver->found++;
            if (!--run->quota) write_solution(s, solver->solution), status = CSP_FOUND;
        }
        s->strong = solver->found < PLENTY || solver->failed > 4 * solver->found;
        if ((solver->finished = !solver->depth)) break;
        while (solver->path[solver->length - 1].searched) solver->length--;
        Decision *last = &solver->path[solver->length - 1];
        last->searched = true, solver->depth--;
        undo(s, last->mark);
        discard(s, last->variable, last->bit);
    }
    run->work = s->work, run->depth = solver->depth;
    return status == CSP_PAUSED && solver->finished ? CSP_EXHAUSTED : status;
}

static const int *solver_solution(const void *self) { return ((const Solver *)self)->solution; }
static const double *solver_failures(const void *self) { return ((const Solver *)self)->failures; }
static int no_position(const void *self, int *out) { return -1; }

const CspEngine NAMED(solver) = {
    begin_solver, run_solver, solver_solution, no_position, end_solver, .failures = solver_failures,
};
