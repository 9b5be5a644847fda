/* One graph that all threads read and change, under locks. Each vertex has edges to others, and
 * owns a cluster: a circular, doubly linked list whose members point back at it. An iteration walks
 * along a few edges, points an edge of a random vertex at where it ended, and replaces that
 * vertex's cluster, so the old one is cyclic garbage that any thread may have made. Each thread
 * also keeps a journal of its changes, which is one long chain.
 *
 * Which thread meets which cluster depends on timing. So each cluster adds to a sum that ignores
 * order, once: when it dies, or at the end. */
#include "workloads/apps/parts.h"
#include "workloads/core/ring.h"

#include <sched.h>

enum { EDGES = 4, VERTEX_CLUSTER = EDGES, VERTEX_SLOTS, VERTEX_ID = VERTEX_SLOTS };
enum { MEMBER_NEXT, MEMBER_PREVIOUS, MEMBER_OWNER, MEMBER_SLOTS, MEMBER_LABEL = MEMBER_SLOTS };
enum { ENTRY_NEXT, ENTRY_VERTEX, ENTRY_SLOTS };
enum {
    /* A vertex's clusters always have the same length, so that the live size is steady. */
    LEAST_MEMBERS = 2,
    MEMBER_COUNTS = 13,
    MEAN_MEMBERS = 8,
    ENTRIES_PER_VERTEX = 2,
    STEPS = 2,
    LOCKS = 1024,
};
#define MEMBER_BYTES gc_shape_size(MEMBER_SLOTS, GC_WORD_BYTES)
#define ENTRY_BYTES gc_shape_size(ENTRY_SLOTS, 0)
#define VERTEX_BYTES                                                                               \
    (gc_shape_size(VERTEX_SLOTS, GC_WORD_BYTES) + MEAN_MEMBERS * MEMBER_BYTES +                    \
     ENTRIES_PER_VERTEX * ENTRY_BYTES)

typedef struct state {
    ring vertices; /* those that this thread made; all threads read it */
    _Alignas(2 * GC_CACHE_LINE_BYTES) gc_handle oldest;
    gc_handle newest;
    uint64_t sum;
} state;
_Static_assert(sizeof(state) <= RUNNER_STATE_BYTES, "fits a runner");

/* A lock guards the slots of the vertices whose ids fall on it. Nobody reaches a safepoint while
 * holding one, so a thread may wait for it without gc_block. */
static struct { _Alignas(GC_CACHE_LINE_BYTES) atomic_bool is_held; } locks[LOCKS];

/* Acquiring pairs with the release in unlock(), which also publishes a new cluster. */
GC_INLINE void lock(uint64_t id) {
    const unsigned spins_per_yield = 256;
    for (unsigned spins = 1;
         atomic_exchange_explicit(&locks[id % LOCKS].is_held, true, memory_order_acquire); spins++)
        if (spins % spins_per_yield == 0)
            sched_yield();
}

GC_INLINE void unlock(uint64_t id) {
    atomic_store_explicit(&locks[id % LOCKS].is_held, false, memory_order_release);
}

static size_t vertices_of(const work *w) {
    return ring_length_for(work_live_share(w), VERTEX_BYTES);
}

static work_size size(const work *w) {
    uint64_t live_bytes = vertices_of(w) * VERTEX_BYTES + ring_bytes(vertices_of(w));
    return (work_size){
        .peak_live_bytes = live_bytes + (LEAST_MEMBERS + MEMBER_COUNTS) * MEMBER_BYTES,
        .setup_bytes = live_bytes,
        .setup_objects = vertices_of(w) * (1 + MEAN_MEMBERS + ENTRIES_PER_VERTEX),
        .iteration_bytes = MEAN_MEMBERS * MEMBER_BYTES + ENTRY_BYTES,
        .iteration_objects = MEAN_MEMBERS + 1,
        .iteration_releases = 2,
        .iteration_ns = 300,
    };
}

GC_INLINE gc_ref random_vertex(runner *self) {
    const runner *maker = self - self->index + random_below(&self->random, self->work->threads);
    const ring *vertices = &((const state *)maker->state)->vertices;
    return ring_get(vertices, random_below(&self->random, vertices->length));
}

static gc_ref cluster_create(runner *self, gc_handle owner) {
    gc_mutator *mutator = self->mutator;
    uint64_t members = LEAST_MEMBERS + gc_load_word(gc_get(owner), VERTEX_ID) % MEMBER_COUNTS;
    gc_handle first = gc_push(mutator, GC_NULL), last = gc_push(mutator, GC_NULL);
    uint64_t made = 0;
    do {
        gc_ref member = gc_alloc(mutator, SITE_MEMBER, MEMBER_SLOTS, GC_WORD_BYTES);
        gc_store_word(member, MEMBER_LABEL, random_next(&self->random));
        gc_init(mutator, member, MEMBER_OWNER, gc_get(owner));
        gc_init(mutator, member, MEMBER_PREVIOUS, gc_get(last));
        if (made == 0)
            gc_set(first, member);
        else
            gc_store(mutator, gc_get(last), MEMBER_NEXT, member);
        gc_set(last, member);
    } while (++made < members);
    self->objects += members;
    gc_store(mutator, gc_get(last), MEMBER_NEXT, gc_get(first));
    gc_store(mutator, gc_get(first), MEMBER_PREVIOUS, gc_get(last));
    gc_pop(mutator);
    return gc_pop(mutator);
}

static uint64_t cluster_hash(gc_ref first) {
    uint64_t hash = gc_load_word(gc_load(first, MEMBER_OWNER), VERTEX_ID);
    gc_ref member = first;
    do
        hash = checksum_add(hash, gc_load_word(member, MEMBER_LABEL));
    while (!gc_same(member = gc_load(member, MEMBER_NEXT), first));
    return hash;
}

static void release_cluster(runner *self, gc_ref first) {
    for (gc_ref member = gc_load(first, MEMBER_NEXT), next; !gc_same(member, first);
         member = next) {
        next = gc_load(member, MEMBER_NEXT);
        gc_release(self->mutator, member);
    }
    gc_release(self->mutator, first);
}

static void add_entry(runner *self, gc_handle vertex) {
    const state *s = (state *)self->state;
    gc_ref entry = gc_alloc(self->mutator, SITE_CHAIN_LINK, ENTRY_SLOTS, 0);
    gc_init(self->mutator, entry, ENTRY_VERTEX, gc_get(vertex));
    if (gc_is_null(gc_get(s->newest)))
        gc_set(s->oldest, entry);
    else
        gc_store(self->mutator, gc_get(s->newest), ENTRY_NEXT, entry);
    gc_set(s->newest, entry);
    self->objects++;
}

/* Returns the vertex that it was about. */
static gc_ref drop_entry(runner *self) {
    const state *s = (state *)self->state;
    gc_ref entry = gc_get(s->oldest), vertex = gc_load(entry, ENTRY_VERTEX);
    gc_set(s->oldest, gc_load(entry, ENTRY_NEXT));
    gc_store(self->mutator, entry, ENTRY_NEXT, GC_NULL);
    release(self, entry, release_object);
    return vertex;
}

static gc_ref walk(runner *self, gc_ref vertex) {
    for (unsigned step = 0; step < STEPS; step++) {
        uint64_t id = gc_load_word(vertex, VERTEX_ID), edge = random_below(&self->random, EDGES);
        lock(id);
        vertex = gc_load(vertex, edge);
        unlock(id);
    }
    return vertex;
}

static void iterate(runner *self, uint64_t iterations) {
    gc_mutator *mutator = self->mutator;
    for (uint64_t i = 0; i < iterations; i++) {
        gc_set(self->scratch, random_vertex(self));
        add_entry(self, self->scratch);
        gc_ref fresh = cluster_create(self, self->scratch), vertex = gc_get(self->scratch);
        gc_ref start = drop_entry(self);
        runner_note(self, gc_load_word(start, VERTEX_ID));
        gc_ref end = walk(self, start);
        uint64_t id = gc_load_word(vertex, VERTEX_ID), edge = random_below(&self->random, EDGES);
        lock(id);
        gc_ref dead = gc_load(vertex, VERTEX_CLUSTER);
        gc_store(mutator, vertex, VERTEX_CLUSTER, fresh);
        gc_store(mutator, vertex, edge, end);
        unlock(id);
        ((state *)self->state)->sum += cluster_hash(dead);
        release(self, dead, release_cluster);
    }
}

/* Edges start among the thread's own vertices, and soon lead everywhere. */
static void begin(runner *self) {
    state *s = (state *)self->state;
    gc_mutator *mutator = self->mutator;
    s->vertices = ring_create(self, vertices_of(self->work));
    s->oldest = gc_push(mutator, GC_NULL);
    s->newest = gc_push(mutator, GC_NULL);
    for (size_t i = 0; i < s->vertices.length; i++) {
        gc_set(self->scratch, gc_alloc(mutator, SITE_VERTEX, VERTEX_SLOTS, GC_WORD_BYTES));
        gc_store_word(gc_get(self->scratch), VERTEX_ID, self->index * s->vertices.length + i);
        ring_set(self, &s->vertices, i, gc_get(self->scratch));
        gc_ref cluster = cluster_create(self, self->scratch);
        gc_store(mutator, gc_get(self->scratch), VERTEX_CLUSTER, cluster);
        for (unsigned entry = 0; entry < ENTRIES_PER_VERTEX; entry++)
            add_entry(self, self->scratch);
    }
    self->objects += s->vertices.length;
    for (size_t i = 0; i < s->vertices.length * EDGES; i++) {
        gc_ref target = ring_get(&s->vertices, random_below(&self->random, s->vertices.length));
        gc_store(mutator, ring_get(&s->vertices, i / EDGES), i % EDGES, target);
    }
}

static void sum_cluster(runner *self, gc_ref vertex) {
    ((state *)self->state)->sum += cluster_hash(gc_load(vertex, VERTEX_CLUSTER));
}

static void finish(runner *self) {
    const state *s = (state *)self->state;
    ring_each(self, &s->vertices, sum_cluster);
    self->unordered += s->sum;
    for (gc_ref entry = gc_get(s->oldest); !gc_is_null(entry); entry = gc_load(entry, ENTRY_NEXT))
        runner_note(self, gc_load_word(gc_load(entry, ENTRY_VERTEX), VERTEX_ID));
}

const workload workload_graph = {
    .name = "graph",
    .version = 1,
    .help = "One mutable graph that all threads share, with cyclic garbage and long chains",
    .default_counts = {800000},
    .default_live_bytes = APP_LIVE_BYTES,
    .why_unscoped = app_why_unscoped,
    .size = size,
    .begin = begin,
    .iterate = iterate,
    .finish = finish,
};
