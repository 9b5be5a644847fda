/* How long an epoch may be, when a trace starts, and how far it must have come. */
#pragma once

#include "gc/collector.h"

/* Work is counted in units of about the time that it takes to visit one slot. */
enum { RC_OBJECT_UNITS = 2, RC_ENTRY_UNITS = 3, RC_BYTES_PER_UNIT = 64 };

/* What the mature space has free at the end of a pause, beyond its reserve. */
typedef struct rc_room {
    size_t bytes;       /* in holes and in free blocks */
    size_t block_bytes; /* in free blocks */
} rc_room;

typedef struct rc_pacer {
    uint64_t pause_ns;
    bool has_helpers;
    double ns_per_unit, units_per_byte; /* in pauses; the bytes are those allocated */

    double large_share; /* of what enters the mature space */

    rc_room most;        /* since the last trace */
    size_t runway_bytes; /* what helpers needed for that trace */
    /* These describe the trace under way. */
    rc_room start;
    size_t floor_bytes, least_bytes, expected_bytes;
} rc_pacer;

void rc_pacer_init(rc_pacer *self, uint64_t pause_ns, bool has_helpers);

/* Learns from the counting in a pause, which took `ns` for the allocation of `new_bytes`. */
void rc_pacer_observe(rc_pacer *self, uint64_t new_bytes, uint64_t units, uint64_t ns);
void rc_pacer_observe_sizes(rc_pacer *self, uint64_t promoted_bytes, uint64_t large_bytes);
/* Returns the work that fits into this share of a pause. */
uint64_t rc_pacer_units(const rc_pacer *self, double share);
/* Returns what all threads may allocate before the next pause. */
size_t rc_pacer_epoch_bytes(const rc_pacer *self);

/* Returns how many bytes of free blocks are worth keeping, for large objects and for a trace. */
size_t rc_pacer_ample_bytes(rc_room room);
/* Returns the bytes of free blocks at which allocators begin to fill small holes. */
size_t rc_pacer_comfortable_bytes(const rc_pacer *self, rc_room room);
typedef enum { RC_ROOM_IS_AMPLE, RC_ROOM_IS_SHORT, RC_ROOM_IS_VERY_SHORT } rc_shortage;
/* Call this after each pause outside a trace. */
rc_shortage rc_pacer_shortage(rc_pacer *self, rc_room room);

void rc_pacer_begin_trace(rc_pacer *self, rc_room room, size_t used_bytes);
/* Returns the bytes that must be marked by the time that `new_bytes` more have been taken. */
uint64_t rc_pacer_due_bytes(rc_pacer *self, rc_room room, size_t new_bytes);
void rc_pacer_end_trace(rc_pacer *self, rc_room room);
