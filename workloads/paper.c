/* Table 1 of Iqbal, Khan and Memon, "A Comparative Study of Garbage Collection Techniques in Java
 * Virtual Machines" (2012). Big and small objects (BO, SO) have long and short lives (LL, SL). */
#include "workloads/lifetimes.h"

enum { INNER_ROUNDS = 10 };
enum { OPTION_SOLL_ITEMS = HABIT_OPTION_COUNT, OPTION_DEATHS };

static const gc_option options[] = {
    HABIT_OPTIONS,
    [OPTION_SOLL_ITEMS] = {.name = "soll-items",
                           .type = GC_OPTION_COUNT,
                           .help = "Items in each SOLL, which the paper's table leaves empty",
                           .max = WORK_MAX_ITEMS},
    [OPTION_DEATHS] = DEATHS_OPTION,
    {0},
};

typedef struct state {
    habits habits;
    variable boll, soll, bosl, sosl;
    ring kept; /* of length 0 without --live */
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

static size_t kept_pairs(const work *w) {
    const structure *kind = structures[w->structure];
    uint64_t pair_bytes = kind->size(w->items).kept_bytes +
                          kind->size(w->options[OPTION_SOLL_ITEMS].number).kept_bytes;
    return w->live_bytes ? ring_length_for(work_live_share(w), pair_bytes + sizeof(gc_ref)) : 0;
}

static const char *why_ignored(const work *w, unsigned option) {
    return option == OPTION_DEATHS ? deaths_why_ignored(w) : habits_why_ignored(w, option);
}

static work_size size(const work *w) {
    const structure *kind = structures[w->structure];
    structure_size big = kind->size(w->items), small = kind->size(1);
    structure_size soll = kind->size(w->options[OPTION_SOLL_ITEMS].number);
    size_t pairs = kept_pairs(w);
    return (work_size){
        .peak_live_bytes = (pairs + 1) * (big.kept_bytes + soll.kept_bytes) + big.kept_bytes +
                           small.kept_bytes + ring_bytes(2 * pairs),
        .setup_bytes = pairs * (big.bytes + soll.bytes) + ring_bytes(2 * pairs),
        .setup_objects = pairs * (big.objects + soll.objects),
        .iteration_bytes = big.bytes + soll.bytes + INNER_ROUNDS * (big.bytes + small.bytes),
        .iteration_objects =
            big.objects + soll.objects + INNER_ROUNDS * (big.objects + small.objects),
        .iteration_releases = 2 + 2 * INNER_ROUNDS,
        .iteration_ns =
            big.nominal_ns + soll.nominal_ns + INNER_ROUNDS * (big.nominal_ns + small.nominal_ns),
    };
}

GC_INLINE void make_long_lived(runner *self, const structure *kind, bool habitual,
                               uint64_t deaths) {
    state *s = (state *)self->state;
    uint64_t items = self->work->items;
    uint64_t soll_items = self->work->options[OPTION_SOLL_ITEMS].number;
    renew(self, kind, habitual, s->boll, items);
    renew(self, kind, habitual, s->soll, soll_items);
    fill(self, kind, habitual, s->boll, items);
    fill(self, kind, habitual, s->soll, soll_items);
    if (s->kept.length > 0) {
        if (deaths == DEATHS_RANDOM)
            ring_aim_at_random(self, &s->kept, 2);
        keep(self, kind, habitual, &s->kept, s->boll);
        keep(self, kind, habitual, &s->kept, s->soll);
    }
}

GC_INLINE void iterate_over(runner *self, const structure *kind, bool habitual,
                            uint64_t iterations) {
    state *s = (state *)self->state;
    uint64_t items = self->work->items;
    for (uint64_t i = 0; i < iterations; i++) {
        make_long_lived(self, kind, habitual, self->work->options[OPTION_DEATHS].number);
        for (int round = 0; round < INNER_ROUNDS; round++) {
            renew(self, kind, habitual, s->sosl, 1);
            renew(self, kind, habitual, s->bosl, items);
            fill(self, kind, habitual, s->sosl, 1);
            fill(self, kind, habitual, s->bosl, items);
            gc_poll(self->mutator);
        }
    }
}

static __attribute__((flatten)) void iterate_plainly(runner *self, uint64_t iterations) {
    for_structure(self, iterations, false, iterate_over);
}

static __attribute__((flatten)) void iterate_habitually(runner *self, uint64_t iterations) {
    for_structure(self, iterations, true, iterate_over);
}

static void iterate(runner *self, uint64_t iterations) {
    habits_iterate(self, iterations, has_habits(self) ? iterate_habitually : iterate_plainly);
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    habits_begin(self, structures[self->work->structure]);
    s->boll = variable_new(self);
    s->soll = variable_new(self);
    s->bosl = variable_new(self);
    s->sosl = variable_new(self);
    size_t pairs = kept_pairs(self->work);
    if (pairs > 0)
        s->kept = ring_create(self, 2 * pairs);
    for (size_t i = 0; i < pairs; i++)
        make_long_lived(self, structures[self->work->structure], true, DEATHS_OLDEST);
}

static void finish(runner *self) {
    state *s = (state *)self->state;
    digest_variable(self, s->boll);
    digest_variable(self, s->soll);
    digest_variable(self, s->bosl);
    digest_variable(self, s->sosl);
    ring_each(self, &s->kept, digest_at_exit);
    gc_finalize_all(self->mutator);
}

const workload workload_paper = {
    .name = "paper",
    .version = 1,
    .help = "The comparison paper's mix of big and small, long- and short-lived structures",
    .options = options,
    .has_structures = true,
    .default_counts =
        {[STRUCTURE_TREEMAP] = 10000, [STRUCTURE_LIST] = 60000, [STRUCTURE_ARRAY] = 70000},
    .refusal = habits_refusal,
    .why_unscoped = habits_why_unscoped,
    .why_ignored = why_ignored,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
