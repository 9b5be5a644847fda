/* Lieberman and Hewitt's entry table. An old slot never holds a young object: it refers to an entry
 * that does. So a minor collection traces the table, and reads no old object; and every load must
 * test for an entry. When its object has been promoted, the slot is pointed at it directly. */
#pragma once

#include "gc/mechanisms/entry.h"
#include "gc/mechanisms/remembered_set.h"

extern const gc_remset_kind gc_entry_table;

/* This is the write barrier for a store into an old object. */
void gc_store_by_entry(gc_mutator *mutator, gc_ref *slot, gc_ref value);
