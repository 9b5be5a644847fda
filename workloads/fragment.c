/* Phases that shift the object size and leave sparse survivors. An iteration makes a 32K chain of
 * objects of the phase's size. A phase later, all but one in sixteen of them die; those live on for
 * four phases more, pinning memory that a collector which can't move them can't use for other
 * sizes. */
#include "workloads/core/release.h"
#include "workloads/core/ring.h"
#include "workloads/structures/string.h"

enum { LINK_NEXT, LINK_SLOTS, LINK_LABEL = LINK_SLOTS };
enum { CHAIN_BYTES = 32768, ONE_SURVIVOR_IN = 16, SURVIVOR_PHASES = 4 };

/* There are more sizes than phases that are alive at once, and few are powers of two. */
static const size_t link_sizes[] = {32, 208, 48, 416, 96, 880};
#define SIZES (sizeof link_sizes / sizeof *link_sizes)

typedef struct state {
    gc_handle newest;
    ring recent, survivors;
    uint64_t step;
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

#define LIVE_BYTES_PER_CHAIN (CHAIN_BYTES + SURVIVOR_PHASES * CHAIN_BYTES / ONE_SURVIVOR_IN)

static size_t chains_per_phase(const work *w) {
    return ring_length_for(work_live_share(w), LIVE_BYTES_PER_CHAIN);
}

static work_size size(const work *w) {
    uint64_t chains = chains_per_phase(w), links = 0;
    for (size_t i = 0; i < SIZES; i++)
        links += CHAIN_BYTES / link_sizes[i];
    links /= SIZES;
    uint64_t rings_bytes = ring_bytes(chains) + ring_bytes(SURVIVOR_PHASES * chains);
    return (work_size){
        .peak_live_bytes = chains * LIVE_BYTES_PER_CHAIN + CHAIN_BYTES + rings_bytes,
        .setup_bytes = (1 + SURVIVOR_PHASES) * chains * CHAIN_BYTES + rings_bytes,
        .setup_objects = (1 + SURVIVOR_PHASES) * chains * links,
        .iteration_bytes = CHAIN_BYTES,
        .iteration_objects = links,
        .iteration_releases = links,
        .iteration_ns = 20 * links,
    };
}

static size_t last_word(gc_ref link) {
    return LINK_SLOTS + gc_byte_count(link) / GC_WORD_BYTES - 1;
}

static void note_link(runner *self, gc_ref link) {
    runner_note(self, gc_load_word(link, LINK_LABEL) + gc_load_word(link, last_word(link)));
}

static gc_ref build_chain(runner *self, size_t link_size) {
    gc_handle newest = ((state *)self->state)->newest;
    size_t bytes = link_size - gc_shape_size(LINK_SLOTS, 0);
    for (size_t i = 0; i < CHAIN_BYTES / link_size; i++) {
        gc_ref link = gc_alloc(self->mutator, SITE_CHAIN_LINK, LINK_SLOTS, bytes);
        gc_init(self->mutator, link, LINK_NEXT, gc_get(newest));
        uint64_t label = random_next(&self->random);
        for (size_t word = 0; word < bytes / GC_WORD_BYTES; word++)
            gc_store_word(link, LINK_LABEL + word, label + word);
        gc_set(newest, link);
    }
    self->objects += CHAIN_BYTES / link_size;
    gc_ref chain = gc_get(newest);
    gc_set(newest, GC_NULL);
    return chain;
}

static void retire_chain(runner *self, gc_ref link) {
    while (!gc_is_null(link)) {
        gc_ref next = gc_load(link, LINK_NEXT);
        note_link(self, link);
        release(self, link, release_object);
        link = next;
    }
}

/* Returns the survivors. */
static gc_ref thin(runner *self, gc_ref link) {
    gc_ref survivors = GC_NULL;
    for (size_t index = random_below(&self->random, ONE_SURVIVOR_IN); !gc_is_null(link); index++) {
        gc_ref next = gc_load(link, LINK_NEXT);
        if (index % ONE_SURVIVOR_IN == 0) {
            gc_store(self->mutator, link, LINK_NEXT, survivors);
            survivors = link;
        } else {
            release(self, link, release_object);
        }
        link = next;
    }
    return survivors;
}

static void iterate(runner *self, uint64_t iterations) {
    state *s = (state *)self->state;
    for (uint64_t i = 0; i < iterations; i++, s->step++) {
        gc_ref chain = build_chain(self, link_sizes[s->step / s->recent.length % SIZES]);
        gc_ref aged = ring_replace(self, &s->recent, chain);
        if (!gc_is_null(aged))
            retire_chain(self, ring_replace(self, &s->survivors, thin(self, aged)));
        gc_poll(self->mutator);
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    size_t chains = chains_per_phase(self->work);
    s->newest = gc_push(self->mutator, GC_NULL);
    s->recent = ring_create(self, chains);
    s->survivors = ring_create(self, SURVIVOR_PHASES * chains);
    iterate(self, (1 + SURVIVOR_PHASES) * chains);
}

static void digest_chain(runner *self, gc_ref link) {
    for (; !gc_is_null(link); link = gc_load(link, LINK_NEXT))
        note_link(self, link);
}

static void finish(runner *self) {
    state *s = (state *)self->state;
    ring_each(self, &s->recent, digest_chain);
    ring_each(self, &s->survivors, digest_chain);
}

static const char *why_unscoped(const work *w) {
    (void)w;
    return "the objects of a chain die one by one, and a scope frees all or nothing";
}

const workload workload_fragment = {
    .name = "fragment",
    .version = 1,
    .help = "Phases that shift the object size and leave sparse survivors",
    .default_counts = {15000},
    .default_live_bytes = UINT64_C(8) << 20,
    .malloc_overhead = 4.5, /* of jemalloc, mimalloc and tcmalloc, which keep sizes apart */
    .why_unscoped = why_unscoped,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
