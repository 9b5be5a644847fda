/* Emptying sparse blocks. They are chosen, in batches, when a trace begins. The trace remembers
 * each slot that it finds referring to them, and so does each pause for the slots that it counts.
 * Once the trace is swept, each pause moves the objects of a few batches, and updates those slots.
 */
#include "gc/collectors/rc_immix/state.h"
#include "gc/core/weak.h"

/* Copying a batch takes about this share of a pause, and so may updating its slots. */
#define BATCH_SHARE 0.15
/* A batch is sized as if its objects had one slot for each this many bytes, or two units. */
#define BYTES_PER_UNIT 8
/* A batch has one block, or up to this many if the heap has this many for each. */
enum { MOST_BATCH_BLOCKS = 4, HEAP_BLOCKS_PER_BATCH_BLOCK = 512 };
/* Blocks are ranked by their fill, in steps of this size. */
#define STEP_BYTES GC_KIB

static size_t most_batch_bytes(const gc_config *config) {
    size_t blocks = config->max_bytes / GC_BLOCK_BYTES / HEAP_BLOCKS_PER_BATCH_BLOCK;
    return gc_min(gc_max(blocks, 1), MOST_BATCH_BLOCKS) * GC_BLOCK_BYTES;
}

/* A block that is left for lack of room is at least half full. */
static size_t worst_blocks(size_t bytes) {
    return bytes / (GC_BLOCK_BYTES / 2) + RC_CLASSES;
}

size_t rc_evacuation_blocks(const gc_config *config) {
    return worst_blocks(most_batch_bytes(config));
}

static bool is_used(const rc_space *space, size_t bit) {
    return bit < space->blocks.count * GC_BLOCK_WORDS && gc_bitmap_test(space->used, bit);
}

/* Returns the block's bytes in use, or 0 if it is not to be chosen. An object may cross a boundary
 * that has used words on both sides. */
static size_t movable_bytes(const rc_space *space, size_t block) {
    uint32_t fill = space->fills[block];
    size_t first = block * GC_BLOCK_WORDS, end = first + GC_BLOCK_WORDS;
    if (fill & RC_TAKEN ||
        (fill & RC_SPANNED && ((is_used(space, first - 1) && is_used(space, first)) ||
                               (is_used(space, end - 1) && is_used(space, end)))))
        return 0;
    return fill & RC_FILL_BYTES;
}

/* Returns the least fill below which there are this many blocks to choose. Even a full block may be
 * chosen: the trace may find it mostly garbage, and its objects may fit into other blocks' holes.
 */
static size_t fill_limit(const rc_space *space, size_t wanted_blocks) {
    size_t blocks[GC_BLOCK_BYTES / STEP_BYTES + 1] = {0}, limit_bytes = 0;
    for (size_t block = 0; block < space->blocks.count; block++) {
        size_t bytes = movable_bytes(space, block);
        blocks[bytes / STEP_BYTES] += bytes > 0;
    }
    for (size_t found = 0; found < wanted_blocks && limit_bytes <= GC_BLOCK_BYTES;
         limit_bytes += STEP_BYTES)
        found += blocks[limit_bytes / STEP_BYTES];
    return limit_bytes;
}

void rc_choose_batches(rc_heap *heap, size_t wanted_blocks) {
    rc_space *space = &heap->space;
    uint64_t units = rc_pacer_units(&heap->pacer, BATCH_SHARE);
    size_t most_bytes = gc_min(units * BYTES_PER_UNIT, most_batch_bytes(&heap->base.config));
    size_t limit_bytes = wanted_blocks ? fill_limit(space, wanted_blocks) : 0, last = 0;
    for (size_t block = 0, found = 0; block < space->blocks.count && found < wanted_blocks;
         block++) {
        size_t bytes = movable_bytes(space, block);
        if (bytes == 0 || bytes >= limit_bytes)
            continue;
        if (last == 0 || heap->batches[last].bytes + bytes > most_bytes) {
            if (last == RC_MAX_BATCHES)
                break;
            heap->batches[++last].first_block = block;
            heap->batches[last].bytes = 0;
        }
        heap->batches[last].bytes += bytes;
        heap->batches[last].end_block = block + 1;
        space->batches[block] = (uint8_t)last;
        space->fills[block] |= RC_TAKEN;
        found++;
    }
    heap->next_batch = 1;
    heap->end_batch = last + 1;
    heap->most_batch_slots = gc_max(units, 2 * GC_BLOCK_WORDS);
    space->has_batches = last > 0;
}

static size_t slot_count(const rc_batch *batch) {
    return batch->slots.used_bytes / sizeof(gc_ref *);
}

static size_t batch_of(const rc_space *space, const void *address) {
    return (char *)address < space->blocks.base ? 0 : space->batches[rc_block_of(space, address)];
}

/* A slot that a mutator has changed since it was noted is in the log, and will be noted again. A
 * batch with too many slots stops taking them, and is given up. */
void rc_remember_slots(rc_heap *heap, rc_mutator *self) {
    if (self->slots.used_bytes == 0)
        return;
    pthread_mutex_lock(&heap->batch_lock);
    while (self->slots.used_bytes > 0) {
        gc_ref *slot = *(gc_ref **)gc_buffer_pop(&self->slots, sizeof(gc_ref *));
        size_t index = batch_of(&heap->space, __atomic_load_n(&slot->object, __ATOMIC_RELAXED));
        rc_batch *batch = &heap->batches[index];
        if (index == 0 || slot_count(batch) == heap->most_batch_slots)
            continue;
        gc_bitmap_mark(heap->space.remembered, rc_bit_of(&heap->space, slot), false);
        *(gc_ref **)gc_buffer_push(&heap->base, &batch->slots, sizeof(gc_ref *)) = slot;
    }
    pthread_mutex_unlock(&heap->batch_lock);
}

static void update(const rc_heap *heap, gc_ref *slot) {
    if (batch_of(&heap->space, slot->object) == heap->next_batch)
        slot->object = (gc_object *)((uintptr_t)gc_copy_of(gc_untagged(slot->object)) |
                                     ((uintptr_t)slot->object & GC_SLOT_TAG));
}

static void update_all(void *heap, gc_ref *refs, size_t count) {
    for (size_t i = 0; i < count; i++)
        update(heap, refs + i);
}

static void update_buffer(rc_heap *heap, const gc_buffer *refs) {
    update_all(heap, gc_buffer_refs(refs), gc_buffer_ref_count(refs));
}

static gc_object *move(rc_heap *heap, rc_mutator *self, gc_object *object) {
    size_t size = gc_header_size(object->header);
    if (size > GC_MAX_MEDIUM_BYTES)
        gc_move(object, rc_space_allocate_large(&heap->space, &self->allocator, size, 0));
    else {
        rc_place *place = rc_space_place_for(&heap->space, &self->allocator, size);
        place->cursor += gc_move(object, place->cursor);
    }
    return gc_copy_of(object);
}

/* Copies the block's objects, and lists them in `moved`. */
static void move_objects(rc_heap *heap, rc_mutator *self, size_t block, gc_buffer *moved) {
    const rc_space *space = &heap->space;
    size_t bit = block * GC_BLOCK_WORDS, end = bit + GC_BLOCK_WORDS;
    while ((bit = gc_bitmap_next(space->used, bit, end)) < end) {
        gc_object *object = (gc_object *)(space->blocks.base + bit * GC_WORD_BYTES);
        bit += gc_header_size(move(heap, self, object)->header) / GC_WORD_BYTES;
        rc_push(heap, moved, object);
    }
}

static void update_references(rc_heap *heap, const rc_batch *batch) {
    const rc_space *space = &heap->space;
    for (size_t i = 0; i < slot_count(batch); i++) {
        gc_ref *slot = ((gc_ref **)batch->slots.items)[i];
        if (gc_bitmap_test(space->remembered, rc_bit_of(space, slot)))
            update(heap, slot);
    }
    gc_visit_outside_refs(&heap->base, update_all, heap);
    for (unsigned i = 0; i < heap->base.config.threads; i++)
        update_buffer(heap, &rc_mutator_at(heap, i)->held);
    for (size_t i = 0; i < GC_LANES; i++)
        update_buffer(heap, &heap->dying.bag.lanes[i].items);
}

static size_t evacuate(rc_heap *heap, rc_mutator *self, const rc_batch *batch) {
    rc_space *space = &heap->space;
    gc_buffer *moved = &self->grey; /* no trace is using it */
    for (size_t block = batch->first_block; block < batch->end_block; block++)
        if (space->batches[block])
            move_objects(heap, self, block, moved);
    rc_allocator_record(&self->allocator, space);
    self->allocator.copied_bytes = 0; /* nothing was promoted */
    size_t units = slot_count(batch);
    for (size_t i = 0; i < gc_buffer_ref_count(moved); i++) {
        gc_object *copy = gc_copy_of(gc_buffer_refs(moved)[i].object);
        for (gc_ref *slot = copy->slots; slot < copy->slots + gc_header_slots(copy->header);
             slot++) {
            update(heap, slot);
            if (gc_untagged(slot->object))
                rc_note_slot(heap, self, slot, gc_untagged(slot->object));
        }
        units += 2 * (RC_OBJECT_UNITS + gc_header_slots(copy->header));
    }
    rc_remember_slots(heap, self);
    update_references(heap, batch);
    rc_freer freer = {0};
    while (moved->used_bytes > 0) {
        gc_object *object = rc_pop(moved);
        rc_free(space, &freer, object, gc_header_size(gc_copy_of(object)->header));
    }
    rc_freer_flush(space, &freer);
    heap->evacuated_bytes += freer.freed_bytes;
    return units + freer.freed_bytes / RC_BYTES_PER_UNIT;
}

size_t rc_finish_batch(rc_heap *heap, rc_mutator *self, bool gives_up) {
    rc_space *space = &heap->space;
    rc_batch *batch = &heap->batches[heap->next_batch];
    size_t units = batch->end_block - batch->first_block;
    if (!gives_up && slot_count(batch) < heap->most_batch_slots &&
        space->blocks.free_count >= worst_blocks(batch->bytes))
        units += evacuate(heap, self, batch);
    for (size_t block = batch->first_block; block < batch->end_block; block++) {
        if (space->batches[block])
            rc_space_release_block(space, block);
        space->batches[block] = 0;
    }
    batch->slots.used_bytes = 0;
    space->has_batches = ++heap->next_batch < heap->end_batch;
    rc_count_work(heap, units);
    return units;
}
