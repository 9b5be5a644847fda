/* What the parts of gen share. gen.c has the algorithm's outline. */
#pragma once

#include "gc/collectors/gen/design.h"
#include "gc/collectors/gen/survival.h"
#include "gc/mechanisms/cell_space.h"
#include "gc/mechanisms/large_space.h"
#include "gc/mechanisms/lifetimes.h"
#include "gc/mechanisms/lines/line_space.h"
#include "gc/mechanisms/nursery.h"
#include "gc/mechanisms/remembered_set.h"
#include "gc/mechanisms/survivor_spaces.h"

/* A major collection sets this flag in the young objects that it reaches. */
#define GEN_HEADER_REACHED UINT64_C(4)

/* The bytes are physical ones. */
typedef struct gen_copying {
    uint64_t promoted_bytes;
    uint64_t uncopied_bytes; /* promoted without a copy: large objects, and padding */
    uint64_t overflow_bytes; /* promoted early, for lack of survivor space */
    uint64_t kept_young_bytes;
    uint64_t objects; /* that were copied */
} gen_copying;

/* What a thread counts from one minor collection to the end of the next. */
typedef struct gen_tally {
    gen_copying copying;
    uint64_t young_large_bytes, tenured_bytes;
    uint64_t entries, slots, opened_blocks;
    uint64_t tenuring_bytes[GC_MAX_AGE];
    uint64_t staying_bytes[GC_MAX_AGE]; /* the part of tenuring_bytes that was due to stay young */
} gen_tally;
_Static_assert(sizeof(gen_tally) <= GC_MAX_TALLY_COUNTS * sizeof(uint64_t), "fits a team");

/* A stretch is a range of the old space that holds consecutive objects. */
typedef struct gen_stretch {
    char *start, *end;
} gen_stretch;

typedef struct gen_mutator {
    gc_remembering_mutator remembering;
    gen_tally tally;
    size_t unscanned_bytes;    /* allocated in the old space since the last minor collection */
    gc_buffer tenured;         /* of gen_stretch: in the old space, not yet flagged or scanned */
    gc_hole *tenured_holes[2]; /* the holes that the old-space bump buffers came from */
    char *tenured_start;       /* the start of the non-leaf buffer */

    bool bypassing;
    uint64_t bypass_start_bytes; /* what it had allocated by then */
    uint64_t bypassed_bytes;     /* once it has gone back to the nursery */

    /* A thread uses these during a minor collection. */
    gc_line_allocator lines;
    gc_hole survivors[GC_MAX_BUCKETS];
    gc_buffer still_young; /* of gc_ref *: old slots whose objects stayed young */
    gc_cell_allocator cells;

    gc_sampler sampler;
} gen_mutator;

typedef struct gen_heap {
    gc_heap base;
    gen_layout layout;

    _Alignas(GC_CACHE_LINE_BYTES) gc_young_range young_range;
    gc_nursery nursery;
    gc_survivor_spaces survivors;
    gc_remset remset;
    gc_large_space large;
    gc_task_length minor_length;
    unsigned copiers; /* how many mutator records may take part in a minor collection */
    bool plain;       /* survivors are promoted into lines, with no start bits or runs */
    unsigned tenure, minors_since_shift;
    bool promoting_all, has_ages, shifting, repeating; /* of the minor collection under way */
    size_t survivor_bytes;

    /* The old generation is `cells` if `in_cells` is set, and otherwise `lines`. */
    bool in_cells;
    gc_line_space lines;
    gc_cell_space cells;
    gc_block_space *blocks;
    size_t last_resort_blocks; /* a major collection is due below this many free blocks */
    size_t blocks_per_minor;   /* the partly free blocks that the last minor collection used */
    _Atomic bool old_ran_out;  /* a direct allocation in the old space failed */
    bool nursery_closed;       /* for lack of a reserve, in a space that can't compact */
    size_t old_bytes;          /* in use: an upper bound on what is live */
    size_t old_after_major_bytes, old_after_compaction_bytes;
    /* After marking has found too little room, some major collections compact without trying it. */
    unsigned compactions_due, compactions_per_try;

    bool adapts; /* it is the default design, and may bypass its nursery */
    gc_survival survival;
    bool bypassing, wants_sample;
    gc_lifetimes lifetimes;
    uint64_t tenured_sites, ever_tenured_sites;

    uint64_t allocated_at_cycle_bytes, bypassed_bytes, tenured_bytes;
    uint64_t cycles[GC_CYCLE_KINDS];
    gen_copying copying;
    uint64_t tenuring_bytes[GC_MAX_AGE];
    uint64_t remembered_entries, remembered_slots, most_remembered_entries;
} gen_heap;

GC_INLINE gen_mutator *gen_mutator_at(const gen_heap *heap, size_t index) {
    return (gen_mutator *)gc_mutator_at(&heap->base, index);
}

GC_INLINE size_t gen_free_blocks(const gen_heap *heap) {
    return atomic_load(&heap->blocks->free_count);
}

GC_INLINE bool gen_is_in_old_space(const gen_heap *heap, const gc_ref *slot) {
    return (uintptr_t)slot - (uintptr_t)heap->blocks->base < heap->blocks->count * GC_BLOCK_BYTES;
}

GC_INLINE bool gen_has_reserve(const gen_heap *heap) {
    return gen_free_blocks(heap) >= heap->nursery.reserve_blocks;
}

/* minor.c */

typedef enum {
    GEN_BY_POLICY,
    GEN_PROMOTE_ALL,
    GEN_PROMOTE_THE_REST, /* follows GEN_BY_POLICY at once, and counts as the same collection */
} gen_scope;

gen_copying gen_collect_young(gen_heap *heap, gc_mutator *self, gen_scope scope);
void gen_place_eden(gen_heap *heap);

/* evacuation.c */

void gen_evacuate(gen_heap *heap, gc_mutator *self);

/* major.c */

void gen_old_init(gen_heap *heap, size_t max_bytes);
void gen_old_resize(gen_heap *heap, size_t bytes);
/* Returns how many free blocks are sure to hold this many promoted bytes. */
size_t gen_old_worst_blocks(const gen_heap *heap, size_t bytes);
size_t gen_usable_bytes(const gen_heap *heap);
size_t gen_room_above(const gen_heap *heap, size_t used_bytes);
bool gen_major_is_due(const gen_heap *heap);
bool gen_should_compact(const gen_heap *heap, gc_effort effort);
/* Marks the lines through the young generation, which stays as it is, and sweeps them. It leaves
 * just the live old slots in the remembered set. Returns whether it found enough room. */
bool gen_mark_lines(gen_heap *heap, gc_mutator *self);
/* The young generation must be empty for these two. The second may mark, compact or do both. */
void gen_compact(gen_heap *heap, gc_mutator *self);
gc_cycle_kind gen_collect_old(gen_heap *heap, gc_mutator *self, gc_effort effort);
/* Call this at the end of every major collection. */
void gen_schedule_major(gen_heap *heap);

GC_INLINE size_t gen_old_size(const gen_heap *heap, size_t size) {
    return heap->in_cells ? gc_cell_size(size) : size;
}

/* Returns a cursor into the old space with room for a small or medium object. The caller advances
 * it by gen_old_size. The result is null if that needs the reserve and `last_resort` is false. */
GC_INLINE char **gen_old_cursor(gen_heap *heap, gen_mutator *self, size_t size, bool leaf,
                                bool last_resort) {
    if (!heap->in_cells) {
        gc_hole *hole = gc_line_space_hole_for(&heap->lines, &self->lines, size, leaf, last_resort);
        return hole ? &hole->cursor : NULL;
    }
    gc_cell_run *run = &self->cells.runs[gc_size_class(size)];
    if (GC_UNLIKELY(run->cursor == run->end) &&
        !gc_cell_space_refill(&heap->cells, &self->cells, &self->remembering.base,
                              gc_size_class(size), last_resort ? 0 : heap->last_resort_blocks))
        return NULL;
    return &run->cursor;
}

/* bypass.c */

/* Call this at the end of a collection. */
void gen_consider_bypass(gen_heap *heap);
gc_object *gen_allocate_bypassing(gen_heap *heap, gen_mutator *self, size_t size);
/* These two return the bytes of the bypass under way: one thread's, and all threads'. */
uint64_t gen_bypassed_bytes(const gen_mutator *self);
size_t gen_end_bypass(gen_heap *heap);

/* allocation.c */

gc_object *gen_allocate(gc_mutator *mutator, size_t size);
/* These two measure and give up what is left of the bump buffers in the old space. */
size_t gen_buffered_bytes(const gc_mutator *mutator);
void gen_retire_tenured_buffer(gen_mutator *self, bool leaf);
/* The first picks sites to pretenure after a minor collection. A major one calls the second. */
void gen_learn_sites(gen_heap *heap);
void gen_forget_sites(gen_heap *heap);
