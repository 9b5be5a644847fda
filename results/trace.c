#include "results/trace.h"

#include "results/csv_rows.h"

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

static int by_time(gconstpointer a, gconstpointer b) {
    const TracePoint *first = a, *second = b;
    return (first->time_ns > second->time_ns) - (first->time_ns < second->time_ns);
}

GArray *trace_read(const char *path, GError **error) {
    static const RowFormat FORMAT = {COLUMNS, G_N_ELEMENTS(COLUMNS), sizeof(TracePoint), NULL,
                                     by_time};
    return csv_rows_read(path, &FORMAT, error);
}
