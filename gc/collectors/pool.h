/* What the fast paths of `pool` need. */
#pragma once

#include "gc/adapters/malloc.h"

/* An object's type is its size in words. Larger ones are left to malloc. */
#define GC_POOLED_MAX_BYTES GC_TALLY_MAX_BYTES
#define GC_POOLED_TYPES (GC_POOLED_MAX_BYTES / GC_WORD_BYTES + 1)

/* A free list is linked through its objects' headers. */
typedef struct gc_free_list {
    gc_object *first;
    size_t room;
} gc_free_list;

extern const gc_collector gc_pool;
/* The lists are thread-local, since gc_family_release takes no mutator. */
extern __thread gc_free_list gc_free_lists[GC_POOLED_TYPES];

gc_object *gc_pooled_allocate_slow(gc_mutator *mutator, size_t size);
void gc_pooled_release_slow(gc_object *object, size_t size);

GC_INLINE void gc_free_list_push(gc_free_list *list, gc_object *object) {
    object->header = (uintptr_t)list->first;
    list->first = object;
    list->room--;
}

GC_INLINE gc_object *gc_free_list_pop(gc_free_list *list) {
    gc_object *object = list->first;
    list->first = (gc_object *)object->header;
    list->room++;
    return object;
}
