#include "gc/mechanisms/remembered_objects.h"

#include "gc/mechanisms/bitmap.h"

/* Relaxed: the flag only decides which thread lists it. */
static void list(gc_remembering_mutator *owner, gc_object *object) {
    if (gc_bitmap_claim(&object->header, GC_HEADER_REMEMBERED, true))
        gc_buffer_push_ref(owner->base.heap, &owner->records, (gc_ref){object});
}

void gc_remember_object(gc_mutator *mutator, gc_object *object, gc_ref *slots, size_t count) {
    if (gc_first_young(slots, slots + count) != slots + count)
        list((gc_remembering_mutator *)mutator, object);
}

static size_t gather(const gc_remset *set, gc_remembering_mutator *owner) {
    (void)set;
    size_t count = gc_buffer_ref_count(&owner->records);
    for (size_t i = 0; i < count; i++) {
        gc_object *object = gc_buffer_refs(&owner->records)[i].object;
        object->header &= ~GC_HEADER_REMEMBERED;
        gc_remembered_add(owner, object->slots, object->slots + gc_header_slots(object->header));
    }
    owner->records.used_bytes = 0;
    return count;
}

/* An array's slots tend to arrive together, so this saves a long search for the array's start. */
static bool latest_holds(const gc_buffer *records, const gc_ref *slot) {
    if (records->used_bytes == 0)
        return false;
    const gc_object *latest = gc_buffer_refs(records)[gc_buffer_ref_count(records) - 1].object;
    return (uintptr_t)slot - (uintptr_t)latest->slots <
           gc_header_slots(gc_header_of(latest)) * sizeof *slot;
}

static void readmit(const gc_remset *set, gc_remembering_mutator *owner, gc_ref *slot) {
    if (latest_holds(&owner->records, slot))
        return;
    size_t bit = gc_block_offset(set->old, slot) / GC_WORD_BYTES;
    list(owner, gc_remset_object_at(set, gc_bitmap_previous(set->starts, 0, bit)));
}

const gc_remset_kind gc_remembered_objects = {.gather = gather, .readmit = readmit};
