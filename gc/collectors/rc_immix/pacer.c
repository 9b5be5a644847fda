#include "gc/collectors/rc_immix/pacer.h"

/* An epoch is sized for this share of the pause goal. The rest is for what can't be predicted. */
#define PLANNED_SHARE 0.4
/* However little has been surviving, an epoch fits this share even if all of it survives as objects
 * of one slot. */
#define WORST_SHARE 0.9
#define WORST_UNITS_PER_BYTE ((RC_OBJECT_UNITS + 1) / 16.0)
/* Nothing has been timed before the first pause, so this is a slow machine's figure. */
#define FIRST_NS_PER_UNIT 8.0
/* Each pause has this weight in the means. */
#define WEIGHT 0.125

enum {
    /* With less work than this, the fixed costs of a pause would hide that of a unit. */
    LEAST_TIMED_UNITS = 1024,
    /* A trace starts with this fraction of the room left, or up to the second if helpers need that.
     * What is promoted meanwhile is freed only by the next trace, so more would gain nothing. */
    LEAST_RUNWAY_FRACTION = 4,
    MOST_RUNWAY_FRACTION = 2,
    /* It is to end with this fraction left, since the smallest holes are of no use. */
    FLOOR_FRACTION = 10,
    AMPLE_FRACTION = 4,
};

void rc_pacer_init(rc_pacer *self, uint64_t pause_ns, bool has_helpers) {
    *self = (rc_pacer){.pause_ns = pause_ns,
                       .has_helpers = has_helpers,
                       .ns_per_unit = FIRST_NS_PER_UNIT,
                       .units_per_byte = WORST_UNITS_PER_BYTE};
}

static double smaller(double a, double b) {
    return a < b ? a : b;
}

/* More survival is believed at once, and less only slowly. A pause in which the system took the CPU
 * away counts as at most twice as slow as the usual one. */
void rc_pacer_observe(rc_pacer *self, uint64_t new_bytes, uint64_t units, uint64_t ns) {
    if (units >= LEAST_TIMED_UNITS) {
        double ns_per_unit = smaller((double)(ns + 1) / (double)units, 2 * self->ns_per_unit);
        self->ns_per_unit += WEIGHT * (ns_per_unit - self->ns_per_unit);
    }
    double units_per_byte =
        (double)units / (double)gc_max(new_bytes, rc_pacer_epoch_bytes(self) / 2);
    self->units_per_byte += (units_per_byte > self->units_per_byte ? 1 : WEIGHT) *
                            (units_per_byte - self->units_per_byte);
}

void rc_pacer_observe_sizes(rc_pacer *self, uint64_t promoted_bytes, uint64_t large_bytes) {
    double share = (double)large_bytes / (double)(promoted_bytes + large_bytes + 1);
    self->large_share += WEIGHT * WEIGHT * (share - self->large_share);
}

uint64_t rc_pacer_units(const rc_pacer *self, double share) {
    return (uint64_t)smaller(share * (double)self->pause_ns / self->ns_per_unit, UINT32_MAX) + 1;
}

size_t rc_pacer_epoch_bytes(const rc_pacer *self) {
    return (size_t)smaller((double)rc_pacer_units(self, PLANNED_SHARE) / self->units_per_byte,
                           (double)rc_pacer_units(self, WORST_SHARE) / WORST_UNITS_PER_BYTE);
}

size_t rc_pacer_ample_bytes(rc_room room) {
    return room.bytes / AMPLE_FRACTION;
}

/* Large objects need runs of free blocks, and leave many others scattered between them. */
size_t rc_pacer_comfortable_bytes(const rc_pacer *self, rc_room room) {
    return rc_pacer_ample_bytes(room) + (size_t)(self->large_share * (double)room.bytes / 2);
}

/* Garbage shows as a fall in the room, and fragmentation as a fall in the free blocks. Both are
 * measured from their peaks, so a heap that is merely tight is not traced again and again. */
rc_shortage rc_pacer_shortage(rc_pacer *self, rc_room room) {
    self->most = (rc_room){gc_max(self->most.bytes, room.bytes),
                           gc_max(self->most.block_bytes, room.block_bytes)};
    size_t runway_bytes =
        gc_min(gc_max(self->runway_bytes, self->most.bytes / LEAST_RUNWAY_FRACTION),
               self->most.bytes / MOST_RUNWAY_FRACTION);
    size_t block_bytes = gc_min(self->most.block_bytes, rc_pacer_ample_bytes(room)) / 2;
    if (room.bytes < runway_bytes / 4 * 3 || room.block_bytes < block_bytes / 4 * 3)
        return RC_ROOM_IS_VERY_SHORT;
    return room.bytes < runway_bytes || room.block_bytes < block_bytes ? RC_ROOM_IS_SHORT
                                                                       : RC_ROOM_IS_AMPLE;
}

void rc_pacer_begin_trace(rc_pacer *self, rc_room room, size_t used_bytes) {
    self->start = room;
    self->least_bytes = room.bytes;
    self->floor_bytes = gc_min(self->most.bytes / FLOOR_FRACTION, room.bytes / 2);
    self->expected_bytes = used_bytes;
}

static double used_share(size_t at_start, size_t now, size_t at_end) {
    return (double)(at_start - gc_min(at_start, now)) / (double)(at_start - at_end + 1);
}

uint64_t rc_pacer_due_bytes(rc_pacer *self, rc_room room, size_t new_bytes) {
    self->least_bytes = gc_min(self->least_bytes, room.bytes);
    double of_room = used_share(self->start.bytes, room.bytes - gc_min(room.bytes, new_bytes),
                                self->floor_bytes);
    double of_blocks =
        used_share(self->start.block_bytes, room.block_bytes, self->start.block_bytes / 4);
    return (uint64_t)((of_room > of_blocks ? of_room : of_blocks) * (double)self->expected_bytes);
}

/* Helpers get half as much again as this trace took. If mutators had to help, that is more. */
void rc_pacer_end_trace(rc_pacer *self, rc_room room) {
    if (self->has_helpers)
        self->runway_bytes = self->floor_bytes + (self->start.bytes - self->least_bytes) / 2 * 3;
    self->most = room;
}
