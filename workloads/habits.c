#include "workloads/habits.h"

const char *const pool_modes[] = {"off", "containers", "all", NULL};

const char *habits_refusal(const work *w) {
    return w->options[OPTION_POOL].number && w->options[OPTION_FINALIZABLE].number
               ? "a pooled structure never dies, so pool and finalizable don't go together"
               : NULL;
}

const char *habits_why_unscoped(const work *w) {
    return w->options[OPTION_POOL].number == POOL_CONTAINERS
               ? "a pooled container outlives its items, which would pile up in its scope"
               : NULL;
}

const char *habits_why_ignored(const work *w, unsigned option) {
    uint64_t iterations = work_share(w, w->count, 0) + work_share(w, w->warmup, 0);
    return option == OPTION_COLLECT_EVERY && w->options[option].number > iterations
               ? "no thread runs that many iterations"
               : NULL;
}

/* The finalizer reads the structure, to check that the collector kept it intact. */
static void finalize(void *data, gc_ref dead) {
    runner *owner = data, reader;
    reader.checksum = 0;
    ((habits *)owner->state)->kind->sample(&reader, dead);
    /* Relaxed order is enough: the sum is read after every thread has been joined. */
    atomic_fetch_add_explicit(&owner->unordered, random_scramble(reader.checksum + 1),
                              memory_order_relaxed);
}

void habits_begin(runner *self, const structure *kind) {
    *(habits *)self->state = (habits){.kind = kind, .random = random_scramble(self->random)};
    if (habit(self, OPTION_FINALIZABLE))
        gc_set_finalizer(self->mutator, finalize, self);
}

void habits_iterate(runner *self, uint64_t iterations, void (*iterate)(runner *, uint64_t)) {
    habits *own = (habits *)self->state;
    uint64_t period = habit(self, OPTION_COLLECT_EVERY);
    while (period > 0 && iterations >= period - own->since_collection) {
        iterate(self, period - own->since_collection);
        iterations -= period - own->since_collection;
        own->since_collection = 0;
        gc_collect(self->mutator);
    }
    iterate(self, iterations);
    own->since_collection += iterations;
}
