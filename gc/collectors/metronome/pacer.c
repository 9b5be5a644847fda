/* A window's share for the collector is cut into n equal quanta, which start at least a period of
 * window / n apart. So no window holds more than n of them, wherever it begins. */
#include "gc/collectors/metronome/pacer.h"

/* Work stops this long before a quantum's end, which leaves time for its last step, for an
 * interrupt and for the restart. */
#define MOST_MARGIN_NS UINT64_C(50000)
/* Visiting this many words takes about as long as the default quantum. */
#define MOST_INCREMENT_WORDS 131072
/* A cycle starts with room for this many times what it is expected to allocate. */
#define SAFETY_FACTOR 1.5
/* A live set that has shrunk may come back, so a cycle's cost fades by this factor in each later
 * one. */
#define COST_REMEMBERED 0.9
enum {
    LEAST_MARGINS_PER_QUANTUM = 4,
    LEAST_RUNWAY_FRACTION = 8,
    /* Nothing has been measured before the first cycle, so it starts once this part is in use. */
    FIRST_CYCLE_FRACTION = 8,
};

void pacer_init(pacer *self, uint64_t quantum_ns, uint64_t window_ns, double utilization,
                uint64_t work_ratio) {
    uint64_t share_ns = gc_max((uint64_t)((double)window_ns * (1 - utilization)), 1);
    uint64_t quanta = (share_ns + quantum_ns - 1) / quantum_ns;
    *self = (pacer){.window_ns = window_ns,
                    .quantum_ns = share_ns / quanta,
                    .period_ns = (window_ns + quanta - 1) / quanta,
                    .utilization = utilization,
                    .work_ratio = work_ratio,
                    .promise = {.window_ns = window_ns, .utilization = utilization}};
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

/* Returns the last cycle's cost: in words if paced by work, or in nanoseconds if paced by time. */
static double last_cost(const pacer *self) {
    return (double)(self->work_ratio ? self->end.words - self->start.words : self->paused_ns);
}

/* Estimates how much would be allocated during a cycle that began now. */
static double expected_bytes(const pacer *self, uint64_t now_ns, size_t room_bytes) {
    double taken_bytes = (double)(self->end.room_bytes - gc_min(self->end.room_bytes, room_bytes));
    double since_start_bytes =
        taken_bytes + (double)(self->end.allocated_bytes - self->start.allocated_bytes);
    double growth = 1 + self->survival * since_start_bytes / (double)(self->live_bytes + 1);
    double cost = larger(growth * last_cost(self), self->recent_cost);
    if (self->work_ratio)
        return cost * GC_WORD_BYTES / (double)self->work_ratio;
    double recent = taken_bytes / (double)gc_max(now_ns - self->end.now_ns, self->period_ns);
    return larger(recent, self->bytes_per_ns) * cost * self->utilization / (1 - self->utilization);
}

bool pacer_cycle_is_due(const pacer *self, uint64_t now_ns, size_t room_bytes, size_t runway_bytes,
                        size_t usable_bytes) {
    if (self->promise.cycles == 0)
        return usable_bytes - room_bytes >= usable_bytes / FIRST_CYCLE_FRACTION;
    return runway_bytes <= self->end.room_bytes / LEAST_RUNWAY_FRACTION ||
           (double)runway_bytes <= SAFETY_FACTOR * expected_bytes(self, now_ns, room_bytes);
}

static int64_t increment_words(const pacer *self) {
    enum { NOMINAL_NS_PER_WORD = 4 };
    return (int64_t)gc_min(self->quantum_ns / NOMINAL_NS_PER_WORD + 1, MOST_INCREMENT_WORDS);
}

/* Relaxed order is enough: `owed_words` only tells when to stop the world. */
bool pacer_quantum_is_due(pacer *self, uint64_t now_ns, size_t new_bytes) {
    if (!self->work_ratio)
        return now_ns >= self->next_quantum_ns;
    int64_t words = (int64_t)(new_bytes / GC_WORD_BYTES * self->work_ratio);
    return atomic_fetch_add_explicit(&self->owed_words, words, memory_order_relaxed) + words >=
           increment_words(self);
}

pacer_allowance pacer_allow(pacer *self, uint64_t start_ns, uint64_t words) {
    if (self->work_ratio)
        return (pacer_allowance){UINT64_MAX,
                                 words + (uint64_t)atomic_exchange(&self->owed_words, 0)};
    uint64_t margin_ns = gc_min(self->quantum_ns / LEAST_MARGINS_PER_QUANTUM, MOST_MARGIN_NS);
    return (pacer_allowance){start_ns + self->quantum_ns - margin_ns, UINT64_MAX};
}

void pacer_begin_cycle(pacer *self, pacer_reading now) {
    self->previous_allocated_bytes = self->start.allocated_bytes;
    self->start = now;
    self->paused_ns = 0;
}

void pacer_charge(pacer *self, uint64_t start_ns, uint64_t end_ns) {
    self->paused_ns += end_ns - start_ns;
}

size_t pacer_spare_bytes(const pacer *self, size_t free_bytes, size_t black_bytes) {
    size_t cycle_bytes = gc_max(self->cycle_bytes, black_bytes);
    size_t needed_bytes = cycle_bytes - black_bytes + (size_t)(SAFETY_FACTOR * (double)cycle_bytes);
    return free_bytes - gc_min(free_bytes, needed_bytes);
}

void pacer_end_cycle(pacer *self, pacer_reading now, size_t live_bytes) {
    uint64_t cycle_ns = now.now_ns - self->start.now_ns;
    uint64_t new_bytes = now.allocated_bytes - self->start.allocated_bytes;
    self->cycle_bytes = new_bytes;
    if (new_bytes > 0 && cycle_ns > self->paused_ns)
        self->bytes_per_ns = (double)new_bytes / (double)(cycle_ns - self->paused_ns);
    uint64_t between_bytes = self->start.allocated_bytes - self->previous_allocated_bytes;
    size_t grown_bytes = live_bytes - gc_min(live_bytes, self->live_bytes);
    self->survival = (double)grown_bytes / (double)gc_max(between_bytes, grown_bytes + 1);
    self->live_bytes = live_bytes;
    self->end = now;
    self->recent_cost = larger(last_cost(self), self->recent_cost * COST_REMEMBERED);
    self->promise.cycles++;
    self->promise.cycles_ns += self->paused_ns;
    self->promise.peak_live_bytes = gc_max(self->promise.peak_live_bytes, live_bytes);
}

/* A quantum that overran is made up for with a longer wait, of a window at most. */
void pacer_end_pause(pacer *self, uint64_t start_ns, uint64_t end_ns) {
    double quanta = (double)gc_max(end_ns - start_ns, self->quantum_ns) / (double)self->quantum_ns;
    self->next_quantum_ns =
        gc_min(start_ns + (uint64_t)(quanta * (double)self->period_ns), end_ns + self->window_ns);
}
