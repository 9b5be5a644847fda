/* A real-time collector promises a utilisation. These check it, and predict the heap it needs. */
#pragma once

#include <glib.h>

/* This is the rule of Bacon's "Realtime Garbage Collection" (2007): the live size, plus what
 * mutators allocate during one cycle. `bytes_per_s` is per second of mutator time. */
double promise_heap_bytes(double live_bytes, double collection_s, double bytes_per_s,
                          double utilization);

/* An MMU that is NAN, as in a run shorter than the window, does not break the promise. */
gboolean promise_is_missed(double fallbacks, double mmu, double utilization);
