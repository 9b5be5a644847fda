/* What the parts of metronome share. */
#pragma once

#include "gc/collectors/metronome/barrier.h"
#include "gc/collectors/metronome/pacer.h"
#include "gc/mechanisms/cell_space.h"

/* A step ends at the first object or block after this many words: a few microseconds. */
#define METRONOME_STEP_WORDS ((size_t)1024)

/* The phases are listed in the order in which a cycle runs them. */
typedef enum {
    METRONOME_IDLE,
    METRONOME_MENDING_ROOTS,
    METRONOME_SHADING_ROOTS,
    METRONOME_MARKING,
    METRONOME_FINDING_DEAD, /* finalizable objects */
    METRONOME_MARKING_DEAD,
    METRONOME_RETIRING_RUNS,
    METRONOME_SWEEPING,
} metronome_phase;

typedef struct metronome_heap {
    gc_heap base;
    gc_cell_space space;
    pacer pacer;
    pacer_allowance allowance; /* of this pause */

    metronome_phase phase;
    size_t thread, index; /* how far the phase has come */

    gc_buffer snapshot; /* of gc_ref: the roots when the cycle began, not yet shaded */
    gc_buffer grey;     /* of gc_ref: marked, not yet scanned, and no thread's own */
    _Alignas(GC_CACHE_LINE_BYTES) pthread_mutex_t grey_lock;
    _Atomic bool has_grey;
    _Atomic unsigned busy_markers;

    /* The epoch flips when marking ends. A block's note is the epoch in which it was last swept or
     * taken, so a block of the other epoch is yet to be swept. */
    _Alignas(GC_CACHE_LINE_BYTES) uint8_t epoch;
    size_t sparse_bytes; /* a block with no more than this alive may be emptied; 0 for none */
    bool keeps_shares;   /* false in a full collection, which empties all that it can */
    /* These count what each size class has allocated since the last sweep began. */
    size_t demand_bytes[GC_CLASS_COUNT], total_demand_bytes;
    size_t emptied_blocks;
    size_t free_bytes_at_sweep; /* when this sweep began */
    size_t spare_bytes;         /* the free bytes that evacuation may tie up for a cycle */
    size_t swept_whole_bytes;   /* in free blocks, when the last sweep ended */
    gc_cell_allocator copies;
    /* These list the blocks that the last sweep listed and no mutator took, highest first. */
    gc_block_list left_over[GC_CLASS_COUNT];
    size_t unswept_bytes; /* garbage in left-over blocks that mutators took in this sweep */
    pthread_mutex_t left_over_lock;
    /* These counts are relaxed, since the end of a task publishes what its threads swept. */
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic size_t first_unclaimed;
    _Atomic size_t supply_bytes[GC_CLASS_COUNT]; /* the free cells that this sweep has found */
    _Atomic size_t whole_supply_bytes;           /* in blocks free at its start or freed by it */

    /* Mutators can still use this much. It is relaxed: it only tells when to start a cycle. */
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic ptrdiff_t room_bytes;
    size_t used_bytes, live_bytes;
    uint64_t allocated_bytes, black_bytes, moved_bytes;
} metronome_heap;

GC_INLINE metronome_mutator *metronome_mutator_at(const metronome_heap *heap, size_t index) {
    return (metronome_mutator *)gc_mutator_at(&heap->base, index);
}

GC_INLINE size_t metronome_free_bytes(const metronome_heap *heap) {
    size_t usable_bytes = heap->space.blocks.count * GC_BLOCK_BYTES;
    return usable_bytes - gc_min(usable_bytes, heap->used_bytes);
}

/* Returns the bytes in free blocks, which any class can use. It is a hint, so it is relaxed. */
GC_INLINE size_t metronome_whole_bytes(const metronome_heap *heap) {
    return atomic_load_explicit(&heap->space.blocks.free_count, memory_order_relaxed) *
           GC_BLOCK_BYTES;
}

GC_INLINE uint8_t *metronome_note_of(const metronome_heap *heap, const void *cell) {
    return &heap->space.notes[gc_block_offset(&heap->space.blocks, cell) / GC_BLOCK_BYTES];
}

/* Relaxed order is enough: the count publishes nothing. */
GC_INLINE void metronome_charge(metronome_heap *heap, size_t words) {
    atomic_fetch_add_explicit(&heap->base.work_words, words, memory_order_relaxed);
}

GC_INLINE bool metronome_may_go_on(const metronome_heap *heap) {
    return atomic_load_explicit(&heap->base.work_words, memory_order_relaxed) <
               heap->allowance.last_word &&
           gc_heap_now_ns(&heap->base) < heap->allowance.deadline_ns;
}

/* A thread that would have to take over a mutator's CPU would come too late for the quantum. */
GC_INLINE gc_task_length metronome_task_length(const gc_heap *heap) {
    return heap->helpers > 0 && heap->config.threads <= heap->config.cpus ? GC_TASK_LONG
                                                                          : GC_TASK_BRIEF;
}

/* Each does one step of its phase, with the world stopped, and returns whether the phase is over.
 */
bool metronome_take_snapshot(metronome_heap *heap, gc_mutator *self);
bool metronome_mend_roots(metronome_heap *heap, gc_mutator *self);
bool metronome_shade_roots(metronome_heap *heap, gc_mutator *self);
/* Unlike the others, metronome_mark runs on every stopped thread until the allowance ends. */
bool metronome_mark(metronome_heap *heap, gc_mutator *self);
bool metronome_find_dead(metronome_heap *heap, gc_mutator *self);
bool metronome_retire_runs(metronome_heap *heap, gc_mutator *self);
bool metronome_sweep(metronome_heap *heap, gc_mutator *self);

void metronome_drop_run(gc_mutator *owner, gc_cell_run *run);
void metronome_begin_sweep(metronome_heap *heap, size_t black_bytes);
/* Offers a mutator that has run out of room a block that the last sweep listed and this sweep has
 * not reached. Returns false if there is none. */
bool metronome_list_left_over(metronome_heap *heap, size_t size_class);
/* After a sweep, returns the free bytes that can't be used before the next sweep. */
size_t metronome_stranded_bytes(const metronome_heap *heap);
