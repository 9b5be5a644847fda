#include "gc/mechanisms/lines/line_evacuation.h"

#include "gc/core/os.h"

/* Emptying a fuller block would cost more than the room that it gives. */
#define MOST_SPARSE_LINES (GC_BLOCK_LINES / 2)

typedef struct destination {
    _Alignas(GC_CACHE_LINE_BYTES) gc_hole hole;
    gc_block_rover rover;
    size_t copied_bytes;
} destination;

typedef struct candidate {
    size_t block, lines;
} candidate;

static destination *destination_at(const gc_line_space *space, size_t index) {
    return (destination *)space->destinations.items + index;
}

static size_t begin(gc_line_space *space, size_t chosen) {
    for (unsigned i = 0; chosen > 0 && i < gc_mutator_records(space->heap); i++) {
        destination *each = gc_buffer_push(space->heap, &space->destinations, sizeof *each);
        *each = (destination){0};
        gc_block_rover_reset(&space->blocks, &each->rover, gc_mutator_at(space->heap, i));
    }
    return chosen;
}

static void consider(const gc_line_space *space, gc_buffer *candidates, size_t block) {
    size_t lines = gc_line_space_marked_lines(space, block);
    if (lines > 0 && lines <= MOST_SPARSE_LINES)
        *(candidate *)gc_buffer_push(space->heap, candidates, sizeof(candidate)) =
            (candidate){block, lines};
}

static void consider_listed(const gc_line_space *space, gc_buffer *candidates,
                            const gc_block_list *list) {
    for (uint32_t link = list->head; link; link = space->blocks.links[link - 1])
        consider(space, candidates, link - 1);
}

/* Takes all candidates with fewer lines than some threshold, and some with just that many. */
static size_t choose_sparsest(gc_line_space *space, const candidate *candidates, size_t count) {
    size_t blocks_with[MOST_SPARSE_LINES + 1] = {0}, chosen = 0;
    for (size_t i = 0; i < count; i++)
        blocks_with[candidates[i].lines]++;
    size_t room_lines = space->blocks.free_count * GC_LEAST_FILL_BYTES / GC_LINE_BYTES;
    for (size_t lines = 1; lines <= MOST_SPARSE_LINES; lines++) {
        blocks_with[lines] = gc_min(blocks_with[lines], room_lines / lines);
        room_lines -= blocks_with[lines] * lines;
        chosen += blocks_with[lines];
    }
    for (size_t i = 0; i < count; i++) {
        if (blocks_with[candidates[i].lines] > 0) {
            blocks_with[candidates[i].lines]--;
            space->blocks.states[candidates[i].block] = GC_BLOCK_EVACUATING;
        }
    }
    return chosen;
}

size_t gc_line_space_choose_sparse(gc_line_space *space, bool even_opened) {
    gc_buffer candidates = {0};
    for (size_t i = 0; i < space->stripe_count; i++) {
        consider_listed(space, &candidates, &space->stripes[i].leaf_holes);
        consider_listed(space, &candidates, &space->stripes[i].mixed_holes);
    }
    even_opened &= candidates.used_bytes == 0;
    for (size_t block = 0; even_opened && block < space->blocks.count; block++)
        if (space->blocks.states[block] >= GC_BLOCK_LEAVES)
            consider(space, &candidates, block);
    size_t chosen = choose_sparsest(space, (candidate *)candidates.items,
                                    candidates.used_bytes / sizeof(candidate));
    gc_buffer_free(&candidates);
    return begin(space, chosen);
}

size_t gc_line_space_choose_new(gc_line_space *space) {
    size_t chosen = 0;
    for (size_t block = 0; block < space->blocks.count; block++) {
        if (space->blocks.states[block] == GC_BLOCK_MIXED &&
            gc_line_space_marked_lines(space, block) == 0) {
            space->blocks.states[block] = GC_BLOCK_EVACUATING;
            chosen++;
        }
    }
    return begin(space, chosen);
}

static gc_object *try_to_copy(gc_line_space *space, destination *to, gc_object *object) {
    size_t size = gc_header_size(object->header);
    if (size > GC_MAX_MEDIUM_BYTES)
        return NULL;
    if (!gc_hole_fits(&to->hole, size)) {
        size_t block = gc_block_take(&space->blocks, &to->rover, 0, GC_BLOCK_MIXED);
        if (block == GC_NO_BLOCK)
            return NULL;
        char *start = gc_block_start(&space->blocks, block);
        to->hole = (gc_hole){start, start + GC_BLOCK_BYTES, 0};
    }
    to->hole.cursor += gc_move(object, to->hole.cursor);
    to->copied_bytes += size;
    return gc_copy_of(object);
}

/* Threads must agree on whether an object moves, so one decides while it has the block locked. */
gc_object *gc_line_space_evacuate(gc_line_space *space, gc_mutator *self, gc_object *object,
                                  bool *stays, bool shared) {
    uint64_t *bits = space->compactor.marks.bits;
    size_t offset = gc_block_offset(&space->blocks, object), block = offset / GC_BLOCK_BYTES;
    size_t bit = offset / GC_WORD_BYTES;
    for (unsigned turns = 0;
         shared &&
         !gc_block_change_state(&space->blocks, block, GC_BLOCK_EVACUATING, GC_BLOCK_LOCKED);)
        gc_os_spin(&turns);
    gc_object *copy = NULL;
    if (!gc_bitmap_test(bits, bit) && !(copy = gc_copy_of(object)))
        copy = try_to_copy(space, destination_at(space, self->index), object);
    *stays = !copy && gc_bitmap_mark(bits, bit, false);
    if (shared)
        gc_block_change_state(&space->blocks, block, GC_BLOCK_LOCKED, GC_BLOCK_EVACUATING);
    return copy;
}

void gc_line_space_end_evacuation(gc_line_space *space) {
    for (size_t i = 0; i < space->destinations.used_bytes / sizeof(destination); i++) {
        space->evacuated_bytes += destination_at(space, i)->copied_bytes;
        space->blocks.free_count += destination_at(space, i)->rover.credit;
    }
    gc_buffer_free(&space->destinations);
}
