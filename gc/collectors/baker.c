/* Baker's incremental copying collector (1978). A flip stops the world and copies what the roots
 * hold. Mutators then copy the rest: a little for each buffer that they allocate, and one object
 * whenever they load a reference to from-space, which traps. A second pause releases from-space.
 *
 * Invariant: mutators hold references to to-space only. So from-space never changes, and new
 * objects, which fill to-space from its top, need no scanning. One lock orders all copying.
 *
 * A trap can't wait for memory, so room is kept for all of from-space until the cycle ends. If
 * allocation reaches that reserve, the rest is copied in one pause, of the kind `fallback`. */
#include "gc/collectors/baker.h"

#include "gc/core/os.h"
#include "gc/core/weak.h"
#include "gc/mechanisms/copy.h"

#define MOST_BUFFER_BYTES (32 * GC_KIB)
enum { LEAST_BUFFERS_PER_THREAD = 256 };
/* A trap storm has millions of traps, so one thread's traps within this time are reported as one
 * pause of their total length. No time is lost or added, and none is shifted by more than this. */
#define BURST_NS UINT64_C(50000)

enum { OPTION_WORK };

static const gc_option options[] = {
    [OPTION_WORK] = {.name = "work",
                     .type = GC_OPTION_COUNT,
                     .help = "The words scanned for each word allocated",
                     .min = 1,
                     .max = 1024,
                     .preset = 4},
    {0},
};

typedef struct baker_heap {
    gc_heap base;
    baker_from_space from;
    char *to_space, *other_space;
    size_t half_bytes, max_half_bytes;

    _Alignas(GC_CACHE_LINE_BYTES) pthread_mutex_t lock;
    size_t copied_bytes, scanned_bytes, scanned_slots; /* slots: of the object being scanned */
    size_t new_bytes;                                  /* taken from the top of to-space */
    size_t from_low_bytes, from_high_bytes;            /* in use at the two ends of from-space */

    size_t used_bytes;
    uint64_t allocated_bytes, allocated_at_flip_bytes, traps, trap_ns;
} baker_heap;

__thread const baker_from_space *baker_own_from_space;
static __thread baker_mutator *own_mutator;

static bool is_copying(const baker_heap *heap) {
    return heap->from.bytes > 0;
}

static bool is_in_from_space(const baker_heap *heap, const gc_object *object) {
    return (uintptr_t)object - heap->from.base < heap->from.bytes;
}

/* The copying functions need the lock, or a pause. */

static gc_object *evacuate(baker_heap *heap, gc_object *object) {
    if (!(object->header & GC_HEADER_FORWARDED))
        heap->copied_bytes += gc_move(object, heap->to_space + heap->copied_bytes);
    return gc_forwardee(object->header);
}

/* If a mutator has stored into the slot meanwhile, what it stored stays. */
static gc_object *mend(baker_heap *heap, gc_ref *slot, gc_object *object) {
    gc_object *copy = evacuate(heap, object);
    __atomic_compare_exchange_n(&slot->object, &object, copy, false, __ATOMIC_RELEASE,
                                __ATOMIC_RELAXED);
    return copy;
}

static void mend_all(baker_heap *heap, gc_ref *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gc_object *object = __atomic_load_n(&slots[i].object, __ATOMIC_RELAXED);
        if (is_in_from_space(heap, object))
            mend(heap, slots + i, object);
    }
}

/* Scans about `words` words of to-space. Returns true once nothing is left to scan. */
static bool scan(baker_heap *heap, size_t words) {
    for (size_t done = 0; done < words && heap->scanned_bytes < heap->copied_bytes;) {
        gc_object *object = (gc_object *)(heap->to_space + heap->scanned_bytes);
        size_t slots = gc_header_slots(object->header), size = gc_header_size(object->header);
        size_t count = gc_min(slots - heap->scanned_slots, words - done);
        mend_all(heap, object->slots + heap->scanned_slots, count);
        done += count;
        if ((heap->scanned_slots += count) == slots) {
            done += size / GC_WORD_BYTES - slots;
            heap->scanned_bytes += size;
            heap->scanned_slots = 0;
        }
    }
    return heap->scanned_bytes == heap->copied_bytes;
}

/* Mutators */

/* This spins, since sleeping on the lock would cost many times as much as a trap. */
static void lock(baker_heap *heap) {
    for (unsigned turns = 0; pthread_mutex_trylock(&heap->lock) != 0;)
        gc_os_spin(&turns);
}

static void report(const baker_heap *heap, const gc_interruption *interruption) {
    if (heap->base.config.listener.interrupted)
        heap->base.config.listener.interrupted(interruption);
}

static void report_traps(const baker_heap *heap, baker_mutator *owner) {
    if (owner->traps.by_traps)
        report(heap, &owner->traps);
    owner->traps.by_traps = false;
}

gc_object *baker_trap(const gc_ref *slot, gc_object *object) {
    baker_mutator *self = own_mutator;
    baker_heap *heap = (baker_heap *)self->base.heap;
    uint64_t start_ns = gc_heap_now_ns(&heap->base);
    lock(heap);
    gc_object *copy = mend(heap, (gc_ref *)slot, object);
    if (start_ns - self->traps.start_ns > BURST_NS)
        report_traps(heap, self);
    if (!self->traps.by_traps)
        self->traps = (gc_interruption){start_ns, start_ns, self->base.index, true};
    uint64_t length_ns = gc_heap_now_ns(&heap->base) - start_ns;
    self->traps.end_ns += length_ns;
    heap->trap_ns += length_ns;
    heap->traps++;
    pthread_mutex_unlock(&heap->lock);
    return copy;
}

static uint64_t work_ratio(const baker_heap *heap) {
    return heap->base.config.options[OPTION_WORK].number;
}

static size_t room_bytes(const baker_heap *heap) {
    size_t kept_bytes =
        is_copying(heap) ? heap->from_low_bytes + heap->from_high_bytes : heap->copied_bytes;
    return heap->half_bytes - kept_bytes - heap->new_bytes;
}

static gc_object *take(baker_heap *heap, gc_mutator *self, size_t size) {
    size_t buffer_bytes = heap->half_bytes / heap->base.config.threads / LEAST_BUFFERS_PER_THREAD;
    buffer_bytes = gc_round_up(gc_min(buffer_bytes, MOST_BUFFER_BYTES), GC_CACHE_LINE_BYTES);
    bool is_beside = size > buffer_bytes / 8;
    size_t bytes = gc_min(is_beside ? size : buffer_bytes, room_bytes(heap));
    if (bytes < size)
        return NULL;
    heap->new_bytes += bytes;
    char *start = heap->to_space + heap->max_half_bytes - heap->new_bytes;
    if (is_beside) {
        self->granted_bytes += size;
        return (gc_object *)start;
    }
    gc_grant_buffer(self, start, bytes);
    return gc_take_from_buffer(self, size);
}

/* A cycle starts with 1 / (work + 1) of a semispace free, so it ends in time even if all lives. */
static gc_object *allocate(gc_mutator *self, size_t size) {
    baker_heap *heap = (baker_heap *)self->heap;
    gc_object *object = gc_take_from_buffer(self, size);
    if (object || heap->base.in_pause)
        return object ? object : take(heap, self, size);
    gc_interruption increment = {.thread = self->index};
    if (is_copying(heap))
        increment.start_ns = gc_heap_now_ns(&heap->base);
    lock(heap);
    size_t new_bytes = heap->new_bytes;
    object = take(heap, self, size);
    if (is_copying(heap)) {
        report_traps(heap, (baker_mutator *)self);
        self->wants_collection =
            scan(heap, (heap->new_bytes - new_bytes) / GC_WORD_BYTES * work_ratio(heap));
        increment.end_ns = gc_heap_now_ns(&heap->base);
        report(heap, &increment);
    } else {
        self->wants_collection = room_bytes(heap) <= heap->half_bytes / (work_ratio(heap) + 1);
    }
    pthread_mutex_unlock(&heap->lock);
    return object;
}

static void attach(gc_mutator *mutator) {
    own_mutator = (baker_mutator *)mutator;
    baker_own_from_space = &((baker_heap *)mutator->heap)->from;
}

/* A finalizer is a mutator, and must not see from-space. */
static void finalize_all(gc_mutator *self) {
    baker_heap *heap = (baker_heap *)self->heap;
    lock(heap);
    mend_all(heap, gc_buffer_refs(&self->finalizable), gc_buffer_ref_count(&self->finalizable));
    pthread_mutex_unlock(&heap->lock);
}

/* Pauses */

static void mend_roots(baker_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        gc_mutator *owner = gc_mutator_at(&heap->base, i);
        mend_all(heap, owner->roots, owner->root_count);
        mend_all(heap, gc_buffer_refs(&owner->dead), gc_buffer_ref_count(&owner->dead));
    }
}

static void flip(baker_heap *heap) {
    char *from_space = heap->to_space;
    heap->to_space = heap->other_space;
    heap->other_space = from_space;
    heap->from = (baker_from_space){(uintptr_t)from_space, heap->max_half_bytes};
    heap->from_low_bytes = heap->copied_bytes;
    heap->from_high_bytes = heap->new_bytes;
    heap->copied_bytes = heap->scanned_bytes = heap->new_bytes = 0;
    heap->allocated_at_flip_bytes = heap->allocated_bytes;
    mend_roots(heap);
}

static gc_object *survivor(void *heap, gc_object *object) {
    return is_in_from_space(heap, object) ? gc_copy_of(object) : object;
}

static void release(baker_heap *heap) {
    scan(heap, SIZE_MAX);
    if (gc_find_dead_finalizable(&heap->base, &(gc_tracing){.survivor = survivor, .data = heap})) {
        mend_roots(heap);
        scan(heap, SIZE_MAX);
    }
    gc_poison(&heap->base, heap->other_space, heap->from_low_bytes);
    gc_poison(&heap->base, heap->other_space + heap->max_half_bytes - heap->from_high_bytes,
              heap->from_high_bytes);
    heap->from.bytes = 0;
    heap->used_bytes = heap->copied_bytes + heap->allocated_bytes - heap->allocated_at_flip_bytes;
}

static gc_usage usage(const gc_heap *base) {
    const baker_heap *heap = (const baker_heap *)base;
    return (gc_usage){.used_bytes = heap->used_bytes, .usable_bytes = heap->half_bytes};
}

static void report_all_traps(baker_heap *heap) {
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        report_traps(heap, (baker_mutator *)gc_mutator_at(&heap->base, i));
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    baker_heap *heap = (baker_heap *)self->heap;
    bool starved = heap->base.starved;
    report_all_traps(heap);
    uint64_t allocated_bytes = gc_heap_allocated_bytes(&heap->base);
    heap->used_bytes += allocated_bytes - heap->allocated_bytes;
    heap->allocated_bytes = allocated_bytes;
    if (is_copying(heap)) {
        bool is_late = starved && heap->scanned_bytes < heap->copied_bytes;
        release(heap);
        if (effort == GC_EFFORT_USUAL &&
            !gc_heap_looks_too_small(&heap->base, usage(&heap->base), heap->copied_bytes))
            return is_late ? GC_CYCLE_FALLBACK : GC_CYCLE_RELEASE;
    } else if (effort == GC_EFFORT_USUAL && !starved) {
        flip(heap);
        return GC_CYCLE_FLIP;
    }
    flip(heap);
    release(heap);
    return starved ? GC_CYCLE_FULL_FALLBACK : GC_CYCLE_FULL;
}

/* The heap */

static size_t half_of(const gc_heap *heap, size_t bytes) {
    return gc_heap_units(heap, bytes, 2 * heap->page_bytes, 0) * heap->page_bytes;
}

static void init(gc_heap *base) {
    baker_heap *heap = (baker_heap *)base;
    base->has_forwarding = true;
    heap->max_half_bytes = half_of(base, base->config.max_bytes);
    heap->to_space = gc_heap_carve(base, heap->max_half_bytes);
    heap->other_space = gc_heap_carve(base, heap->max_half_bytes);
    pthread_mutex_init(&heap->lock, NULL);
}

static void resize(gc_heap *heap, size_t bytes) {
    ((baker_heap *)heap)->half_bytes = half_of(heap, bytes);
}

static void totals(gc_heap *base, gc_totals *out) {
    baker_heap *heap = (baker_heap *)base;
    report_all_traps(heap);
    out->statistics[0] = (gc_statistic){"traps", heap->traps, true};
    out->statistics[1] = (gc_statistic){"trap_ns", heap->trap_ns, true};
}

const gc_collector gc_baker = {
    .name = "baker",
    .help = "Copies a little at each allocation, and whatever a mutator is about to touch",
    .options = options,
    .reclamation = GC_TRACING,
    .heap_struct_bytes = sizeof(baker_heap),
    .mutator_struct_bytes = sizeof(baker_mutator),
    .init = init,
    .resize = resize,
    .allocate = allocate,
    .collect = collect,
    .usage = usage,
    .attach = attach,
    .finalize_all = finalize_all,
    .totals = totals,
};
