#include "gc/mechanisms/card_table.h"

#include "gc/mechanisms/bitmap.h"

#include <string.h>

_Static_assert(GC_CARD_BYTES == GC_BITMAP_SPAN_BYTES, "a card's starts are one word");

size_t gc_card_table_bytes(const gc_heap *heap, size_t heap_bytes) {
    return gc_round_up(heap_bytes / GC_CARD_BYTES + 1, heap->page_bytes);
}

void gc_card_table_init(gc_remset *set) {
    gc_heap *heap = set->heap;
    uint8_t *table = gc_heap_carve(heap, gc_card_table_bytes(heap, heap->config.max_bytes));
    set->cards = table + (size_t)(set->old->base - heap->memory) / GC_CARD_BYTES;
    for (unsigned i = 0; i < heap->config.threads; i++)
        ((gc_remembering_mutator *)gc_mutator_at(heap, i))->biased_cards =
            (uintptr_t)table - (uintptr_t)heap->memory / GC_CARD_BYTES;
}

/* A walk visits cards in ascending order, so no part of the start bitmap is searched twice. */
typedef struct walk {
    const gc_remset *set;
    gc_remembering_mutator *owner;
    gc_object *latest; /* the last object to start before `searched_bits` */
    size_t searched_bits;
} walk;

static void add_slots_in_card(const walk *w, size_t card) {
    gc_ref *start = (gc_ref *)(w->set->old->base + card * GC_CARD_BYTES);
    gc_ref *end = start + GC_CARD_BYTES / sizeof *start;
    gc_ref *first = w->latest->slots, *last = first + gc_header_slots(w->latest->header);
    gc_remembered_add(w->owner, first > start ? first : start, last < end ? last : end);
}

static void scan_card(walk *w, size_t card) {
    size_t first_bit = card * GC_BITS_PER_WORD;
    size_t before = gc_bitmap_previous(w->set->starts, w->searched_bits, first_bit);
    if (before != first_bit)
        w->latest = gc_remset_object_at(w->set, before);
    if (w->latest)
        add_slots_in_card(w, card);
    for (uint64_t starts = w->set->starts[card]; starts; starts &= starts - 1) {
        w->latest = gc_remset_object_at(w->set, first_bit + (size_t)__builtin_ctzll(starts));
        add_slots_in_card(w, card);
    }
    w->searched_bits = first_bit + GC_BITS_PER_WORD;
}

/* Each mutator's share of the work is one stripe of the card table. */
static size_t gather(const gc_remset *set, gc_remembering_mutator *owner) {
    size_t cards = set->old->count * (GC_BLOCK_BYTES / GC_CARD_BYTES), dirty = 0;
    size_t threads = set->heap->config.threads;
    uint8_t *end = set->cards + cards * (owner->base.index + 1) / threads;
    walk w = {.set = set, .owner = owner};
    for (uint8_t *at = set->cards + cards * owner->base.index / threads;
         (at = memchr(at, GC_CARD_DIRTY, (size_t)(end - at))); dirty++) {
        scan_card(&w, (size_t)(at - set->cards));
        *at++ = 0;
    }
    return dirty;
}

static void readmit(const gc_remset *set, gc_remembering_mutator *owner, gc_ref *slot) {
    (void)set;
    gc_dirty_cards(&owner->base, slot, 1);
}

const gc_remset_kind gc_card_marking = {.gather = gather, .readmit = readmit};
