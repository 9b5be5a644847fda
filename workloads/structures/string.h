/* A string is one pointer-free object. */
#pragma once

#include "gc/gc.h"
#include "workloads/core/sites.h"
#include "workloads/core/text.h"
#include "workloads/core/workload.h"

#define STRING_SIZE gc_shape_size(0, TEXT_BYTES)

GC_INLINE void string_write(gc_ref string, uint64_t *random) {
    text t = text_from(random_next(random));
    gc_store_word(string, 0, t.words[0]);
    gc_store_word(string, 1, t.words[1]);
    gc_store_word(string, 2, t.words[2]);
}

/* Callers pass a local copy of the generator, which can then stay in a register, and do the
 * counting for a whole structure at once. */
GC_INLINE gc_ref string_create(gc_mutator *mutator, uint64_t *random) {
    gc_ref string = gc_alloc_uncounted(mutator, SITE_STRING, 0, TEXT_BYTES);
    string_write(string, random);
    return string;
}

GC_INLINE text string_text(gc_ref string) {
    return (text){{gc_load_word(string, 0), gc_load_word(string, 1), gc_load_word(string, 2)}};
}

GC_INLINE void runner_note_string(runner *self, gc_ref string) {
    runner_note(self, text_hash(string_text(string)));
}

GC_INLINE void runner_count_strings(runner *self, uint64_t strings) {
    self->strings += strings;
    self->objects += strings;
    gc_count(self->mutator, GC_ALLOCATED, 0, TEXT_BYTES, strings);
}
