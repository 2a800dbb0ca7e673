/* What follows from a problem's propagators: whom each variable wakes, and who must differ. */
#include "csp.h"

#define MAX_STUDIED 2048 /* nodes of a diagram that is searched for its required values */
#define MAX_PEERS 4096 /* variables for which a square of bits is worth its memory */
#define MAX_GROUPED 256 /* terms in a sum that is split into groups, which takes square time */

static bool is_arc(const Propagator *c) {
    return c->kind == TABLE || (c->kind == DIFFERENT && c->size == 2);
}

static bool is_group(const Propagator *c) { return c->traits & ALL_DIFFER; }

static bool forbids_equal_bits(const Propagator *table) {
    for (int bit = 0; bit < table->numbers[0]; bit++)
        if (table->masks[bit] >> bit & 1) return false;
    return true;
}

static void write_members(const CspProblem *p, const Propagator *c, Word *members) {
    memset(members, 0, p->peer_words * sizeof(Word));
    for (int i = 0; i < c->size; i++) members[c->scope[i] >> 6] |= 1ull << (c->scope[i] & 63);
}

static void find_peers(CspProblem *p) {
    for (const Propagator *c = p->given; c < p->given + p->n_given; c++) {
        if (!is_group(c) && !(c->kind == TABLE && forbids_equal_bits(c))) continue;
        Word members[MAX_PEERS / 64];
        write_members(p, c, members);
        for (int i = 0; i < c->size; i++) {
            Word *peers = peers_of(p, c->scope[i]);
            for (int w = 0; w < p->peer_words; w++) peers[w] |= members[w];
            peers[c->scope[i] >> 6] &= ~(1ull << (c->scope[i] & 63));
        }
    }
}

/* Order a sum's terms in groups: each time, the largest that grows greedily from some term. */
static bool group_terms(const CspProblem *p, const Propagator *c, Term *terms) {
    if (c->size > MAX_GROUPED) return false;
    for (int i = 0; i < c->size; i++) {
        if (!are_consecutive(&p->variables[c->scope[i]])) return false;
        terms[i] = (Term){c->scope[i], false, c->numbers[3 + i]};
    }
    /* The terms that may share a group, as a square of bits. */
    enum { ROW = MAX_GROUPED / 64 };
    Word fits[MAX_GROUPED][ROW], left[ROW] = {0};
    for (int i = 0; i < c->size; i++) {
        memset(fits[i], 0, sizeof fits[i]);
        left[i >> 6] |= 1ull << (i & 63);
        for (int j = 0; j < i; j++) {
            int x = c->scope[i], y = c->scope[j];
            if (terms[i].weight == terms[j].weight && csp_differ(p, x, y) &&
                p->variables[x].integers[0] == p->variables[y].integers[0])
                fits[i][j >> 6] |= 1ull << (j & 63), fits[j][i >> 6] |= 1ull << (i & 63);
        }
    }
    for (int placed = 0; placed < c->size;) {
        int best[MAX_GROUPED], most = 0;
        for (int seed = 0; seed < c->size; seed++) {
            if (!(left[seed >> 6] >> (seed & 63) & 1)) continue;
            /* The second member decides which constraint a group lies in, so try each. */
            Word seconds[ROW];
            for (int w = 0; w < ROW; w++) seconds[w] = left[w] & fits[seed][w];
            if (!most) best[most++] = seed;
            for (int second = seed + 1; second < c->size; second++) {
                if (!(seconds[second >> 6] >> (second & 63) & 1)) continue;
                int group[MAX_GROUPED], size = 2;
                Word open[ROW];
                group[0] = seed, group[1] = second;
                for (int w = 0; w < ROW; w++) open[w] = left[w] & fits[seed][w] & fits[second][w];
                for (int w = 0; w < ROW; w++)
                    while (open[w]) {
                        int next = group[size++] = 64 * w + __builtin_ctzll(open[w]);
                        seconds[w] &= ~(open[w] & -open[w]);
                        for (int u = w; u < ROW; u++) open[u] &= fits[next][u];
                    }
                if (size > most) memcpy(best, group, (most = size) * sizeof(int));
            }
        }
        for (int i = 0; i < most; i++) {
            terms[placed++] = (Term){c->scope[best[i]], i == most - 1, c->numbers[3 + best[i]]};
            left[best[i] >> 6] &= ~(1ull << (best[i] & 63));
        }
    }
    return true;
}

/* Fill in what the table of kinds says of a propagator. */
static void classify(CspProblem *p, Propagator *c) {
    size_t scratch = 0;
    if (c->inner) classify(p, c->inner);
#define CLASSIFY(name, filter, its_traits, its_rank, its_scratch) \
    case name: c->traits = its_traits, c->rank = its_rank, scratch = its_scratch; break;
    switch (c->kind) { CSP_KINDS(CLASSIFY) }
    if (scratch > p->scratch) p->scratch = scratch;
    p->calls_python |= (c->traits & CALLS_PYTHON) != 0;
    /* The second number of a condition says whether its propagator has a variable twice. */
    if (c->inner && c->numbers[1]) c->inner->traits &= ~IDEMPOTENT;
}

static void add_arcs(CspProblem *p, const Propagator *c) {
    for (int side = 0; side < 2; side++) {
        Variable *v = &p->variables[c->scope[side]];
        Arc arc = {.other = c->scope[!side], .words = c->words, .reach = 1};
        if (c->kind == TABLE) {
            arc.rows = c->masks + (side ? c->numbers[0] * c->words : 0);
            arc.reach = (int)c->numbers[2 + side];
            arc.differ = p->peers && csp_differ(p, c->scope[0], c->scope[1]);
        }
        v->arcs[v->n_arcs++] = arc;
    }
}

static void add_watches(CspProblem *p, int number) {
    Propagator *c = &p->propagators[number];
    Word bit = 1ull << (number & 63);
    for (int i = 0; i < c->size; i++) {
        Variable *v = &p->variables[c->scope[i]];
        if (!v->n_watches || v->watches[v->n_watches - 1].word != number >> 6)
            v->watches[v->n_watches++] = (Watch){number >> 6, 0};
        bool repeated = v->watches[v->n_watches - 1].bits & bit;
        if (repeated) c->traits &= ~IDEMPOTENT;
        v->watches[v->n_watches - 1].bits |= bit;
        if (is_group(c)) v->groups[v->n_groups++] = c;
    }
}

/* A sum of different values does all that its neighbour on the same variables would. */
static bool is_repeated(const CspProblem *p, const Propagator *c) {
    for (int side = -1; c->kind == DIFFERENT && side <= 1; side += 2) {
        if (c == (side < 0 ? p->given : p->given + p->n_given - 1)) continue;
        const Propagator *other = c + side;
        if (other->kind == SETS && other->size == c->size &&
            !memcmp(other->scope, c->scope, c->size * sizeof(int)))
            return true;
    }
    return false;
}

/* The values that every path of a diagram takes, such as the two crusts of a Sudoku's sandwich.
 * This gives none if they are half of its values or more, since then they do not stand out. */
static Word required_values(const Propagator *c) {
    const Diagram d = diagram_of(c);
    if (d.nodes > MAX_STUDIED) return 0;
    Word below[MAX_STUDIED], all = 0; /* for each node, what every path from there takes */
    below[d.nodes - 1] = 0;
    for (int node = d.nodes - 1; node--;) {
        below[node] = ~0ull;
        for (int64_t edge = d.first_edge[node]; edge < d.first_edge[node + 1]; edge++) {
            const Word mask = c->masks[edge], only_value = several(mask) ? 0 : mask;
            below[node] &= below[d.targets[edge]] | only_value;
            all |= mask;
        }
    }
    return 2 * count_bits(below[0]) < count_bits(all) ? below[0] : 0;
}

static bool scope_differs(const CspProblem *p, const Propagator *c) {
    for (int i = 0; i < c->size; i++)
        for (int j = 0; j < i; j++)
            if (!csp_differ(p, c->scope[i], c->scope[j])) return false;
    return true;
}

/* Only among variables that differ has a required value one place, which is worth deciding. */
static void note_required_values(CspProblem *p) {
    for (const Propagator *c = p->given; c < p->given + p->n_given; c++) {
        if (c->kind != DIAGRAM || !scope_differs(p, c)) continue;
        const Word required = required_values(c);
        for (int i = 0; i < c->size; i++) p->variables[c->scope[i]].required |= required;
    }
}

bool csp_prepare(CspProblem *p) {
    size_t arcs = 0, places = 0, groups = 0;
    for (Propagator *c = p->given; c < p->given + p->n_given; c++) {
        classify(p, c);
        *(is_arc(c) ? &arcs : &places) += c->size;
        groups += is_group(c) && !is_arc(c);
        for (int i = 0; i < c->size; i++) {
            Variable *v = &p->variables[c->scope[i]];
            ++*(is_arc(c) ? &v->n_arcs : &v->n_groups);
        }
    }
    Arc *arc = p->blocks[0] = malloc((arcs + 1) * sizeof(Arc));
    const Propagator **group = p->blocks[1] = malloc((places + 1) * sizeof(Propagator *));
    Watch *watch = p->blocks[2] = malloc((2 * places + 1) * sizeof(Watch));
    Term *term = p->blocks[3] = malloc((places + 1) * sizeof(Term));
    p->propagators = malloc((2 * (size_t)p->n_given + 1) * sizeof(Propagator));
    if (!arc || !group || !watch || !term || !p->propagators) return false;
    for (Variable *v = p->variables; v < p->variables + p->n; v++) {
        v->arcs = arc, v->groups = group, v->watches = watch;
        arc += v->n_arcs, group += v->n_groups, watch += 2 * v->n_groups;
        v->n_arcs = v->n_groups = 0;
    }
    if (p->words == 1 && p->n <= MAX_PEERS) {
        p->peer_words = (p->n + 63) / 64;
        if (!(p->peers = calloc((size_t)p->n * p->peer_words + 1, sizeof(Word)))) return false;
        find_peers(p);
        note_required_values(p);
    }

    Word *members = p->blocks[4] = malloc((groups * p->peer_words + 1) * sizeof(Word));
    if (!members) return false;

    int count = 0;
    for (const Propagator *c = p->given; c < p->given + p->n_given; c++)
        if (is_arc(c)) add_arcs(p, c);
    for (int rank = 0; rank <= LAST_RANK; rank++)
        for (const Propagator *c = p->given; c < p->given + p->n_given; c++)
            if (!is_arc(c) && c->rank == rank && !is_repeated(p, c)) p->propagators[count++] = *c;
    p->n_plain = count;
    for (Propagator *c = p->propagators; p->peers && c < p->propagators + p->n_plain; c++) {
        if (c->kind == BOUNDS && group_terms(p, c, term)) c->terms = term, term += c->size;
        if (!is_group(c)) continue;
        Propagator *locked = &p->propagators[count++];
        *locked = *c, locked->kind = LOCKED;
        classify(p, locked);
        write_members(p, c, members);
        locked->members = members, members += p->peer_words;
    }
    p->n_propagators = count;
    for (int number = 0; number < count; number++) add_watches(p, number);
    return true;
}

void csp_release(CspProblem *p) {
    for (int i = 0; i < 5; i++) free(p->blocks[i]);
    free(p->propagators), free(p->peers);
}
