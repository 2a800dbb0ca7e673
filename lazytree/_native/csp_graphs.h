/* The propagators on graphs: one cycle, and one connected piece. Each applies its cheapest rule that
 * changes anything, and then returns, so that other propagators can see the change first. */

/* A link leads to a vertex, and can be used unless the variable that is its gate is OUT. */
typedef struct {
    int64_t target, gate;
} Link;

typedef struct {
    int n;
    const int64_t *first; /* each vertex's first link; one more entry ends the last vertex */
    const Link *links;
} Graph;

#define EACH_LINK(link, g, v) \
    for (const Link *link = (g).links + (g).first[v]; link < (g).links + (g).first[(v) + 1]; link++)

static Graph graph_at(const int64_t *numbers) {
    int n = (int)numbers[0];
    return (Graph){n, numbers + 1, (const Link *)(numbers + n + 2)};
}

static inline int *take_ints(int **scratch, size_t count) {
    int *taken = *scratch;
    *scratch += count;
    return taken;
}

/* Depth-first trees, with Hopcroft and Tarjan's low points. */
typedef struct {
    int reached;
    int *preorder;         /* the vertices that have been reached */
    int *order, *low;      /* places in that list; an order of -1 has not been reached */
    int *parent, *entry;   /* the vertex above, or -1; the gate that led from there */
    int *next;             /* the first link that has not been followed */
} Forest;

static Forest empty_forest(int n, int **scratch) {
    Forest f = {0};
    f.preorder = take_ints(scratch, n), f.order = take_ints(scratch, n);
    f.low = take_ints(scratch, n), f.parent = take_ints(scratch, n);
    f.entry = take_ints(scratch, n), f.next = take_ints(scratch, n);
    memset(f.order, -1, n * sizeof(int));
    return f;
}

static inline void enter(Forest *f, Graph g, int v, int parent, int gate) {
    f->order[v] = f->low[v] = f->reached;
    f->preorder[f->reached++] = v;
    f->parent[v] = parent, f->entry[v] = gate, f->next[v] = (int)g.first[v];
}

static void grow_tree(Forest *f, Graph g, const int *state, int root) {
    enter(f, g, root, -1, -1);
    for (int v = root; v >= 0;) {
        if (f->next[v] == g.first[v + 1]) {
            int child = v;
            v = f->parent[child];
            if (v >= 0 && f->low[child] < f->low[v]) f->low[v] = f->low[child];
            continue;
        }
        const Link *link = &g.links[f->next[v]++];
        int other = (int)link->target;
        if (state[link->gate] == OUT || link->gate == f->entry[v]) continue;
        if (f->order[other] < 0) {
            enter(f, g, other, v, (int)link->gate);
            v = other;
        } else if (f->order[other] < f->low[v]) {
            f->low[v] = f->order[other];
        }
    }
}

static int first_member(const int *state) {
    int i = 0;
    while (state[i] != IN) i++;
    return i;
}

/* One cycle. After the bits come the graph, and then the two ends of each edge. */
typedef struct {
    Graph g;
    const int64_t *ends;
    int *state, counts[3];
    int *used, *open; /* how many edges at each point are IN, and OPEN */
} Cycle;

static bool keep_degrees(Store *s, const Propagator *c, Cycle *y, int *stack) {
    int height = 0;
    for (int point = 0; point < y->g.n; point++)
        if (y->used[point] > 2 || (y->used[point] == 2 ? y->open[point] : y->open[point] < 2))
            stack[height++] = point;
    while (height) {
        int point = stack[--height], used = y->used[point], open = y->open[point];
        if (used > 2 || (used == 1 && !open)) return false;
        if (!open || (used < 2 && open > 1)) continue;
        Membership verdict = used == 1 ? IN : OUT;
        EACH_LINK(link, y->g, point) {
            if (y->state[link->gate] != OPEN) continue;
            put(s, c, (int)link->gate, y->state[link->gate] = verdict);
            y->open[point]--, y->open[link->target]--;
            if (verdict == IN) y->used[point]++, y->used[link->target]++;
            stack[height++] = (int)link->target;
        }
    }
    return true;
}

static void forbid_early_closing(Store *s, const Propagator *c, const Cycle *y) {
    for (int start = 0; start < y->g.n; start++) {
        if (y->used[start] != 1) continue;
        int point = start, length = 0;
        int64_t came_by = -1;
        do {
            const Link *link = y->g.links + y->g.first[point];
            while (y->state[link->gate] != IN || link->gate == came_by) link++;
            point = (int)link->target, came_by = link->gate, length++;
        } while (y->used[point] == 2);
        EACH_LINK(link, y->g, start)
            if (link->target == point && y->state[link->gate] == OPEN && length < y->counts[IN])
                put(s, c, (int)link->gate, OUT);
    }
}

static void drop_bridges(Store *s, const Propagator *c, const Cycle *y, Forest *f) {
    for (int point = 0; point < y->g.n; point++)
        if (f->order[point] < 0) grow_tree(f, y->g, y->state, point);
    for (int point = 0; point < y->g.n; point++)
        if (f->parent[point] >= 0 && f->low[point] > f->order[f->parent[point]])
            put(s, c, f->entry[point], OUT);
}

/* An edge is in the block of the tree edge above its deeper end; -1 if it was not reached. */
static inline int block_of(const Cycle *y, const Forest *f, const int *blocks, int edge) {
    int64_t u = y->ends[2 * edge], v = y->ends[2 * edge + 1];
    return f->order[u] < 0 ? -1 : blocks[f->order[u] > f->order[v] ? u : v];
}

static bool keep_one_block(Store *s, const Propagator *c, const Cycle *y, Forest *f) {
    int member = first_member(y->state);
    grow_tree(f, y->g, y->state, (int)y->ends[2 * member]);
    int *blocks = f->next; /* which the search has finished with */
    for (int i = 1; i < f->reached; i++) {
        int point = f->preorder[i], parent = f->parent[point];
        blocks[point] = f->low[point] >= f->order[parent] ? point : blocks[parent];
    }
    int kept = block_of(y, f, blocks, member);
    for (int edge = 0; edge < c->size; edge++)
        if (y->state[edge] != OUT && block_of(y, f, blocks, edge) != kept && !put(s, c, edge, OUT))
            return false;
    return true;
}

static bool filter_cycle(Store *s, const Propagator *c) {
    int *scratch = s->scratch;
    Cycle y = {.g = graph_at(c->numbers + c->size), .state = take_ints(&scratch, c->size)};
    y.ends = (const int64_t *)(y.g.links + 2 * (size_t)c->size);
    y.used = take_ints(&scratch, y.g.n), y.open = take_ints(&scratch, y.g.n);
    read_members(s, c, y.state, y.counts);
    if (y.counts[OUT] == c->size) return false;
    memset(y.used, 0, 2 * (size_t)y.g.n * sizeof(int));
    for (int end = 0; end < 2 * c->size; end++) {
        y.used[y.ends[end]] += y.state[end / 2] == IN;
        y.open[y.ends[end]] += y.state[end / 2] == OPEN;
    }
    size_t mark = s->changes;
    s->work -= 2 * c->size;
    if (!keep_degrees(s, c, &y, scratch)) return false;
    if (s->changes == mark) forbid_early_closing(s, c, &y);
    if (s->changes != mark) return true;
    Forest f = empty_forest(y.g.n, &scratch);
    s->work -= 4 * c->size;
    if (y.counts[IN]) return keep_one_block(s, c, &y, &f);
    drop_bridges(s, c, &y, &f);
    return true;
}

/* One connected piece. After the bits come its sizes (first, last, step), and then the graph. */
typedef struct {
    Graph g;
    int *state, counts[3], least, most;
} Piece;

static void drop_small_components(Store *s, const Propagator *c, const Piece *e, Forest *f) {
    for (int root = 0; root < c->size; root++) {
        if (e->state[root] == OUT || f->order[root] >= 0) continue;
        int before = f->reached;
        grow_tree(f, e->g, e->state, root);
        for (int i = before; f->reached - before < e->least && i < f->reached; i++)
            put(s, c, f->preorder[i], OUT);
    }
}

static bool keep_reachable(Store *s, const Propagator *c, const Piece *e, Forest *f, int *scratch) {
    grow_tree(f, e->g, e->state, first_member(e->state));
    /* For each vertex, how many vertices and how many members its subtree holds; and how many
     * vertices could not be reached without it. */
    int *vertices = take_ints(&scratch, c->size), *members = take_ints(&scratch, c->size);
    int *behind = take_ints(&scratch, c->size);
    for (int v = 0; v < c->size; v++) {
        if (e->state[v] != OUT && f->order[v] < 0 && !put(s, c, v, OUT)) return false;
        vertices[v] = behind[v] = 1, members[v] = e->state[v] == IN;
    }
    for (int i = f->reached - 1; i > 0; i--) {
        int v = f->preorder[i], parent = f->parent[v];
        if (f->reached - behind[v] < e->least) put(s, c, v, IN);
        vertices[parent] += vertices[v], members[parent] += members[v];
        if (f->low[v] < f->order[parent]) continue;
        behind[parent] += vertices[v];
        if (members[v]) put(s, c, parent, IN);
    }
    return true;
}

/* The fewest OPEN vertices on a way from the source to each vertex, or -1; and their maximum. */
static int measure_distances(const Piece *e, int source, int *distance, int *deque) {
    int head = e->g.n, tail = e->g.n, farthest = 0;
    memset(distance, -1, e->g.n * sizeof(int));
    distance[source] = 0, deque[tail++] = source;
    while (head < tail) {
        int v = deque[head++];
        farthest = distance[v];
        EACH_LINK(link, e->g, v) {
            int other = (int)link->target;
            if (e->state[other] == OUT || distance[other] >= 0) continue;
            distance[other] = distance[v] + (e->state[other] == OPEN);
            if (e->state[other] == OPEN) deque[tail++] = other;
            else deque[--head] = other;
        }
    }
    return farthest;
}

static bool drop_distant(Store *s, const Propagator *c, const Piece *e, int *scratch) {
    int *distance = take_ints(&scratch, c->size), *cleared = take_ints(&scratch, c->size);
    int spare = e->most - e->counts[IN];
    memset(cleared, 0, c->size * sizeof(int));
    for (int source = 0; source < c->size; source++) {
        if (e->state[source] != IN || cleared[source]) continue;
        int farthest = measure_distances(e, source, distance, scratch);
        s->work -= 4 * c->size;
        for (int v = 0; v < c->size; v++) {
            if (distance[v] > spare && !put(s, c, v, OUT)) return false;
            cleared[v] |= !distance[v] || distance[v] + farthest <= spare;
        }
        if (farthest > spare) break;
    }
    return true;
}

static bool filter_piece(Store *s, const Propagator *c) {
    int *scratch = s->scratch;
    Piece e = {.g = graph_at(c->numbers + c->size + 3), .state = take_ints(&scratch, c->size)};
    read_members(s, c, e.state, e.counts);
    if (!sizes_left(c->numbers + c->size, e.counts, &e.least, &e.most)) return false;
    if (e.counts[OPEN] && e.most == e.counts[IN]) {
        put_all_open(s, c, OUT);
        return true;
    }
    Forest f = empty_forest(c->size, &scratch);
    size_t mark = s->changes;
    s->work -= 6 * c->size;
    if (!e.counts[IN]) {
        if (e.least > 1) drop_small_components(s, c, &e, &f);
        return true;
    }
    if (!keep_reachable(s, c, &e, &f, scratch)) return false;
    if (s->changes != mark || e.most == e.counts[IN] + e.counts[OPEN]) return true;
    return drop_distant(s, c, &e, scratch);
}
