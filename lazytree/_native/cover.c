/* The depth-first walk over either form of an exact cover state. */
#include "cover_narrow.h"
#include "cover_wide.h"

bool cover_prepare(CoverProblem *p) { return narrow_prepare(p); }

void cover_release(CoverProblem *p) {
    void *owned[] = {p->items_of.start, p->items_of.value, p->items_of.color, p->has, p->bars};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
}

static int *copy(const int *ints, int n) {
    int *same = malloc((n + 1) * sizeof(int));
    return same && n ? memcpy(same, ints, n * sizeof(int)) : same;
}

CoverSearch *cover_begin(const CoverProblem *p, const int *givens, int n_givens, const int *start,
                         int n_start, const int *stop, int n_stop) {
    CoverSearch *s = calloc(1, sizeof *s);
    if (!s) return NULL;
    s->p = p;
    s->givens = copy(givens, s->n_givens = n_givens);
    s->start = copy(start, s->n_start = n_start);
    s->stop = copy(stop, s->n_stop = n_stop);
    s->frames = malloc((p->primary + 2) * sizeof(Frame));
    s->branches = malloc((p->options + 2) * sizeof(int));
    s->chosen = malloc((p->primary + n_givens + 1) * sizeof(int));
    if (s->givens && s->start && s->stop && s->frames && s->branches && s->chosen) {
        s->frames[0] = (Frame){.end = 1, .top = 1};
        s->branches[0] = -1;
        if (p->words ? narrow_begin(s) : wide_begin(s)) return s;
    }
    cover_end(s);
    return NULL;
}

void cover_end(CoverSearch *s) {
    void *owned[] = {s->givens, s->start, s->stop, s->frames, s->branches, s->chosen, s->lists,
                     s->open, s->options_of.start, s->options_of.value, s->options_of.color,
                     s->size, s->trail, s->forced, s->alive, s->impact, s->live, s->message,
                     s->total, s};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
}

/* Examine the top frame's next child, and push it if it has children of its own. */
static Outcome visit(CoverSearch *s) {
    Frame *parent = &s->frames[s->depth];
    int option = s->branches[parent->next++], words = s->p->words;
    s->n_chosen = parent->chosen;
    s->n_branches = parent->top;
    s->work += 16;
    Outcome outcome = words == 2 ? narrow_enter(s, option, 2)
                      : words    ? narrow_enter(s, option, MAX_WORDS)
                                 : wide_enter(s, option);
    if (outcome == OPEN) {
        Frame *child = &s->frames[++s->depth];
        child->first = child->next = parent->top;
        child->end = child->top = s->n_branches;
        child->chosen = s->n_chosen;
    }
    return outcome;
}

/* Go one level further toward `start`, visiting nothing. */
static void seek(CoverSearch *s) {
    int level = s->sought++;
    if (s->frames[s->depth].next >= s->frames[s->depth].end || visit(s) != OPEN) {
        s->sought = s->n_start; /* no such position: go on from the next that exists */
        return;
    }
    Frame *f = &s->frames[s->depth];
    int width = f->end - f->first;
    f->next += s->start[level] < width ? s->start[level] : width;
    if (level < s->n_stop && s->stop[level] < width)
        f->end = f->first + s->stop[level] + (level + 1 < s->n_stop);
}

CoverStatus cover_run(CoverSearch *s, CoverRun *run) {
    s->work = 0;
    while (s->sought < s->n_start) seek(s);
    for (;;) {
        while (s->depth >= 0 && s->frames[s->depth].next >= s->frames[s->depth].end) s->depth--;
        run->depth = s->depth;
        if (s->depth < 0) return COVER_EXHAUSTED;
        if (!run->fuel || s->work >= run->work) return COVER_PAUSED;
        run->fuel--;
        if (s->depth > run->max_depth) run->max_depth = s->depth;
        if (visit(s) == SOLVED && !--run->quota) return COVER_FOUND;
    }
}

int cover_solution(const CoverSearch *s, int *out) {
    memcpy(out, s->chosen, s->n_chosen * sizeof(int));
    qsort(out, s->n_chosen, sizeof(int), ascending);
    return s->n_chosen;
}

int cover_position(CoverSearch *s, int *out) {
    while (s->sought < s->n_start) seek(s);
    int depth = s->depth;
    while (depth >= 0 && s->frames[depth].next >= s->frames[depth].end) depth--;
    for (int d = 1; d <= depth; d++)
        out[d - 1] = s->frames[d].next - s->frames[d].first - (d < depth);
    return depth;
}
