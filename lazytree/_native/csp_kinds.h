/* The kinds of propagator. Each but the last is a filter in lazytree/csp/_propagators/, whose `kind`
 * is its row here, and whose `numbers` and `masks` give the layout of its data.
 *
 * The columns are:
 *   - the function that runs it, which returns false if it fails;
 *   - its traits;
 *   - its rank: propagators of a lower rank run first, so that a costly one sees their work;
 *   - how many ints of scratch memory it needs.
 * The last two are expressions in the propagator `c` and the problem `p`. */
#define CSP_KINDS(ROW) \
    ROW(DIFFERENT, filter_different, ALL_DIFFER, 0, 0) \
    ROW(SETS, filter_sets, ALL_DIFFER | IDEMPOTENT, RANK_BY_SIZE, 0) \
    ROW(TABLE, filter_table, IDEMPOTENT, 1, 0) \
    ROW(BOUNDS, filter_sum, IDEMPOTENT, RANK_BY_SIZE, 0) \
    ROW(DIAGRAM, filter_diagram, IDEMPOTENT, c->n_masks < 64 ? 2 : 4, \
        c->size + 2 * c->numbers[0] + 3 * ((size_t)c->n_masks + 1)) \
    ROW(CALL, filter_call, IDEMPOTENT | CALLS_PYTHON, 5, (2 * (size_t)p->words + 1) * c->size) \
    ROW(BALANCE, check_balance, IDEMPOTENT, RANK_BY_SIZE, 0) \
    ROW(TALLY, filter_tally, IDEMPOTENT, c->size < 10 ? 1 : 2, 0) \
    ROW(ROWS, filter_rows, IDEMPOTENT, 4, 2 * (size_t)c->size * p->words) \
    ROW(CONDITIONAL, filter_conditional, IDEMPOTENT, c->inner->rank + !c->inner->rank, 0) \
    ROW(CYCLE, filter_cycle, 0, 4, 3 * (size_t)c->size + 9 * c->numbers[c->size]) \
    ROW(PIECE, filter_piece, 0, 4, 13 * (size_t)c->size + 1) \
    ROW(NARROWING, filter_narrowing, CALLS_PYTHON, 5, 2 * (size_t)c->size * p->words) \
    ROW(LOCKED, filter_locked, 0, 5, 0)

#define RANK_BY_SIZE (c->size < 5 ? 1 : c->size < 10 ? 2 : 3)
#define LAST_RANK 5

enum {
    IDEMPOTENT = 1,  /* one run reaches its own fixpoint, unless a variable is in its scope twice */
    ALL_DIFFER = 2,  /* its variables must differ, and it relies on others to remove decided values */
    CALLS_PYTHON = 4 /* so it needs the GIL, and may raise an error */
};

#define KIND_NAME(name, filter, traits, rank, scratch) name,
typedef enum { CSP_KINDS(KIND_NAME) } Kind;
