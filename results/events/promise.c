#include "results/events/promise.h"

double promise_heap_bytes(double live_bytes, double collection_s, double bytes_per_s,
                          double utilization) {
    return live_bytes + bytes_per_s * collection_s * utilization / (1 - utilization);
}

gboolean promise_is_missed(double fallbacks, double mmu, double utilization) {
    return fallbacks > 0 || mmu < utilization;
}
