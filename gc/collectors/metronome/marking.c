/* Marking in bounded steps. No object is longer than a spine, and grey objects pass between a
 * thread's own stack and the shared one in packets, so no step's length depends on the heap.
 *
 * An object in a bare block holds no reference and has not moved, so it is marked without being
 * read. The marker also mends each reference to an object that the last sweep moved. Mutators only
 * ever store current references, so none is stale once marking ends. */
#include "gc/collectors/metronome/state.h"
#include "gc/core/os.h"
#include "gc/core/world.h"
#include "gc/mechanisms/arraylets.h"

#define PACKET_REFS ((size_t)256)
/* Moving a reference between stacks costs a fraction of visiting it. */
enum { REFS_MOVED_PER_WORD = 4 };
enum { QUEUE_SLOTS = 64, QUEUE_BATCHES = 32 };
enum { SOON_DEPTH = 3, SLOTS_PER_LINE = GC_CACHE_LINE_BYTES / sizeof(gc_ref) };

/* Waiting for the lock would put a thread to sleep for longer than a short quantum. */
static void lock_grey(metronome_heap *heap) {
    for (unsigned turns = 0; pthread_mutex_trylock(&heap->grey_lock) != 0;)
        gc_os_spin(&turns);
}

static void unlock_grey(metronome_heap *heap) {
    atomic_store(&heap->has_grey, heap->grey.used_bytes > 0);
    pthread_mutex_unlock(&heap->grey_lock);
}

/* The bottom of a stack is nearest the roots, and so leads to the most work. */
static void give(metronome_heap *heap, gc_buffer *own, size_t refs) {
    size_t bytes = refs * sizeof(gc_ref);
    if (bytes == 0)
        return;
    lock_grey(heap);
    memcpy(gc_buffer_push(&heap->base, &heap->grey, bytes), own->items, bytes);
    unlock_grey(heap);
    own->used_bytes -= bytes;
    memmove(own->items, own->items + bytes, own->used_bytes);
}

static void give_excess(metronome_heap *heap, gc_buffer *own) {
    if (gc_buffer_ref_count(own) >= 2 * PACKET_REFS)
        give(heap, own, gc_buffer_ref_count(own) - PACKET_REFS);
}

static bool has_work(metronome_heap *heap, gc_buffer *own) {
    if (own->used_bytes > 0 || !atomic_load(&heap->has_grey))
        return own->used_bytes > 0;
    lock_grey(heap);
    size_t bytes = gc_min((gc_buffer_ref_count(&heap->grey) + 1) / 2, PACKET_REFS) * sizeof(gc_ref);
    if (bytes > 0)
        memcpy(gc_buffer_push(&heap->base, own, bytes), gc_buffer_pop(&heap->grey, bytes), bytes);
    unlock_grey(heap);
    return bytes > 0;
}

/* `object` must not be forwarded. */
GC_INLINE void shade(metronome_heap *heap, gc_mutator *self, gc_object *object, bool shared) {
    if (!gc_cell_space_mark(&heap->space, object, shared))
        return;
    size_t size = gc_header_size(object->header);
    ((metronome_mutator *)self)->marked_bytes += gc_cell_size(gc_spine_size(size));
    if (gc_header_slots(object->header) > 0 || gc_is_split(size))
        gc_buffer_push_ref(&heap->base, &self->work, (gc_ref){object});
}

void metronome_shade(gc_mutator *mutator, gc_ref ref) {
    metronome_heap *heap = (metronome_heap *)mutator->heap;
    uint64_t header = ref.object->header;
    shade(heap, mutator, header & GC_HEADER_FORWARDED ? gc_forwardee(header) : ref.object, true);
    give_excess(heap, &mutator->work);
}

void metronome_shade_all(gc_mutator *mutator, const gc_ref *slots, size_t count) {
    for (const gc_ref *slot = slots; slot < slots + count; slot++)
        if (slot->object)
            metronome_shade(mutator, *slot);
}

/* A batch is a set of bare (pointer-free) objects whose marks are in the same bitmap word. */
typedef struct bare_batch {
    size_t word;
    uint64_t bits;
} bare_batch;

/* Slots wait in line while their objects are fetched, and batches while their marks are, so that
 * cache misses overlap. */
typedef struct slot_queue {
    gc_ref *slots[QUEUE_SLOTS];
    size_t first, end;
    bare_batch batches[QUEUE_BATCHES];
    size_t first_batch, end_batch;
} slot_queue;

GC_INLINE size_t class_at(const metronome_heap *heap, size_t mark_word) {
    return (size_t)gc_block_state(&heap->space.blocks, mark_word / GC_BLOCK_MARK_WORDS) -
           GC_BLOCK_FIRST_CLASS;
}

/* Relaxed order is enough: the end of the task publishes the marks. */
GC_INLINE void mark_next_batch(metronome_heap *heap, gc_mutator *self, slot_queue *queue,
                               bool shared) {
    bare_batch batch = queue->batches[queue->first_batch++ % QUEUE_BATCHES];
    uint64_t *word = &heap->space.marks[batch.word];
    uint64_t old = shared ? __atomic_fetch_or(word, batch.bits, __ATOMIC_RELAXED) : *word;
    if (!shared)
        *word = old | batch.bits;
    ((metronome_mutator *)self)->marked_bytes +=
        gc_bit_count(batch.bits & ~old) * gc_class_cell_size(class_at(heap, batch.word));
}

GC_INLINE void enqueue_batch(metronome_heap *heap, gc_mutator *self, slot_queue *queue,
                             bare_batch batch, bool shared) {
    if (batch.bits == 0)
        return;
    if (queue->end_batch - queue->first_batch == QUEUE_BATCHES)
        mark_next_batch(heap, self, queue, shared);
    queue->batches[queue->end_batch++ % QUEUE_BATCHES] = batch;
}

GC_INLINE void visit_next(metronome_heap *heap, gc_mutator *self, slot_queue *queue, bool shared) {
    gc_ref *slot = queue->slots[queue->first++ % QUEUE_SLOTS];
    gc_object *object = slot->object;
    if (GC_UNLIKELY(object->header & GC_HEADER_FORWARDED))
        slot->object = object = gc_forwardee(object->header);
    shade(heap, self, object, shared);
}

GC_INLINE void enqueue(metronome_heap *heap, gc_mutator *self, slot_queue *queue, gc_ref *slots,
                       size_t count, bool shared) {
    bare_batch batch = {SIZE_MAX, 0};
    for (gc_ref *slot = slots; slot < slots + count; slot++) {
        if (!slot->object)
            continue;
        size_t bit = gc_cell_space_bit(&heap->space, slot->object), word = bit / GC_BITS_PER_WORD;
        if (word != batch.word) {
            __builtin_prefetch(&heap->space.marks[word], 1);
            if (!gc_class_is_bare(class_at(heap, word))) {
                __builtin_prefetch(slot->object);
                if (queue->end - queue->first == QUEUE_SLOTS)
                    visit_next(heap, self, queue, shared);
                queue->slots[queue->end++ % QUEUE_SLOTS] = slot;
                continue;
            }
            enqueue_batch(heap, self, queue, batch, shared);
            batch = (bare_batch){word, 0};
        }
        batch.bits |= UINT64_C(1) << bit % GC_BITS_PER_WORD;
    }
    enqueue_batch(heap, self, queue, batch, shared);
}

/* Prefetches the slots of an object that is scanned soon, since marking fetched only its header. */
GC_INLINE void prefetch_soon_scanned(const gc_buffer *stack) {
    if (gc_buffer_ref_count(stack) < SOON_DEPTH)
        return;
    const gc_object *soon = gc_buffer_refs(stack)[gc_buffer_ref_count(stack) - SOON_DEPTH].object;
    size_t slots = gc_min(gc_header_slots(soon->header), QUEUE_SLOTS);
    for (size_t slot = SLOTS_PER_LINE; slot < slots; slot += SLOTS_PER_LINE)
        __builtin_prefetch(soon->slots + slot);
    __builtin_prefetch(soon->slots + slots);
}

/* A step is charged one word for each slot, and one for each header or batch that it reaches. */
GC_INLINE void scan_a_little(metronome_heap *heap, gc_mutator *self, bool shared) {
    slot_queue queue;
    queue.first = queue.end = queue.first_batch = queue.end_batch = 0;
    size_t words = 0;
    while (words + queue.end + queue.end_batch < METRONOME_STEP_WORDS) {
        if (self->work.used_bytes == 0) {
            if (queue.first == queue.end)
                break;
            visit_next(heap, self, &queue, shared);
            continue;
        }
        gc_object *object = ((gc_ref *)gc_buffer_pop(&self->work, sizeof(gc_ref)))->object;
        prefetch_soon_scanned(&self->work);
        size_t slots = gc_min(gc_header_slots(object->header), GC_PIECE_WORDS);
        size_t size = gc_header_size(object->header);
        enqueue(heap, self, &queue, object->slots, slots, shared);
        words += slots;
        if (GC_UNLIKELY(gc_is_split(size))) {
            enqueue(heap, self, &queue, gc_directory_slot(object, 0), gc_directory_count(size),
                    shared);
            words += gc_directory_count(size);
        }
    }
    while (queue.first < queue.end)
        visit_next(heap, self, &queue, shared);
    while (queue.first_batch < queue.end_batch)
        mark_next_batch(heap, self, &queue, shared);
    metronome_charge(heap, words + queue.end + queue.end_batch);
    give_excess(heap, &self->work);
}

/* Returns false once no other marker can have work to share. */
static bool await_work(metronome_heap *heap) {
    atomic_fetch_sub(&heap->busy_markers, 1);
    for (unsigned turns = 0; !atomic_load(&heap->has_grey) && atomic_load(&heap->busy_markers) > 0;)
        gc_os_spin(&turns);
    atomic_fetch_add(&heap->busy_markers, 1);
    return atomic_load(&heap->has_grey);
}

static void mark_task(gc_mutator *self, void *data, bool shared) {
    metronome_heap *heap = data;
    atomic_fetch_add(&heap->busy_markers, 1);
    while (metronome_may_go_on(heap)) {
        if (!has_work(heap, &self->work)) {
            if (!await_work(heap))
                break;
        } else if (!shared) {
            scan_a_little(heap, self, false);
        } else {
            scan_a_little(heap, self, true);
            if (!atomic_load(&heap->has_grey))
                give(heap, &self->work, gc_buffer_ref_count(&self->work) / 2);
        }
    }
    give(heap, &self->work, gc_buffer_ref_count(&self->work));
    atomic_fetch_sub(&heap->busy_markers, 1);
}

/* Takes over what one thread's barrier has shaded. False if no thread has any. */
static bool gather(metronome_heap *heap) {
    for (unsigned turn = 0; turn < heap->base.config.threads; turn++) {
        gc_buffer *shaded = &gc_mutator_at(&heap->base, heap->thread)->work;
        heap->thread = (heap->thread + 1) % heap->base.config.threads;
        if (shaded->used_bytes > 0) {
            metronome_charge(heap, turn + gc_buffer_ref_count(shaded) / REFS_MOVED_PER_WORD);
            give(heap, shaded, gc_buffer_ref_count(shaded));
            return true;
        }
    }
    metronome_charge(heap, heap->base.config.threads);
    return false;
}

bool metronome_mark(metronome_heap *heap, gc_mutator *self) {
    if (!has_work(heap, &self->work))
        return !gather(heap);
    scan_a_little(heap, self, false);
    if (has_work(heap, &self->work))
        gc_world_run(self, mark_task, heap, metronome_task_length(&heap->base));
    return false;
}

static void note_roots(metronome_heap *heap, const gc_ref *roots, size_t count) {
    if (count > 0)
        memcpy(gc_buffer_push(&heap->base, &heap->snapshot, count * sizeof *roots), roots,
               count * sizeof *roots);
    metronome_charge(heap, count / REFS_MOVED_PER_WORD);
}

/* Only this step grows with the number of threads, as stopping them does, and it just copies their
 * roots. From now on runs of cells are allocated black, so each thread drops its current ones. */
bool metronome_take_snapshot(metronome_heap *heap, gc_mutator *self) {
    (void)self;
    for (unsigned i = 0; i < heap->base.config.threads; i++) {
        metronome_mutator *each = metronome_mutator_at(heap, i);
        gc_mutator *owner = &each->cells.base;
        note_roots(heap, owner->roots, owner->root_count);
        note_roots(heap, gc_buffer_refs(&owner->dead), gc_buffer_ref_count(&owner->dead));
        for (size_t size_class = 0; size_class < GC_CLASS_COUNT; size_class++)
            metronome_drop_run(owner, &each->cells.cells.runs[size_class]);
        metronome_charge(heap, GC_CLASS_COUNT);
        each->marking = true;
        each->may_meet_stale = heap->emptied_blocks > 0;
    }
    return true;
}

static void mend(metronome_heap *heap, gc_ref *refs, size_t count) {
    for (size_t i = 0; i < count; i++)
        refs[i] = gc_current(refs[i]);
    metronome_charge(heap, 1 + 2 * count);
}

bool metronome_mend_roots(metronome_heap *heap, gc_mutator *self) {
    (void)self;
    gc_mutator *owner = gc_mutator_at(&heap->base, heap->thread);
    mend(heap, owner->roots, owner->root_count);
    mend(heap, gc_buffer_refs(&owner->dead), gc_buffer_ref_count(&owner->dead));
    return ++heap->thread == heap->base.config.threads;
}

bool metronome_shade_roots(metronome_heap *heap, gc_mutator *self) {
    size_t count = gc_min(gc_buffer_ref_count(&heap->snapshot), METRONOME_STEP_WORDS);
    gc_ref *roots = gc_buffer_pop(&heap->snapshot, count * sizeof *roots);
    for (size_t i = 0; i < count; i++) {
        gc_object *object = gc_current(roots[i]).object;
        if (object)
            shade(heap, self, object, false);
    }
    metronome_charge(heap, 2 * count);
    give_excess(heap, &self->work);
    return heap->snapshot.used_bytes == 0;
}

/* A dead object is kept, with all that it reaches, for its finalizer to see. */
bool metronome_find_dead(metronome_heap *heap, gc_mutator *self) {
    gc_mutator *owner = gc_mutator_at(&heap->base, heap->thread);
    gc_buffer *list = &owner->finalizable;
    size_t words = 1;
    for (; words < METRONOME_STEP_WORDS && heap->index < gc_buffer_ref_count(list); words += 2) {
        gc_ref *ref = &gc_buffer_refs(list)[heap->index];
        *ref = gc_current(*ref);
        if (gc_cell_space_survivor(&heap->space, ref->object)) {
            heap->index++;
            continue;
        }
        shade(heap, self, ref->object, false);
        gc_buffer_push_ref(&heap->base, &owner->dead, *ref);
        *ref = *(gc_ref *)gc_buffer_pop(list, sizeof *ref);
    }
    metronome_charge(heap, words);
    give_excess(heap, &self->work);
    if (heap->index < gc_buffer_ref_count(list))
        return false;
    heap->index = 0;
    return ++heap->thread == heap->base.config.threads;
}
