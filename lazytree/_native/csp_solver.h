/* The solver finds every solution once, in its own order. It gives a variable a value, and when
 * that is done with takes the value away, and it turns to the variables that have lately failed. */
#include "csp_propagate.h"

typedef struct {
    int variable, bit;
    size_t mark;
} Decision;

typedef struct {
    Store store;
    bool finished;
    int depth;
    Decision *decisions;
    int *solution;
    Word *prefer;
    float *failures, bump;
} Solver;

static void write_solution(const Store *s, int *bits) {
    for (int x = 0; x < s->p->n; x++) bits[x] = first_bit(s, DOMAIN(x));
}

/* Search the store's domains, which have been set anew. What has been learnt of variables stays. */
static void ask(Solver *solver) {
    solver->depth = 0;
    solver->finished = !restart(&solver->store);
}

static void end_solver(void *self) {
    Solver *solver = self;
    close_store(&solver->store);
    free(solver->decisions), free(solver->solution), free(solver->failures), free(solver->prefer);
    free(solver);
}

static void *begin_solver(const CspProblem *p, const CspTask *task) {
    Solver *solver = calloc(1, sizeof(Solver));
    if (!solver) return NULL;
    size_t n = p->n + 1;
    if (!open_store(&solver->store, p, task->masks) || !(solver->decisions = malloc(n * sizeof(Decision))) ||
        !(solver->solution = calloc(n, sizeof(int))) || !(solver->failures = malloc(n * sizeof(float))))
        return end_solver(solver), NULL;
    if (task->prefer) {
        if (!(solver->prefer = malloc(n * WORDS(p) * sizeof(Word)))) return end_solver(solver), NULL;
        memcpy(solver->prefer, task->prefer, (n - 1) * WORDS(p) * sizeof(Word));
    }
    solver->store.strong = true, solver->bump = 1;
    for (int x = 0; x < p->n; x++) solver->failures[x] = 1;
    ask(solver);
    return solver;
}

static void note_failure(Solver *solver) {
    const Store *s = &solver->store;
    for (int i = 0; i < s->n_culprits; i++) solver->failures[s->culprits[i]] += solver->bump;
}

/* The open variable with most failures for its size, or -1. */
static int most_urgent(Solver *solver) {
    Store *s = &solver->store;
    int best = -1;
    float most = 0;
    for (int x = 0; x < s->p->n; x++) {
        if (!is_open(s, DOMAIN(x))) continue;
        float urgency = solver->failures[x] / size_of(s, DOMAIN(x));
        if (urgency > most || best < 0) best = x, most = urgency;
    }
    s->work -= s->p->n * W;
    return best;
}

static int first_choice(const Solver *solver, int x) {
    const Store *s = &solver->store;
    if (solver->prefer) EACH_WORD(w) {
        Word preferred = DOMAIN(x)[w] & solver->prefer[(size_t)x * W + w];
        if (preferred) return 64 * w + low_bit(preferred);
    }
    return first_bit(s, DOMAIN(x));
}

static CspStatus run_solver(void *self, CspRun *run) {
    Solver *solver = self;
    Store *s = &solver->store;
    CspStatus status = CSP_PAUSED;
    s->work = run->work;
    while (status == CSP_PAUSED && !solver->finished && run->fuel && s->work > 0) {
        run->fuel--, s->work--;
        if (solver->depth > run->max_depth) run->max_depth = solver->depth;
        if (propagate(s)) {
            int x = most_urgent(solver);
            if (x >= 0) {
                int bit = first_choice(solver, x);
                solver->decisions[solver->depth++] = (Decision){x, bit, s->changes};
                keep_range(s, x, bit, bit);
                continue;
            }
            if (!--run->quota) write_solution(s, solver->solution), status = CSP_FOUND;
        } else if (s->raised) {
            return solver->finished = true, CSP_RAISED;
        } else {
            note_failure(solver);
        }
        if (!(solver->finished = !solver->depth)) {
            Decision last = solver->decisions[--solver->depth];
            undo(s, last.mark);
            discard(s, last.variable, last.bit);
        }
    }
    run->work = s->work, run->depth = solver->depth;
    return status == CSP_PAUSED && solver->finished ? CSP_EXHAUSTED : status;
}

static const int *solver_solution(const void *self) { return ((const Solver *)self)->solution; }
static int no_position(const void *self, int *out) { return -1; }

const CspEngine NAMED(solver) = {begin_solver, run_solver, solver_solution, no_position, end_solver};
