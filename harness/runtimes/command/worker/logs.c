#include "harness/runtimes/command/worker/logs.h"

#include <glib/gstdio.h>

#include "platforms/probes/clock.h"
#include "results/events/event_writer.h"
#include "results/import/gc_log.h"
#include "results/import/log_trial.h"
#include "results/import/window.h"

static bool pauses_longer(const JvmRun *run, const JvmRun *other) {
    return !other || pauses_covered_ns(run->pauses) > pauses_covered_ns(other->pauses);
}

/* The logs last as long as the worker. */
Logs logs_read(const char *dir) {
    Logs logs = {0};
    guint collecting = 0;
    g_autofree char *main_path = NULL, *kept = g_build_filename(dir, "gc.log", NULL);
    g_autoptr(GDir) files = g_dir_open(dir, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        if (!g_str_has_prefix(name, "gc-"))
            continue;
        g_autofree char *path = g_build_filename(dir, name, NULL);
        g_autoptr(GError) error = NULL;
        GcLog *log = gc_log_new();
        logs.count++;
        if (!gc_log_read_file(log, path, &error) && !logs.problem)
            logs.problem = g_strdup(error->message);
        const GPtrArray *runs = gc_log_runs(log);
        for (guint i = 0; !error && i < runs->len; i++) {
            collecting += jvm_run_has_events(runs->pdata[i]) != FALSE;
            if (pauses_longer(runs->pdata[i], logs.run)) {
                logs.run = runs->pdata[i];
                g_free(main_path);
                main_path = g_strdup(path);
            }
        }
    }
    logs.has_others = collecting > 1;
    if (main_path && g_rename(main_path, kept) == 0)
        logs.run->files->pdata[0] = (gpointer)g_intern_string("gc.log");
    return logs;
}

/* Returns the samples from the interval's start on, with `shift_ns` added to their times. */
static GArray *shift_samples(const GArray *samples, gint64 start_ns, gint64 shift_ns) {
    GArray *shifted = g_array_new(FALSE, FALSE, sizeof(TracePoint));
    for (guint i = 0; i < samples->len; i++) {
        TracePoint sample = g_array_index(samples, TracePoint, i);
        sample.time_ns += shift_ns;
        if (sample.time_ns > start_ns + shift_ns)
            g_array_append_val(shifted, sample);
    }
    return shifted;
}

static bool write_samples(const GArray *samples, Times times, const char *dir, GError **error) {
    g_autoptr(GArray) shifted = shift_samples(samples, times.start_ns, -times.start_ns);
    EventWriter *writer = event_writer_open(dir, error);
    for (guint i = 0; writer && i < shifted->len; i++)
        event_writer_add_point(writer, &g_array_index(shifted, TracePoint, i));
    return writer && event_writer_close(writer, error);
}

/* OpenJ9 logs dates with no zone, so its log is taken to begin with the program, as Go's does. */
static bool write_run(JvmRun *run, const GArray *samples, Times times, const char *dir,
                      json_t *answer, GError **error) {
    gint64 shift_ns =
        run->clock == LOG_CLOCK_NANOS
            ? 0
            : (run->clock == LOG_CLOCK_DATE ? run->first_ns : 0) - times.program_start_ns;
    window_cut(run, times.start_ns + shift_ns, times.end_ns + shift_ns);
    g_autoptr(GArray) shifted = shift_samples(samples, times.start_ns, shift_ns);
    FILE *stream =
        shifted->len ? fmemopen(shifted->data, shifted->len * sizeof(TracePoint), "r") : NULL;
    bool written = log_trial_put(run, answer, stream, dir, error);
    if (stream)
        fclose(stream);
    return written;
}

void logs_put(JvmRun *run, Times times, const GArray *samples, const char *dir, json_t *answer) {
    g_autoptr(GError) error = NULL;
    if (!(run ? write_run(run, samples, times, dir, answer, &error)
              : write_samples(samples, times, dir, &error)))
        reply_status("error", "%s", error->message);
}
