/* When to collect, when to grow, and when to give up: the slow paths of every built-in collector.
 */
#include "gc/collector.h"
#include "gc/core/os.h"
#include "gc/core/verifier.h"

enum {
    /* A heap that may grow keeps this much free after a full cycle: HotSpot's MinHeapFreeRatio. */
    GROW_TO_FREE_PERCENT = 40,
    /* --stress exercises every kind of cycle that a collector has. */
    STRESS_CYCLES_PER_FULL = 8,
    STRESS_CYCLES_PER_UTMOST = 32,
};

static bool grow(gc_heap *heap, double factor) {
    if (heap->size_bytes == heap->config.max_bytes)
        return false;
    double wanted = (double)heap->size_bytes * factor;
    heap->size_bytes =
        wanted < (double)heap->config.max_bytes ? (size_t)wanted : heap->config.max_bytes;
    heap->config.collector->resize(heap, heap->size_bytes);
    return true;
}

static void keep_room(gc_heap *heap) {
    gc_usage usage = heap->config.collector->usage(heap);
    double wanted = (double)usage.used_bytes * 100 / (100 - GROW_TO_FREE_PERCENT);
    if (wanted > (double)usage.usable_bytes)
        grow(heap, wanted / (double)gc_max(usage.usable_bytes, heap->page_bytes));
}

bool gc_heap_is_thrashing(gc_heap *heap, gc_usage usage, uint64_t allocated_bytes, bool ran_out) {
    uint64_t least_bytes = usage.usable_bytes / 100 * GC_FUTILE_FREE_PERCENT;
    /* Free space that ran out this soon was too fragmented to count as free. */
    bool futile = usage.used_bytes + least_bytes > usage.usable_bytes ||
                  (ran_out && allocated_bytes - heap->allocated_at_full_bytes < least_bytes);
    heap->allocated_at_full_bytes = allocated_bytes;
    heap->futile_cycles = futile ? heap->futile_cycles + 1 : 0;
    return heap->futile_cycles >= GC_FUTILE_CYCLES;
}

static void run_cycle(gc_mutator *self, gc_effort effort, gc_pause *pause) {
    gc_heap *heap = self->heap;
    gc_fingerprint before = {0};
    if (heap->config.verify)
        before = gc_verify_trace(heap);
    pause->kind = heap->config.collector->collect(self, effort);
    pause->cycles++;
    if (heap->config.verify)
        gc_verify_unchanged(heap, before);
    if (pause->kind != GC_CYCLE_MINOR)
        keep_room(heap);
}

/* Allocating before the restart means that no other thread can take the room first. */
static gc_object *collect_until_it_fits(gc_mutator *self, size_t size, gc_pause *pause) {
    const gc_collector *collector = self->heap->config.collector;
    for (;;) {
        gc_object *object = collector->allocate(self, size);
        if (object)
            return object;
        if (pause->kind == GC_CYCLE_MINOR)
            run_cycle(self, GC_EFFORT_FULL, pause);
        else if (grow(self->heap, 1.25))
            continue;
        else if (pause->kind == GC_CYCLE_MAJOR)
            run_cycle(self, GC_EFFORT_UTMOST, pause);
        else
            gc_fail(self->heap, GC_OUT_OF_MEMORY, "a full collection left no room for an object");
    }
}

static void account(gc_heap *heap, gc_usage usage, uint64_t allocated_bytes, gc_pause *pause) {
    uint64_t new_bytes = allocated_bytes - heap->allocated_at_pause_bytes;
    pause->heap = (gc_sizes){heap->used_after_pause_bytes + new_bytes, usage.used_bytes,
                             heap->size_bytes, heap->config.max_bytes};
    if (usage.young_bytes)
        pause->young = (gc_sizes){heap->young_bypassed ? 0 : new_bytes, 0, usage.young_bytes,
                                  usage.young_bytes};
    heap->young_bypassed = usage.young_bypassed;
    heap->allocated_at_pause_bytes = allocated_bytes;
    heap->used_after_pause_bytes = usage.used_bytes;
}

/* With the world stopped. `size` is that of the object which did not fit, or 0. */
static gc_object *collect_stopped(gc_mutator *self, gc_effort effort, size_t size,
                                  gc_pause *pause) {
    gc_heap *heap = self->heap;
    for (unsigned i = 0; i < heap->config.threads; i++) {
        gc_retire_buffer(gc_mutator_at(heap, i));
        gc_mutator_at(heap, i)->wants_collection = false;
    }
    uint64_t allocated_bytes = gc_heap_allocated_bytes(heap);
    run_cycle(self, effort, pause);
    /* Before it is given up on, a heap gets the collector's best. */
    if (pause->kind == GC_CYCLE_MAJOR && heap->futile_cycles + 1 == GC_FUTILE_CYCLES)
        run_cycle(self, GC_EFFORT_UTMOST, pause);
    gc_object *object = size ? collect_until_it_fits(self, size, pause) : NULL;

    gc_usage usage = heap->config.collector->usage(heap);
    if (pause->kind != GC_CYCLE_MINOR &&
        gc_heap_is_thrashing(heap, usage, allocated_bytes + size, size > 0)) {
        if (!grow(heap, 1.25))
            gc_fail(heap, GC_OUT_OF_MEMORY, GC_THRASHING_MESSAGE);
        heap->futile_cycles = 0;
    }
    account(heap, usage, allocated_bytes, pause);
    return object;
}

static gc_effort stress_effort(gc_heap *heap) {
    uint64_t cycle = ++heap->stress_cycles;
    if (cycle % STRESS_CYCLES_PER_UTMOST == 0)
        return GC_EFFORT_UTMOST;
    return cycle % STRESS_CYCLES_PER_FULL == 0 ? GC_EFFORT_FULL : GC_EFFORT_USUAL;
}

typedef enum { FOR_ROOM, FOR_STRESS, ON_REQUEST } cause;

/* False if another thread was first to stop the world: the caller yields, and thinks again. */
static bool try_pause(gc_mutator *self, cause why, size_t size, gc_object **object) {
    gc_heap *heap = self->heap;
    const gc_listener *listener = &heap->config.listener;
    gc_pause pause = {0};
    if (listener->enter_pause)
        listener->enter_pause();
    bool first = gc_world_stop(self, &pause.start_ns);
    if (first) {
        gc_effort effort = why == FOR_STRESS   ? stress_effort(heap)
                           : why == ON_REQUEST ? GC_EFFORT_FULL
                                               : GC_EFFORT_USUAL;
        heap->in_pause = true;
        *object = collect_stopped(self, effort, size, &pause);
        heap->in_pause = false;
        pause.end_ns = gc_os_now_ns();
        gc_world_restart(self);
    }
    if (listener->leave_pause)
        listener->leave_pause();
    /* The next pause waits for this thread, so the calls stay in order. */
    if (first && listener->paused)
        listener->paused(&pause);
    return first;
}

static void collect(gc_mutator *self, cause why) {
    gc_object *none;
    if (!self->heap->config.collector->collect)
        return;
    while (!try_pause(self, why, 0, &none))
        gc_world_yield(self);
}

static void reach_safepoint(gc_mutator *self) {
    gc_world_yield(self);
    if (self->wants_collection)
        collect(self, FOR_ROOM);
    size_t stress_bytes = self->heap->config.stress_bytes;
    if (stress_bytes &&
        gc_mutator_allocated_bytes(self) - self->stress_mark_bytes >= stress_bytes) {
        self->stress_mark_bytes = gc_mutator_allocated_bytes(self);
        collect(self, FOR_STRESS);
    }
}

gc_object *gc_allocate_slow(gc_mutator *mutator, size_t size) {
    const gc_collector *collector = mutator->heap->config.collector;
    gc_object *object;
    do {
        reach_safepoint(mutator);
        object = collector->allocate(mutator, size);
        if (!object && !collector->collect)
            gc_fail(mutator->heap, GC_OUT_OF_MEMORY, "the work did not fit in memory");
    } while (!object && !try_pause(mutator, FOR_ROOM, size, &object));
    gc_world_arm(mutator);
    return object;
}

void gc_poll_slow(gc_mutator *mutator) {
    const gc_collector *collector = mutator->heap->config.collector;
    if (collector->poll) {
        collector->poll(mutator);
        return;
    }
    reach_safepoint(mutator);
    gc_world_arm(mutator);
}

void gc_collect(gc_mutator *mutator) {
    const gc_collector *collector = mutator->heap->config.collector;
    if (collector->collect_now) {
        collector->collect_now(mutator);
        return;
    }
    collect(mutator, ON_REQUEST);
    gc_world_arm(mutator);
}
