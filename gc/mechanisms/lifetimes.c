#include "gc/mechanisms/lifetimes.h"

typedef struct sample {
    gc_ref ref;
    uint64_t point;
    gc_site site;
} sample;

static sample *samples_in(const gc_buffer *buffer) {
    return (sample *)buffer->items;
}

static size_t count_of(const gc_buffer *buffer) {
    return buffer->used_bytes / sizeof(sample);
}

/* The point is a hash of the stretch's number, so dead samples can be counted but not stored. */
static uint64_t point_in(const gc_lifetimes *lifetimes, uint64_t stretch) {
    uint64_t bits = (stretch + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 31) * UINT64_C(0xd6e8feb86659fd93);
    return stretch * lifetimes->stretch_bytes + ((bits >> 32) * lifetimes->stretch_bytes >> 32);
}

static uint64_t points_before(const gc_lifetimes *lifetimes, uint64_t position) {
    uint64_t stretch = position / lifetimes->stretch_bytes;
    return stretch + (point_in(lifetimes, stretch) < position);
}

static uint64_t position_of(const gc_mutator *mutator) {
    size_t buffered_bytes = (uintptr_t)mutator->buffer_end - (uintptr_t)mutator->cursor;
    return mutator->granted_bytes - buffered_bytes - mutator->sampler->unsampled_bytes;
}

void gc_sampler_start(gc_sampler *sampler, gc_mutator *mutator) {
    sampler->next_point = point_in(mutator->heap->lifetimes, 0);
    mutator->sampler = sampler;
}

void gc_sampler_free(gc_sampler *sampler) {
    gc_buffer_free(&sampler->young);
    gc_buffer_free(&sampler->old);
}

void gc_sample(gc_mutator *self, gc_object *object) {
    const gc_lifetimes *lifetimes = self->heap->lifetimes;
    gc_sampler *sampler = self->sampler;
    for (uint64_t end = position_of(self); sampler->next_point < end;) {
        *(sample *)gc_buffer_push(self->heap, &sampler->young, sizeof(sample)) =
            (sample){{object}, sampler->next_point, sampler->site};
        sampler->next_point =
            point_in(lifetimes, sampler->next_point / lifetimes->stretch_bytes + 1);
    }
}

size_t gc_bytes_until_sample(const gc_mutator *self) {
    return self->sampler->next_point - position_of(self);
}

void gc_lifetimes_flag(gc_heap *heap) {
    for (unsigned i = 0; i < heap->lifetimes->threads; i++) {
        const gc_buffer *young = &gc_mutator_at(heap, i)->sampler->young;
        for (size_t at = 0; at < count_of(young); at++)
            samples_in(young)[at].ref.object->header |= GC_HEADER_WATCHED;
    }
}

static gc_age_bin *bin_of(gc_lifetimes *lifetimes, uint64_t age_bytes) {
    return &lifetimes->curve[63 - __builtin_clzll(age_bytes)];
}

static void review_young(gc_mutator *owner, const gc_tracing *tracing) {
    gc_lifetimes *lifetimes = owner->heap->lifetimes;
    gc_sampler *sampler = owner->sampler;
    uint64_t now = position_of(owner);
    size_t kept = 0;
    for (size_t i = 0; i < count_of(&sampler->young); i++) {
        sample one = samples_in(&sampler->young)[i];
        one.ref.object = tracing->survivor(tracing->data, one.ref.object);
        if (i >= sampler->judged_young_bytes / sizeof one && one.point >= sampler->origin) {
            bin_of(lifetimes, now - one.point)->observed++;
            bin_of(lifetimes, now - one.point)->alive += one.ref.object != NULL;
        }
        if (!one.ref.object) {
            lifetimes->sites[one.site].died++;
        } else if (one.ref.object->header & GC_HEADER_OLD) {
            lifetimes->sites[one.site].promoted++;
            *(sample *)gc_buffer_push(owner->heap, &sampler->old, sizeof one) = one;
        } else {
            samples_in(&sampler->young)[kept++] = one;
        }
    }
    sampler->judged_young_bytes = sampler->young.used_bytes = kept * sizeof(sample);
}

static void review_all(gc_mutator *owner, const gc_tracing *tracing) {
    gc_lifetimes *lifetimes = owner->heap->lifetimes;
    gc_sampler *sampler = owner->sampler;
    uint64_t now = position_of(owner), span = now - sampler->origin;
    gc_buffer_move(owner->heap, &sampler->old, &sampler->young);
    sampler->judged_young_bytes = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count_of(&sampler->old); i++) {
        sample one = samples_in(&sampler->old)[i];
        one.ref.object = tracing->survivor(tracing->data, one.ref.object);
        if (one.ref.object && one.point >= sampler->origin) {
            bin_of(lifetimes, now - one.point)->alive++;
            samples_in(&sampler->old)[kept++] = one;
        }
    }
    sampler->old.used_bytes = kept * sizeof(sample);
    for (uint64_t age = 1; age <= span; age *= 2)
        bin_of(lifetimes, age)->observed +=
            points_before(lifetimes, now - age + 1) -
            points_before(lifetimes, now - gc_min(2 * age - 1, span));
}

void gc_lifetimes_review(gc_heap *heap, const gc_tracing *tracing) {
    for (unsigned i = 0; i < heap->lifetimes->threads; i++)
        (tracing->young_only ? review_young : review_all)(gc_mutator_at(heap, i), tracing);
}

void gc_lifetimes_keep_young(gc_heap *heap, const char *start, size_t bytes) {
    for (unsigned i = 0; i < heap->lifetimes->threads; i++) {
        gc_sampler *sampler = gc_mutator_at(heap, i)->sampler;
        size_t kept = 0;
        for (size_t at = 0; at < count_of(&sampler->old); at++) {
            sample one = samples_in(&sampler->old)[at];
            if ((uintptr_t)one.ref.object - (uintptr_t)start < bytes)
                *(sample *)gc_buffer_push(heap, &sampler->young, sizeof one) = one;
            else
                samples_in(&sampler->old)[kept++] = one;
        }
        sampler->old.used_bytes = kept * sizeof(sample);
        sampler->judged_young_bytes = sampler->young.used_bytes;
    }
}

/* Call this only after a major collection, when all samples are old. */
void gc_lifetimes_visit(gc_heap *heap, gc_refs_visitor *visit, void *data) {
    for (unsigned i = 0; i < heap->lifetimes->threads; i++) {
        const gc_buffer *old = &gc_mutator_at(heap, i)->sampler->old;
        for (size_t at = 0; at < count_of(old); at++)
            visit(data, &samples_in(old)[at].ref, 1);
    }
}

void gc_lifetimes_restart(gc_heap *heap) {
    for (unsigned i = 0; i < heap->lifetimes->threads; i++)
        gc_mutator_at(heap, i)->sampler->origin = position_of(gc_mutator_at(heap, i));
}
