#include "gc/mechanisms/compactor.h"

#include "gc/mechanisms/tracer.h"

#include <string.h>

enum { BITMAP_WORDS_PER_UNIT = GC_COMPACTOR_UNIT_BYTES / GC_BITMAP_SPAN_BYTES };

void gc_compactor_init(gc_compactor *compactor, gc_heap *heap, char *base, size_t space_bytes) {
    size_t units = space_bytes / GC_COMPACTOR_UNIT_BYTES;
    compactor->base = base;
    compactor->marks = gc_heap_carve(heap, units * BITMAP_WORDS_PER_UNIT * sizeof(uint64_t));
    compactor->live_words_before = gc_heap_carve(heap, units * sizeof(uint64_t));
}

GC_INLINE size_t word_of(const gc_compactor *compactor, const gc_object *object) {
    return (size_t)((const char *)object - compactor->base) / GC_WORD_BYTES;
}

GC_INLINE void mark_extent(gc_mutator *self, void *data, gc_ref *slot, bool shared) {
    const gc_compactor *compactor = data;
    gc_object *object = slot->object;
    if (!object)
        return;
    uint64_t header = object->header;
    size_t bit = word_of(compactor, object);
    size_t end = bit + gc_header_size(header) / GC_WORD_BYTES;
    do {
        size_t count = gc_min(end, gc_round_up(bit + 1, GC_BITS_PER_WORD)) - bit;
        uint64_t mask = ~UINT64_C(0) >> (GC_BITS_PER_WORD - count) << bit % GC_BITS_PER_WORD;
        /* Only the first claim can fail: whoever wins it has the rest to itself. */
        if (!gc_bitmap_claim(&compactor->marks[bit / GC_BITS_PER_WORD], mask, shared))
            return;
        bit += count;
    } while (bit < end);
    gc_trace_push(self, object->slots, gc_header_slots(header));
}

static void mark_task(gc_mutator *self, void *data, bool shared) {
    gc_trace(self, mark_extent, data, NULL, shared);
}

static size_t count_live_words(const gc_compactor *compactor, size_t units) {
    size_t live = 0;
    for (size_t unit = 0; unit < units; unit++) {
        compactor->live_words_before[unit] = live;
        for (size_t i = 0; i < BITMAP_WORDS_PER_UNIT; i++)
            live += gc_bit_count(compactor->marks[unit * BITMAP_WORDS_PER_UNIT + i]);
    }
    return live;
}

GC_INLINE void update_slots(const gc_compactor *compactor, gc_ref *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!slots[i].object)
            continue;
        size_t bit = word_of(compactor, slots[i].object);
        size_t index = bit / GC_BITS_PER_WORD;
        uint64_t below = (UINT64_C(1) << bit % GC_BITS_PER_WORD) - 1;
        size_t word = compactor->live_words_before[index / BITMAP_WORDS_PER_UNIT] +
                      gc_bit_count(compactor->marks[index] & below);
        if (index % BITMAP_WORDS_PER_UNIT)
            word += gc_bit_count(compactor->marks[index - 1]);
        slots[i].object = (gc_object *)(compactor->base + word * GC_WORD_BYTES);
    }
}

/* Neighbouring live objects move as one run, cut short so that it is still in cache. */
static void slide(const gc_compactor *compactor, size_t end_word) {
    const size_t max_run_bytes = 16 * GC_KIB;
    char *to = compactor->base;
    size_t word = 0;
    while ((word = gc_bitmap_next(compactor->marks, word, end_word)) < end_word) {
        char *run = compactor->base + word * GC_WORD_BYTES;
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
                 gc_bitmap_test(compactor->marks, word));
        if (to != run)
            memmove(to, run, run_bytes);
        to += run_bytes;
    }
}

size_t gc_compact(gc_compactor *compactor, gc_mutator *self, size_t used_bytes) {
    gc_heap *heap = self->heap;
    size_t units = gc_round_up(used_bytes, GC_COMPACTOR_UNIT_BYTES) / GC_COMPACTOR_UNIT_BYTES;
    memset(compactor->marks, 0, units * BITMAP_WORDS_PER_UNIT * sizeof(uint64_t));
    gc_world_run(self, mark_task, compactor, GC_TASK_LONG);
    size_t live_bytes = count_live_words(compactor, units) * GC_WORD_BYTES;
    for (unsigned i = 0; i < heap->config.threads; i++)
        update_slots(compactor, gc_mutator_at(heap, i)->roots, gc_mutator_at(heap, i)->root_count);
    slide(compactor, used_bytes / GC_WORD_BYTES);
    gc_poison(heap, compactor->base + live_bytes, used_bytes - live_bytes);
    return live_bytes;
}
