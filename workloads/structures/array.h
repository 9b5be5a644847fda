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

/* These three serve lists too, which use only the first `count` slots of their array. */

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

GC_INLINE void array_release_first(gc_mutator *mutator, gc_ref array, size_t count) {
    for (size_t i = 0; i < count; i++)
        gc_release_uncounted(gc_load(array, i));
    gc_count(mutator, GC_RELEASED, 0, TEXT_BYTES, count);
    gc_release(mutator, array);
}

static inline void array_sample(runner *self, gc_ref array) {
    array_sample_first(self, array, gc_slot_count(array));
}

static inline void array_digest(runner *self, gc_ref array) {
    array_digest_first(self, array, gc_slot_count(array));
}

static inline void array_release(runner *self, gc_ref array) {
    array_release_first(self->mutator, array, gc_slot_count(array));
}

static const structure array_structure = {array_size,   array_create, array_fill,
                                          array_sample, array_digest, array_release};
