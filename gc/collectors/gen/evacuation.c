/* A minor collection's trace copies each young object that it reaches. It is compiled twice: once
 * for any design, and once for promoting everything in the plain design (see gen_heap.plain). */
#include "gc/collectors/gen/state.h"
#include "gc/mechanisms/tracer.h"

#include <assert.h>

/* The minor collections that a young object has survived. Only promotion=age and auto act on it. */
#define AGE_SHIFT 4
#define AGE_BITS ((uint64_t)GC_MAX_AGE << AGE_SHIFT)
#define NOT_LEAF_BITS (GC_MAX_LENGTH << GC_SLOTS_SHIFT | GC_HEADER_WATCHED)

enum { TO_OLD = GC_MAX_BUCKETS };

GC_INLINE void scan_later(gen_mutator *self, gc_object *object, uint64_t header) {
    gc_trace_push(&self->remembering.base, object->slots, gc_header_slots(header));
}

GC_INLINE void note_start(gen_heap *heap, const gc_object *object, uint64_t header, bool shared) {
    if (heap->remset.starts && gc_header_slots(header) > 0)
        gc_bitmap_mark(heap->remset.starts, gc_block_offset(heap->blocks, object) / GC_WORD_BYTES,
                       shared);
}

GC_INLINE gc_object *promote(gen_heap *heap, gen_mutator *self, gc_object *object, uint64_t header,
                             bool shared) {
    size_t size = gc_header_size(header);
    gc_hole *hole =
        gc_line_space_hole_for(&heap->lines, &self->lines, size, !(header & NOT_LEAF_BITS), true);
    gc_object *copy = (gc_object *)hole->cursor;
    if (!gc_forward(object, &header, copy, shared))
        return gc_forwardee(header);
    hole->cursor += size;
    self->tally.copying.objects++;
    self->tally.copying.promoted_bytes += size;
    copy->header = header | GC_HEADER_OLD;
    gc_copy_body(copy, object, size);
    scan_later(self, copy, header);
    return copy;
}

static void promote_large(gen_heap *heap, gen_mutator *self, gc_object *object, bool copied) {
    size_t size = gc_header_size(object->header), old_size = gc_large_size(&heap->large, size);
    object->header |= GC_HEADER_OLD;
    self->tally.copying.promoted_bytes += old_size;
    self->tally.copying.uncopied_bytes += old_size - (copied ? size : 0);
    self->tally.tenuring_bytes[0] += size;
    note_start(heap, object, object->header, true);
    scan_later(self, object, object->header);
}

static gc_object *promote_to_its_run(gen_heap *heap, gen_mutator *self, gc_object *object,
                                     uint64_t header) {
    gc_object *run = ((gc_ref *)object)[-1].object;
    if (gc_large_space_promote(&heap->large, run)) {
        run->header = header;
        gc_copy_body(run, object, gc_header_size(header));
        gc_forward(object, &header, run, true);
        promote_large(heap, self, run, true);
    }
    return run;
}

GC_INLINE unsigned destination(const gen_heap *heap, const gc_object *object, uint64_t age) {
    if (heap->promoting_all)
        return TO_OLD;
    uint64_t promotion = gen_option(&heap->base, GEN_PROMOTION);
    if (promotion == GEN_AGE || promotion == GEN_PROMOTION_AUTO)
        return age < heap->tenure ? 0 : TO_OLD;
    return gc_survivors_bucket_of(&heap->survivors, object) + heap->shifting;
}

GC_INLINE gc_object *copy_by_policy(gen_heap *heap, gen_mutator *self, gc_object *object,
                                    uint64_t header, bool shared) {
    size_t size = gc_header_size(header);
    if (GC_UNLIKELY(size > GC_MAX_MEDIUM_BYTES))
        return promote_to_its_run(heap, self, object, header);
    uint64_t age = gc_min(((header & AGE_BITS) >> AGE_SHIFT) + 1, GC_MAX_AGE);
    unsigned bucket = destination(heap, object, age);
    bool stays = bucket != TO_OLD &&
                 (gc_hole_fits(&self->survivors[bucket], size) ||
                  gc_survivors_refill(&heap->survivors, bucket, &self->survivors[bucket], size));
    char **cursor = stays ? &self->survivors[bucket].cursor
                          : gen_old_cursor(heap, self, size, !(header & NOT_LEAF_BITS), true);
    assert(cursor);
    gc_object *copy = (gc_object *)*cursor;
    if (!gc_forward(object, &header, copy, shared))
        return gc_forwardee(header);
    if (stays) {
        *cursor += size;
        self->tally.copying.kept_young_bytes += size;
        copy->header = (header & ~(AGE_BITS | GEN_HEADER_REACHED)) | age << AGE_SHIFT;
    } else {
        size_t old_size = gen_old_size(heap, size);
        *cursor += old_size;
        self->tally.copying.promoted_bytes += old_size;
        self->tally.copying.uncopied_bytes += old_size - size;
        self->tally.copying.overflow_bytes += bucket != TO_OLD ? old_size : 0;
        copy->header = header | GC_HEADER_OLD;
        note_start(heap, copy, header, shared);
    }
    self->tally.copying.objects++;
    self->tally.tenuring_bytes[age - 1] += size;
    self->tally.staying_bytes[age - 1] += bucket != TO_OLD ? size : 0;
    gc_copy_body(copy, object, size);
    scan_later(self, copy, header);
    return copy;
}

/* A slot may be remembered twice, and so be visited by two threads, which write the same value.
 * Relaxed: they need only the copy's address, and the end of the task publishes its contents. */
GC_INLINE void evacuate(gen_mutator *self, gen_heap *heap, gc_ref *slot, bool shared, bool plain) {
    gc_object *object = __atomic_load_n(&slot->object, __ATOMIC_RELAXED);
    if (!gc_nursery_holds(&heap->nursery, object)) {
        if (object && GC_UNLIKELY(gc_large_space_promote(&heap->large, object)))
            promote_large(heap, self, object, false);
        return;
    }
    if (!plain && gc_survivors_in_to_space(&heap->survivors, object))
        return;
    uint64_t header = gc_header_of(object);
    gc_object *copy = header & GC_HEADER_FORWARDED ? gc_forwardee(header)
                      : plain                      ? promote(heap, self, object, header, shared)
                              : copy_by_policy(heap, self, object, header, shared);
    __atomic_store_n(&slot->object, copy, __ATOMIC_RELAXED);
    if (!plain && gen_is_in_old_space(heap, slot) && gc_nursery_holds(&heap->nursery, copy))
        *(gc_ref **)gc_buffer_push(&heap->base, &self->still_young, sizeof(gc_ref *)) = slot;
}

GC_INLINE void visit_plain(gc_mutator *self, void *heap, gc_ref *slot, bool shared) {
    evacuate((gen_mutator *)self, heap, slot, shared, true);
}

GC_INLINE void visit_any(gc_mutator *self, void *heap, gc_ref *slot, bool shared) {
    evacuate((gen_mutator *)self, heap, slot, shared, false);
}

/* Most objects allocated in the old space hold no young one, so they need not be pushed. */
GC_INLINE bool may_hold_young(const gen_heap *heap, const gc_object *object, size_t slots) {
    if (slots > GC_TRACE_FEW_SLOTS)
        return true;
    for (size_t i = 0; i < slots; i++) {
        const gc_object *target = gc_trace_peek(object->slots + i);
        if (gc_nursery_holds(&heap->nursery, target) ||
            (target && gc_large_space_is_young(&heap->large, target)))
            return true;
    }
    return false;
}

static void push_old_roots(gc_mutator *self, gc_mutator *owner) {
    gc_buffer *tenured = &((gen_mutator *)owner)->tenured;
    while (tenured->used_bytes > 0) {
        gen_stretch stretch = *(gen_stretch *)gc_buffer_pop(tenured, sizeof stretch);
        for (char *at = stretch.start; at < stretch.end;) {
            gc_object *object = (gc_object *)at;
            uint64_t header = object->header |= GC_HEADER_OLD;
            note_start((gen_heap *)self->heap, object, header, true);
            if (may_hold_young((gen_heap *)self->heap, object, gc_header_slots(header)))
                scan_later((gen_mutator *)self, object, header);
            at += gc_header_size(header);
        }
    }
    gc_trace_remembered(self, owner);
}

static void plain_task(gc_mutator *self, void *heap, bool shared) {
    gc_trace(self, visit_plain, heap, push_old_roots, shared);
}

static void any_task(gc_mutator *self, void *heap, bool shared) {
    gc_trace(self, visit_any, heap, push_old_roots, shared);
}

static gc_object *survivor(void *data, gc_object *object) {
    const gen_heap *heap = data;
    if (gc_nursery_holds(&heap->nursery, object))
        return gc_copy_of(object);
    return gc_large_space_is_young(&heap->large, object) ? NULL : object;
}

void gen_evacuate(gen_heap *heap, gc_mutator *self) {
    gc_trace_heap(self, &(gc_tracing){heap->plain && !heap->has_ages ? plain_task : any_task,
                                      survivor, heap, heap->minor_length, true});
}
