#include "tests/gc/simulated_clock.h"

enum { MOST_PAUSES = 1 << 18 };

double simulated_bytes_per_ns = 4;
static _Atomic uint64_t mutator_ns;
static struct { uint64_t start_ns, end_ns; } pauses[MOST_PAUSES];
static size_t pause_count;
static void (*scenario_paused)(const gc_pause *pause);

static uint64_t read_clock(const gc_heap *heap) {
    return mutator_ns + heap->work_words * SIMULATED_NS_PER_WORD;
}

static void on_paused(const gc_pause *pause) {
    scenario_paused(pause);
    EXPECT(pause_count < MOST_PAUSES);
    pauses[pause_count].start_ns = pause->start_ns;
    pauses[pause_count++].end_ns = pause->end_ns;
}

void simulate_clock(gc_config *config) {
    config->clock_ns = read_clock;
    scenario_paused = config->listener.paused;
    config->listener.paused = on_paused;
}

/* The system may suspend the thread that is stopping the world before it has told the others. They
 * look for themselves, or that would pass for time in the pause. */
void simulate_allocation(gc_mutator *mutator, size_t bytes) {
    mutator_ns += (uint64_t)((double)bytes / simulated_bytes_per_ns);
    if (mutator->heap->world.stopper)
        gc_poll_slow(mutator);
    gc_poll(mutator);
}

uint64_t longest_pause_ns(void) {
    uint64_t longest_ns = 0;
    for (size_t i = 0; i < pause_count; i++)
        longest_ns = gc_max(longest_ns, pauses[i].end_ns - pauses[i].start_ns);
    return longest_ns;
}

uint64_t shortest_gap_ns(void) {
    uint64_t shortest_ns = UINT64_MAX;
    for (size_t i = 1; i < pause_count; i++)
        shortest_ns = gc_min(shortest_ns, pauses[i].start_ns - pauses[i - 1].end_ns);
    return shortest_ns;
}

/* Some worst window starts with a pause. */
double least_utilization(uint64_t window_ns) {
    uint64_t most_ns = 0;
    for (size_t first = 0; first < pause_count; first++) {
        uint64_t end_ns = pauses[first].start_ns + window_ns, paused_ns = 0;
        for (size_t i = first; i < pause_count && pauses[i].start_ns < end_ns; i++)
            paused_ns += gc_min(pauses[i].end_ns, end_ns) - pauses[i].start_ns;
        most_ns = gc_max(most_ns, paused_ns);
    }
    return 1 - (double)most_ns / (double)window_ns;
}
