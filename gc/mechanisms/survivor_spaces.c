#include "gc/mechanisms/survivor_spaces.h"

#include "gc/core/world.h"

/* Threads take a space in chunks. Those left part full waste at most this fraction of it. */
enum { CHUNKS_PER_THREAD = 16 };
#define MIN_CHUNK_BYTES ((size_t)512)
#define MAX_CHUNK_BYTES (32 * GC_KIB)

void gc_survivors_init(gc_survivor_spaces *spaces, const gc_heap *heap, char *first,
                       size_t distance, size_t bytes, unsigned bucket_count) {
    size_t bucket_bytes = bytes / bucket_count;
    spaces->bytes = bytes;
    spaces->bucket_count = bucket_count;
    spaces->chunk_bytes = bucket_bytes / gc_world_workers(heap) / CHUNKS_PER_THREAD;
    spaces->chunk_bytes = gc_round_up(
        gc_min(gc_max(spaces->chunk_bytes, MIN_CHUNK_BYTES), MAX_CHUNK_BYTES), GC_CACHE_LINE_BYTES);
    for (size_t space = 0; space < 2; space++) {
        for (size_t i = 0; i < bucket_count; i++) {
            spaces->buckets[space][i].base = first + space * distance + i * bucket_bytes;
            spaces->buckets[space][i].size_bytes = bucket_bytes;
        }
    }
}

void gc_survivors_flip(gc_survivor_spaces *spaces) {
    spaces->to = !spaces->to;
}

void gc_survivors_empty_from_space(gc_survivor_spaces *spaces, const gc_heap *heap) {
    for (size_t i = 0; i < spaces->bucket_count; i++) {
        gc_bump_space *bucket = &spaces->buckets[!spaces->to][i];
        gc_poison(heap, bucket->base, gc_bump_space_top(bucket));
        gc_bump_space_rewind(bucket, 0);
    }
}

char *gc_survivors_start(const gc_survivor_spaces *spaces) {
    return spaces->buckets[spaces->to][0].base;
}

size_t gc_survivors_extent(const gc_survivor_spaces *spaces) {
    const gc_bump_space *last = &spaces->buckets[spaces->to][spaces->bucket_count - 1];
    size_t bytes = (size_t)(last->base - gc_survivors_start(spaces)) + gc_bump_space_top(last);
    return gc_round_up(bytes, GC_CACHE_LINE_BYTES);
}

bool gc_survivors_refill(gc_survivor_spaces *spaces, unsigned bucket, gc_hole *hole, size_t size) {
    size_t bytes = gc_max(size, spaces->chunk_bytes);
    char *start = gc_bump_space_take(&spaces->buckets[spaces->to][bucket], size, &bytes);
    if (!start)
        return false;
    if (start != hole->limit)
        hole->cursor = start;
    hole->limit = start + bytes;
    return true;
}
