/* Card marking. Every store dirties the byte of its slot's card, with no test at all. A minor
 * collection pays for that: it reads the whole table, and then every slot of each dirty card. */
#pragma once

#include "gc/mechanisms/remembered_set.h"

#define GC_CARD_BYTES ((size_t)512)
#define GC_CARD_DIRTY 1

extern const gc_remset_kind gc_card_marking;

/* Returns the card table's size. It covers the whole heap, since the barrier filters nothing. */
size_t gc_card_table_bytes(const gc_heap *heap, size_t heap_bytes);
void gc_card_table_init(gc_remset *set);

/* Relaxed order is enough: all threads write the same value, and a pause publishes it. */
GC_INLINE void gc_dirty_cards(gc_mutator *mutator, const gc_ref *slots, size_t count) {
    if (count == 0)
        return;
    uintptr_t cards = ((gc_remembering_mutator *)mutator)->biased_cards;
    uintptr_t card = (uintptr_t)slots / GC_CARD_BYTES;
    uintptr_t last = (uintptr_t)(slots + count - 1) / GC_CARD_BYTES;
    do
        __atomic_store_n((uint8_t *)(cards + card), GC_CARD_DIRTY, __ATOMIC_RELAXED);
    while (card++ < last);
}
