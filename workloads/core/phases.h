/* A trace as `replay` follows it: phases of steady behaviour, and a cursor that goes round them.
 *
 * The driver writes the text (results/traces/phases.c). Each phase is seven numbers, each followed
 * by one other character: its milliseconds; the bytes allocated in one, and those of them that grow
 * old; and in KB the young objects in flight, the allocation between minor collections, and the
 * old live size at its start and end. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A phase's values are scaled, and are for one thread. A tick is a millisecond. */
typedef struct phase {
    uint64_t ticks, tick_bytes, kept_bytes;
    uint64_t flight_bytes, span_bytes, first_live_bytes, last_live_bytes;
} phase;

typedef struct phases {
    const char *text, *next;
    uint64_t time_scale, size_scale; /* in parts of GC_WHOLE_SHARE */
    uint64_t sharers;                /* threads that divide the sizes among them */
    phase now;
    uint64_t tick; /* within the current phase */
} phases;

phases phases_open(const char *text, uint64_t time_scale, uint64_t size_scale, uint64_t sharers);
/* Goes to the start of the next phase. Returns false if it wrapped round to the first. */
bool phases_next(phases *self);
void phases_advance(phases *self, uint64_t ticks);
uint64_t phases_live_bytes(const phases *self);
