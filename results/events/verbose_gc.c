#include "results/events/verbose_gc.h"

#include "results/base/error.h"
#include "results/events/pauses.h"
#include "results/events/trace.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define KB 1024.0
/* The format has three decimals for a timestamp and seven for a length. */
#define NS_PER_MS 1000000
#define NS_PER_TICK 100
#define TICKS_PER_S 10000000

/* Returns the heap's size at the pause's end. `next` advances through the trace between calls. */
static double committed_bytes(const GArray *trace, guint *next, const Pause *pause) {
    for (; *next < trace->len; ++*next) {
        const TracePoint *point = &g_array_index(trace, TracePoint, *next);
        if (point->time_ns > pause->end_ns)
            break;
        if (point->time_ns == pause->end_ns && point->event == pause->kind)
            return g_array_index(trace, TracePoint, (*next)++).heap.committed_bytes;
    }
    return NAN;
}

static void write_pause(FILE *out, const Pause *pause, double committed) {
    static const char *const WHOLE_HEAP[] = {"full", "major", "compact", NULL};
    gint64 start_ms = pause->start_ns / NS_PER_MS;
    gint64 ticks = (pause->end_ns - pause->start_ns + NS_PER_TICK / 2) / NS_PER_TICK;
    fprintf(out, "%" PRId64 ".%03" PRId64 ": [%s", start_ms / 1000, start_ms % 1000,
            g_strv_contains(WHOLE_HEAP, pause->kind) ? "Full GC" : "GC");
    if (!isnan(pause->before_bytes) && !isnan(pause->after_bytes)) {
        fprintf(out, " %.0fK->%.0fK", pause->before_bytes / KB, pause->after_bytes / KB);
        if (!isnan(committed))
            fprintf(out, "(%.0fK)", committed / KB);
    }
    fprintf(out, ", %" PRId64 ".%07" PRId64 " secs]\n", ticks / TICKS_PER_S, ticks % TICKS_PER_S);
}

gboolean verbose_gc_write(const char *trial_dir, GError **error) {
    g_autofree char *pauses_path = g_build_filename(trial_dir, "pauses.csv", NULL);
    g_autofree char *trace_path = g_build_filename(trial_dir, "trace.csv", NULL);
    g_autofree char *path = g_build_filename(trial_dir, VERBOSE_GC_FILE, NULL);
    g_autoptr(GArray) pauses = pauses_read(pauses_path, error);
    g_autoptr(GArray) trace = pauses ? trace_read(trace_path, error) : NULL;
    if (!trace)
        return FALSE;
    FILE *out = fopen(path, "we");
    if (!out)
        return results_fail_errno(error, "write", path);
    for (guint i = 0, next = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        if (!pause->stall)
            write_pause(out, pause, committed_bytes(trace, &next, pause));
    }
    gboolean failed = ferror(out);
    return (fclose(out) == 0 && !failed) || results_fail_errno(error, "write", path);
}
