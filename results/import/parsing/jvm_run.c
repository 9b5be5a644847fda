#include "results/import/parsing/jvm_run.h"

#include <math.h>

void jvm_run_init(JvmRun *run, const LogFormat *format) {
    *run = (JvmRun){
        .format = format,
        .files = g_ptr_array_new(),
        .first_date_ns = NO_TIME,
        .pauses = g_array_new(FALSE, FALSE, sizeof(Pause)),
        .threads = g_ptr_array_new_with_free_func(g_free),
        .heap_events = g_array_new(FALSE, FALSE, sizeof(HeapEvent)),
        .generations = g_array_new(FALSE, FALSE, sizeof(Generations)),
        .pause_sums = g_array_new(FALSE, FALSE, sizeof(PauseSum)),
        .pacing = g_array_new(FALSE, FALSE, sizeof(PauseSum)),
        .cpu_times = g_array_new(FALSE, FALSE, sizeof(CpuTime)),
        .stops = g_array_new(FALSE, FALSE, sizeof(Stop)),
        .failures = g_array_new(FALSE, FALSE, sizeof(Failure)),
        .tallies = g_array_new(FALSE, FALSE, sizeof(Tally)),
        .region_bytes = NAN,
        .heap_max_bytes = NAN,
        .young_max_bytes = NAN,
        .old_max_bytes = NAN,
        .unread = g_array_new(FALSE, FALSE, sizeof(UnreadLine)),
    };
}

void jvm_run_clear(JvmRun *run) {
    g_free(run->jvm_version);
    g_ptr_array_unref(run->files);
    for (size_t i = 0; i < SERIES_COUNT; i++)
        g_array_unref(run->series[i]);
    g_ptr_array_unref(run->threads);
    g_array_unref(run->generations);
    g_array_unref(run->unread);
}

void series_keep(GArray *series, gint64 from_ns, gint64 to_ns) {
    size_t size = g_array_get_element_size(series);
    guint kept = 0;
    for (guint i = 0; i < series->len; i++)
        if (series_time_ns(series, i) >= from_ns && series_time_ns(series, i) <= to_ns)
            memmove(series->data + kept++ * size, series->data + i * size, size);
    g_array_set_size(series, kept);
}

gboolean jvm_run_has_events(const JvmRun *run) {
    return run->pauses->len || run->heap_events->len || run->pause_sums->len;
}

static TraceSpace space(Occupancy sizes, double max_bytes) {
    return (TraceSpace){sizes.before_bytes, sizes.after_bytes, sizes.committed_bytes, max_bytes};
}

TracePoint jvm_run_trace_point(const JvmRun *run, guint index) {
    const HeapEvent *event = &g_array_index(run->heap_events, HeapEvent, index);
    TracePoint point = {.time_ns = event->time_ns,
                        .event = event->kind,
                        .rss_bytes = NAN,
                        .heap = space(event->heap, run->heap_max_bytes),
                        .young = {NAN, NAN, NAN, NAN},
                        .old = {NAN, NAN, NAN, NAN}};
    if (event->generations >= 0) {
        const Generations *sizes =
            &g_array_index(run->generations, Generations, (guint)event->generations);
        point.young = space(sizes->young, run->young_max_bytes);
        point.old = space(sizes->old, run->old_max_bytes);
    }
    return point;
}
