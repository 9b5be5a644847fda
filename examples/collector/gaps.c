/* Marks in parallel, moves nothing, and bump-allocates in the gaps between what it marked.
 *
 * Invariant: past `next_word`, the unmarked words are free. There is no barrier. */
#include "gc/mechanisms/bitmap.h"
#include "gc/mechanisms/tracer.h"

/* A thread takes up to this much of a gap as its bump buffer. */
#define BUFFER_BYTES (16 * GC_KIB)

enum { OPTION_LEAST_GAP };

static const gc_option options[] = {
    [OPTION_LEAST_GAP] = {.name = "least-gap",
                          .type = GC_OPTION_SIZE,
                          .help = "Smaller gaps are passed over",
                          .min = 8,
                          .max = 4096,
                          .preset = 8},
    {0},
};

typedef struct gaps_heap {
    gc_heap base;
    char *space;
    uint64_t *marks; /* a bit for each word of each live object */
    size_t words, live_words;
    pthread_mutex_t lock;
    size_t next_word;
} gaps_heap;

/* The heap's limit covers both of its regions: the objects and the mark bits. */
static size_t spans_in(const gc_heap *heap, size_t bytes) {
    return gc_heap_units(heap, bytes, GC_BITMAP_SPAN_BYTES + sizeof(uint64_t), 2);
}

static void init(gc_heap *base) {
    gaps_heap *heap = (gaps_heap *)base;
    size_t spans = spans_in(base, base->config.max_bytes);
    heap->space = gc_heap_carve(base, spans * GC_BITMAP_SPAN_BYTES);
    heap->marks = gc_heap_carve(base, spans * sizeof(uint64_t));
    pthread_mutex_init(&heap->lock, NULL);
}

static void resize(gc_heap *heap, size_t bytes) {
    ((gaps_heap *)heap)->words = spans_in(heap, bytes) * GC_BITS_PER_WORD;
}

static size_t next_unmarked(const gaps_heap *heap, size_t word) {
    while (word < heap->words && gc_bitmap_test(heap->marks, word))
        word++;
    return word;
}

/* Next fit. Takes up to `*words`, or returns null if no gap has `least_words`. */
static char *take_gap(gaps_heap *heap, size_t least_words, size_t *words) {
    for (size_t first = heap->next_word; (first = next_unmarked(heap, first)) < heap->words;) {
        size_t end = gc_bitmap_next(heap->marks, first, gc_min(first + *words, heap->words));
        if (end - first >= least_words) {
            heap->next_word = end;
            *words = end - first;
            return heap->space + first * GC_WORD_BYTES;
        }
        first = end;
    }
    return NULL;
}

/* If this returns null, the core collects and retries, then grows the heap, then gives up. */
static gc_object *allocate(gc_mutator *self, size_t size) {
    gaps_heap *heap = (gaps_heap *)self->heap;
    gc_object *object = gc_take_from_buffer(self, size);
    if (object)
        return object;
    size_t least_bytes = gc_max(size, heap->base.config.options[OPTION_LEAST_GAP].number);
    size_t words = gc_max(size, BUFFER_BYTES) / GC_WORD_BYTES;
    pthread_mutex_lock(&heap->lock);
    char *gap = take_gap(heap, least_bytes / GC_WORD_BYTES, &words);
    pthread_mutex_unlock(&heap->lock);
    if (!gap)
        return NULL;
    gc_grant_buffer(self, gap, words * GC_WORD_BYTES);
    return gc_take_from_buffer(self, size);
}

static size_t word_of(const gaps_heap *heap, const gc_object *object) {
    return (size_t)((const char *)object - heap->space) / GC_WORD_BYTES;
}

/* `shared` tells whether other threads are marking too. */
GC_INLINE void mark(gc_mutator *self, void *data, gc_ref *slot, bool shared) {
    gaps_heap *heap = data;
    gc_object *object = slot->object;
    if (!object)
        return;
    size_t first = word_of(heap, object), words = gc_header_size(object->header) / GC_WORD_BYTES;
    if (gc_bitmap_mark_extent(heap->marks, first, first + words, shared))
        gc_trace_push(self, object->slots, gc_header_slots(object->header));
}

static void mark_task(gc_mutator *self, void *heap, bool shared) {
    gc_trace(self, mark, heap, NULL, shared);
}

/* The core uses this to find dead objects that have finalizers. */
static gc_object *survivor(void *data, gc_object *object) {
    const gaps_heap *heap = data;
    return gc_bitmap_test(heap->marks, word_of(heap, object)) ? object : NULL;
}

/* Poisoning lets --verify catch any use of freed memory. */
static void poison_gaps(gaps_heap *heap) {
    for (size_t first = 0, end = 0; (first = next_unmarked(heap, end)) < heap->words;) {
        end = gc_bitmap_next(heap->marks, first, heap->words);
        gc_poison(&heap->base, heap->space + first * GC_WORD_BYTES, (end - first) * GC_WORD_BYTES);
    }
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    (void)effort;
    gaps_heap *heap = (gaps_heap *)self->heap;
    size_t spans = heap->words / GC_BITS_PER_WORD;
    gc_clear_marks(self, heap->marks, spans * sizeof *heap->marks);
    gc_trace_heap(
        self, &(gc_tracing){
                  .task = mark_task, .survivor = survivor, .data = heap, .length = GC_TASK_LONG});
    heap->live_words = heap->next_word = 0;
    for (size_t span = 0; span < spans; span++)
        heap->live_words += gc_bit_count(heap->marks[span]);
    if (heap->base.config.verify)
        poison_gaps(heap);
    return GC_CYCLE_FULL;
}

static gc_usage usage(const gc_heap *base) {
    const gaps_heap *heap = (const gaps_heap *)base;
    return (gc_usage){.used_bytes = heap->live_words * GC_WORD_BYTES,
                      .usable_bytes = heap->words * GC_WORD_BYTES};
}

const gc_collector gc_gaps = {
    .name = "gaps",
    .help = "Parallel marking, and next-fit allocation in the gaps",
    .options = options,
    .reclamation = GC_TRACING,
    .heap_struct_bytes = sizeof(gaps_heap),
    .mutator_struct_bytes = sizeof(gc_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
};
