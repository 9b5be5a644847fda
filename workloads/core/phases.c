#include "workloads/core/phases.h"

#include "gc/object.h"
#include "gc/option.h"

#include <stdlib.h>

static uint64_t read_scaled(phases *self, uint64_t scale) {
    char *end;
    uint64_t number = strtoull(self->next, &end, 10);
    self->next = *end ? end + 1 : end;
    return (number * scale + GC_WHOLE_SHARE / 2) / GC_WHOLE_SHARE;
}

static uint64_t read_share_of_size(phases *self) {
    return read_scaled(self, self->size_scale) * GC_KIB / self->sharers;
}

bool phases_next(phases *self) {
    bool goes_on = *self->next != '\0';
    if (!goes_on)
        self->next = self->text;
    self->tick = 0;
    self->now.ticks = gc_max(read_scaled(self, self->time_scale), 1);
    self->now.tick_bytes = read_scaled(self, self->size_scale);
    self->now.kept_bytes = read_scaled(self, self->size_scale);
    self->now.flight_bytes = read_share_of_size(self);
    self->now.span_bytes = read_share_of_size(self);
    self->now.first_live_bytes = read_share_of_size(self);
    self->now.last_live_bytes = read_share_of_size(self);
    return goes_on;
}

phases phases_open(const char *text, uint64_t time_scale, uint64_t size_scale, uint64_t sharers) {
    phases self = {text, text, time_scale, size_scale, sharers, {0}, 0};
    phases_next(&self);
    return self;
}

void phases_advance(phases *self, uint64_t ticks) {
    while (ticks >= self->now.ticks - self->tick) {
        ticks -= self->now.ticks - self->tick;
        phases_next(self);
    }
    self->tick += ticks;
}

uint64_t phases_live_bytes(const phases *self) {
    enum { STEPS = 4096 };
    uint64_t step = self->tick * STEPS / self->now.ticks;
    return (self->now.first_live_bytes * (STEPS - step) + self->now.last_live_bytes * step) / STEPS;
}
