#include "results/output/trace_events.h"

#include "results/base/error.h"
#include "results/events/pauses.h"
#include "results/events/trace.h"

#include <math.h>
#include <stdio.h>

#define NS_PER_US 1e3
enum { PROCESS = 1, ALL_THREADS_TRACK = 1, FIRST_THREAD_TRACK };
/* Past this many slices, a pause of all threads is drawn on their common track alone. */
#define MOST_COPIES 2e6

typedef struct {
    FILE *out;
    gboolean started;
    GHashTable *ends_ns; /* for each track that has been named: where its last slice ended */
} Writer;

/* Takes `event`. */
static void put(Writer *writer, json_t *event) {
    json_object_set_new(event, "pid", json_integer(PROCESS));
    fputs(writer->started ? ",\n" : "", writer->out);
    json_dumpf(event, writer->out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
    writer->started = TRUE;
}

static void put_slice(Writer *writer, gint64 track, const char *name, const char *category,
                      gint64 start_ns, gint64 end_ns) {
    put(writer, json_pack("{s:s, s:o, s:s, s:I, s:f, s:f}", "ph", "X", "name",
                          json_string(name) ?: json_string("?"), "cat", category, "tid",
                          (json_int_t)track, "ts", (double)start_ns / NS_PER_US, "dur",
                          (double)(end_ns - start_ns) / NS_PER_US));
}

static gint64 *track_end_ns(Writer *writer, gint64 track) {
    gint64 *end_ns = g_hash_table_lookup(writer->ends_ns, GSIZE_TO_POINTER(track));
    if (end_ns)
        return end_ns;
    json_t *name = track == ALL_THREADS_TRACK
                       ? json_string("all threads")
                       : json_sprintf("mutator %" G_GINT64_FORMAT, track - FIRST_THREAD_TRACK);
    put(writer, json_pack("{s:s, s:s, s:I, s:{s:o}}", "ph", "M", "name", "thread_name", "tid",
                          (json_int_t)track, "args", "name", name));
    end_ns = g_new0(gint64, 1);
    g_hash_table_insert(writer->ends_ns, GSIZE_TO_POINTER(track), end_ns);
    return end_ns;
}

/* A track's slices must nest. A pause that is asked for while the thread is in another of its own
 * reaches that thread when the other ends. */
static void put_pause(Writer *writer, gint64 track, const Pause *pause) {
    gint64 *end_ns = track_end_ns(writer, track);
    gint64 start_ns = pause->end_ns > *end_ns ? MAX(pause->start_ns, *end_ns) : pause->start_ns;
    put_slice(writer, track, pause->kind, pause->stall ? "stall" : "pause", start_ns,
              pause->end_ns);
    *end_ns = MAX(*end_ns, pause->end_ns);
}

static void put_pauses(Writer *writer, const Trial *trial, const GArray *pauses) {
    gint64 threads = (gint64)fmax(trial_number(trial, FIELD(threads)), 0);
    gint64 run_ns = llround(fmax(trial_number(trial, FIELD(wall_s)), 0) * 1e9);
    for (guint i = 0; i < pauses->len; i++)
        run_ns = MAX(run_ns, g_array_index(pauses, Pause, i).end_ns);
    for (gint64 track = FIRST_THREAD_TRACK; track < FIRST_THREAD_TRACK + threads; track++) {
        track_end_ns(writer, track);
        put_slice(writer, track, "measured interval", "mutator", 0, run_ns);
    }
    gint64 copies = (double)threads * pauses->len > MOST_COPIES ? 0 : threads;
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        gboolean of_all = pause->thread == PAUSE_ALL_THREADS;
        put_pause(writer, of_all ? ALL_THREADS_TRACK : FIRST_THREAD_TRACK + (gint64)pause->thread,
                  pause);
        for (gint64 thread = 0; of_all && thread < copies; thread++)
            put_pause(writer, FIRST_THREAD_TRACK + thread, pause);
    }
}

static void put_counter(Writer *writer, const char *name, gint64 time_ns, double bytes) {
    if (!isnan(bytes))
        put(writer, json_pack("{s:s, s:s, s:f, s:{s:f}}", "ph", "C", "name", name, "ts",
                              (double)time_ns / NS_PER_US, "args", "bytes", bytes));
}

/* A counter holds one value at a time, so the size before a collection goes just before its end. */
static void put_sizes(Writer *writer, const GArray *trace) {
    for (guint i = 0; i < trace->len; i++) {
        const TracePoint *at = &g_array_index(trace, TracePoint, i);
        if (at->heap.before_bytes != at->heap.used_bytes)
            put_counter(writer, "heap in use", MAX(at->time_ns - 1, 0), at->heap.before_bytes);
        put_counter(writer, "heap in use", at->time_ns, at->heap.used_bytes);
        put_counter(writer, "resident", at->time_ns, at->rss_bytes);
    }
}

gboolean trace_events_write(const Trial *trial, const GArray *pauses, const GArray *trace,
                            const char *path, GError **error) {
    g_autoptr(GHashTable) ends_ns = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Writer writer = {fopen(path, "we"), FALSE, ends_ns};
    if (!writer.out)
        return results_fail_errno(error, "write", path);
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n", writer.out);
    put(&writer, json_pack("{s:s, s:s, s:{s:o}}", "ph", "M", "name", "process_name", "args", "name",
                           json_sprintf("%s, trial %s", trial_text(trial, FIELD(gc)) ?: "unknown",
                                        trial_text(trial, FIELD(id)))));
    put_pauses(&writer, trial, pauses);
    put_sizes(&writer, trace);
    fputs("\n]}\n", writer.out);
    gboolean failed = ferror(writer.out);
    return (fclose(writer.out) == 0 && !failed) || results_fail_errno(error, "write", path);
}
