#include "gc/mechanisms/arraylets.h"

#include "gc/mechanisms/size_classes.h"

static char *byte_at(gc_object *object, size_t offset) {
    return (char *)gc_arraylet_word(object, offset / GC_WORD_BYTES) + offset % GC_WORD_BYTES;
}

static size_t left_in_piece(size_t offset) {
    return GC_PIECE_BYTES - offset % GC_PIECE_BYTES;
}

void gc_arraylet_read(gc_object *from, size_t offset, void *bytes, size_t count) {
    for (size_t done = 0, part; done < count; done += part) {
        part = gc_min(count - done, left_in_piece(offset + done));
        memcpy((char *)bytes + done, byte_at(from, offset + done), part);
    }
}

void gc_arraylet_write(gc_object *into, size_t offset, const void *bytes, size_t count) {
    for (size_t done = 0, part; done < count; done += part) {
        part = gc_min(count - done, left_in_piece(offset + done));
        memcpy(byte_at(into, offset + done), (const char *)bytes + done, part);
    }
}

static gc_ref allocate_piece(gc_mutator *mutator, size_t slots, size_t words) {
    if (gc_limit(mutator) == 0)
        gc_poll_slow(mutator);
    gc_object *piece = gc_take_cell_of_kind(mutator, gc_shape_size(words, 0), slots == 0);
    memset(piece->slots, 0, slots * sizeof(gc_ref));
    return (gc_ref){gc_stamp(piece, slots, (words - slots) * GC_WORD_BYTES)};
}

static gc_ref allocate_spine(gc_mutator *mutator, size_t slots, size_t bytes) {
    size_t directories = gc_directory_count(gc_shape_size(slots, bytes));
    size_t words = GC_PIECE_WORDS + directories;
    gc_ref spine = allocate_piece(mutator, words, words);
    return (gc_ref){gc_stamp(spine.object, slots, bytes)};
}

/* These stores need no snapshot barrier, since each one overwrites null with a new piece. */
gc_ref gc_allocate_split(gc_mutator *mutator, size_t slots, size_t bytes) {
    if (mutator->root_count == GC_MAX_ROOTS)
        gc_fail(mutator->heap, GC_OUT_OF_MEMORY, "a thread ran out of root handles");
    size_t size = gc_shape_size(slots, bytes), leaves = gc_leaf_count(size);
    gc_ref *spine = &mutator->roots[mutator->root_count];
    *spine = allocate_spine(mutator, slots, bytes);
    mutator->root_count++;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        if (leaf % GC_PIECE_WORDS == 0) {
            size_t count = gc_min(leaves - leaf, GC_PIECE_WORDS);
            gc_ref directory = allocate_piece(mutator, count, count);
            *gc_directory_slot(gc_current(*spine).object, leaf) = directory;
        }
        size_t first = (leaf + 1) * GC_PIECE_WORDS;
        size_t words = gc_min(size / GC_WORD_BYTES - 1 - first, GC_PIECE_WORDS);
        gc_ref piece = allocate_piece(mutator, gc_min(slots - gc_min(slots, first), words), words);
        *gc_leaf_slot(gc_current(*spine).object, leaf) = piece;
    }
    mutator->root_count--;
    return gc_current(*spine);
}
