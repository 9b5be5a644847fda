#include "results/events/trace.h"

#include "results/events/csv_rows.h"

#define SIZE(name, member)                                                                         \
    { name, CELL_SIZE, offsetof(TracePoint, member), FALSE }

static const Column COLUMNS[] = {
    {"time_ns", CELL_INTEGER, offsetof(TracePoint, time_ns), TRUE},
    {"event", CELL_NAME, offsetof(TracePoint, event), TRUE},
    SIZE("rss_bytes", rss_bytes),
    SIZE("heap_before_bytes", heap.before_bytes),
    SIZE("heap_used_bytes", heap.used_bytes),
    SIZE("heap_committed_bytes", heap.committed_bytes),
    SIZE("heap_max_bytes", heap.max_bytes),
    SIZE("young_before_bytes", young.before_bytes),
    SIZE("young_used_bytes", young.used_bytes),
    SIZE("young_committed_bytes", young.committed_bytes),
    SIZE("young_max_bytes", young.max_bytes),
    SIZE("old_before_bytes", old.before_bytes),
    SIZE("old_used_bytes", old.used_bytes),
    SIZE("old_committed_bytes", old.committed_bytes),
    SIZE("old_max_bytes", old.max_bytes),
};

Derived trace_derive(Derivation *so_far, const TracePoint *point, EventClass *kind) {
    EventClass found = derivation_classify(so_far, point->event);
    if (kind)
        *kind = found;
    return derive(
        so_far, found, (double)point->time_ns,
        (DerivedBytes){point->heap.before_bytes, point->young.before_bytes,
                       point->old.before_bytes},
        (DerivedBytes){point->heap.used_bytes, point->young.used_bytes, point->old.used_bytes});
}

int trace_by_time(gconstpointer a, gconstpointer b) {
    const TracePoint *first = a, *second = b;
    return (first->time_ns > second->time_ns) - (first->time_ns < second->time_ns);
}

GArray *trace_read(const char *path, GError **error) {
    static const RowFormat FORMAT = {COLUMNS, G_N_ELEMENTS(COLUMNS), sizeof(TracePoint), NULL,
                                     trace_by_time};
    return csv_rows_read(path, &FORMAT, error);
}

bool trace_is_abandoned(bool *has_generations, const TracePoint *point, EventClass kind) {
    if (!event_is_minor(kind))
        return false;
    *has_generations |= !isnan(point->old.used_bytes);
    return *has_generations && isnan(point->old.used_bytes);
}
