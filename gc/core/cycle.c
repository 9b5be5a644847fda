/* When to collect, when to grow, and when to give up: the slow paths of every built-in collector.
 */
#include "gc/collector.h"
#include "gc/core/verifier.h"
#include "gc/core/weak.h"
#include "gc/mechanisms/lifetimes.h"

enum {
    /* --stress exercises every kind of cycle that a collector has. */
    STRESS_CYCLES_PER_FULL = 8,
    STRESS_CYCLES_PER_UTMOST = 32,
    /* A real-time collector is verified once in this many pauses, and at the end of each cycle. */
    PAUSES_PER_VERIFICATION = 16,
};

static const struct {
    const char *name;
    gc_effort effort; /* the effort that this kind of cycle satisfies */
    bool unfinished;
} kinds[GC_CYCLE_KINDS] = {
    [GC_CYCLE_MINOR] = {"minor", GC_EFFORT_USUAL, false},
    [GC_CYCLE_MAJOR] = {"major", GC_EFFORT_FULL, false},
    [GC_CYCLE_COMPACT] = {"compact", GC_EFFORT_UTMOST, false},
    [GC_CYCLE_FULL] = {"full", GC_EFFORT_UTMOST, false},
    [GC_CYCLE_INCREMENT] = {"increment", GC_EFFORT_USUAL, false},
    [GC_CYCLE_COUNT] = {"count", GC_EFFORT_USUAL, false},
    [GC_CYCLE_INITIAL_MARK] = {"initial-mark", GC_EFFORT_USUAL, true},
    [GC_CYCLE_FLUSH] = {"flush", GC_EFFORT_USUAL, true},
    [GC_CYCLE_REMARK] = {"remark", GC_EFFORT_USUAL, false},
    [GC_CYCLE_MARK_QUANTUM] = {"mark-quantum", GC_EFFORT_USUAL, true},
    [GC_CYCLE_SWEEP_QUANTUM] = {"sweep-quantum", GC_EFFORT_USUAL, true},
    [GC_CYCLE_LAST_QUANTUM] = {"last-quantum", GC_EFFORT_USUAL, false},
    [GC_CYCLE_FLIP] = {"flip", GC_EFFORT_USUAL, true},
    [GC_CYCLE_RELEASE] = {"release", GC_EFFORT_USUAL, false},
    [GC_CYCLE_FALLBACK] = {"fallback", GC_EFFORT_USUAL, false},
    [GC_CYCLE_FULL_FALLBACK] = {"fallback", GC_EFFORT_UTMOST, false},
};

const char *gc_cycle_name(gc_cycle_kind kind) {
    return kinds[kind].name;
}

static bool grow(gc_heap *heap, double factor) {
    if (heap->size_bytes == heap->config.max_bytes)
        return false;
    double wanted = (double)heap->size_bytes * factor;
    heap->size_bytes =
        wanted < (double)heap->config.max_bytes ? (size_t)wanted : heap->config.max_bytes;
    heap->config.collector->resize(heap, heap->size_bytes);
    return true;
}

void gc_heap_keep_room(gc_heap *heap) {
    gc_usage usage = heap->config.collector->usage(heap);
    double wanted = (double)usage.used_bytes * 100 / (100 - GC_GROW_TO_FREE_PERCENT);
    if (wanted > (double)usage.usable_bytes)
        grow(heap, wanted / (double)gc_max(usage.usable_bytes, 1));
}

static uint64_t futile_bytes(gc_usage usage) {
    return usage.usable_bytes / 100 * GC_FUTILE_FREE_PERCENT;
}

/* Free space that ran out this soon was too fragmented to count as free. */
static bool ran_out_soon(const gc_heap *heap, gc_usage usage, uint64_t allocated_bytes) {
    return allocated_bytes < heap->allocated_at_full_bytes + futile_bytes(usage);
}

/* That the last cycle's room ran out soon tells nothing of a cycle that has left more, as when data
 * has died or finalizers have run in between. */
bool gc_heap_is_thrashing(gc_heap *heap, gc_usage usage, uint64_t allocated_bytes, bool ran_out) {
    bool left_more = usage.used_bytes + futile_bytes(usage) < heap->used_after_full_bytes;
    bool futile = usage.used_bytes + futile_bytes(usage) > usage.usable_bytes ||
                  (ran_out && !left_more && ran_out_soon(heap, usage, allocated_bytes));
    heap->used_after_full_bytes = usage.used_bytes;
    heap->allocated_at_full_bytes = allocated_bytes;
    heap->futile_cycles = futile ? heap->futile_cycles + 1 : 0;
    return heap->futile_cycles >= GC_FUTILE_CYCLES;
}

bool gc_heap_looks_too_small(const gc_heap *heap, gc_usage usage, size_t live_bytes) {
    size_t percent_bytes = usage.usable_bytes / 100;
    bool can_grow = heap->size_bytes < heap->config.max_bytes;
    return usage.used_bytes > percent_bytes * (100 - GC_FUTILE_FREE_PERCENT) ||
           (can_grow && live_bytes > percent_bytes * (100 - GC_GROW_TO_FREE_PERCENT));
}

static bool is_verified_in_full(gc_heap *heap, gc_effort effort) {
    if (!heap->config.verify)
        return false;
    return !heap->config.collector->real_time || effort > GC_EFFORT_USUAL || heap->starved ||
           heap->unverified_pauses++ % PAUSES_PER_VERIFICATION == 0;
}

/* Returns the effort that was made, which may be more than was asked for. */
static gc_effort run_cycle(gc_mutator *self, gc_effort effort, gc_pause *pause) {
    gc_heap *heap = self->heap;
    bool in_full = is_verified_in_full(heap, effort);
    gc_fingerprint before = in_full ? gc_verify_trace(heap) : (gc_fingerprint){0};
    pause->kind = heap->config.collector->collect(self, effort);
    pause->cycles += !kinds[pause->kind].unfinished;
    if (in_full) {
        gc_verify_unchanged(heap, before);
    } else if (heap->config.verify && !kinds[pause->kind].unfinished) {
        gc_verify_trace(heap);
        heap->verifications++;
    }
    effort = (gc_effort)gc_max(effort, kinds[pause->kind].effort);
    /* Objects kept only for their finalizers will soon be free, so they do not justify growing. */
    if (effort > GC_EFFORT_USUAL && !gc_finalizers_are_due(heap))
        gc_heap_keep_room(heap);
    return effort;
}

/* Before the heap is declared out of memory, it gets a collection of the utmost effort. So it does
 * if the room that a lesser one left was too fragmented to last. */
static gc_effort run_cycles(gc_mutator *self, gc_effort effort, gc_pause *pause) {
    gc_heap *heap = self->heap;
    gc_effort made = run_cycle(self, effort, pause);
    bool is_last_chance = made > GC_EFFORT_USUAL && heap->futile_cycles + 1 == GC_FUTILE_CYCLES;
    bool was_too_fragmented =
        made == GC_EFFORT_FULL && heap->starved && heap->last_full_effort == GC_EFFORT_FULL &&
        ran_out_soon(heap, heap->config.collector->usage(heap), heap->allocated_at_stop_bytes);
    if ((is_last_chance && (gc_run_every_due_finalizer(heap) || made == GC_EFFORT_FULL)) ||
        was_too_fragmented)
        made = run_cycle(self, GC_EFFORT_UTMOST, pause);
    return made;
}

/* Allocating before the restart means that no other thread can take the room first. */
static gc_object *collect_until_it_fits(gc_mutator *self, size_t size, gc_effort *made,
                                        gc_pause *pause) {
    const gc_collector *collector = self->heap->config.collector;
    for (;;) {
        gc_object *object = collector->allocate(self, size);
        if (object)
            return object;
        if (gc_run_every_due_finalizer(self->heap) || *made == GC_EFFORT_USUAL)
            *made = run_cycles(self, GC_EFFORT_FULL, pause);
        else if (grow(self->heap, 1.25))
            continue;
        else if (*made == GC_EFFORT_FULL)
            *made = run_cycles(self, GC_EFFORT_UTMOST, pause);
        else
            gc_fail(self->heap, GC_OUT_OF_MEMORY, "a full collection left no room for an object");
    }
}

/* Promotion can make an object take more room. That growth is subtracted from what later cycles
 * free, so that the bytes allocated always equal those collected plus those in use. */
static void account(gc_heap *heap, gc_usage usage, uint64_t allocated_bytes, gc_pause *pause) {
    const gc_usage *last = &heap->usage_after_pause;
    uint64_t new_bytes = allocated_bytes - heap->allocated_at_pause_bytes;
    uint64_t before_bytes = heap->used_after_pause_bytes + new_bytes;
    uint64_t after_bytes = gc_min(usage.used_bytes, before_bytes);
    pause->heap = (gc_sizes){before_bytes, after_bytes, heap->size_bytes, heap->config.max_bytes};
    if (usage.young_bytes) {
        uint64_t new_young_bytes =
            new_bytes - (usage.allocated_old_bytes - last->allocated_old_bytes);
        pause->young = (gc_sizes){last->young_used_bytes + new_young_bytes, usage.young_used_bytes,
                                  usage.young_bytes, usage.young_bytes};
    }
    heap->usage_after_pause = usage;
    heap->allocated_at_pause_bytes = allocated_bytes;
    heap->used_after_pause_bytes = after_bytes;
}

/* The world must be stopped. `size` is that of the object which did not fit, or 0. */
static gc_object *collect_stopped(gc_mutator *self, gc_effort effort, size_t size,
                                  gc_pause *pause) {
    gc_heap *heap = self->heap;
    heap->starved = size > 0;
    heap->wanted_bytes = size;
    uint64_t allocated_bytes = heap->allocated_at_stop_bytes;
    gc_effort made = run_cycles(self, effort, pause);
    gc_object *object = size ? collect_until_it_fits(self, size, &made, pause) : NULL;

    gc_usage usage = heap->config.collector->usage(heap);
    /* Room that ran out soon counts against the heap only if no collection could have left more. */
    bool ran_out = size > 0 && heap->last_full_effort == GC_EFFORT_UTMOST;
    if (made > GC_EFFORT_USUAL)
        heap->last_full_effort = made;
    if (made > GC_EFFORT_USUAL &&
        gc_heap_is_thrashing(heap, usage, allocated_bytes + size, ran_out)) {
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

/* Returns false if another thread stopped the world first. The caller then yields and retries. */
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
        heap->pause_start_ns = pause.start_ns;
        *object = collect_stopped(self, effort, size, &pause);
        heap->in_pause = false;
        pause.end_ns = gc_heap_now_ns(heap);
        gc_world_restart(self);
    }
    if (listener->leave_pause)
        listener->leave_pause();
    /* The next pause waits for this thread, so the listener's calls stay in order. */
    if (first && listener->paused)
        listener->paused(&pause);
    if (first && heap->config.collector->after_pause)
        heap->config.collector->after_pause(heap);
    return first;
}

static void collect(gc_mutator *self, cause why) {
    gc_object *none;
    if (!self->heap->config.collector->collect)
        return;
    while (!try_pause(self, why, 0, &none))
        gc_world_yield(self);
}

bool gc_stress_is_due(const gc_mutator *mutator) {
    size_t stress_bytes = mutator->heap->config.stress_bytes;
    return stress_bytes &&
           gc_mutator_allocated_bytes(mutator) - mutator->stress_mark_bytes >= stress_bytes;
}

static void reach_safepoint(gc_mutator *self) {
    gc_object *none;
    do
        gc_world_yield(self);
    while (gc_world_is_requested(self) && !try_pause(self, FOR_ROOM, 0, &none));
    if (gc_stress_is_due(self)) {
        self->stress_mark_bytes = gc_mutator_allocated_bytes(self);
        collect(self, FOR_STRESS);
    }
}

static void leave_safepoint(gc_mutator *self) {
    if (self->dead.used_bytes > 0)
        gc_run_due_finalizers(self);
    gc_world_arm(self);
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
    if (mutator->sampler)
        gc_sample(mutator, object);
    leave_safepoint(mutator);
    return object;
}

void gc_poll_slow(gc_mutator *mutator) {
    const gc_collector *collector = mutator->heap->config.collector;
    if (collector->poll) {
        collector->poll(mutator);
        return;
    }
    reach_safepoint(mutator);
    leave_safepoint(mutator);
}

void gc_idle(gc_mutator *mutator) {
    const gc_collector *collector = mutator->heap->config.collector;
    if (collector->idle)
        collector->idle(mutator);
    if (collector->collect)
        gc_poll_slow(mutator);
}

void gc_collect(gc_mutator *mutator) {
    const gc_collector *collector = mutator->heap->config.collector;
    if (collector->collect_now) {
        collector->collect_now(mutator);
        return;
    }
    collect(mutator, ON_REQUEST);
    leave_safepoint(mutator);
}
