/* Beltway, after Blackburn, Jones, McKinley and Moss. The heap is increments, which queue on belts.
 * When the room to allocate runs out, the world stops, and the increment at the front of the lowest
 * belt is copied to the back of the next, until there is room again. The top belt feeds itself.
 *
 * Older-first has two belts of equal increments. Allocation goes on at the back of the first, so
 * the youngest objects are left alone; when the front catches up with it, the belts change places.
 *
 * Invariant: each slot whose object will be collected before it is remembered, which the barrier
 * sees to. Garbage that spans increments may outlive any number of these steps. So when a round of
 * them finds too little, the heap is marked first, and then all of it is copied. */
#include "gc/collectors/beltway/increments.h"

#include <stdlib.h>

enum {
    /* A pause collects until the room exceeds the smaller of these fractions: of an increment of
     * the first belt, and of the room that the last round over all increments found. */
    ENOUGH_OF_INCREMENT = 2,
    ENOUGH_OF_ROUND = 3,
    /* If a round frees under this fraction of the heap, garbage cycles may span increments. */
    LEAST_ROUND_FRACTION = 32,
};

enum { OPTION_BELTS, OPTION_ORDER };
enum { YOUNGEST_FIRST, OLDER_FIRST };
static const char *const orders[] = {"youngest-first", "older-first", NULL};

#define OPTIONS(belts, order)                                                                      \
    {                                                                                              \
        [OPTION_BELTS] = {.name = "belts",                                                         \
                          .type = GC_OPTION_TEXT,                                                  \
                          .preset_text = (belts),                                                  \
                          .help = "The increments of each belt, in percent of the heap, with "     \
                                  "dots between: 100.100 is Appel's collector"},                   \
        [OPTION_ORDER] = {.name = "order",                                                         \
                          .type = GC_OPTION_CHOICE,                                                \
                          .choices = orders,                                                       \
                          .preset = (order),                                                       \
                          .help = "older-first takes one size, for two belts that change places"}, \
        {0},                                                                                       \
    }
static const gc_option beltway_options[] = OPTIONS("25.25.100", YOUNGEST_FIRST);
static const gc_option older_first_options[] = OPTIONS("10", OLDER_FIRST);

typedef struct beltway_heap {
    increment_heap space;
    belt belts[BELTWAY_MAX_BELTS];
    unsigned percents[BELTWAY_MAX_BELTS];
    size_t belt_count;
    bool older_first;

    /* These are counts of blocks, and hold until the next pause. */
    size_t quota, reserve, found_by_round;
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic size_t taken;
    uint64_t collected_from[BELTWAY_MAX_BELTS], flips, full_collections;
} beltway_heap;

/* Returns the number of belts, or 0 if the text is not a valid list. */
static size_t parse_belts(const char *text, unsigned *percents) {
    for (size_t count = 0; count < BELTWAY_MAX_BELTS;) {
        char *end;
        unsigned long percent = strtoul(text, &end, 10);
        if (percent < 1 || percent > 100 || (*end && *end != '.'))
            return 0;
        percents[count++] = (unsigned)percent;
        if (!*end)
            return count;
        text = end + 1;
    }
    return 0;
}

static const char *configure(gc_config *config) {
    unsigned percents[BELTWAY_MAX_BELTS];
    size_t count = parse_belts(config->options[OPTION_BELTS].text, percents);
    if (count == 0)
        return "belts takes up to 8 whole percentages from 1 to 100, as in belts=25.25.100";
    if (config->options[OPTION_ORDER].number == OLDER_FIRST && count > 1)
        return "order=older-first takes one size for both of its belts, as in belts=10";
    return NULL;
}

static size_t free_blocks(const beltway_heap *heap) {
    return atomic_load(&heap->space.blocks.free_count);
}

static size_t blocks_to_copy(const beltway_heap *heap, const increment *each) {
    return increments_blocks_to_copy(&heap->space, each->small_bytes, each->widest_bytes);
}

static bool has_nursery(const beltway_heap *heap) {
    return !heap->older_first && heap->belt_count > 1;
}

static size_t less(size_t blocks, size_t taken) {
    return blocks - gc_min(blocks, taken);
}

/* The copy reserve is what the largest increment needs. */
static size_t copy_reserve(const beltway_heap *heap) {
    size_t most = 0;
    for (size_t i = 0; i < increment_count(&heap->space); i++)
        most = gc_max(most, blocks_to_copy(heap, increment_at(&heap->space, i)));
    return most;
}

/* Returns the increment that the belt is filling, which may be empty. */
static increment open_increment(const beltway_heap *heap, const belt *on) {
    for (size_t i = 0; i < increment_count(&heap->space); i++)
        if (increment_at(&heap->space, i)->rank == belt_open_rank(on))
            return *increment_at(&heap->space, i);
    return (increment){0};
}

/* Returns how many blocks can be allocated while leaving room to copy the increments they fill. */
static size_t room_blocks(const beltway_heap *heap) {
    const increment_heap *space = &heap->space;
    size_t free = free_blocks(heap), open_bytes = open_increment(heap, heap->belts).small_bytes;
    size_t for_whole = increments_blocks_to_copy(
        space, heap->belts[0].increment_blocks * GC_BLOCK_BYTES, GC_MAX_MEDIUM_BYTES);
    size_t for_open =
        increments_blocks_to_copy(space, open_bytes + free * GC_BLOCK_BYTES, GC_MAX_MEDIUM_BYTES) -
        free * GC_BLOCK_BYTES / GC_LEAST_FILL_BYTES;
    size_t in_part =
        less(free, for_open) * GC_LEAST_FILL_BYTES / (GC_LEAST_FILL_BYTES + GC_BLOCK_BYTES);
    return gc_min(less(free, copy_reserve(heap)), gc_max(less(free, for_whole), in_part));
}

static void set_quota(beltway_heap *heap) {
    heap->reserve = copy_reserve(heap);
    heap->quota = room_blocks(heap);
    if (has_nursery(heap))
        heap->quota = gc_min(heap->quota, heap->belts[0].increment_blocks);
    heap->taken = 0;
}

static void init(gc_heap *base) {
    beltway_heap *heap = (beltway_heap *)base;
    increments_init(&heap->space);
    heap->belt_count = parse_belts(base->config.options[OPTION_BELTS].text, heap->percents);
    heap->older_first = base->config.options[OPTION_ORDER].number == OLDER_FIRST;
    if (heap->older_first)
        heap->percents[heap->belt_count++] = heap->percents[0];
    for (size_t i = 0; i < heap->belt_count; i++)
        heap->belts[i] = (belt){.number = i + 1, .increment_blocks = 1};
}

static void resize(gc_heap *base, size_t bytes) {
    beltway_heap *heap = (beltway_heap *)base;
    increments_resize(&heap->space, bytes);
    for (size_t i = 0; i < heap->belt_count; i++) {
        belt *each = &heap->belts[i];
        uint64_t next_increment = each->tickets / each->increment_blocks + 1;
        each->increment_blocks = gc_max(1, heap->space.blocks.count * heap->percents[i] / 100);
        each->tickets = next_increment * each->increment_blocks;
    }
    heap->found_by_round = room_blocks(heap);
    set_quota(heap);
}

static gc_object *allocate(gc_mutator *self, size_t size) {
    beltway_heap *heap = (beltway_heap *)self->heap;
    bool large = size > GC_MAX_MEDIUM_BYTES;
    gc_object *object = large ? NULL : gc_take_from_buffer(self, size);
    if (object)
        return object;
    size_t count = gc_blocks_for(size), taken = atomic_fetch_add(&heap->taken, count);
    /* A large object is never copied, so one that is alone may go past the quota. */
    if (taken + count > heap->quota && !(large && taken == 0))
        return NULL;
    return large ? increments_allocate_large(&heap->space, heap->belts, self, size, heap->reserve)
                 : increments_allocate_small(&heap->space, heap->belts, self, size);
}

static void change_places_if_caught_up(beltway_heap *heap) {
    belt *first = &heap->belts[0], *second = &heap->belts[1];
    if (!heap->older_first || (increment_count(&heap->space) > 0 &&
                               increment_is_on(increment_at(&heap->space, 0), first)))
        return;
    first->number = second->number++;
    first->tickets = atomic_exchange(&second->tickets, 0);
    heap->flips++;
}

/* An increment must not grow too large to copy into the free blocks, since the garbage among its
 * live objects could then not be collected. */
static void move_first(beltway_heap *heap, gc_mutator *self, belt *onto, size_t most_bytes) {
    increment open = open_increment(heap, onto);
    open.small_bytes += most_bytes;
    if (blocks_to_copy(heap, &open) > free_blocks(heap))
        belt_close_increment(onto);
    increments_collect_first(&heap->space, self, onto);
}

static void collect_first(beltway_heap *heap, gc_mutator *self) {
    increment_heap *space = &heap->space;
    size_t from = 0;
    while (!increment_is_on(increment_at(space, 0), &heap->belts[from]))
        from++;
    if (increment_at(space, 0)->rank == belt_open_rank(&heap->belts[from]))
        belt_close_increment(&heap->belts[from]);
    heap->collected_from[from]++;
    move_first(heap, self, &heap->belts[gc_min(from + 1, heap->belt_count - 1)],
               increment_at(space, 0)->small_bytes);
    change_places_if_caught_up(heap);
}

static bool needs_more(const beltway_heap *heap) {
    size_t enough = gc_min(heap->belts[0].increment_blocks / ENOUGH_OF_INCREMENT,
                           heap->found_by_round / ENOUGH_OF_ROUND);
    return room_blocks(heap) <= enough ||
           (has_nursery(heap) && increment_is_on(increment_at(&heap->space, 0), heap->belts));
}

/* Returns false if too little was freed, or if an increment might not fit in the free blocks. */
static bool collect_increments(beltway_heap *heap, gc_mutator *self) {
    const increment_heap *space = &heap->space;
    if (increment_count(space) == 0)
        return true;
    uint64_t last_rank = increment_at(space, increment_count(space) - 1)->rank;
    while (increment_count(space) > 0 && increment_at(space, 0)->rank <= last_rank) {
        if (blocks_to_copy(heap, increment_at(space, 0)) > free_blocks(heap))
            return false;
        collect_first(heap, self);
        if (increment_count(space) == 0 || !needs_more(heap))
            return true;
    }
    heap->found_by_round = room_blocks(heap);
    return heap->found_by_round > space->blocks.count / LEAST_ROUND_FRACTION;
}

/* Copies each live object once, to the back of the top belt. Copies can take more blocks than their
 * originals, which eats into the reserve. An increment that is then too large to copy goes there in
 * place, so that the garbage behind it can still be freed. */
static void collect_everything(beltway_heap *heap, gc_mutator *self) {
    increment_heap *space = &heap->space;
    belt *top = &heap->belts[heap->belt_count - 1];
    for (size_t i = 0; i < heap->belt_count; i++)
        belt_close_increment(&heap->belts[i]);
    increments_forget_the_dead(space, self);
    for (size_t left = increment_count(space); left > 0; left--) {
        const increment *first = increment_at(space, 0);
        size_t live_bytes = increments_marked_bytes(space, first);
        if (increments_blocks_to_copy(space, live_bytes, first->widest_bytes) > free_blocks(heap))
            increments_keep_first(space, self, top);
        else
            move_first(heap, self, top, live_bytes);
    }
    change_places_if_caught_up(heap);
    heap->found_by_round = room_blocks(heap);
    heap->full_collections++;
}

static gc_cycle_kind collect(gc_mutator *self, gc_effort effort) {
    beltway_heap *heap = (beltway_heap *)self->heap;
    increments_survey(&heap->space);
    bool sufficed = effort == GC_EFFORT_USUAL && collect_increments(heap, self);
    if (!sufficed)
        collect_everything(heap, self);
    set_quota(heap);
    return sufficed ? GC_CYCLE_INCREMENT : GC_CYCLE_FULL;
}

/* The copy reserve grows with the survivors, so the usable size holds only for now. */
static gc_usage usage(const gc_heap *base) {
    const beltway_heap *heap = (const beltway_heap *)base;
    size_t used_bytes = 0;
    for (size_t i = 0; i < increment_count(&heap->space); i++)
        used_bytes +=
            increment_at(&heap->space, i)->small_bytes + increment_at(&heap->space, i)->large_bytes;
    return (gc_usage){.used_bytes = used_bytes,
                      .usable_bytes = used_bytes + room_blocks(heap) * GC_BLOCK_BYTES};
}

static void totals(gc_heap *base, gc_totals *out) {
    static const char *const belt_names[BELTWAY_MAX_BELTS] = {
        "belt_1_increments", "belt_2_increments", "belt_3_increments", "belt_4_increments",
        "belt_5_increments", "belt_6_increments", "belt_7_increments", "belt_8_increments"};
    const beltway_heap *heap = (const beltway_heap *)base;
    gc_statistic *next = out->statistics;
    *next++ = (gc_statistic){"increments", heap->space.collected_increments, true};
    *next++ = (gc_statistic){"full_collections", heap->full_collections, true};
    *next++ = (gc_statistic){"copied_bytes", heap->space.copied_bytes, true};
    *next++ = (gc_statistic){"remembered_slots", heap->space.remembered_slots, true};
    if (heap->older_first)
        *next++ = (gc_statistic){"flips", heap->flips, true};
    for (size_t i = 0; !heap->older_first && i < heap->belt_count; i++)
        *next++ = (gc_statistic){belt_names[i], heap->collected_from[i], true};
}

static void destroy(gc_heap *heap) {
    increments_destroy((increment_heap *)heap);
}

#define BELTWAY_COLLECTOR(...)                                                                     \
    {                                                                                              \
        .reclamation = GC_TRACING, .heap_struct_bytes = sizeof(beltway_heap),                      \
        .mutator_struct_bytes = sizeof(beltway_mutator), .configure = configure, .init = init,     \
        .resize = resize, .allocate = allocate, .collect = collect, .usage = usage,                \
        .destroy = destroy, .totals = totals, __VA_ARGS__                                          \
    }

const gc_collector gc_beltway =
    BELTWAY_COLLECTOR(.name = "beltway", .options = beltway_options,
                      .help = "Copies increments from belt to belt: any number of generations");
const gc_collector gc_older_first =
    BELTWAY_COLLECTOR(.name = "older-first", .options = older_first_options,
                      .help = "Beltway with a window that moves from older objects to younger");
