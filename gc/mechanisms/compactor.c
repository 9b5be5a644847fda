#include "gc/mechanisms/compactor.h"

#include "gc/core/weak.h"

#include <string.h>

enum { BITMAP_WORDS_PER_UNIT = GC_COMPACTOR_UNIT_BYTES / GC_BITMAP_SPAN_BYTES };

void gc_compactor_init(gc_compactor *compactor, gc_heap *heap, char *base, size_t space_bytes) {
    size_t units = space_bytes / GC_COMPACTOR_UNIT_BYTES;
    compactor->marks.base = base;
    compactor->marks.bits = gc_heap_carve(heap, units * BITMAP_WORDS_PER_UNIT * sizeof(uint64_t));
    compactor->live_words_before = gc_heap_carve(heap, units * sizeof(uint64_t));
}

static size_t count_live_words(const gc_compactor *compactor, size_t units) {
    size_t live = 0;
    for (size_t unit = 0; unit < units; unit++) {
        compactor->live_words_before[unit] = live;
        for (size_t i = 0; i < BITMAP_WORDS_PER_UNIT; i++)
            live += gc_bit_count(compactor->marks.bits[unit * BITMAP_WORDS_PER_UNIT + i]);
    }
    return live;
}

GC_INLINE void update_slots(const gc_compactor *compactor, gc_ref *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!slots[i].object)
            continue;
        size_t bit = gc_extent_bit(&compactor->marks, slots[i].object);
        size_t index = bit / GC_BITS_PER_WORD;
        uint64_t below = (UINT64_C(1) << bit % GC_BITS_PER_WORD) - 1;
        size_t word = compactor->live_words_before[index / BITMAP_WORDS_PER_UNIT] +
                      gc_bit_count(compactor->marks.bits[index] & below);
        if (index % BITMAP_WORDS_PER_UNIT)
            word += gc_bit_count(compactor->marks.bits[index - 1]);
        slots[i].object = (gc_object *)(compactor->marks.base + word * GC_WORD_BYTES);
    }
}

static void update_outside_refs(void *compactor, gc_ref *refs, size_t count) {
    update_slots(compactor, refs, count);
}

/* Neighbouring live objects move as one run, cut short so that it is still in cache. */
static void slide(const gc_compactor *compactor, size_t end_word) {
    const size_t max_run_bytes = 16 * GC_KIB;
    char *to = compactor->marks.base;
    size_t word = 0;
    while ((word = gc_bitmap_next(compactor->marks.bits, word, end_word)) < end_word) {
        char *run = compactor->marks.base + word * GC_WORD_BYTES;
        size_t run_bytes = 0;
        do {
            gc_object *object = (gc_object *)(run + run_bytes);
            size_t size = gc_header_size(object->header);
            if (~object->header & compactor->survivor_flags)
                object->header |= compactor->survivor_flags;
            update_slots(compactor, object->slots, gc_header_slots(object->header));
            run_bytes += size;
            word += size / GC_WORD_BYTES;
        } while (run_bytes < max_run_bytes && word < end_word &&
                 gc_bitmap_test(compactor->marks.bits, word));
        if (to != run)
            memmove(to, run, run_bytes);
        to += run_bytes;
    }
}

size_t gc_compact(gc_compactor *compactor, gc_mutator *self, size_t used_bytes) {
    gc_heap *heap = self->heap;
    size_t units = gc_round_up(used_bytes, GC_COMPACTOR_UNIT_BYTES) / GC_COMPACTOR_UNIT_BYTES;
    gc_mark_extents(&compactor->marks, self, units * GC_COMPACTOR_UNIT_BYTES);
    size_t live_bytes = count_live_words(compactor, units) * GC_WORD_BYTES;
    gc_visit_outside_refs(heap, update_outside_refs, compactor);
    slide(compactor, used_bytes / GC_WORD_BYTES);
    gc_poison(heap, compactor->marks.base + live_bytes, used_bytes - live_bytes);
    return live_bytes;
}
