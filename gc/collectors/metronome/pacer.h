/* When metronome starts a cycle, when its next quantum is due, and how long that may last. */
#pragma once

#include "gc/collector.h"

typedef struct pacer_allowance {
    uint64_t deadline_ns, last_word;
} pacer_allowance;

#define PACER_UNLIMITED ((pacer_allowance){UINT64_MAX, UINT64_MAX})

/* A reading has the time, heap->work_words, the total allocated, and the mutators' room. */
typedef struct pacer_reading {
    uint64_t now_ns, words, allocated_bytes, room_bytes;
} pacer_reading;

typedef struct pacer {
    uint64_t window_ns, quantum_ns, period_ns;
    double utilization;
    uint64_t work_ratio; /* the words visited for each one allocated; 0 to pace by time */

    uint64_t next_quantum_ns;
    _Atomic int64_t owed_words;

    /* These describe the running cycle, or the last one if none is running. */
    pacer_reading start, end;
    uint64_t paused_ns, previous_allocated_bytes;
    size_t live_bytes, cycle_bytes; /* live in that cycle, and allocated during it */
    double survival;     /* the live set's growth for each byte allocated before that cycle */
    double bytes_per_ns; /* allocated, in the time that mutators ran */
    double recent_cost;  /* of the costliest recent cycle */

    gc_promise promise;
} pacer;

void pacer_init(pacer *self, uint64_t quantum_ns, uint64_t window_ns, double utilization,
                uint64_t work_ratio);

/* Mutators call the first between cycles, and the second during one. The runway is the part of the
 * room that the present mix of object sizes can use. */
bool pacer_cycle_is_due(const pacer *self, uint64_t now_ns, size_t room_bytes, size_t runway_bytes,
                        size_t usable_bytes);
bool pacer_quantum_is_due(pacer *self, uint64_t now_ns, size_t new_bytes);

/* The remaining functions are called in pauses. */
pacer_allowance pacer_allow(pacer *self, uint64_t start_ns, uint64_t words);
void pacer_begin_cycle(pacer *self, pacer_reading now);
/* Adds the time from `start_ns` to `end_ns` to the running cycle's pause time. */
void pacer_charge(pacer *self, uint64_t start_ns, uint64_t end_ns);
/* Returns the free memory that neither the rest of this cycle nor the next will need. Call it when
 * marking ends; `black_bytes` is what was allocated during marking. */
size_t pacer_spare_bytes(const pacer *self, size_t free_bytes, size_t black_bytes);
void pacer_end_cycle(pacer *self, pacer_reading now, size_t live_bytes);
void pacer_end_pause(pacer *self, uint64_t start_ns, uint64_t end_ns);
