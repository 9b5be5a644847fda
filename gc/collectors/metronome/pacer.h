/* When metronome starts a cycle, when its next quantum is due, and how long that may last. */
#pragma once

#include "gc/collector.h"

typedef struct pacer_allowance {
    uint64_t deadline_ns, last_word;
} pacer_allowance;

#define PACER_UNLIMITED ((pacer_allowance){UINT64_MAX, UINT64_MAX})

/* The clock, heap->work_words, all that was ever allocated, and what mutators can still use. */
typedef struct pacer_reading {
    uint64_t now_ns, words, allocated_bytes, room_bytes;
} pacer_reading;

typedef struct pacer {
    uint64_t window_ns, quantum_ns, period_ns;
    double utilization;
    uint64_t work_ratio; /* the words visited for each one allocated; 0 to pace by time */

    uint64_t next_quantum_ns;
    _Atomic int64_t owed_words;

    /* Of the cycle that is running, or else of the last one. */
    pacer_reading start, end;
    uint64_t paused_ns, previous_allocated_bytes;
    size_t live_bytes, cycle_bytes; /* alive, and allocated during it */
    double survival;     /* the live set's growth for each byte allocated before that cycle */
    double bytes_per_ns; /* allocated, in the time that mutators ran */
    double recent_cost;  /* of the dearest recent cycle */

    gc_promise promise;
} pacer;

void pacer_init(pacer *self, uint64_t quantum_ns, uint64_t window_ns, double utilization,
                uint64_t work_ratio);

/* For mutators, between cycles and during one. The runway is the part of the room that the
 * present mix of sizes can use. */
bool pacer_cycle_is_due(const pacer *self, uint64_t now_ns, size_t room_bytes, size_t runway_bytes,
                        size_t usable_bytes);
bool pacer_quantum_is_due(pacer *self, uint64_t now_ns, size_t new_bytes);

/* In pauses. */
pacer_allowance pacer_allow(pacer *self, uint64_t start_ns, uint64_t words);
void pacer_begin_cycle(pacer *self, pacer_reading now);
/* The running cycle has had the time between these two. */
void pacer_charge(pacer *self, uint64_t start_ns, uint64_t end_ns);
/* When marking ends, with this much allocated during it: the part of the free memory that neither
 * the rest of this cycle nor the next one will need. */
size_t pacer_spare_bytes(const pacer *self, size_t free_bytes, size_t black_bytes);
void pacer_end_cycle(pacer *self, pacer_reading now, size_t live_bytes);
void pacer_end_pause(pacer *self, uint64_t start_ns, uint64_t end_ns);
