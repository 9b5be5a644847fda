/* A fixed array of strings. */
#pragma once

#include "workloads/structures/structure.h"

static inline structure_size array_size(uint64_t items) {
    uint64_t bytes = gc_shape_size(items, 0) + items * STRING_SIZE;
    return (structure_size){bytes, bytes, 1 + items, 3 * (1 + items)};
}

static inline gc_ref array_create(runner *self, uint64_t items) {
    self->objects++;
    return gc_alloc(self->mutator, SITE_ARRAY, items, 0);
}

static inline void array_fill(runner *self, gc_handle array, uint64_t items) {
    gc_mutator *mutator = self->mutator;
    uint64_t random = self->random;
    for (size_t i = 0; i < items; i++) {
        gc_ref string = string_create(mutator, &random);
        gc_store(mutator, gc_get(array), i, string);
    }
    self->random = random;
    runner_count_strings(self, items);
}

/* These serve lists too, which use only the first `count` slots of their array. */

GC_INLINE void array_sample_first(runner *self, gc_ref array, size_t count) {
    runner_note(self, count);
    if (count > 0)
        runner_note_string(self, gc_load(array, count - 1));
}

GC_INLINE void array_digest_first(runner *self, gc_ref array, size_t count) {
    runner_note(self, count);
    for (size_t i = 0; i < count; i++)
        runner_note_string(self, gc_load(array, i));
}

GC_INLINE void array_release_strings(gc_mutator *mutator, gc_ref array, size_t count) {
    for (size_t i = 0; i < count; i++)
        gc_release_uncounted(gc_load(array, i));
    gc_count(mutator, GC_RELEASED, 0, TEXT_BYTES, count);
}

GC_INLINE void array_clear_first(gc_mutator *mutator, gc_ref array, size_t count) {
    for (size_t i = 0; i < count; i++)
        gc_store(mutator, array, i, GC_NULL);
}

GC_INLINE void array_rewrite_first(runner *self, gc_ref array, size_t count) {
    uint64_t random = self->random;
    for (size_t i = 0; i < count; i++)
        string_write(gc_load(array, i), &random);
    self->random = random;
    self->strings += count;
}

static inline void array_sample(runner *self, gc_ref array) {
    array_sample_first(self, array, gc_slot_count(array));
}

static inline void array_digest(runner *self, gc_ref array) {
    array_digest_first(self, array, gc_slot_count(array));
}

static inline void array_release_items(runner *self, gc_ref array) {
    array_release_strings(self->mutator, array, gc_slot_count(array));
}

static inline void array_release(runner *self, gc_ref array) {
    array_release_items(self, array);
    gc_release(self->mutator, array);
}

static inline void array_clear(runner *self, gc_ref array) {
    array_clear_first(self->mutator, array, gc_slot_count(array));
}

static inline void array_refill(runner *self, gc_handle array, uint64_t items) {
    if (items > 0 && !gc_is_null(gc_load(gc_get(array), 0)))
        array_rewrite_first(self, gc_get(array), items);
    else
        array_fill(self, array, items);
}

static const structure array_structure = {array_size,          array_create, array_fill,
                                          array_sample,        array_digest, array_release,
                                          array_release_items, array_clear,  array_refill};
