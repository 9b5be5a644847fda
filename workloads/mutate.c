/* Old objects rewritten to point at young ones. The live set is small arrays of strings that never
 * die. An iteration makes a hundred strings, and stores some of them into random slots of those
 * arrays; the strings that they displace die old, in no order, and the rest die young. */
#include "workloads/core/ring.h"
#include "workloads/structures/array.h"

enum { FRESH_STRINGS = 100, HOLDER_SLOTS = 8 };
enum { OPTION_STORES };

static const gc_option options[] = {
    [OPTION_STORES] = {.name = "stores",
                       .type = GC_OPTION_COUNT,
                       .help = "How many of every 100 new strings are stored into old objects",
                       .max = FRESH_STRINGS,
                       .preset = 10},
    {0},
};

typedef struct state {
    gc_handle fresh;
    ring holders;
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

static size_t holders_of(const work *w) {
    return ring_length_for(work_live_share(w), array_size(HOLDER_SLOTS).kept_bytes);
}

static work_size size(const work *w) {
    const uint64_t store_ns = 20;
    structure_size holder = array_size(HOLDER_SLOTS), fresh = array_size(FRESH_STRINGS);
    uint64_t live_bytes = holders_of(w) * holder.bytes + ring_bytes(holders_of(w));
    return (work_size){
        .peak_live_bytes = live_bytes + fresh.bytes,
        .setup_bytes = live_bytes,
        .setup_objects = holders_of(w) * holder.objects,
        .iteration_bytes = fresh.bytes,
        .iteration_objects = fresh.objects,
        .iteration_releases = 1,
        .iteration_ns = fresh.nominal_ns + store_ns * w->options[OPTION_STORES].number,
    };
}

static gc_ref make_array(runner *self, uint64_t strings) {
    gc_handle fresh = ((state *)self->state)->fresh;
    gc_set(fresh, array_create(self, strings));
    array_fill(self, fresh, strings);
    gc_ref array = gc_get(fresh);
    gc_set(fresh, GC_NULL);
    return array;
}

static void iterate(runner *self, uint64_t iterations) {
    state *s = (state *)self->state;
    uint64_t stores = self->work->options[OPTION_STORES].number;
    for (uint64_t i = 0; i < iterations; i++) {
        gc_ref fresh = make_array(self, FRESH_STRINGS);
        /* Swapping leaves the displaced strings in the young array, to die with it. */
        for (size_t taken = FRESH_STRINGS - stores; taken < FRESH_STRINGS; taken++) {
            gc_ref holder = ring_get(&s->holders, random_below(&self->random, s->holders.length));
            size_t slot = random_below(&self->random, HOLDER_SLOTS);
            gc_ref displaced = gc_load(holder, slot);
            gc_store(self->mutator, holder, slot, gc_load(fresh, taken));
            gc_store(self->mutator, fresh, taken, displaced);
        }
        structure_retire(self, &array_structure, fresh);
        gc_poll(self->mutator);
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    s->fresh = gc_push(self->mutator, GC_NULL);
    s->holders = ring_create(self, holders_of(self->work));
    for (size_t i = 0; i < s->holders.length; i++)
        ring_set(self, &s->holders, i, make_array(self, HOLDER_SLOTS));
}

static void finish(runner *self) {
    ring_each(self, &((state *)self->state)->holders, array_digest);
}

static const char *why_unscoped(const work *w) {
    (void)w;
    return "old objects come to point at young ones, from an outer scope to an inner";
}

const workload workload_mutate = {
    .name = "mutate",
    .version = 1,
    .help = "Old objects are rewritten to point at young ones",
    .options = options,
    .default_counts = {150000},
    .default_live_bytes = UINT64_C(16) << 20,
    .why_unscoped = why_unscoped,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
