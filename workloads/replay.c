/* Follows a trace. An iteration allocates what the trace did in one millisecond, in chains of nodes
 * that each hold some data. A chain dies at once; or stays in flight for half the time between the
 * trace's minor collections; or joins the old live set, from which others die to keep it at the
 * trace's size. Threads take the milliseconds in turn. */
#include "workloads/core/phases.h"
#include "workloads/core/release.h"
#include "workloads/core/ring.h"
#include "workloads/structures/string.h"

enum { NODE_NEXT, NODE_DATA, NODE_SLOTS };
enum {
    CHAIN_NODES = 8,
    CHAIN_OBJECTS = 2 * CHAIN_NODES,
    TICKS_PER_S = 1000,
    NS_PER_TICK = 1000000
};
enum {
    OPTION_TRACE,
    OPTION_TIME,
    OPTION_SIZE,
    OPTION_FROM,
    OPTION_OBJECT,
    OPTION_DEATHS,
    OPTION_COLLECT
};

#define SCALE(what, explanation)                                                                   \
    {                                                                                              \
        .name = (what), .type = GC_OPTION_FACTOR, .help = (explanation), .min = 1,                 \
        .max = UINT64_C(100) * GC_WHOLE_SHARE, .preset = GC_WHOLE_SHARE                            \
    }

static const gc_option options[] = {
    [OPTION_TRACE] = {.name = "trace",
                      .type = GC_OPTION_TRACE,
                      .help = "A trace.csv, a GC log, or a result folder with one trial",
                      .required = true},
    [OPTION_TIME] = SCALE("time", "Each phase lasts this many times as long, at the same rate"),
    [OPTION_SIZE] = SCALE("size", "The live size and the allocation rate are multiplied by this"),
    [OPTION_FROM] = {.name = "from",
                     .type = GC_OPTION_TIME,
                     .help = "Where to start, counted from the trace's first collection",
                     .max = UINT64_C(1) << 60},
    [OPTION_OBJECT] = {.name = "object",
                       .type = GC_OPTION_SIZE,
                       .help = "The mean size of an object, which no log tells",
                       .min = 24,
                       .max = 4096,
                       .preset = 32},
    [OPTION_DEATHS] = {.name = "deaths",
                       .type = GC_OPTION_CHOICE,
                       .help = "Which old objects die, which no log tells",
                       .choices = (const char *const[]){"oldest", "random", NULL}},
    [OPTION_COLLECT] = {.name = "collect",
                        .type = GC_OPTION_CHOICE,
                        .help = "Whether a full collection is asked for half way",
                        .choices = (const char *const[]){"off", "on", NULL}},
    {0},
};

/* The ring's cursor is at the next free place. */
typedef struct queue {
    ring chains;
    size_t oldest, count;
    uint64_t owed_bytes; /* bytes due to enter the queue, less than one chain */
} queue;

typedef struct state {
    phases trace;
    gc_handle newest, data;
    queue flight, old;
    uint64_t owed_bytes, done, warmup, collect_at;
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

/* An outline holds the length and the peak sizes of the whole trace. */
typedef struct outline {
    uint64_t ticks, most_flight_bytes, most_live_bytes;
} outline;

static uint64_t stride_of(const work *w) {
    return w->weak ? 1 : w->threads;
}

static phases open_trace(const work *w) {
    return phases_open(w->options[OPTION_TRACE].text, w->options[OPTION_TIME].number,
                       w->options[OPTION_SIZE].number, stride_of(w));
}

static uint64_t first_tick(const work *w) {
    return w->options[OPTION_FROM].number / NS_PER_TICK * w->options[OPTION_TIME].number /
           GC_WHOLE_SHARE;
}

static outline outline_of(const work *w) {
    phases trace = open_trace(w);
    outline whole = {0};
    do {
        whole.ticks += trace.now.ticks;
        whole.most_flight_bytes = gc_max(whole.most_flight_bytes, trace.now.flight_bytes);
        whole.most_live_bytes = gc_max(
            whole.most_live_bytes, gc_max(trace.now.first_live_bytes, trace.now.last_live_bytes));
    } while (phases_next(&trace));
    return whole;
}

static uint64_t pair_bytes(const work *w) {
    return 2 * w->options[OPTION_OBJECT].number / GC_WORD_BYTES * GC_WORD_BYTES;
}

static uint64_t chain_bytes(const work *w) {
    return CHAIN_NODES * pair_bytes(w);
}

static uint64_t natural_count(const work *w) {
    uint64_t ticks = outline_of(w).ticks;
    return ticks - gc_min(first_tick(w), ticks - 1);
}

static const char *refusal(const work *w) {
    if (w->live_bytes > 0)
        return "its live size is the trace's: leave out --live, and scale that with size=";
    return first_tick(w) >= outline_of(w).ticks ? "from= is past the end of the trace" : NULL;
}

/* Returns the mean over the part that is replayed, or over one pass of the trace if shorter. */
static uint64_t mean_tick_bytes(const work *w) {
    phases trace = open_trace(w);
    phases_advance(&trace, first_tick(w));
    uint64_t ticks = gc_min(w->count, outline_of(w).ticks);
    double bytes = 0;
    for (uint64_t left = ticks; left > 0; phases_next(&trace)) {
        uint64_t part = gc_min(left, trace.now.ticks - trace.tick);
        bytes += (double)part * (double)trace.now.tick_bytes;
        left -= part;
    }
    return (uint64_t)(bytes / (double)gc_max(ticks, 1));
}

static work_size size(const work *w) {
    const uint64_t object_ns = 3, least_ns = 2000;
    outline whole = outline_of(w);
    uint64_t live_chains = (whole.most_live_bytes + whole.most_flight_bytes) / chain_bytes(w) + 2;
    uint64_t live_bytes = live_chains * chain_bytes(w) + ring_bytes(live_chains);
    uint64_t chains = mean_tick_bytes(w) / chain_bytes(w) + 1;
    return (work_size){
        .peak_live_bytes = live_bytes,
        .setup_bytes = live_bytes,
        .setup_objects = live_chains * CHAIN_OBJECTS,
        .iteration_bytes = chains * chain_bytes(w),
        .iteration_objects = chains * CHAIN_OBJECTS,
        .iteration_releases = chains,
        .iteration_ns = gc_max(object_ns * chains * CHAIN_OBJECTS, least_ns),
    };
}

static gc_ref make_chain(runner *self) {
    state *s = (state *)self->state;
    gc_mutator *mutator = self->mutator;
    size_t bytes = pair_bytes(self->work) - gc_shape_size(NODE_SLOTS, 0) - gc_shape_size(0, 0);
    uint64_t label = random_next(&self->random);
    gc_open_scope(mutator, GC_NULL);
    for (uint64_t i = 0; i < CHAIN_NODES; i++) {
        gc_set(s->data, gc_alloc(mutator, SITE_NUMBERS, 0, bytes));
        gc_store_word(gc_get(s->data), 0, label + i);
        gc_ref node = gc_alloc(mutator, SITE_CHAIN_LINK, NODE_SLOTS, 0);
        gc_init(mutator, node, NODE_NEXT, gc_get(s->newest));
        gc_init(mutator, node, NODE_DATA, gc_get(s->data));
        gc_set(s->newest, node);
    }
    self->objects += CHAIN_OBJECTS;
    gc_ref chain = gc_get(s->newest);
    gc_set(s->newest, GC_NULL);
    gc_set(s->data, GC_NULL);
    return chain;
}

static void note_node(runner *self, gc_ref node) {
    runner_note(self, gc_load_word(gc_load(node, NODE_DATA), 0));
}

static void release_chain(runner *self, gc_ref node) {
    while (!gc_is_null(node)) {
        gc_ref next = gc_load(node, NODE_NEXT);
        gc_release(self->mutator, gc_load(node, NODE_DATA));
        gc_release(self->mutator, node);
        node = next;
    }
}

static void retire(runner *self, gc_ref chain) {
    note_node(self, chain);
    release_whole(self, chain, release_chain);
}

static void trim(runner *self, queue *q, size_t length, bool at_random) {
    for (; q->count > length; q->count--) {
        gc_ref dead = ring_get(&q->chains, q->oldest);
        if (at_random) {
            size_t other = (q->oldest + random_below(&self->random, q->count)) % q->chains.length;
            gc_ref spared = dead;
            dead = ring_get(&q->chains, other);
            ring_set(self, &q->chains, other, spared);
        }
        ring_set(self, &q->chains, q->oldest, GC_NULL);
        q->oldest = ring_after(&q->chains, q->oldest);
        retire(self, dead);
    }
}

static void add_chain(runner *self, queue *q, size_t length, bool at_random) {
    gc_ref chain = make_chain(self);
    ring_replace(self, &q->chains, chain);
    q->count++;
    trim(self, q, length, at_random);
}

static uint64_t take_chains(uint64_t *owed_bytes, uint64_t more_bytes, uint64_t unit_bytes) {
    uint64_t bytes = *owed_bytes + more_bytes;
    *owed_bytes = bytes % unit_bytes;
    return bytes / unit_bytes;
}

/* Old, in-flight and short-lived chains are interleaved, so that survivors lie among garbage. */
static void play_tick(runner *self) {
    enum { WHOLE = 1024 };
    state *s = (state *)self->state;
    const phase *now = &s->trace.now;
    bool at_random = self->work->options[OPTION_DEATHS].number;
    uint64_t unit = chain_bytes(self->work);
    size_t old_length = phases_live_bytes(&s->trace) / unit;
    size_t flight_length = now->flight_bytes / unit;
    trim(self, &s->old, old_length, at_random);
    trim(self, &s->flight, flight_length, false);

    uint64_t all = take_chains(&s->owed_bytes, now->tick_bytes, unit);
    uint64_t old = take_chains(&s->old.owed_bytes, now->kept_bytes, unit);
    old = gc_min(all, gc_max(old, old_length - s->old.count));
    uint64_t part = gc_min(WHOLE, 2 * now->flight_bytes * WHOLE / (now->span_bytes + 1));
    uint64_t young = all - old;
    uint64_t flying =
        gc_min(young, take_chains(&s->flight.owed_bytes, now->tick_bytes * part / WHOLE, unit));
    for (uint64_t i = 0, old_due = 0, flying_due = 0; i < all; i++) {
        if ((old_due += old) >= all) {
            old_due -= all;
            add_chain(self, &s->old, old_length, at_random);
        } else if ((flying_due += flying) >= young) {
            flying_due -= young;
            add_chain(self, &s->flight, flight_length, false);
        } else {
            retire(self, make_chain(self));
        }
        gc_poll(self->mutator);
    }
}

/* The warm-up plays the first tick over and over. */
static void iterate(runner *self, uint64_t iterations) {
    state *s = (state *)self->state;
    for (uint64_t i = 0; i < iterations; i++, s->done++) {
        if (s->done == s->collect_at)
            gc_collect(self->mutator);
        play_tick(self);
        if (s->done >= s->warmup)
            phases_advance(&s->trace, stride_of(self->work));
        gc_poll(self->mutator);
    }
}

static void fill(runner *self, queue *q, uint64_t bytes) {
    for (size_t length = bytes / chain_bytes(self->work); q->count < length;)
        add_chain(self, q, length, false);
}

/* The initial live set is old in the trace, so a collection promotes it here. */
static void begin(runner *self) {
    state *s = (state *)self->state;
    const work *w = self->work;
    outline whole = outline_of(w);
    s->trace = open_trace(w);
    phases_advance(&s->trace, first_tick(w) + (w->weak ? 0 : self->index));
    s->warmup = work_share(w, w->warmup, self->index);
    s->collect_at = w->options[OPTION_COLLECT].number && self->index == 0
                        ? s->warmup + work_share(w, w->count, 0) / 2
                        : UINT64_MAX;
    s->newest = gc_push(self->mutator, GC_NULL);
    s->data = gc_push(self->mutator, GC_NULL);
    s->old.chains = ring_create(self, whole.most_live_bytes / chain_bytes(w) + 1);
    s->flight.chains = ring_create(self, whole.most_flight_bytes / chain_bytes(w) + 1);
    fill(self, &s->old, phases_live_bytes(&s->trace));
    gc_collect(self->mutator);
    fill(self, &s->flight, s->trace.now.flight_bytes);
}

static void digest_chain(runner *self, gc_ref node) {
    for (; !gc_is_null(node); node = gc_load(node, NODE_NEXT))
        note_node(self, node);
}

static void finish(runner *self) {
    ring_each(self, &((state *)self->state)->old.chains, digest_chain);
    ring_each(self, &((state *)self->state)->flight.chains, digest_chain);
}

const workload workload_replay = {
    .name = "replay",
    .version = 1,
    .help = "Follows a trace's allocation rate, survival and live size, a millisecond an iteration",
    .options = options,
    .natural_count = natural_count,
    .natural_rate = TICKS_PER_S,
    .refusal = refusal,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
