/* One thread allocates, another drops. The threads stand in a circle; in an iteration each sends a
 * new array of strings to the next one's queue, and drops the oldest in its own. Queues start half
 * full, so threads seldom wait and the order is fixed. One thread alone sends to itself. */
#include "workloads/core/ring.h"
#include "workloads/structures/array.h"

#include <time.h>

/* Threads' iteration counts differ by up to two, so a queue needs that slack in both directions. */
enum { LEAST_BACKLOG = 4, WAIT_NS = 20000 };
enum { OPTION_STRINGS };

static const gc_option options[] = {
    [OPTION_STRINGS] = {.name = "strings",
                        .type = GC_OPTION_COUNT,
                        .help = "Strings in each message",
                        .min = 1,
                        .max = WORK_MAX_ITEMS,
                        .preset = 40},
    {0},
};

/* A count that one thread raises and another waits for. Release and acquire pair on `value`, and
 * hand over the queue's slot with the message in it. */
typedef struct progress {
    _Alignas(2 * GC_CACHE_LINE_BYTES) _Atomic uint64_t value;
} progress;

typedef struct state {
    gc_handle message;
    uint64_t step;
    uint64_t known_arrived, known_taken; /* cached, to avoid reading another thread's line */
    _Alignas(GC_CACHE_LINE_BYTES) ring queue;
    progress arrived, taken;
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

static size_t backlog_of(const work *w) {
    uint64_t message_bytes = array_size(w->options[OPTION_STRINGS].number).kept_bytes;
    return gc_max(LEAST_BACKLOG,
                  ring_length_for(work_live_share(w), message_bytes + sizeof(gc_ref)));
}

static work_size size(const work *w) {
    structure_size message = array_size(w->options[OPTION_STRINGS].number);
    size_t backlog = backlog_of(w);
    return (work_size){
        .peak_live_bytes = (backlog + 1) * message.kept_bytes + ring_bytes(2 * backlog),
        .setup_bytes = backlog * message.bytes + ring_bytes(2 * backlog),
        .setup_objects = backlog * message.objects,
        .iteration_bytes = message.bytes,
        .iteration_objects = message.objects,
        .iteration_releases = 1,
        .iteration_ns = message.nominal_ns,
    };
}

static void await(runner *self, progress *other, uint64_t *known, uint64_t needed) {
    while (*known < needed &&
           (*known = atomic_load_explicit(&other->value, memory_order_acquire)) < needed) {
        gc_block(self->mutator);
        nanosleep(&(struct timespec){.tv_nsec = WAIT_NS}, NULL);
        gc_unblock(self->mutator);
    }
}

static void compose(runner *self) {
    state *s = (state *)self->state;
    uint64_t strings = self->work->options[OPTION_STRINGS].number;
    gc_open_scope(self->mutator, GC_NULL);
    gc_set(s->message, array_create(self, strings));
    array_fill(self, s->message, strings);
}

static void deliver(runner *self, state *to, uint64_t number) {
    state *s = (state *)self->state;
    ring_set(self, &to->queue, number % to->queue.length, gc_get(s->message));
    gc_set(s->message, GC_NULL);
    atomic_store_explicit(&to->arrived.value, number + 1, memory_order_release);
}

static void drop(runner *self, uint64_t number) {
    state *s = (state *)self->state;
    gc_ref message = ring_get(&s->queue, number % s->queue.length);
    ring_set(self, &s->queue, number % s->queue.length, GC_NULL);
    atomic_store_explicit(&s->taken.value, number + 1, memory_order_release);
    structure_retire(self, &array_structure, message);
}

static void iterate(runner *self, uint64_t iterations) {
    state *s = (state *)self->state;
    state *next = (state *)(self - self->index)[(self->index + 1) % self->work->threads].state;
    uint64_t backlog = s->queue.length / 2;
    for (uint64_t i = 0; i < iterations; i++, s->step++) {
        compose(self);
        if (s->step >= backlog)
            await(self, &next->taken, &s->known_taken, s->step - backlog + 1);
        deliver(self, next, backlog + s->step);
        await(self, &s->arrived, &s->known_arrived, s->step + 1);
        drop(self, s->step);
        gc_poll(self->mutator);
    }
}

static void begin(runner *self) {
    state *s = (state *)self->state;
    size_t backlog = backlog_of(self->work);
    s->message = gc_push(self->mutator, GC_NULL);
    s->queue = ring_create(self, 2 * backlog);
    for (size_t number = 0; number < backlog; number++) {
        compose(self);
        deliver(self, s, number);
    }
}

static void finish(runner *self) {
    ring_each(self, &((state *)self->state)->queue, array_digest);
}

const workload workload_handoff = {
    .name = "handoff",
    .version = 1,
    .help = "Each thread allocates messages that the next one drops",
    .options = options,
    .default_counts = {400000},
    .default_live_bytes = UINT64_C(4) << 20,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
