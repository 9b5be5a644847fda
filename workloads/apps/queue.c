/* A linked queue of messages, beside a large heap that never changes. An iteration adds a message
 * and takes the oldest. A node that has left the queue still points at the next, as in most such
 * queues, so one dead node in an old generation keeps all later ones from dying young. */
#include "workloads/apps/parts.h"
#include "workloads/core/ring.h"

enum { LINK_NEXT, LINK_MESSAGE, LINK_SLOTS };
enum { LEAST_MESSAGE_WORDS = 2, MESSAGE_SIZES = 9, MEAN_MESSAGE_WORDS = 6 };
#define MEAN_LINK_BYTES (gc_shape_size(LINK_SLOTS, 0) + blob_size(MEAN_MESSAGE_WORDS))
enum { OPTION_LENGTH };

static const gc_option options[] = {
    [OPTION_LENGTH] = {.name = "length",
                       .type = GC_OPTION_COUNT,
                       .help = "Messages that wait in each thread's queue",
                       .max = WORK_MAX_ITEMS,
                       .preset = 1000},
    {0},
};

typedef struct state {
    gc_handle head; /* the node whose message was taken last */
    gc_handle tail;
    ring ballast;
} state;

static uint64_t queue_bytes(const work *w) {
    return (w->options[OPTION_LENGTH].number + 2) * MEAN_LINK_BYTES;
}

static size_t payloads_of(const work *w) {
    uint64_t live_bytes = work_live_share(w);
    return ring_length_for(live_bytes - gc_min(live_bytes, queue_bytes(w)), PAYLOAD_BYTES);
}

static work_size size(const work *w) {
    size_t payloads = payloads_of(w);
    uint64_t live_bytes = payloads * PAYLOAD_BYTES + ring_bytes(payloads) + queue_bytes(w);
    return (work_size){
        .peak_live_bytes = live_bytes,
        .setup_bytes = live_bytes,
        .setup_objects = payloads * PAYLOAD_OBJECTS + 2 * w->options[OPTION_LENGTH].number,
        .iteration_bytes = MEAN_LINK_BYTES,
        .iteration_objects = 2,
        .iteration_releases = 1,
        .iteration_ns = 15,
    };
}

GC_INLINE gc_ref link_create(runner *self) {
    gc_mutator *mutator = self->mutator;
    size_t words = LEAST_MESSAGE_WORDS + random_below(&self->random, MESSAGE_SIZES);
    gc_set(self->scratch, blob_create(self, SITE_MESSAGE, words, self->random));
    gc_ref link = gc_alloc(mutator, SITE_CHAIN_LINK, LINK_SLOTS, 0);
    gc_init(mutator, link, LINK_MESSAGE, gc_get(self->scratch));
    self->objects++;
    return link;
}

GC_INLINE void add(runner *self, const state *s) {
    gc_ref link = link_create(self);
    gc_store(self->mutator, gc_get(s->tail), LINK_NEXT, link);
    gc_set(s->tail, link);
}

static void release_link(runner *self, gc_ref link) {
    gc_release(self->mutator, gc_load(link, LINK_MESSAGE));
    gc_release(self->mutator, link);
}

static void iterate(runner *self, uint64_t iterations) {
    const state *s = (state *)self->state;
    for (uint64_t i = 0; i < iterations; i++) {
        add(self, s);
        gc_ref gone = gc_get(s->head), next = gc_load(gone, LINK_NEXT);
        gc_set(s->head, next);
        runner_note(self, blob_last(gc_load(next, LINK_MESSAGE)));
        release(self, gone, release_link);
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    s->ballast = ring_create(self, payloads_of(self->work));
    for (size_t i = 0; i < s->ballast.length; i++)
        ring_set(self, &s->ballast, i, payload_create(self));
    s->head = gc_push(self->mutator, link_create(self));
    s->tail = gc_push(self->mutator, gc_get(s->head));
    for (uint64_t left = self->work->options[OPTION_LENGTH].number; left > 0; left--)
        add(self, s);
}

static void finish(runner *self) {
    const state *s = (state *)self->state;
    ring_each(self, &s->ballast, payload_digest);
    for (gc_ref link = gc_get(s->head); !gc_is_null(link); link = gc_load(link, LINK_NEXT))
        blob_digest(self, gc_load(link, LINK_MESSAGE));
}

const workload workload_queue = {
    .name = "queue",
    .version = 1,
    .help = "A linked queue beside a large heap that never changes",
    .options = options,
    .default_counts = {10000000},
    .default_live_bytes = APP_LIVE_BYTES,
    .why_unscoped = app_why_unscoped,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
