/* Buffers of 16 bytes to 1M, with as many bytes in each doubling of size. An iteration makes two,
 * and writes to each of their cache lines. The first dies at once, and the second replaces a random
 * one of those that are kept. Further random ones die while the kept ones exceed the live size. */
#include "workloads/apps/parts.h"
#include "workloads/core/ring.h"

enum {
    LEAST_WORDS = 2,
    DOUBLINGS = 16,
    /* A doubling adds this much to the mean size, whatever its own sizes are. */
    MEAN_BYTES_PER_DOUBLING = 12,
    /* In a small live set, no buffer is larger than this fraction of it. */
    LARGEST_FRACTION = 8,
    STRIDE_WORDS = GC_CACHE_LINE_BYTES / GC_WORD_BYTES,
};

typedef struct state {
    ring kept;
    unsigned doublings;
    uint64_t kept_bytes, most_bytes;
} state;

static unsigned doublings_of(const work *w) {
    unsigned doublings = DOUBLINGS;
    while (doublings > 1 &&
           LEAST_WORDS * GC_WORD_BYTES << doublings > work_live_share(w) / LARGEST_FRACTION)
        doublings--;
    return doublings;
}

static uint64_t mean_bytes_of(const work *w) {
    return blob_size(0) + MEAN_BYTES_PER_DOUBLING * (doublings_of(w) + 1);
}

static size_t places_of(const work *w) {
    return ring_length_for(work_live_share(w), mean_bytes_of(w));
}

static work_size size(const work *w) {
    uint64_t largest_bytes = blob_size((size_t)LEAST_WORDS << doublings_of(w));
    uint64_t live_bytes = places_of(w) * mean_bytes_of(w) + ring_bytes(places_of(w));
    return (work_size){
        .peak_live_bytes = live_bytes + largest_bytes,
        .setup_bytes = live_bytes + live_bytes / 2,
        .setup_objects = places_of(w),
        /* A few huge buffers can take a short run well above the mean. */
        .iteration_bytes = 3 * mean_bytes_of(w),
        .iteration_objects = 2,
        .iteration_releases = 2,
        .iteration_ns = 100,
    };
}

static gc_ref buffer_create(runner *self) {
    unsigned doublings = ((state *)self->state)->doublings;
    uint64_t bits = random_next(&self->random) | UINT64_C(1) << (64 - doublings);
    size_t least = (size_t)LEAST_WORDS << __builtin_clzll(bits);
    size_t words = least + random_below(&self->random, least);
    gc_ref buffer = gc_alloc(self->mutator, SITE_BUFFER, 0, words * GC_WORD_BYTES);
    gc_store_word(buffer, 0, bits);
    for (size_t word = STRIDE_WORDS; word < words; word += STRIDE_WORDS)
        gc_store_word(buffer, word, bits + word);
    self->objects++;
    return buffer;
}

static void retire(runner *self, gc_ref buffer) {
    runner_note(self, gc_load_word(buffer, 0) + gc_byte_count(buffer));
    release(self, buffer, release_object);
}

static void replace(runner *self, size_t place, gc_ref buffer) {
    state *s = (state *)self->state;
    gc_ref dead = ring_get(&s->kept, place);
    ring_set(self, &s->kept, place, buffer);
    if (gc_is_null(dead))
        return;
    s->kept_bytes -= gc_shape_size(0, gc_byte_count(dead));
    retire(self, dead);
}

static void keep_one(runner *self, size_t place) {
    state *s = (state *)self->state;
    gc_ref buffer = buffer_create(self);
    s->kept_bytes += gc_shape_size(0, gc_byte_count(buffer));
    replace(self, place, buffer);
    while (s->kept_bytes > s->most_bytes)
        replace(self, random_below(&self->random, s->kept.length), GC_NULL);
}

static void iterate(runner *self, uint64_t iterations) {
    for (uint64_t i = 0; i < iterations; i++) {
        retire(self, buffer_create(self));
        keep_one(self, random_below(&self->random, ((state *)self->state)->kept.length));
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    s->kept = ring_create(self, places_of(self->work));
    s->doublings = doublings_of(self->work);
    s->most_bytes = s->kept.length * mean_bytes_of(self->work);
    for (size_t place = 0; place < s->kept.length; place++)
        keep_one(self, place);
}

static void digest(runner *self, gc_ref buffer) {
    for (size_t word = 0; word < gc_byte_count(buffer) / GC_WORD_BYTES; word += STRIDE_WORDS)
        runner_note(self, gc_load_word(buffer, word));
}

static void finish(runner *self) {
    ring_each(self, &((state *)self->state)->kept, digest);
}

const workload workload_buffers = {
    .name = "buffers",
    .version = 1,
    .help = "Buffers of 16 bytes to 1M, mixed",
    .default_counts = {1500000},
    .default_live_bytes = APP_LIVE_BYTES,
    .why_unscoped = app_why_unscoped,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
