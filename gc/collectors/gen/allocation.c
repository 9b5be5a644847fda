/* This is gen's slow path, for objects that the fast path did not put in the nursery.
 *
 * An object that is allocated in the old space starts without GC_HEADER_OLD, so that its first
 * stores need no barrier. The next minor collection sets the flag, and scans it as a root. */
#include "gc/collectors/gen/state.h"
#include "gc/families/generational_allocation.h"

enum {
    /* Large objects may take this many nurseries' worth before a minor collection. */
    LARGE_NURSERIES = 8,
    /* A site is judged on this many samples, which give its promotion rate to about a tenth. */
    SAMPLES_TO_JUDGE = 32,
};

static void list_stretch(gen_mutator *self, char *start, char *end) {
    *(gen_stretch *)gc_buffer_push(self->remembering.base.heap, &self->tenured,
                                   sizeof(gen_stretch)) = (gen_stretch){start, end};
    self->unscanned_bytes += (size_t)(end - start);
}

static void list_tenured(gen_mutator *self, gc_object *object, size_t size) {
    list_stretch(self, (char *)object, (char *)object + size);
}

static void count_tenured(gen_mutator *self, size_t physical_bytes) {
    self->remembering.base.granted_bytes += physical_bytes;
    self->tally.tenured_bytes += physical_bytes;
    self->sampler.site = GC_NO_SITE; /* it can't die young, so it says nothing of its site */
}

static gc_object *take_old(gen_heap *heap, gen_mutator *self, size_t size, bool leaf) {
    char **cursor = gen_old_cursor(heap, self, size, leaf, heap->nursery_closed);
    if (!cursor) {
        atomic_store_explicit(&heap->old_ran_out, true, memory_order_relaxed);
        return NULL;
    }
    gc_object *object = (gc_object *)*cursor;
    *cursor += gen_old_size(heap, size);
    count_tenured(self, gen_old_size(heap, size));
    if (!leaf)
        list_tenured(self, object, size);
    return object;
}

static gc_object *take_run(gen_heap *heap, gen_mutator *self, size_t size, bool young) {
    size_t keep_free = heap->nursery_closed ? 0 : heap->nursery.reserve_blocks;
    gc_object *object = gc_large_space_allocate(&heap->large, size, keep_free, young);
    if (!object || !young)
        return object;
    if (self->tally.young_large_bytes == 0 && !heap->bypassing)
        atomic_store_explicit(&heap->young_range.bytes, heap->base.carved_bytes,
                              memory_order_relaxed);
    self->tally.young_large_bytes += gc_round_up(size, GC_BLOCK_BYTES);
    return object;
}

static gc_object *allocate_large(gen_heap *heap, gen_mutator *self, size_t size) {
    bool young = !self->bypassing && gen_option(&heap->base, GEN_LARGE_OBJECTS) == GEN_LARGE_YOUNG;
    gc_object *object = take_run(heap, self, size, young);
    if (!object)
        return NULL;
    size_t physical_bytes = gc_large_size(&heap->large, size);
    if (young || self->bypassing) {
        self->remembering.base.granted_bytes += physical_bytes;
    } else {
        count_tenured(self, physical_bytes);
        list_tenured(self, object, size);
    }
    return object;
}

/* Free blocks need not be contiguous, so an object above medium size enters the nursery only with a
 * run reserved for its promotion. The word before the object points to that run. */
static gc_object *allocate_with_run(gen_heap *heap, gen_mutator *self, size_t size) {
    gc_object *run = take_run(heap, self, size, true);
    if (!run)
        return NULL;
    gc_stamp(run, 0, size - GC_WORD_BYTES);
    gc_mutator *mutator = &self->remembering.base;
    gc_ref *start = (gc_ref *)gc_nursery_allocate(&heap->nursery, mutator, sizeof *start + size);
    if (!start)
        return NULL;
    mutator->granted_bytes -= sizeof *start;
    start->object = run;
    return (gc_object *)(start + 1);
}

gc_object *gen_allocate(gc_mutator *mutator, size_t size) {
    gen_heap *heap = (gen_heap *)mutator->heap;
    gen_mutator *self = (gen_mutator *)mutator;
    bool for_nursery = size <= gen_option(&heap->base, GEN_LARGE) && !heap->nursery_closed;
    if (size <= GC_MAX_MEDIUM_BYTES && for_nursery) {
        if (self->bypassing)
            return gen_allocate_bypassing(heap, self, size);
        return gen_has_reserve(heap) ? gc_nursery_allocate(&heap->nursery, mutator, size) : NULL;
    }
    if (self->tally.young_large_bytes + self->unscanned_bytes >
        LARGE_NURSERIES * heap->layout.slice_bytes)
        return NULL;
    if (size > GC_MAX_MEDIUM_BYTES)
        return for_nursery ? allocate_with_run(heap, self, size) : allocate_large(heap, self, size);
    return take_old(heap, self, size, false);
}

static size_t bytes_left(const gc_hole *buffer) {
    return (uintptr_t)buffer->limit - (uintptr_t)buffer->cursor;
}

size_t gen_buffered_bytes(const gc_mutator *mutator) {
    const gc_hole *buffers = ((const gc_remembering_mutator *)mutator)->tenured;
    return bytes_left(&buffers[0]) + bytes_left(&buffers[1]);
}

void gen_retire_tenured_buffer(gen_mutator *self, bool leaf) {
    gc_hole *buffer = &self->remembering.tenured[leaf];
    if (!buffer->limit)
        return;
    if (!leaf)
        list_stretch(self, self->tenured_start, buffer->cursor);
    self->remembering.base.granted_bytes -= bytes_left(buffer);
    self->tally.tenured_bytes -= bytes_left(buffer);
    self->sampler.unsampled_bytes -= bytes_left(buffer);
    if (self->tenured_holes[leaf]->limit == buffer->limit)
        self->tenured_holes[leaf]->cursor = buffer->cursor;
    *buffer = (gc_hole){0};
}

/* Makes a bump buffer of the rest of the hole that the last object was taken from. */
static void open_tenured_buffer(gen_mutator *self, const char *last_end, bool leaf) {
    gc_line_allocator *lines = &self->lines;
    gc_hole *hole = leaf                              ? &lines->leaves
                    : lines->mixed.cursor == last_end ? &lines->mixed
                                                      : &lines->overflow;
    self->tenured_holes[leaf] = hole;
    self->remembering.tenured[leaf] = *hole;
    if (!leaf)
        self->tenured_start = hole->cursor;
    count_tenured(self, bytes_left(hole));
    self->sampler.unsampled_bytes += bytes_left(hole);
    hole->cursor = hole->limit;
}

gc_object *gc_pretenure_slow(gc_mutator *mutator, size_t size, bool leaf) {
    gen_heap *heap = (gen_heap *)mutator->heap;
    gen_mutator *self = (gen_mutator *)mutator;
    gen_retire_tenured_buffer(self, leaf);
    if (gc_limit(mutator) == 0 || gc_stress_is_due(mutator))
        return NULL;
    /* An early minor collection scans pretenured objects while they are still in the cache. */
    gc_object *object = self->unscanned_bytes > heap->layout.slice_bytes / 2
                            ? NULL
                            : take_old(heap, self, size, leaf);
    if (!object) {
        gc_request_minor(mutator);
        return NULL;
    }
    self->sampler.unsampled_bytes += gen_old_size(heap, size);
    if (!heap->in_cells && !heap->base.config.stress_bytes)
        open_tenured_buffer(self, (char *)object + size, leaf);
    return object;
}

static void set_tenured_sites(gen_heap *heap, uint64_t sites) {
    if (sites == heap->tenured_sites)
        return;
    heap->tenured_sites = sites;
    heap->ever_tenured_sites |= sites;
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        gen_mutator_at(heap, i)->remembering.tenured_sites = sites;
}

void gen_learn_sites(gen_heap *heap) {
    uint64_t sites = heap->tenured_sites, percent = gen_option(&heap->base, GEN_PRETENURE_ABOVE);
    for (unsigned site = 0; percent > 0 && site < GC_SITES; site++) {
        gc_site_fates *fates = &heap->lifetimes.sites[site];
        uint64_t samples = (uint64_t)fates->promoted + fates->died;
        if (samples < SAMPLES_TO_JUDGE)
            continue;
        if (100 * (uint64_t)fates->promoted >= percent * samples)
            sites |= UINT64_C(1) << site;
        *fates = (gc_site_fates){0};
    }
    set_tenured_sites(heap, sites);
}

/* Sampling can't show that a pretenured site's objects now die young, so every site must qualify
 * again after a major collection. */
void gen_forget_sites(gen_heap *heap) {
    set_tenured_sites(heap, 0);
}
