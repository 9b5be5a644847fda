#include "gc/mechanisms/extent_marks.h"

#include "gc/mechanisms/tracer.h"

GC_INLINE void mark(gc_mutator *self, void *data, gc_ref *slot, bool shared) {
    const gc_extent_marks *marks = data;
    gc_object *object = gc_untagged(slot->object);
    if (!object)
        return;
    uint64_t header = object->header;
    size_t bit = gc_extent_bit(marks, object), end = bit + gc_header_size(header) / GC_WORD_BYTES;
    if (!gc_bitmap_mark_extent(marks->bits, bit, end, shared))
        return;
    gc_trace_push(self, object->slots, gc_header_slots(header));
    const size_t chunk_words = GC_CHUNK_BYTES / GC_WORD_BYTES;
    for (size_t chunk = bit / chunk_words + 1;
         GC_UNLIKELY(chunk * chunk_words < end) && marks->overhangs; chunk++)
        marks->overhangs[chunk] = end;
}

static void mark_task(gc_mutator *self, void *marks, bool shared) {
    gc_trace(self, mark, marks, NULL, shared);
}

static gc_object *survivor(void *marks, gc_object *object) {
    return gc_extent_is_marked(marks, object) ? object : NULL;
}

void gc_mark_extents(gc_extent_marks *marks, gc_mutator *self, size_t bytes) {
    gc_clear_marks(self, marks->bits, bytes / GC_BITMAP_SPAN_BYTES * sizeof *marks->bits);
    gc_trace_heap(self, &(gc_tracing){mark_task, survivor, marks, GC_TASK_LONG, false});
}
