/* Each of these workloads makes one class of structure, one an iteration: big or small, and short-
 * or long-lived. For the short-lived classes, --live is ballast that never dies. */
#include "workloads/lifetimes.h"

#define DEFAULT_LIVE_BYTES (UINT64_C(32) << 20)

enum { OPTION_DEATHS = HABIT_OPTION_COUNT };

static const gc_option short_lived_options[] = {HABIT_OPTIONS, {0}};
static const gc_option long_lived_options[] = {HABIT_OPTIONS, [OPTION_DEATHS] = DEATHS_OPTION, {0}};

typedef struct structure_class {
    bool big, long_lived;
} structure_class;

typedef struct state {
    habits habits;
    variable newest;
    ring kept; /* of length 0 without --live */
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

static const structure_class *class_of(const work *w) {
    return w->workload->variant;
}

static uint64_t items_of(const work *w) {
    return class_of(w)->big ? w->items : 1;
}

static size_t kept_count(const work *w) {
    uint64_t entry_bytes = structures[w->structure]->size(items_of(w)).kept_bytes;
    return w->live_bytes ? ring_length_for(work_live_share(w), entry_bytes) : 0;
}

static const char *why_ignored(const work *w, unsigned option) {
    return option == OPTION_DEATHS ? deaths_why_ignored(w) : habits_why_ignored(w, option);
}

static work_size size(const work *w) {
    structure_size one = structures[w->structure]->size(items_of(w));
    size_t kept = kept_count(w);
    return (work_size){
        .peak_live_bytes = (kept + 1) * one.kept_bytes + ring_bytes(kept),
        .setup_bytes = kept * one.bytes + ring_bytes(kept),
        .setup_objects = kept * one.objects,
        .iteration_bytes = one.bytes,
        .iteration_objects = one.objects,
        .iteration_releases = 1,
        .iteration_ns = one.nominal_ns,
    };
}

GC_INLINE void make(runner *self, const structure *kind, bool habitual, uint64_t items,
                    bool long_lived, uint64_t deaths, uint64_t count) {
    state *s = (state *)self->state;
    for (uint64_t i = 0; i < count; i++) {
        renew(self, kind, habitual, s->newest, items);
        fill(self, kind, habitual, s->newest, items);
        if (long_lived && deaths == DEATHS_RANDOM)
            ring_aim_at_random(self, &s->kept, 1);
        if (long_lived)
            keep(self, kind, habitual, &s->kept, s->newest);
        gc_poll(self->mutator);
    }
}

GC_INLINE void iterate_over(runner *self, const structure *kind, bool habitual,
                            uint64_t iterations) {
    bool long_lived = class_of(self->work)->long_lived && self->work->live_bytes > 0;
    uint64_t deaths = self->work->options[OPTION_DEATHS].number;
    if (class_of(self->work)->big)
        make(self, kind, habitual, self->work->items, long_lived, deaths, iterations);
    else
        make(self, kind, habitual, 1, long_lived, deaths, iterations);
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
    s->newest = variable_new(self);
    size_t kept = kept_count(self->work);
    if (kept > 0)
        s->kept = ring_create(self, kept);
    make(self, structures[self->work->structure], true, items_of(self->work), true, DEATHS_OLDEST,
         kept);
}

static void finish(runner *self) {
    state *s = (state *)self->state;
    digest_variable(self, s->newest);
    ring_each(self, &s->kept, digest_at_exit);
    gc_finalize_all(self->mutator);
}

#define CLASS_WORKLOAD(...)                                                                        \
    {                                                                                              \
        .version = 1, .has_structures = true, .refusal = habits_refusal,                           \
        .why_unscoped = habits_why_unscoped, .why_ignored = why_ignored, .size = size,             \
        .begin = begin, .iterate = iterate, .finish = finish, __VA_ARGS__                          \
    }

static const structure_class bosl = {true, false}, boll = {true, true}, sosl = {false, false},
                             soll = {false, true};

/* The default counts are for treemap, list and array, in that order. */
const workload workload_bosl =
    CLASS_WORKLOAD(.name = "bosl", .help = "Big structures with short lives", .variant = &bosl,
                   .options = short_lived_options, .default_counts = {100000, 700000, 800000});
const workload workload_boll =
    CLASS_WORKLOAD(.name = "boll", .help = "Big structures with long lives", .variant = &boll,
                   .options = long_lived_options, .default_counts = {60000, 300000, 400000},
                   .default_live_bytes = DEFAULT_LIVE_BYTES);
const workload workload_sosl =
    CLASS_WORKLOAD(.name = "sosl", .help = "Small structures with short lives", .variant = &sosl,
                   .ignores_items = true, .options = short_lived_options,
                   .default_counts = {6000000, 10000000, 15000000});
const workload workload_soll =
    CLASS_WORKLOAD(.name = "soll", .help = "Small structures with long lives", .variant = &soll,
                   .ignores_items = true, .options = long_lived_options,
                   .default_counts = {2000000, 3000000, 5000000},
                   .default_live_bytes = DEFAULT_LIVE_BYTES);
