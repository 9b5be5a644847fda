/* The safepoint handshake. A thread stops the world by becoming its `stopper`, zeroing every limit,
 * and waiting until no other mutator is `running`. The others write only flags of their own, so no
 * cache line passes from each thread to the next, however many there are.
 *
 * All of these words are sequentially consistent, and they pair up as in Dekker's algorithm: a
 * thread sets `running` and then reads `stopper`, while the stopper does the reverse; `working` and
 * `open_task` pair likewise. Clearing one of them publishes what its thread wrote to the heap. */
#include "gc/core/world.h"
#include "gc/collector.h"
#include "gc/core/os.h"
#include "gc/mechanisms/lifetimes.h"
#include "gc/mechanisms/work_pool.h"

#include <limits.h>

static bool oversubscribed(const gc_heap *heap) {
    return heap->config.threads > heap->config.cpus;
}

static gc_team *team_of(const gc_mutator *self) {
    return &self->heap->world.teams[self->index / GC_TEAM_SIZE];
}

static bool stop_requested(gc_heap *heap) {
    return atomic_load(&heap->world.stopper) != NULL;
}

/* Takes part in the open task, if there is one, until it closes. */
static void join_task(gc_mutator *self, gc_task_length least_length) {
    gc_world *world = &self->heap->world;
    uint64_t task = atomic_load(&world->open_task);
    if (task == 0 || task % 2 < least_length)
        return;
    bool has_work = true;
    for (unsigned turns = 0; atomic_load(&world->open_task) == task;) {
        if (has_work) {
            atomic_fetch_add(&team_of(self)->working, 1);
            if (atomic_load(&world->open_task) == task)
                world->task(self, world->task_data, true);
            atomic_fetch_sub(&team_of(self)->working, 1);
        } else {
            gc_os_spin(&turns);
        }
        has_work = gc_pool_ask(self);
    }
}

/* If gc_threads is set, the GC workers are the stopper and the next mutators by index. */
static bool is_worker(const gc_mutator *self, const gc_mutator *stopper) {
    const gc_config *config = &self->heap->config;
    return config->gc_threads == 0 ||
           (self->index + config->threads - stopper->index) % config->threads < config->gc_threads;
}

static void enter(gc_mutator *self, bool volunteer) {
    gc_heap *heap = self->heap;
    for (;;) {
        uint32_t news = atomic_load(&heap->world.news.value);
        const gc_mutator *stopper = atomic_load(&heap->world.stopper);
        if (stopper) {
            if (volunteer && is_worker(self, stopper))
                join_task(self, GC_TASK_BRIEF);
            gc_signal_await(&heap->world.news, news, !oversubscribed(heap));
            continue;
        }
        gc_signal_set(&self->running, true, 0);
        if (!stop_requested(heap))
            return;
        gc_world_leave(self);
    }
}

void gc_world_enter(gc_mutator *self) {
    enter(self, false);
}

void gc_world_leave(gc_mutator *self) {
    gc_signal_set(&self->running, false, 1);
}

void gc_world_yield(gc_mutator *self) {
    if (!stop_requested(self->heap))
        return;
    const gc_listener *listener = &self->heap->config.listener;
    gc_world_leave(self);
    if (listener->enter_pause)
        listener->enter_pause();
    enter(self, true);
    if (listener->leave_pause)
        listener->leave_pause();
}

void gc_world_arm(gc_mutator *self) {
    /* A limit of 1 passes polls but sends every allocation to the slow path, as --stress needs. */
    bool fast = self->buffer_end && !self->heap->config.stress_bytes;
    uintptr_t limit = fast ? (uintptr_t)self->buffer_end : 1;
    if (fast && self->sampler)
        limit = gc_min(limit, (uintptr_t)self->cursor + gc_bytes_until_sample(self));
    /* Pairs with zero_limits: either this sees the request, or that zeroes the limit afterwards. */
    atomic_store(&self->limit, limit);
    if (gc_world_is_requested(self) || stop_requested(self->heap))
        atomic_store(&self->limit, 0);
}

/* The stores are relaxed, so that they overlap. The fence orders them after the request, and pairs
 * with gc_world_arm: a thread that missed the request stored its limit before these zeros. Without
 * it, Arm may let a zero arrive first and be overwritten, and a thread that only polls never stops.
 */
static void zero_limits(gc_heap *heap) {
    atomic_thread_fence(memory_order_seq_cst);
    for (unsigned i = 0; i < heap->config.threads; i++)
        atomic_store_explicit(&gc_mutator_at(heap, i)->limit, 0, memory_order_relaxed);
}

void gc_world_request(gc_heap *heap) {
    atomic_store(&heap->pause_wanted, true);
    zero_limits(heap);
}

bool gc_world_is_requested(const gc_mutator *self) {
    return self->wants_collection || atomic_load(&self->heap->pause_wanted);
}

bool gc_world_stop(gc_mutator *self, uint64_t *requested_ns) {
    gc_heap *heap = self->heap;
    if (!atomic_compare_exchange_strong(&heap->world.stopper, &(gc_mutator *){NULL}, self))
        return false;
    *requested_ns = gc_heap_now_ns(heap);
    zero_limits(heap);
    heap->allocated_at_stop_bytes = 0;
    /* Each mutator is prepared for the pause while later ones are still stopping. */
    for (unsigned i = 0; i < gc_mutator_records(heap); i++) {
        gc_mutator *each = gc_mutator_at(heap, i);
        bool is_helper = i >= heap->config.threads;
        while (each != self && atomic_load(&each->running.value))
            gc_signal_await(&each->running, true,
                            is_helper ? heap->helpers_join : !oversubscribed(heap));
        if (is_helper)
            continue;
        gc_retire_buffer(each);
        each->wants_collection = false;
        heap->allocated_at_stop_bytes += gc_mutator_allocated_bytes(each);
    }
    return true;
}

void gc_world_restart(gc_mutator *self) {
    gc_world *world = &self->heap->world;
    atomic_store(&world->stopper, NULL);
    gc_signal_advance(&world->news, INT_MAX);
}

/* Waits for the other workers, taking any work that they share. Returns whether any was busy. */
static bool await_workers(gc_mutator *self) {
    gc_heap *heap = self->heap;
    bool waited = false;
    for (unsigned i = 0, turns = 0; i < gc_teams_for(gc_mutator_records(heap)); i++) {
        while (atomic_load(&heap->world.teams[i].working)) {
            waited = true;
            if (gc_pool_ask(self))
                heap->world.task(self, heap->world.task_data, true);
            else
                gc_os_spin(&turns);
        }
    }
    return waited;
}

static unsigned working_mutators(const gc_config *config) {
    return (unsigned)gc_min(config->threads,
                            config->gc_threads ? config->gc_threads : config->cpus);
}

unsigned gc_world_workers(const gc_heap *heap) {
    return working_mutators(&heap->config) + (heap->helpers_join ? heap->helpers : 0);
}

void gc_world_run(gc_mutator *self, gc_task *task, void *data, gc_task_length length) {
    gc_heap *heap = self->heap;
    gc_world *world = &heap->world;
    world->task = task;
    world->task_data = data;
    world->tasks++;

    unsigned mutators = working_mutators(&heap->config) - 1;
    unsigned helpers = length == GC_TASK_LONG && heap->helpers_join ? heap->helpers : 0;
    if (mutators + helpers == 0) {
        task(self, data, false);
        return;
    }
    atomic_store(&world->open_task, 2 * world->tasks + length);
    if (heap->config.gc_threads && mutators > 0)
        mutators = INT_MAX; /* a futex can't choose whom it wakes */
    gc_signal_advance(&world->news, length == GC_TASK_LONG || !oversubscribed(heap) ? mutators : 0);
    if (helpers)
        gc_signal_advance(&world->helper_news, helpers);
    task(self, data, true);
    while (await_workers(self))
        continue;
    atomic_store(&world->open_task, 0);
    await_workers(self);
}

/* Claims the first of the team's `members` that is unclaimed, if any is. Relaxed order is enough:
 * the claim decides who does the work, and publishes nothing. */
static gc_mutator *claim_in_team(gc_heap *heap, unsigned team, uint64_t members) {
    _Atomic uint64_t *claims = &heap->world.teams[team].claims;
    uint64_t none = heap->world.tasks << GC_TEAM_SIZE;
    uint64_t seen = atomic_load_explicit(claims, memory_order_relaxed), open;
    do {
        open = members & ~gc_max(seen, none);
        if (!open)
            return NULL;
    } while (!atomic_compare_exchange_weak_explicit(claims, &seen,
                                                    gc_max(seen, none) | (open & -open),
                                                    memory_order_relaxed, memory_order_relaxed));
    return gc_mutator_at(heap, team * GC_TEAM_SIZE + (unsigned)__builtin_ctzll(open));
}

gc_mutator *gc_world_claim(gc_mutator *self, unsigned *turn) {
    gc_heap *heap = self->heap;
    unsigned threads = heap->config.threads, teams = gc_teams_for(threads);
    unsigned own_team = self->index / GC_TEAM_SIZE;
    gc_mutator *claimed = NULL;
    if (*turn == 0 && self->index < threads)
        claimed = claim_in_team(heap, own_team, UINT64_C(1) << self->index % GC_TEAM_SIZE);
    *turn += *turn == 0;
    if (atomic_load(&heap->world.stopper) != self && working_mutators(&heap->config) == threads)
        return claimed;
    for (; !claimed && *turn <= teams; *turn += !claimed) {
        unsigned team = (own_team + *turn - 1) % teams;
        size_t members = gc_min(GC_TEAM_SIZE, threads - team * GC_TEAM_SIZE);
        claimed = claim_in_team(heap, team, (UINT64_C(1) << members) - 1);
    }
    return claimed;
}

typedef struct parts {
    gc_part *part;
    void *data;
    size_t count;
    _Atomic size_t next;
} parts;

static void run_parts(gc_mutator *self, void *data, bool shared) {
    (void)self, (void)shared;
    parts *all = data;
    for (size_t index; (index = atomic_fetch_add(&all->next, 1)) < all->count;)
        all->part(all->data, index);
}

void gc_world_run_parts(gc_mutator *self, gc_part *part, void *data, size_t count,
                        gc_task_length length) {
    gc_world_run(self, run_parts, &(parts){part, data, count, 0}, length);
}

/* A helper that works beside the mutators is `running`, as they are. */
static void work_beside(gc_mutator *self) {
    gc_heap *heap = self->heap;
    gc_signal_set(&self->running, true, 0);
    while (!stop_requested(heap) && !atomic_load(&heap->world.closing) &&
           heap->config.collector->work_beside(self))
        continue;
    gc_world_leave(self);
}

static int64_t cpu_ns_of(const gc_mutator *helper) {
    return (int64_t)gc_os_thread_cpu_ns(helper->helper_thread);
}

static void help(gc_mutator *self) {
    gc_heap *heap = self->heap;
    if (!heap->config.collector->work_beside) {
        join_task(self, GC_TASK_LONG);
        return;
    }
    if (heap->helpers_join && atomic_load(&heap->world.open_task)) {
        int64_t beside_ns = cpu_ns_of(self) - self->helper_clock_ns;
        self->helper_clock_ns = -beside_ns;
        join_task(self, GC_TASK_LONG);
        self->helper_clock_ns = cpu_ns_of(self) - beside_ns;
    }
    work_beside(self);
}

static void *helper_main(void *argument) {
    gc_mutator *self = argument;
    gc_heap *heap = self->heap;
    if (heap->config.listener.helper_started)
        heap->config.listener.helper_started(self->index - heap->config.threads);
    for (;;) {
        uint32_t news = atomic_load(&heap->world.helper_news.value);
        if (atomic_load(&heap->world.closing))
            return NULL;
        help(self);
        gc_signal_await(&heap->world.helper_news, news, false);
    }
}

void gc_world_wake_helpers(gc_heap *heap) {
    gc_signal_advance(&heap->world.helper_news, heap->helpers);
}

uint64_t gc_world_beside_ns(const gc_heap *heap) {
    uint64_t ns = 0;
    for (unsigned i = 0; heap->config.collector->work_beside && i < heap->helpers; i++) {
        const gc_mutator *helper = gc_mutator_at(heap, heap->config.threads + i);
        int64_t clock_ns = helper->helper_clock_ns;
        ns += (uint64_t)(clock_ns < 0 ? -clock_ns : cpu_ns_of(helper) - clock_ns);
    }
    return ns;
}

void gc_world_start_helpers(gc_heap *heap) {
    for (unsigned i = 0; i < heap->helpers; i++) {
        gc_mutator *helper = gc_mutator_at(heap, heap->config.threads + i);
        if (pthread_create(&helper->helper_thread, NULL, helper_main, helper) != 0)
            gc_fail(heap, GC_OUT_OF_MEMORY, "the system refused a collector thread");
    }
}

void gc_world_end_helpers(gc_heap *heap) {
    atomic_store(&heap->world.closing, true);
    gc_signal_advance(&heap->world.helper_news, INT_MAX);
    for (unsigned i = 0; i < heap->helpers; i++)
        pthread_join(gc_mutator_at(heap, heap->config.threads + i)->helper_thread, NULL);
}
