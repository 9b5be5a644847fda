/* The verifier shares no tracing or marking code with the collectors, and asks them nothing. Freed
 * memory is poisoned, so a reference that a collector missed leads to an invalid header. */
#include "gc/core/verifier.h"

#include "gc/core/os.h"
#include "gc/mechanisms/arraylets.h"
#include "gc/mechanisms/entry.h"

typedef struct walk {
    gc_heap *heap;
    uint8_t *seen; /* one bit for each word of the heap */
    gc_buffer pending;
    gc_fingerprint print;
} walk;

static void mix(walk *w, uint64_t value) {
    w->print.hash = (w->print.hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    w->print.hash ^= w->print.hash >> 32;
}

/* An object's contiguous part holds slots, then raw words, then any arraylet directories. */
typedef struct layout {
    size_t slots, raw_end, end;
} layout;

static layout layout_of(const walk *w, const gc_object *object) {
    size_t size = gc_header_size(object->header), slots = gc_header_slots(object->header);
    if (w->heap->has_arraylets && gc_is_split(size))
        return (layout){gc_min(slots, GC_PIECE_WORDS), GC_PIECE_WORDS,
                        GC_PIECE_WORDS + gc_directory_count(size)};
    return (layout){slots, size / GC_WORD_BYTES - 1, size / GC_WORD_BYTES - 1};
}

static uint64_t raw_word(const gc_object *object, size_t word) {
    return ((const uint64_t *)object->slots)[word];
}

static bool is_in_heap(const walk *w, const gc_object *object) {
    size_t offset = (uintptr_t)object - (uintptr_t)w->heap->memory;
    return offset < w->heap->carved_bytes && offset % GC_WORD_BYTES == 0;
}

static const gc_object *checked(const walk *w, const gc_object *object) {
    if (!is_in_heap(w, object))
        gc_fail(w->heap, GC_HEAP_CORRUPT, "the verifier found a reference outside the heap");
    if (w->heap->has_forwarding && is_in_heap(w, gc_copy_of(object)))
        object = gc_copy_of(object);
    const char *heap_end = w->heap->memory + w->heap->carved_bytes;
    if ((object->header & GC_HEADER_FORWARDED) ||
        layout_of(w, object).end > (size_t)(heap_end - (const char *)object->slots) / GC_WORD_BYTES)
        gc_fail(w->heap, GC_HEAP_CORRUPT, "the verifier found a reference to freed memory");
    return object;
}

static void visit_edge(walk *w, const gc_object *target) {
    if (!target) {
        mix(w, 0);
        return;
    }
    target = checked(w, target);
    size_t word = (size_t)((const char *)target - w->heap->memory) / GC_WORD_BYTES;
    mix(w, target->header | GC_HEADER_FLAGS);
    uint8_t bit = (uint8_t)(1U << word % 8);
    if (w->seen[word / 8] & bit) {
        /* The first raw word tells most wrong targets apart, without a table of identities. */
        layout parts = layout_of(w, target);
        mix(w, parts.raw_end > parts.slots ? raw_word(target, parts.slots) : 1);
        return;
    }
    w->seen[word / 8] |= bit;
    *(const gc_object **)gc_buffer_push(w->heap, &w->pending, sizeof(gc_ref)) = target;
}

static void visit_object(walk *w, const gc_object *object) {
    w->print.objects++;
    layout parts = layout_of(w, object);
    for (size_t i = parts.slots; i < parts.raw_end; i++)
        mix(w, raw_word(object, i));
    for (size_t i = 0; i < parts.slots; i++) {
        gc_ref target = object->slots[i];
        if (w->heap->has_tagged_slots)
            target.object = gc_untagged(target.object);
        visit_edge(w, (w->heap->has_entry_table ? gc_through_entry(target) : target).object);
    }
    for (size_t i = parts.raw_end; i < parts.end; i++)
        visit_edge(w, object->slots[i].object);
}

static void visit_roots(walk *w, const gc_ref *roots, size_t count) {
    for (size_t i = 0; i < count; i++)
        visit_edge(w, roots[i].object);
}

static void visit_pending(walk *w) {
    while (w->pending.used_bytes > 0)
        visit_object(w, *(const gc_object **)gc_buffer_pop(&w->pending, sizeof(gc_ref)));
}

gc_fingerprint gc_verify_trace(gc_heap *heap) {
    size_t seen_bytes = heap->carved_bytes / GC_WORD_BYTES / 8;
    walk w = {.heap = heap, .seen = gc_os_map(seen_bytes)};
    if (!w.seen)
        gc_fail(heap, GC_OUT_OF_MEMORY, "the system refused memory for the verifier");
    for (unsigned i = 0; i < heap->config.threads; i++)
        visit_roots(&w, gc_mutator_at(heap, i)->roots, gc_mutator_at(heap, i)->root_count);
    visit_pending(&w);
    /* Finalizable objects must survive too, but stay out of the hash: collections reorder them. */
    uint64_t hash = w.print.hash;
    for (unsigned i = 0; i < heap->config.threads; i++) {
        const gc_mutator *owner = gc_mutator_at(heap, i);
        visit_roots(&w, gc_buffer_refs(&owner->finalizable),
                    gc_buffer_ref_count(&owner->finalizable));
        visit_roots(&w, gc_buffer_refs(&owner->dead), gc_buffer_ref_count(&owner->dead));
    }
    visit_pending(&w);
    w.print.hash = hash;
    gc_buffer_free(&w.pending);
    gc_os_unmap(w.seen, seen_bytes);
    return w.print;
}

void gc_verify_unchanged(gc_heap *heap, gc_fingerprint before) {
    gc_fingerprint after = gc_verify_trace(heap);
    if (after.objects != before.objects || after.hash != before.hash)
        gc_fail(heap, GC_HEAP_CORRUPT, "the verifier found that a collection changed live objects");
    heap->verifications++;
}
