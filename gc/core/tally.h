/* Adds up what all threads have counted, without one thread visiting each. A tally is a struct or
 * an array of up to GC_MAX_TALLY_COUNTS uint64_t. */
#pragma once

#include "gc/collector.h"

void gc_tally_add(void *sum, const void *tally, size_t bytes);
/* Within a task: adds the tally to that of the owner's team, and zeroes it. */
void gc_tally_hand_in(const gc_mutator *owner, void *tally, size_t bytes);
/* After that task: moves the sum of all that was handed in to `sum`. */
void gc_tally_collect(const gc_heap *heap, void *sum, size_t bytes);
