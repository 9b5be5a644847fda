/* The safepoint handshake. `state` counts running mutators; a thread stops the world by setting
 * its STOP flag, zeroing every limit, and waiting until it is the only one counted.
 *
 * All operations on the world's words are sequentially consistent. Leaving `state` publishes a
 * mutator's writes to the collector, and clearing STOP publishes the collector's to the mutators;
 * `gang` does the same between the thread that runs a task and those that join it. */
#include "gc/collector.h"
#include "gc/core/os.h"

#include <limits.h>

#define STOP (UINT32_C(1) << 31)
#define OPEN (UINT32_C(1) << 31)

/* Outlasts a usual minor collection; a sleep and a wake-up cost about as much. */
#define SPIN_NS 200000
enum { SPINS_PER_CLOCK_READ = 64 };

static bool oversubscribed(const gc_heap *heap) {
    return heap->config.threads > heap->config.cpus;
}

static void await_change(gc_signal *signal, uint32_t seen, bool spin) {
    uint64_t deadline_ns = 0;
    for (unsigned turns = 0; spin;) {
        if (atomic_load(&signal->value) != seen)
            return;
        gc_os_spin(&turns);
        if (turns == SPINS_PER_CLOCK_READ)
            deadline_ns = gc_os_now_ns() + SPIN_NS;
        else if (turns % SPINS_PER_CLOCK_READ == 0)
            spin = gc_os_now_ns() < deadline_ns;
    }
    /* Pairs with wake(): either it sees this sleeper, or the kernel sees the new value. */
    atomic_fetch_add(&signal->sleepers, 1);
    gc_os_sleep(&signal->value, seen);
    atomic_fetch_sub(&signal->sleepers, 1);
}

static void wake(gc_signal *signal, unsigned threads) {
    if (threads > 0 && atomic_load(&signal->sleepers) > 0)
        gc_os_wake(&signal->value, threads);
}

static void announce(gc_signal *signal, unsigned wake_threads) {
    atomic_fetch_add(&signal->value, 1);
    wake(signal, wake_threads);
}

static void join_task(gc_mutator *self) {
    gc_world *world = &self->heap->world;
    uint32_t gang = atomic_load(&world->gang);
    do {
        if (!(gang & OPEN))
            return;
    } while (!atomic_compare_exchange_weak(&world->gang, &gang, gang + 1));
    bool is_helper = self->index >= self->heap->config.threads;
    if (self->last_task != world->task_serial &&
        (!is_helper || world->task_length == GC_TASK_LONG)) {
        self->last_task = world->task_serial;
        world->task(self, world->task_data, true);
    }
    atomic_fetch_sub(&world->gang, 1);
}

/* Waits until no pause is under way. Meanwhile `volunteer`, if any, helps with it. */
static void enter(gc_heap *heap, gc_mutator *volunteer) {
    gc_world *world = &heap->world;
    for (;;) {
        uint32_t news = atomic_load(&world->news.value);
        uint32_t state = atomic_load(&world->state.value);
        if (state & STOP) {
            if (volunteer)
                join_task(volunteer);
            await_change(&world->news, news, !oversubscribed(heap));
        } else if (atomic_compare_exchange_weak(&world->state.value, &state, state + 1)) {
            return;
        }
    }
}

void gc_world_enter(gc_heap *heap) {
    enter(heap, NULL);
}

void gc_world_leave(gc_heap *heap) {
    if (atomic_fetch_sub(&heap->world.state.value, 1) == (STOP | 2))
        wake(&heap->world.state, 1);
}

static bool stop_requested(gc_heap *heap) {
    return atomic_load(&heap->world.state.value) & STOP;
}

void gc_world_yield(gc_mutator *self) {
    gc_heap *heap = self->heap;
    if (!stop_requested(heap))
        return;
    const gc_listener *listener = &heap->config.listener;
    if (listener->enter_pause)
        listener->enter_pause();
    gc_world_leave(heap);
    enter(heap, self);
    if (listener->leave_pause)
        listener->leave_pause();
}

void gc_world_arm(gc_mutator *self) {
    /* 1 passes a poll and fails every allocation, which lets the slow path count for --stress. */
    bool fast = self->buffer_end && !self->heap->config.stress_bytes;
    /* Pairs with gc_world_stop: either this sees STOP, or that zeroes the limit afterwards. */
    atomic_store(&self->limit, fast ? (uintptr_t)self->buffer_end : 1);
    if (self->wants_collection || stop_requested(self->heap))
        atomic_store(&self->limit, 0);
}

bool gc_world_stop(gc_mutator *self, uint64_t *requested_ns) {
    gc_heap *heap = self->heap;
    gc_signal *state = &heap->world.state;
    if (atomic_fetch_or(&state->value, STOP) & STOP)
        return false;
    *requested_ns = gc_os_now_ns();
    for (unsigned i = 0; i < heap->config.threads; i++)
        if (i != self->index)
            atomic_store(&gc_mutator_at(heap, i)->limit, 0);
    for (uint32_t seen; (seen = atomic_load(&state->value)) != (STOP | 1);)
        await_change(state, seen, !oversubscribed(heap));
    return true;
}

void gc_world_restart(gc_mutator *self) {
    gc_world *world = &self->heap->world;
    atomic_fetch_and(&world->state.value, ~STOP);
    announce(&world->news, INT_MAX);
}

void gc_world_run(gc_mutator *self, gc_task *task, void *data, gc_task_length length) {
    gc_heap *heap = self->heap;
    gc_world *world = &heap->world;
    world->task = task;
    world->task_data = data;
    world->task_length = length;
    self->last_task = ++world->task_serial;
    /* Relaxed: opening the gang publishes it. */
    atomic_store_explicit(&world->next_claim, 0, memory_order_relaxed);

    unsigned mutators = (unsigned)gc_min(heap->config.threads, heap->config.cpus) - 1;
    unsigned helpers = length == GC_TASK_LONG ? heap->helpers : 0;
    if (mutators + helpers == 0) {
        task(self, data, false);
        return;
    }
    atomic_store(&world->gang, OPEN);
    announce(&world->news, length == GC_TASK_LONG ? mutators : 0);
    if (helpers)
        announce(&world->helper_news, helpers);
    task(self, data, true);
    atomic_fetch_and(&world->gang, ~OPEN);
    for (unsigned turns = 0; atomic_load(&world->gang) != 0;)
        gc_os_spin(&turns);
}

static bool try_claim(gc_mutator *mutator, uint32_t task) {
    /* Relaxed: it decides who does the work, and publishes nothing. */
    return atomic_load_explicit(&mutator->claimed_in_task, memory_order_relaxed) != task &&
           atomic_exchange_explicit(&mutator->claimed_in_task, task, memory_order_relaxed) != task;
}

gc_mutator *gc_world_claim(gc_mutator *self) {
    gc_heap *heap = self->heap;
    if (self->index < heap->config.threads && try_claim(self, self->last_task))
        return self;
    for (uint32_t i; (i = atomic_fetch_add(&heap->world.next_claim, 1)) < heap->config.threads;)
        if (try_claim(gc_mutator_at(heap, i), self->last_task))
            return gc_mutator_at(heap, i);
    return NULL;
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
        join_task(self);
        await_change(&heap->world.helper_news, news, false);
    }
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
    announce(&heap->world.helper_news, INT_MAX);
    for (unsigned i = 0; i < heap->helpers; i++)
        pthread_join(gc_mutator_at(heap, heap->config.threads + i)->helper_thread, NULL);
}
