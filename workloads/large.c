/* Arrays of 64K to 16M, as many in each doubling of size. An iteration makes one, of numbers and of
 * strings by turns, after the oldest have died to make room for it in the live size. One element
 * in every 4K is written: enough to touch each page, and not so much that only bandwidth counts. */
#include "workloads/core/release.h"
#include "workloads/core/ring.h"
#include "workloads/structures/string.h"

#define MIN_BYTES (UINT64_C(64) << 10)
enum { DOUBLINGS = 8, STRIDE_WORDS = 512 };
#define MAX_BYTES (MIN_BYTES << DOUBLINGS)
#define MEAN_BYTES ((MAX_BYTES - MIN_BYTES) * 3 / 2 / DOUBLINGS)

typedef struct state {
    gc_handle newest;
    ring kept; /* its cursor is at the next free place */
    size_t oldest;
    uint64_t kept_bytes, step;
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

static size_t most_kept(const work *w) {
    return work_live_share(w) / MIN_BYTES + 2;
}

static work_size size(const work *w) {
    uint64_t strings = MEAN_BYTES / GC_WORD_BYTES / STRIDE_WORDS / 2;
    uint64_t live_bytes = gc_max(work_live_share(w), MAX_BYTES);
    uint64_t string_bytes = live_bytes / GC_WORD_BYTES / STRIDE_WORDS * STRING_SIZE;
    return (work_size){
        .peak_live_bytes = live_bytes + string_bytes + ring_bytes(most_kept(w)),
        .setup_bytes = live_bytes + MAX_BYTES,
        .setup_objects = live_bytes / MEAN_BYTES * (1 + strings),
        .iteration_bytes = MEAN_BYTES + strings * STRING_SIZE,
        .iteration_objects = 1 + strings,
        .iteration_releases = 1,
        .iteration_ns = 150000,
    };
}

static size_t words_of(gc_ref array) {
    return gc_slot_count(array) + gc_byte_count(array) / GC_WORD_BYTES;
}

static void note_element(runner *self, gc_ref array, size_t index) {
    if (gc_slot_count(array) > 0)
        runner_note_string(self, gc_load(array, index));
    else
        runner_note(self, gc_load_word(array, index));
}

static void release_array(runner *self, gc_ref array) {
    for (size_t i = 0; i < gc_slot_count(array); i += STRIDE_WORDS)
        gc_release(self->mutator, gc_load(array, i));
    gc_release(self->mutator, array);
}

static void drop_oldest(runner *self) {
    state *s = (state *)self->state;
    gc_ref array = ring_get(&s->kept, s->oldest);
    ring_set(self, &s->kept, s->oldest, GC_NULL);
    s->oldest = ring_after(&s->kept, s->oldest);
    size_t words = words_of(array);
    s->kept_bytes -= words * GC_WORD_BYTES;
    runner_note(self, words);
    note_element(self, array, (words - 1) / STRIDE_WORDS * STRIDE_WORDS);
    release_whole(self, array, release_array);
}

static void fill(runner *self, gc_handle array, size_t words, bool of_strings) {
    for (size_t i = 0; i < words; i += STRIDE_WORDS) {
        if (of_strings) {
            gc_ref string = string_create(self->mutator, &self->random);
            gc_store(self->mutator, gc_get(array), i, string);
            runner_count_strings(self, 1);
        } else {
            gc_store_word(gc_get(array), i, random_next(&self->random));
        }
    }
}

/* Returns whether older arrays had to die to make room for the new one. */
static bool add_array(runner *self) {
    state *s = (state *)self->state;
    uint64_t least_words = MIN_BYTES / GC_WORD_BYTES << random_below(&self->random, DOUBLINGS);
    size_t words = least_words + random_below(&self->random, least_words);
    size_t bytes = words * GC_WORD_BYTES;
    bool full = s->kept_bytes + bytes > work_live_share(self->work);
    while (s->kept_bytes > 0 && s->kept_bytes + bytes > work_live_share(self->work))
        drop_oldest(self);

    bool of_strings = s->step++ % 2;
    gc_open_scope(self->mutator, GC_NULL);
    gc_set(s->newest,
           gc_alloc(self->mutator, SITE_LARGE, of_strings ? words : 0, of_strings ? 0 : bytes));
    fill(self, s->newest, words, of_strings);
    ring_replace(self, &s->kept, gc_get(s->newest));
    gc_set(s->newest, GC_NULL);
    s->kept_bytes += bytes;
    self->objects++;
    gc_poll(self->mutator);
    return full;
}

static void iterate(runner *self, uint64_t iterations) {
    for (uint64_t i = 0; i < iterations; i++)
        add_array(self);
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    s->newest = gc_push(self->mutator, GC_NULL);
    s->kept = ring_create(self, most_kept(self->work));
    for (bool full = false; !full;)
        full = add_array(self);
}

static void digest_array(runner *self, gc_ref array) {
    runner_note(self, words_of(array));
    for (size_t i = 0; i < words_of(array); i += STRIDE_WORDS)
        note_element(self, array, i);
}

static void finish(runner *self) {
    ring_each(self, &((state *)self->state)->kept, digest_array);
}

const workload workload_large = {
    .name = "large",
    .version = 1,
    .help = "Arrays of 64K to 16M",
    .default_counts = {1000},
    .default_live_bytes = UINT64_C(64) << 20,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
