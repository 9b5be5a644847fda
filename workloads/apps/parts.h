/* What the apps are built from: blobs of words, and small trees whose leaves are data. */
#pragma once

#include "workloads/core/release.h"
#include "workloads/structures/string.h"

#define APP_LIVE_BYTES (UINT64_C(32) << 20)

GC_INLINE size_t blob_size(size_t words) {
    return gc_shape_size(0, words * GC_WORD_BYTES);
}

/* Makes a pointer-free object, whose words count up from `first`. */
GC_INLINE gc_ref blob_create(runner *self, gc_site site, size_t words, uint64_t first) {
    gc_ref blob = gc_alloc(self->mutator, site, 0, words * GC_WORD_BYTES);
    for (size_t i = 0; i < words; i++)
        gc_store_word(blob, i, first + i);
    self->objects++;
    return blob;
}

GC_INLINE uint64_t blob_last(gc_ref blob) {
    return gc_load_word(blob, gc_byte_count(blob) / GC_WORD_BYTES - 1);
}

GC_INLINE void blob_digest(runner *self, gc_ref blob) {
    runner_note(self, gc_load_word(blob, 0) * 3 + blob_last(blob));
}

/* Returns a string that is counted as one. */
GC_INLINE gc_ref app_string(runner *self) {
    runner_count_strings(self, 1);
    return string_create(self->mutator, &self->random);
}

/* A payload is a full binary tree. Each of its lowest nodes holds a string and a blob. */
enum { PAYLOAD_LEVELS = 4, PAYLOAD_BLOB_WORDS = 10 };
enum { PAYLOAD_TWIGS = 1 << (PAYLOAD_LEVELS - 1), PAYLOAD_OBJECTS = 4 * PAYLOAD_TWIGS - 1 };
#define PAYLOAD_BYTES                                                                              \
    ((2 * PAYLOAD_TWIGS - 1) * gc_shape_size(2, 0) +                                               \
     PAYLOAD_TWIGS * (STRING_SIZE + blob_size(PAYLOAD_BLOB_WORDS)))

gc_ref payload_create(runner *self);
void payload_digest(runner *self, gc_ref payload);
void payload_release(runner *self, gc_ref payload);

/* The why_unscoped of every app. */
const char *app_why_unscoped(const work *work);
