#include "gc/collectors/beltway/increments.h"

#include "gc/mechanisms/tracer.h"

#include <assert.h>

enum { BLOCK_SMALL = GC_BLOCK_OWNER_STATES, BLOCK_LARGE };

/* Stores without allocation would grow a log for ever, so at this fraction of the heap the barrier
 * requests a collection. */
enum { FULL_LOG_FRACTION = 16 };

/* The rank shows whether the slot's block has been collected since. */
typedef struct remembered_slot {
    gc_ref *slot;
    uint64_t rank;
} remembered_slot;

static beltway_mutator *mutator_at(const increment_heap *heap, size_t index) {
    return (beltway_mutator *)gc_mutator_at(&heap->base, index);
}

GC_INLINE size_t block_of(const increment_heap *heap, const void *address) {
    return gc_block_offset(&heap->blocks, address) / GC_BLOCK_BYTES;
}

static size_t blocks_in(const gc_heap *heap, size_t bytes) {
    size_t unit_bytes = GC_BLOCK_BYTES + GC_BLOCK_TABLE_BYTES + sizeof(uint64_t) +
                        sizeof(block_contents) + GC_BLOCK_MARK_WORDS * sizeof(uint64_t);
    return gc_heap_units(heap, bytes, unit_bytes, GC_BLOCK_SPACE_REGIONS + 3);
}

void increments_init(increment_heap *heap) {
    gc_heap *base = &heap->base;
    size_t count = blocks_in(base, base->config.max_bytes);
    gc_block_space_init(&heap->blocks, base, count);
    heap->ranks = gc_heap_carve(base, count * sizeof *heap->ranks);
    heap->contents = gc_heap_carve(base, count * sizeof *heap->contents);
    heap->marks.base = heap->blocks.base;
    heap->marks.bits = gc_heap_carve(base, count * GC_BLOCK_MARK_WORDS * sizeof(uint64_t));
    for (unsigned i = 0; i < gc_mutator_records(base); i++) {
        mutator_at(heap, i)->ranked.blocks = heap->blocks.base;
        mutator_at(heap, i)->ranked.ranks = heap->ranks;
    }
}

static void reset_rovers(increment_heap *heap) {
    for (unsigned i = 0; i < gc_mutator_records(&heap->base); i++)
        gc_block_rover_reset(&heap->blocks, &mutator_at(heap, i)->rover,
                             gc_mutator_at(&heap->base, i));
}

void increments_resize(increment_heap *heap, size_t bytes) {
    gc_block_space_grow(&heap->blocks, blocks_in(&heap->base, bytes));
    reset_rovers(heap);
}

void increments_destroy(increment_heap *heap) {
    for (size_t i = 0; i < increment_count(heap); i++)
        gc_buffer_free(&increment_at(heap, i)->remembered);
    gc_buffer_free(&heap->increments);
    for (unsigned i = 0; i < gc_mutator_records(&heap->base); i++)
        gc_buffer_free(&mutator_at(heap, i)->ranked.log);
}

/* Belts */

static uint64_t rank_of_ticket(const belt *on, uint64_t ticket) {
    return on->number << 32 | ticket / on->increment_blocks;
}

static uint64_t join(belt *onto, size_t blocks) {
    return rank_of_ticket(onto, atomic_fetch_add(&onto->tickets, blocks));
}

uint64_t belt_open_rank(const belt *each) {
    return rank_of_ticket(each, each->tickets);
}

void belt_close_increment(belt *each) {
    each->tickets = (each->tickets / each->increment_blocks + 1) * each->increment_blocks;
}

static void set_ranks(increment_heap *heap, size_t first, size_t count, uint64_t rank) {
    for (size_t block = first; block < first + count; block++)
        __atomic_store_n(&heap->ranks[block], rank, __ATOMIC_RELAXED);
}

static size_t take_block(increment_heap *heap, beltway_mutator *self, belt *onto) {
    size_t block = gc_block_take(&heap->blocks, &self->rover, 0, BLOCK_SMALL);
    if (block != GC_NO_BLOCK)
        set_ranks(heap, block, 1, join(onto, 1));
    return block;
}

/* Mutators */

void gc_remember_across(gc_mutator *mutator, gc_ref *slot) {
    gc_ranked_mutator *self = (gc_ranked_mutator *)mutator;
    gc_log_slot(self, slot);
    const gc_heap *heap = mutator->heap;
    if (GC_UNLIKELY(self->log.used_bytes * heap->config.threads >
                    heap->size_bytes / FULL_LOG_FRACTION) &&
        !mutator->wants_collection) {
        mutator->wants_collection = true;
        gc_world_arm(mutator);
    }
}

/* The fast path records no sizes, so assume that the block holds objects up to medium size. */
static void end_allocating(beltway_mutator *self) {
    gc_retire_buffer(&self->ranked.base);
    uint64_t allocated_bytes = self->ranked.base.granted_bytes;
    if (self->allocating)
        *self->allocating = (block_contents){
            (uint32_t)(allocated_bytes - self->allocated_before_bytes), GC_MAX_MEDIUM_BYTES};
    self->allocating = NULL;
    self->allocated_before_bytes = allocated_bytes;
}

gc_object *increments_allocate_small(increment_heap *heap, belt *onto, gc_mutator *mutator,
                                     size_t size) {
    beltway_mutator *self = (beltway_mutator *)mutator;
    size_t block = take_block(heap, self, onto);
    if (block == GC_NO_BLOCK)
        return NULL;
    end_allocating(self);
    self->allocating = &heap->contents[block];
    gc_grant_buffer(mutator, gc_block_start(&heap->blocks, block), GC_BLOCK_BYTES);
    return gc_take_from_buffer(mutator, size);
}

gc_object *increments_allocate_large(increment_heap *heap, belt *onto, gc_mutator *self,
                                     size_t size, size_t keep_free) {
    size_t block = gc_block_take_run(&heap->blocks, size, keep_free, BLOCK_LARGE);
    if (block == GC_NO_BLOCK)
        return NULL;
    size_t count = gc_blocks_for(size);
    set_ranks(heap, block, count, join(onto, count));
    self->granted_bytes += count * GC_BLOCK_BYTES;
    ((beltway_mutator *)self)->allocated_before_bytes += count * GC_BLOCK_BYTES;
    return (gc_object *)gc_block_start(&heap->blocks, block);
}

/* The list of increments */

/* Finds the increment of this rank, or adds it. `*hint` is the index of the last one found. */
static increment *find(increment_heap *heap, uint64_t rank, size_t *hint) {
    size_t count = increment_count(heap), low = 0;
    if (*hint < count && increment_at(heap, *hint)->rank == rank)
        return increment_at(heap, *hint);
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (increment_at(heap, middle)->rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || increment_at(heap, low)->rank != rank) {
        gc_buffer_push(&heap->base, &heap->increments, sizeof(increment));
        memmove(increment_at(heap, low + 1), increment_at(heap, low),
                (count - low) * sizeof(increment));
        *increment_at(heap, low) = (increment){.rank = rank};
    }
    *hint = low;
    return increment_at(heap, low);
}

static void sort_log(increment_heap *heap, gc_ranked_mutator *owner) {
    gc_ref **slots = (gc_ref **)owner->log.items;
    size_t hint = 0;
    for (size_t i = 0; i < owner->log.used_bytes / sizeof(gc_ref *); i++) {
        if (!gc_is_collected_sooner(owner, slots[i]))
            continue;
        increment *target = find(heap, gc_rank_of(owner, slots[i]->object), &hint);
        *(remembered_slot *)gc_buffer_push(&heap->base, &target->remembered,
                                           sizeof(remembered_slot)) =
            (remembered_slot){slots[i], gc_rank_of(owner, slots[i])};
    }
    owner->log.used_bytes = 0;
}

void increments_survey(increment_heap *heap) {
    reset_rovers(heap);
    for (unsigned i = 0; i < gc_mutator_records(&heap->base); i++) {
        end_allocating(mutator_at(heap, i));
        sort_log(heap, &mutator_at(heap, i)->ranked);
    }
    for (size_t i = 0; i < increment_count(heap); i++) {
        increment *each = increment_at(heap, i);
        *each = (increment){.rank = each->rank, .remembered = each->remembered};
    }
    for (size_t block = 0, hint = 0; block < heap->blocks.count; block++) {
        if (heap->ranks[block] == 0)
            continue;
        increment *each = find(heap, heap->ranks[block], &hint);
        each->blocks++;
        if (gc_block_state(&heap->blocks, block) != BLOCK_SMALL) {
            each->large_bytes += GC_BLOCK_BYTES;
            continue;
        }
        each->small_bytes += heap->contents[block].bytes;
        each->widest_bytes = gc_max(each->widest_bytes, heap->contents[block].widest_bytes);
    }
}

/* A block is abandoned only when an object doesn't fit, and each thread has one open. */
size_t increments_blocks_to_copy(const increment_heap *heap, size_t bytes, size_t widest_bytes) {
    unsigned copiers = gc_mutator_records(&heap->base);
    return gc_blocks_with_credit(bytes / (GC_BLOCK_BYTES - widest_bytes) + copiers, copiers);
}

/* Collecting one increment */

static void end_copying(increment_heap *heap, beltway_mutator *self) {
    if (self->copying) {
        char *start = gc_block_start(&heap->blocks, (size_t)(self->copying - heap->contents));
        size_t bytes = (size_t)(self->copies.cursor - start);
        *self->copying = (block_contents){(uint32_t)bytes, (uint32_t)self->widest_bytes};
        self->copied_bytes += bytes;
    }
    self->copying = NULL;
    self->copies = (gc_hole){0};
    self->widest_bytes = 0;
}

static void copy_into_next_block(increment_heap *heap, beltway_mutator *self) {
    end_copying(heap, self);
    size_t block = take_block(heap, self, heap->destination);
    assert(block != GC_NO_BLOCK);
    char *start = gc_block_start(&heap->blocks, block);
    self->copying = &heap->contents[block];
    self->copies = (gc_hole){start, start + GC_BLOCK_BYTES, 0};
}

/* A large object stays where it is, and changes its rank. */
static void move_large(increment_heap *heap, gc_mutator *self, gc_object *object, uint64_t header) {
    size_t block = block_of(heap, object), count = gc_blocks_for(gc_header_size(header));
    uint64_t from = heap->condemned, to = join(heap->destination, count);
    /* Relaxed order is enough: the exchange only decides which thread scans the object. */
    if (!__atomic_compare_exchange_n(&heap->ranks[block], &from, to, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
        return;
    set_ranks(heap, block + 1, count - 1, to);
    gc_trace_push(self, object->slots, gc_header_slots(header));
}

/* Acquire pairs with gc_forward, and so sees the rank of the copy's block. */
GC_INLINE gc_object *move(increment_heap *heap, beltway_mutator *self, gc_object *object,
                          bool shared) {
    uint64_t header = __atomic_load_n(&object->header, __ATOMIC_ACQUIRE);
    if (header & GC_HEADER_FORWARDED)
        return gc_forwardee(header);
    size_t size = gc_header_size(header);
    if (GC_UNLIKELY(size > GC_MAX_MEDIUM_BYTES)) {
        move_large(heap, &self->ranked.base, object, header);
        return object;
    }
    if (GC_UNLIKELY(!gc_hole_fits(&self->copies, size)))
        copy_into_next_block(heap, self);
    gc_object *copy = (gc_object *)self->copies.cursor;
    if (!gc_forward(object, &header, copy, shared))
        return gc_forwardee(header);
    self->copies.cursor += size;
    self->widest_bytes = gc_max(self->widest_bytes, size);
    copy->header = header;
    gc_copy_body(copy, object, size);
    gc_trace_push(&self->ranked.base, copy->slots, gc_header_slots(header));
    return copy;
}

/* A slot may be remembered twice, and so be visited by two threads. The release store pairs with
 * the acquire load, so that the other thread sees the rank of the copy's block. */
GC_INLINE void visit(gc_mutator *mutator, void *data, gc_ref *slot, bool shared) {
    increment_heap *heap = data;
    beltway_mutator *self = (beltway_mutator *)mutator;
    gc_object *object = __atomic_load_n(&slot->object, __ATOMIC_ACQUIRE);
    if (!object)
        return;
    if (gc_rank_of(&self->ranked, object) == heap->condemned) {
        object = move(heap, self, object, shared);
        __atomic_store_n(&slot->object, object, __ATOMIC_RELEASE);
    }
    if ((uintptr_t)slot - (uintptr_t)heap->blocks.base < heap->blocks.count * GC_BLOCK_BYTES &&
        gc_rank_of(&self->ranked, object) < gc_rank_of(&self->ranked, slot))
        gc_log_slot(&self->ranked, slot);
}

static void move_task(gc_mutator *self, void *heap, bool shared) {
    gc_trace(self, visit, heap, NULL, shared);
}

static gc_object *survivor(void *data, gc_object *object) {
    const increment_heap *heap = data;
    return heap->ranks[block_of(heap, object)] == heap->condemned ? gc_copy_of(object) : object;
}

static bool is_current(const increment_heap *heap, remembered_slot remembered) {
    return heap->ranks[block_of(heap, remembered.slot)] == remembered.rank;
}

static void free_condemned(increment_heap *heap) {
    size_t count = 0, end = 0;
    for (size_t block = 0; block < heap->blocks.count; block++) {
        if (heap->ranks[block] != heap->condemned)
            continue;
        heap->ranks[block] = 0;
        gc_poison(&heap->base, gc_block_start(&heap->blocks, block), GC_BLOCK_BYTES);
        gc_block_vacate(&heap->blocks, block, 1);
        count++;
        end = block + 1;
    }
    gc_block_count_free(&heap->blocks, count, end);
}

static increment condemn_first(increment_heap *heap) {
    increment first = *increment_at(heap, 0);
    heap->increments.used_bytes -= sizeof first;
    memmove(increment_at(heap, 0), increment_at(heap, 1), heap->increments.used_bytes);
    heap->condemned = first.rank;
    return first;
}

void increments_collect_first(increment_heap *heap, gc_mutator *self, belt *destination) {
    increment first = condemn_first(heap);
    heap->destination = destination;

    while (first.remembered.used_bytes > 0) {
        remembered_slot each = *(remembered_slot *)gc_buffer_pop(&first.remembered, sizeof each);
        if (is_current(heap, each)) {
            gc_trace_push(self, each.slot, 1);
            heap->remembered_slots++;
        }
    }
    gc_buffer_free(&first.remembered);
    gc_trace_heap(self, &(gc_tracing){move_task, survivor, heap, GC_TASK_LONG, false});

    for (unsigned i = 0; i < gc_mutator_records(&heap->base); i++) {
        beltway_mutator *each = mutator_at(heap, i);
        end_copying(heap, each);
        heap->copied_bytes += each->copied_bytes;
        each->copied_bytes = 0;
    }
    free_condemned(heap);
    heap->collected_increments++;
    increments_survey(heap);
}

/* Collecting after a marking */

void increments_forget_the_dead(increment_heap *heap, gc_mutator *self) {
    gc_mark_extents(&heap->marks, self, heap->blocks.count * GC_BLOCK_BYTES);
    for (size_t i = 0; i < increment_count(heap); i++) {
        gc_buffer *buffer = &increment_at(heap, i)->remembered;
        remembered_slot *slots = (remembered_slot *)buffer->items;
        size_t kept = 0;
        for (size_t at = 0; at < buffer->used_bytes / sizeof *slots; at++)
            if (is_current(heap, slots[at]) && gc_extent_is_marked(&heap->marks, slots[at].slot))
                slots[kept++] = slots[at];
        buffer->used_bytes = kept * sizeof *slots;
    }
}

static size_t marked_words(const increment_heap *heap, size_t block) {
    size_t words = 0;
    for (size_t i = 0; i < GC_BLOCK_MARK_WORDS; i++)
        words += gc_bit_count(heap->marks.bits[block * GC_BLOCK_MARK_WORDS + i]);
    return words;
}

size_t increments_marked_bytes(const increment_heap *heap, const increment *each) {
    size_t words = 0;
    for (size_t block = 0; block < heap->blocks.count; block++)
        if (heap->ranks[block] == each->rank && gc_block_state(&heap->blocks, block) == BLOCK_SMALL)
            words += marked_words(heap, block);
    return words * GC_WORD_BYTES;
}

/* Does for the marked objects of this rank what the barrier would have done. */
static void remember_marked(increment_heap *heap, gc_ranked_mutator *self, uint64_t rank) {
    size_t end = heap->blocks.count * GC_BLOCK_WORDS;
    for (size_t word = 0; (word = gc_bitmap_next(heap->marks.bits, word, end)) < end;) {
        gc_object *object = (gc_object *)(heap->blocks.base + word * GC_WORD_BYTES);
        if (gc_rank_of(self, object) != rank) {
            word = gc_round_up(word + 1, GC_BLOCK_WORDS);
            continue;
        }
        for (size_t i = 0; i < gc_header_slots(object->header); i++)
            if (gc_is_collected_sooner(self, &object->slots[i]))
                gc_log_slot(self, &object->slots[i]);
        word += gc_header_size(object->header) / GC_WORD_BYTES;
    }
}

void increments_keep_first(increment_heap *heap, gc_mutator *self, belt *destination) {
    increment first = condemn_first(heap);
    gc_buffer_free(&first.remembered);
    belt_close_increment(destination);
    uint64_t rank = belt_open_rank(destination);
    belt_close_increment(destination);
    for (size_t block = 0; block < heap->blocks.count; block++)
        if (heap->ranks[block] == first.rank && marked_words(heap, block) > 0)
            set_ranks(heap, block, 1, rank);
    remember_marked(heap, (gc_ranked_mutator *)self, rank);
    free_condemned(heap);
    increments_survey(heap);
}
