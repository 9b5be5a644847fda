/* An array list of strings, like Java's: room for ten at first, and half as many again when full.
 */
#pragma once

#include "workloads/structures/array.h"

enum { LIST_ELEMENTS, LIST_SLOTS, LIST_LENGTH = LIST_SLOTS };
enum { LIST_BYTES = 8, LIST_FIRST_CAPACITY = 10 };

GC_INLINE size_t list_next_capacity(size_t capacity) {
    return capacity + capacity / 2;
}

static inline structure_size list_size(uint64_t items) {
    uint64_t fixed_bytes = gc_shape_size(LIST_SLOTS, LIST_BYTES) + items * STRING_SIZE;
    structure_size size = {.bytes = fixed_bytes, .objects = 1 + items};
    for (size_t capacity = LIST_FIRST_CAPACITY;; capacity = list_next_capacity(capacity)) {
        size.kept_bytes = fixed_bytes + gc_shape_size(capacity, 0);
        size.bytes += gc_shape_size(capacity, 0);
        size.objects++;
        if (capacity >= items)
            break;
    }
    size.nominal_ns = 3 * size.objects;
    return size;
}

static inline gc_ref list_create(runner *self, uint64_t items) {
    (void)items;
    gc_mutator *mutator = self->mutator;
    gc_set(self->scratch, gc_alloc(mutator, SITE_LIST_ELEMENTS, LIST_FIRST_CAPACITY, 0));
    gc_ref list = gc_alloc(mutator, SITE_LIST, LIST_SLOTS, LIST_BYTES);
    gc_init(mutator, list, LIST_ELEMENTS, gc_get(self->scratch));
    gc_set(self->scratch, GC_NULL);
    gc_store_word(list, LIST_LENGTH, 0);
    self->objects += 2;
    return list;
}

static inline void list_grow(runner *self, gc_handle list, size_t length) {
    gc_mutator *mutator = self->mutator;
    gc_ref larger = gc_alloc(mutator, SITE_LIST_ELEMENTS, list_next_capacity(length), 0);
    gc_ref elements = gc_load(gc_get(list), LIST_ELEMENTS);
    gc_copy_slots(mutator, larger, 0, elements, 0, length);
    gc_store(mutator, gc_get(list), LIST_ELEMENTS, larger);
    release(self, elements, release_object);
    self->objects++;
}

GC_INLINE void list_fill_from(runner *self, gc_handle list, uint64_t items, size_t capacity) {
    gc_mutator *mutator = self->mutator;
    uint64_t random = self->random;
    for (size_t length = 0; length < items; length++) {
        if (GC_UNLIKELY(length == capacity)) {
            list_grow(self, list, length);
            capacity = list_next_capacity(capacity);
        }
        gc_ref string = string_create(mutator, &random);
        gc_store(mutator, gc_load(gc_get(list), LIST_ELEMENTS), length, string);
    }
    gc_store_word(gc_get(list), LIST_LENGTH, items);
    self->random = random;
    runner_count_strings(self, items);
}

static inline void list_fill(runner *self, gc_handle list, uint64_t items) {
    list_fill_from(self, list, items, LIST_FIRST_CAPACITY);
}

static inline void list_sample(runner *self, gc_ref list) {
    array_sample_first(self, gc_load(list, LIST_ELEMENTS), gc_load_word(list, LIST_LENGTH));
}

static inline void list_digest(runner *self, gc_ref list) {
    array_digest_first(self, gc_load(list, LIST_ELEMENTS), gc_load_word(list, LIST_LENGTH));
}

static inline void list_release_items(runner *self, gc_ref list) {
    array_release_strings(self->mutator, gc_load(list, LIST_ELEMENTS),
                          gc_load_word(list, LIST_LENGTH));
}

static inline void list_release(runner *self, gc_ref list) {
    list_release_items(self, list);
    gc_release(self->mutator, gc_load(list, LIST_ELEMENTS));
    gc_release(self->mutator, list);
}

/* A cleared list keeps the capacity that it has grown to. */
static inline void list_clear(runner *self, gc_ref list) {
    array_clear_first(self->mutator, gc_load(list, LIST_ELEMENTS), gc_load_word(list, LIST_LENGTH));
    gc_store_word(list, LIST_LENGTH, 0);
}

static inline void list_refill(runner *self, gc_handle list, uint64_t items) {
    gc_ref elements = gc_load(gc_get(list), LIST_ELEMENTS);
    if (gc_load_word(gc_get(list), LIST_LENGTH) > 0)
        array_rewrite_first(self, elements, items);
    else
        list_fill_from(self, list, items, gc_slot_count(elements));
}

static const structure list_structure = {list_size,          list_create, list_fill,
                                         list_sample,        list_digest, list_release,
                                         list_release_items, list_clear,  list_refill};
