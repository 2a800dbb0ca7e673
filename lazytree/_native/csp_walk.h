/* The tree, depth first. When the walk has long found nothing, it asks the solver whether the
 * highest node in doubt has any solution, and leaves the node if not. The walk goes on meanwhile,
 * so that its position advances even if it is saved and resumed before any answer comes. */
#include "csp_solver.h"

#define PATIENCE 128 /* failures without a solution, after which the solver is asked */
#define SOLVER_TURN 64 /* the nodes that it then gets, for every... */
#define WALK_TURN 8 /* ...so many failures of the walk */

/* An ancestor of the next node: the variable that it branches on, and the child being visited. */
typedef struct {
    int variable, bit, index, end;
    int first_open; /* all the variables before this one are decided */
    size_t mark;
} Level;

typedef struct {
    Store store;
    bool finished, seeking;
    bool at_start; /* the position is `start`: it is being sought, or is just under a solution */
    int depth;
    Level *levels;
    int *start, n_start, *stop, n_stop, *solution;

    Solver *solver;
    int fruitful; /* so many levels, from the root, are known to have a solution under them */
    bool asked;   /* the solver is working on the level after those */
    bool witness; /* it holds a solution that lies under the last of those */
    int turn;     /* failures left to the walk or, below zero, nodes taken by the solver */
    Word *doubt;  /* the masks that were last shown to another solver */
} Walk;

static void end_walk(void *self) {
    Walk *walk = self;
    if (walk->solver) end_solver(walk->solver);
    close_store(&walk->store);
    free(walk->levels), free(walk->start), free(walk->solution), free(walk->doubt), free(walk);
}

static void *begin_walk(const CspProblem *p, const CspTask *task) {
    Walk *walk = calloc(1, sizeof(Walk));
    if (!walk) return NULL;
    size_t n = p->n + 1, indices = n + task->n_start + task->n_stop;
    if (!open_store(&walk->store, p, task->masks) || !(walk->levels = malloc(n * sizeof(Level))) ||
        !(walk->start = malloc(indices * sizeof(int))) ||
        !(walk->solution = calloc(n, sizeof(int))) || !(walk->solver = begin_solver(p, task)))
        return end_walk(walk), NULL;
    walk->n_start = task->n_start, walk->n_stop = task->n_stop;
    walk->stop = walk->start + n + walk->n_start;
    for (int i = 0; i < walk->n_start; i++) walk->start[i] = task->start[i];
    for (int i = 0; i < walk->n_stop; i++) walk->stop[i] = task->stop[i];
    walk->seeking = walk->at_start = true, walk->turn = PATIENCE;
    return walk;
}

/* Make the next child of the deepest level that has one the next node. */
static void advance(Walk *walk) {
    Store *s = &walk->store;
    for (; walk->depth; walk->depth--) {
        Level *level = &walk->levels[walk->depth - 1];
        undo(s, level->mark);
        level->bit = next_bit(s, DOMAIN(level->variable), level->bit + 1);
        if (level->bit >= 0 && ++level->index < level->end) break;
    }
    walk->finished = !walk->depth;
    if (walk->depth <= walk->fruitful) walk->asked = false;
    if (walk->depth < walk->fruitful) walk->fruitful = walk->depth, walk->witness = false;
}

typedef enum { DEAD, GOAL, INNER, MIDWAY } Node;

/* Propagate the next node. If it is inner, its first child becomes the next. */
static Node visit(Walk *walk) {
    Store *s = &walk->store;
    if (walk->depth) {
        const Level *level = &walk->levels[walk->depth - 1];
        keep_range(s, level->variable, level->bit, level->bit);
    } else if (!s->midway && !reset(s)) {
        return DEAD;
    }
    if (!propagate(s)) return DEAD;
    if (s->midway) return MIDWAY;
    int first_open = walk->depth ? walk->levels[walk->depth - 1].first_open : 0;
    while (first_open < s->p->n && !is_undecided(s, first_open)) first_open++;
    int best = -1, fewest = INT32_MAX, x = first_open;
    for (; x < s->p->n && fewest > 2; x++) {
        if (!is_undecided(s, x)) continue;
        int size = values_left(s, x);
        if (size < fewest) best = x, fewest = size;
    }
    s->work -= (1 + x - first_open) * W;
    if (best < 0) return GOAL;
    int bit = lowest_of(s, best);
    walk->levels[walk->depth++] = (Level){best, bit, 0, INT32_MAX, first_open, s->changes};
    return INNER;
}

/* Go to the start or, if there is no such position, to the next that exists. False: not yet. */
static bool seek(Walk *walk) {
    Store *s = &walk->store;
    for (int depth = walk->depth; depth < walk->n_start; depth++) {
        Node node = s->work > 0 ? visit(walk) : MIDWAY;
        if (node == MIDWAY) return false;
        if (node != INNER) return advance(walk), true;
        Level *level = &walk->levels[depth];
        if (depth < walk->n_stop) level->end = walk->stop[depth] + (depth + 1 < walk->n_stop);
        int wanted = walk->start[depth];
        if (wanted >= level->end || wanted >= values_left(s, level->variable)) {
            walk->depth--;
            return advance(walk), true;
        }
        for (; level->index < wanted; level->index++)
            level->bit = next_bit(s, DOMAIN(level->variable), level->bit + 1);
    }
    return true;
}

/* Pass the levels that the witness lies under. Is there one left whose children are in doubt? */
static bool is_in_doubt(Walk *walk) {
    for (; walk->witness && walk->fruitful < walk->depth; walk->fruitful++) {
        const Level *above = &walk->levels[walk->fruitful - 1];
        if (walk->solver->solution[above->variable] != above->bit) break;
    }
    return walk->fruitful < walk->depth;
}

/* Write the masks of the first level in doubt, less the children that are done with. */
static void write_doubt(const Walk *walk, Word *masks) {
    const Store *s = &walk->store;
    const Level *level = &walk->levels[walk->fruitful];
    memcpy(masks, s->domains, (size_t)s->p->n * W * sizeof(Word));
    for (size_t i = s->changes; i-- > level->mark;)
        if (s->trail[i].at < (size_t)s->p->n * W) masks[s->trail[i].at] = s->trail[i].was;
    Word *own = masks + (size_t)level->variable * W;
    memset(own, 0, (level->bit >> 6) * sizeof(Word));
    own[level->bit >> 6] &= ~0ull << (level->bit & 63);
}

/* Either the solver's `solution` lies under the first level in doubt, or none does. */
static void resolve_doubt(Walk *walk, bool found) {
    if (found) {
        walk->fruitful++, walk->witness = true, walk->asked = false;
        return;
    }
    abandon_work(&walk->store);
    walk->depth = walk->fruitful;
    advance(walk);
}

static const Word *walk_doubt(void *self) {
    Walk *walk = self;
    const Store *s = &walk->store;
    if (walk->at_start || walk->finished || !is_in_doubt(walk)) return NULL;
    if (!walk->doubt && !(walk->doubt = malloc((size_t)s->p->n * W * sizeof(Word)))) return NULL;
    write_doubt(walk, walk->doubt);
    return walk->doubt;
}

static void walk_answer(void *self, const Word *solution) {
    Walk *walk = self;
    const Store *s = &walk->store;
    for (int x = 0; solution && x < s->p->n; x++)
        walk->solver->solution[x] = next_bit(s, solution + (size_t)x * W, 0);
    resolve_doubt(walk, solution != NULL);
}

/* Give the solver a turn on the first level that is in doubt. */
static CspStatus consult(Walk *walk, CspRun *run) {
    Store *s = &walk->store;
    if (!is_in_doubt(walk)) return walk->turn = 1, CSP_PAUSED;
    if (!walk->asked) {
        write_doubt(walk, walk->solver->store.domains);
        ask(walk->solver);
        walk->asked = true;
    }
    uint64_t share = SOLVER_TURN + walk->turn, fuel = run->fuel < share ? run->fuel : share;
    CspRun part = {.fuel = fuel, .quota = 1, .work = s->work};
    CspStatus status = run_solver(walk->solver, &part);
    run->fuel -= fuel - part.fuel, s->work = part.work - 1;
    walk->turn -= (int)(fuel - part.fuel);
    if (walk->turn <= -SOLVER_TURN) walk->turn = WALK_TURN;
    if (status == CSP_FOUND || status == CSP_EXHAUSTED) resolve_doubt(walk, status == CSP_FOUND);
    return status == CSP_RAISED ? CSP_RAISED : CSP_PAUSED;
}

/* As in Python, the position after a solution is that of a first child, and so says where it is. */
static void note_solution(Walk *walk) {
    write_solution(&walk->store, walk->solution);
    for (int depth = 0; depth < walk->depth; depth++)
        walk->start[depth] = walk->levels[depth].index;
    walk->start[walk->depth] = 0, walk->n_start = walk->depth + 1, walk->at_start = true;
}

static CspStatus run_walk(void *self, CspRun *run) {
    Walk *walk = self;
    Store *s = &walk->store;
    CspStatus status = CSP_PAUSED;
    s->work = run->work;
    if (walk->seeking && !seek(walk)) return CSP_PAUSED;
    walk->seeking = walk->at_start = false;
    while (status == CSP_PAUSED && !s->raised && !walk->finished && run->fuel && s->work > 0) {
        if (walk->turn <= 0) {
            status = consult(walk, run);
            continue;
        }
        if ((run->depth = walk->depth) > run->max_depth) run->max_depth = walk->depth;
        Node node = visit(walk);
        if (node == MIDWAY) break;
        run->fuel--, s->work--, walk->turn -= node == DEAD;
        if (node == GOAL) {
            walk->turn = PATIENCE, walk->fruitful = walk->depth;
            walk->asked = walk->witness = false;
            if (!--run->quota) note_solution(walk), status = CSP_FOUND;
        }
        if (node != INNER) advance(walk);
    }
    if (s->raised || status == CSP_RAISED) return walk->finished = true, CSP_RAISED;
    if (status == CSP_FOUND) return status;
    run->depth = walk->depth;
    return walk->finished ? CSP_EXHAUSTED : CSP_PAUSED;
}

static const int *walk_solution(const void *self) { return ((const Walk *)self)->solution; }

static int walk_position(const void *self, int *out) {
    const Walk *walk = self;
    if (walk->at_start) return memcpy(out, walk->start, walk->n_start * sizeof(int)), walk->n_start;
    for (int depth = 0; depth < walk->depth; depth++) out[depth] = walk->levels[depth].index;
    return walk->finished ? -1 : walk->depth;
}

const CspEngine NAMED(walk) = {
    begin_walk, run_walk, walk_solution, walk_position, end_walk,
    .doubt = walk_doubt, .answer = walk_answer,
};
