/* Threads take the chunks of the space in order. One updates the references in its chunk's objects,
 * waits until the earlier chunks that lie in their way have moved, and then moves them. */
#include "gc/mechanisms/compactor.h"

#include "gc/core/os.h"
#include "gc/core/weak.h"

#include <string.h>

enum {
    BITMAP_WORDS_PER_UNIT = GC_COMPACTOR_UNIT_BYTES / GC_BITMAP_SPAN_BYTES,
    UNITS_PER_CHUNK = GC_CHUNK_BYTES / GC_COMPACTOR_UNIT_BYTES,
    CHUNK_WORDS = GC_CHUNK_BYTES / GC_WORD_BYTES,
};

typedef struct chunk {
    size_t live_words, new_word; /* of the words in it, whichever object they belong to */
    _Atomic bool moved;
} chunk;

typedef struct compaction {
    gc_compactor *compactor;
    size_t units, chunk_count;
    chunk *chunks;
} compaction;

void gc_compactor_init(gc_compactor *compactor, gc_heap *heap, char *base, size_t space_bytes) {
    size_t units = space_bytes / GC_COMPACTOR_UNIT_BYTES;
    compactor->marks.base = base;
    compactor->marks.bits = gc_heap_carve(heap, units * BITMAP_WORDS_PER_UNIT * sizeof(uint64_t));
    compactor->live_words_before = gc_heap_carve(heap, units * sizeof(uint64_t));
}

static size_t end_unit(const compaction *all, size_t index) {
    return gc_min((index + 1) * UNITS_PER_CHUNK, all->units);
}

static void count_chunk(void *data, size_t index) {
    const compaction *all = data;
    size_t live = 0;
    for (size_t unit = index * UNITS_PER_CHUNK; unit < end_unit(all, index); unit++) {
        all->compactor->live_words_before[unit] = live;
        for (size_t i = 0; i < BITMAP_WORDS_PER_UNIT; i++)
            live += gc_bit_count(all->compactor->marks.bits[unit * BITMAP_WORDS_PER_UNIT + i]);
    }
    all->chunks[index].live_words = live;
}

static void offset_chunk(void *data, size_t index) {
    const compaction *all = data;
    for (size_t unit = index * UNITS_PER_CHUNK; unit < end_unit(all, index); unit++)
        all->compactor->live_words_before[unit] += all->chunks[index].new_word;
}

/* An object belongs to the chunk that it starts in. This returns where those of a chunk begin. */
static size_t first_word(const compaction *all, size_t index) {
    return gc_min(gc_max(index * CHUNK_WORDS, all->compactor->marks.overhangs[index]),
                  all->units * GC_COMPACTOR_UNIT_BYTES / GC_WORD_BYTES);
}

/* A share starts at the first chunk from its own start on that no object reaches into. */
static size_t place_chunks(const compaction *all, size_t share_bytes) {
    gc_compactor *compactor = all->compactor;
    size_t live_bytes = 0, word = 0, share = 0;
    compactor->piles[0] = (gc_region){compactor->marks.base, 0};
    compactor->pile_count = 1;
    for (size_t i = 0; i < all->chunk_count; i++) {
        if (i * GC_CHUNK_BYTES / share_bytes > share && first_word(all, i) == i * CHUNK_WORDS) {
            share = i * GC_CHUNK_BYTES / share_bytes;
            word = i * CHUNK_WORDS;
            compactor->piles[compactor->pile_count++] =
                (gc_region){compactor->marks.base + i * GC_CHUNK_BYTES, 0};
        }
        all->chunks[i].new_word = word;
        word += all->chunks[i].live_words;
        compactor->piles[compactor->pile_count - 1].bytes +=
            all->chunks[i].live_words * GC_WORD_BYTES;
        live_bytes += all->chunks[i].live_words * GC_WORD_BYTES;
    }
    return live_bytes;
}

GC_INLINE size_t new_word_of(const gc_compactor *compactor, size_t bit) {
    size_t index = bit / GC_BITS_PER_WORD;
    uint64_t below = (UINT64_C(1) << bit % GC_BITS_PER_WORD) - 1;
    size_t word = compactor->live_words_before[index / BITMAP_WORDS_PER_UNIT] +
                  gc_bit_count(compactor->marks.bits[index] & below);
    if (index % BITMAP_WORDS_PER_UNIT)
        word += gc_bit_count(compactor->marks.bits[index - 1]);
    return word;
}

GC_INLINE char *address_of(const gc_compactor *compactor, size_t word) {
    return compactor->marks.base + word * GC_WORD_BYTES;
}

GC_INLINE void update_slots(const gc_compactor *compactor, gc_ref *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const gc_object *object = gc_untagged(slots[i].object);
        if (!object)
            continue;
        size_t word = new_word_of(compactor, gc_extent_bit(&compactor->marks, object));
        slots[i].object =
            (gc_object *)(address_of(compactor, word) + ((uintptr_t)slots[i].object & GC_SLOT_TAG));
    }
}

static void update_outside_refs(void *compactor, gc_ref *refs, size_t count) {
    update_slots(compactor, refs, count);
}

static void update_objects(const gc_compactor *compactor, size_t word, size_t end) {
    while ((word = gc_bitmap_next(compactor->marks.bits, word, end)) < end) {
        gc_object *object = (gc_object *)address_of(compactor, word);
        if (~object->header & compactor->survivor_flags)
            object->header |= compactor->survivor_flags;
        update_slots(compactor, object->slots, gc_header_slots(object->header));
        word += gc_header_size(object->header) / GC_WORD_BYTES;
    }
}

/* Waits for the earlier chunks whose objects lie in these words. Other threads have taken them. The
 * load pairs with the store in slide_chunk, after which they have read those objects. */
static void await_room(const compaction *all, size_t index, size_t word, size_t end) {
    size_t other = word / CHUNK_WORDS;
    while (first_word(all, other) > word)
        other--;
    for (unsigned turns = 0; other < index && first_word(all, other) < end; other++)
        while (!atomic_load_explicit(&all->chunks[other].moved, memory_order_acquire))
            gc_os_spin(&turns);
}

static void slide_chunk(void *data, size_t index) {
    const compaction *all = data;
    const gc_compactor *compactor = all->compactor;
    const uint64_t *bits = compactor->marks.bits;
    size_t end = first_word(all, index + 1);
    size_t word = gc_bitmap_next(bits, first_word(all, index), end);
    if (word < end) {
        update_objects(compactor, word, end);
        size_t to = new_word_of(compactor, word);
        await_room(all, index, to, new_word_of(compactor, gc_bitmap_previous(bits, word, end)) + 1);
        for (size_t run_end; word < end; word = gc_bitmap_next(bits, run_end, end)) {
            run_end = gc_bitmap_next_clear(bits, word, end);
            if (to != word)
                memmove(address_of(compactor, to), address_of(compactor, word),
                        (run_end - word) * GC_WORD_BYTES);
            to += run_end - word;
        }
    }
    atomic_store_explicit(&all->chunks[index].moved, true, memory_order_release);
}

static void poison_gaps(const gc_compactor *compactor, const gc_heap *heap, size_t used_bytes) {
    for (size_t i = 0; i < compactor->pile_count; i++) {
        char *gap = compactor->piles[i].base + compactor->piles[i].bytes;
        const char *end = i + 1 < compactor->pile_count ? compactor->piles[i + 1].base
                                                        : compactor->marks.base + used_bytes;
        gc_poison(heap, gap, (size_t)(end - gap));
    }
}

size_t gc_compact_shares(gc_compactor *compactor, gc_mutator *self, size_t used_bytes,
                         size_t share_bytes) {
    compaction all = {.compactor = compactor,
                      .units = gc_round_up(used_bytes, GC_COMPACTOR_UNIT_BYTES) /
                               GC_COMPACTOR_UNIT_BYTES,
                      .chunk_count = gc_round_up(used_bytes, GC_CHUNK_BYTES) / GC_CHUNK_BYTES};
    /* A buffer's first push is zeroed. */
    gc_buffer tables = {0};
    all.chunks = gc_buffer_push(self->heap, &tables,
                                (all.chunk_count + 1) * (sizeof(chunk) + sizeof(size_t)));
    compactor->marks.overhangs = (size_t *)(all.chunks + all.chunk_count + 1);

    gc_mark_extents(&compactor->marks, self, all.units * GC_COMPACTOR_UNIT_BYTES);
    gc_world_run_parts(self, count_chunk, &all, all.chunk_count, GC_TASK_LONG);
    size_t live_bytes = place_chunks(&all, share_bytes);
    gc_world_run_parts(self, offset_chunk, &all, all.chunk_count, GC_TASK_LONG);
    gc_visit_outside_refs_together(self, update_outside_refs, compactor);
    gc_world_run_parts(self, slide_chunk, &all, all.chunk_count, GC_TASK_LONG);
    poison_gaps(compactor, self->heap, used_bytes);

    compactor->marks.overhangs = NULL;
    gc_buffer_free(&tables);
    return live_bytes;
}

size_t gc_compact(gc_compactor *compactor, gc_mutator *self, size_t used_bytes) {
    return gc_compact_shares(compactor, self, used_bytes, SIZE_MAX);
}
