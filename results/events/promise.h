/* A real-time collector's promise: whether a trial kept it, and the heap that it should take. */
#pragma once

#include <glib.h>

/* The rule of Bacon's "Realtime Garbage Collection" (2007): the live size, and what mutators
 * allocate in the time that they get during one cycle. The rate is for each second that they run.
 */
double promise_heap_bytes(double live_bytes, double collection_s, double bytes_per_s,
                          double utilization);

/* An MMU that is NAN, as in a run shorter than the window, breaks nothing. */
gboolean promise_is_missed(double fallbacks, double mmu, double utilization);
