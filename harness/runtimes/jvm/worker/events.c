#include "harness/runtimes/jvm/worker/events.h"

#include <string.h>

#include "platforms/probes/clock.h"
#include "results/import/gc_log.h"
#include "results/import/log_trial.h"

#define MUTATOR_PREFIX "mutator-"

typedef struct {
    const JvmRun *run;
    gint64 start_ns; /* by the log's clock */
    gint64 length_ns;
} Window;

static const JvmRun *only_run(GcLog *log, GBytes *text) {
    g_autoptr(GError) error = NULL;
    if (!gc_log_read_bytes(log, "gc.log", g_bytes_get_data(text, NULL), g_bytes_get_size(text),
                           &error))
        reply_crash("the JVM's log can't be read: %s", error->message);
    const GPtrArray *runs = gc_log_runs(log);
    if (runs->len != 1)
        reply_crash("the JVM's log shows %u runs, not one (--verbose-gc keeps it)", runs->len);
    const JvmRun *run = runs->pdata[0];
    if (run->unread->len > 0) {
        const UnreadLine *first = &g_array_index(run->unread, UnreadLine, 0);
        reply_crash("line %" G_GUINT64_FORMAT " of the JVM's log: %s (--verbose-gc keeps it)",
                    first->line, first->problem);
    }
    if (jvm_run_has_events(run) && run->clock != LOG_CLOCK_NANOS && run->clock != LOG_CLOCK_DATE)
        reply_crash("the JVM's log has no times that can be matched with the trial's");
    return run;
}

static bool contains(const Window *window, gint64 time_ns) {
    return time_ns >= window->start_ns && time_ns - window->start_ns <= window->length_ns;
}

/* -1 for a thread that is no mutator. */
static gint32 mutator_index(const JvmRun *run, gint32 thread) {
    const char *name = run->threads->pdata[thread];
    if (!g_str_has_prefix(name, MUTATOR_PREFIX))
        return -1;
    return (gint32)g_ascii_strtoll(name + strlen(MUTATOR_PREFIX), NULL, 10);
}

static GArray *cut_pauses(const Window *window) {
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Pause));
    for (guint i = 0; i < window->run->pauses->len; i++) {
        Pause pause = g_array_index(window->run->pauses, Pause, i);
        pause.start_ns -= window->start_ns;
        pause.end_ns -= window->start_ns;
        if (pause.end_ns <= 0 || pause.start_ns >= window->length_ns)
            continue;
        pause.start_ns = MAX(0, pause.start_ns);
        pause.end_ns = MIN(window->length_ns, pause.end_ns);
        if (pause.stall)
            pause.thread = mutator_index(window->run, pause.thread);
        if (!pause.stall || pause.thread >= 0)
            g_array_append_val(kept, pause);
    }
    return kept;
}

static GArray *cut_trace(const Window *window, json_t *answer) {
    GArray *trace = g_array_new(FALSE, FALSE, sizeof(TracePoint));
    uint64_t cycles = 0;
    for (guint i = 0; i < window->run->heap_events->len; i++) {
        TracePoint point = jvm_run_trace_point(window->run, i);
        if (!contains(window, point.time_ns))
            continue;
        cycles += g_array_index(window->run->heap_events, HeapEvent, i).ends_cycle != FALSE;
        point.time_ns -= window->start_ns;
        point.event = g_intern_string(point.event);
        g_array_append_val(trace, point);
    }
    put_count(answer, FIELD(collections), cycles);
    return trace;
}

static void put_pacing(const Window *window, const GArray *pauses, json_t *answer) {
    const JvmRun *run = window->run;
    g_autoptr(GArray) delays = g_array_new(FALSE, FALSE, sizeof(PauseSum));
    for (guint i = 0; i < run->pacing->len; i++) {
        const PauseSum *delay = &g_array_index(run->pacing, PauseSum, i);
        if (contains(window, delay->time_ns) && mutator_index(run, delay->thread) >= 0)
            g_array_append_vals(delays, delay, 1);
    }
    double total_ns = log_trial_put_pacing(answer, delays, pauses, window->length_ns);
    if (total_ns > 0)
        json_object_set_new(answer, "stall_total_ms", json_real(total_ns / 1e6));
}

/* Metronome logs its pauses in sums. */
static void put_pause_sums(const Window *window, const GArray *pauses, json_t *answer) {
    g_autoptr(GArray) sums = g_array_new(FALSE, FALSE, sizeof(PauseSum));
    for (guint i = 0; i < window->run->pause_sums->len; i++) {
        const PauseSum *sum = &g_array_index(window->run->pause_sums, PauseSum, i);
        if (contains(window, sum->time_ns))
            g_array_append_vals(sums, sum, 1);
    }
    if (sums->len == 0)
        return;
    record_lacks(answer, NEEDS_PAUSE_TIMES, window->run->timeline_unknown);
    log_trial_put_pause_sums(answer, sums, pauses);
}

Events events_read(GBytes *text, Interval interval, json_t *answer) {
    g_autoptr(GcLog) log = gc_log_new();
    Window window = {only_run(log, text), interval.start_ns, interval.end_ns - interval.start_ns};
    if (window.run->clock == LOG_CLOCK_DATE)
        window.start_ns += (gint64)(clock_read_ns(CLOCK_REALTIME) - clock_now_ns());
    Events events = {cut_pauses(&window), cut_trace(&window, answer)};
    record_lacks(answer, NEEDS_STALLS, window.run->stalls_unknown);
    put_pacing(&window, events.pauses, answer);
    put_pause_sums(&window, events.pauses, answer);
    return events;
}
