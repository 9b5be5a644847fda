/* Collections come from the JVM's own log, so none is missed between samples. */
#include "harness/record/recording.h"

#include "harness/base/command_line.h"
#include "harness/base/process.h"
#include "harness/plan/workers.h"
#include "harness/record/live_forecast.h"
#include "harness/record/sampler.h"
#include "harness/record/staging.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/readings.h"
#include "results/base/error.h"
#include "results/base/json_text.h"
#include "results/folder/measures.h"
#include "results/import/gc_log.h"
#include "results/import/log_trial.h"

#include <sys/resource.h>
#include <unistd.h>

#define GRACE_S 5.0
enum { OUTPUT_TAIL_BYTES = 8192, REASON_CHARACTERS = 200 };

typedef struct {
    Staging staging;
    char *dir;
    FILE *log, *output, *samples, *forecasts;
    Sampler sampler;
    LiveForecast *live_forecast;
    TracePoint last_sample;
    guint sample_count;
    bool started;
    gint64 start_ns, end_ns;
    json_t *fields;
} Recording;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static void recording_clear(Recording *self) {
    staging_close(&self->staging);
    g_clear_pointer(&self->live_forecast, live_forecast_free);
    FILE **files[] = {&self->log, &self->output, &self->samples, &self->forecasts};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_clear_pointer(files[i], fclose);
    json_decref(self->fields);
    g_free(self->dir);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

static bool open_file(FILE **file, const char *dir, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(dir, name, NULL);
    *file = fopen(path, "a+e");
    return *file || results_fail_errno(error, "write", path);
}

static bool open_files(Recording *self, GError **error) {
    guint window = self->staging.plan->window;
    if (!open_file(&self->log, self->dir, "gc.log", error) ||
        !open_file(&self->output, self->dir, "output.log", error) ||
        !open_file(&self->samples, self->staging.scratch.path, ".samples", error) ||
        (window && !open_file(&self->forecasts, self->dir, "forecast.csv", error)))
        return false;
    self->staging.output = fileno(self->output);
    self->live_forecast =
        window ? live_forecast_new(fileno(self->log), self->forecasts, window) : NULL;
    return true;
}

static json_t *settings_of(const RecordJob *job, const char *id) {
    g_autofree char *heap = job->heap ? value_format_heap(job->heap) : NULL;
    return json_pack("{s:s, s:i, s:o, s:s?, s:s, s:s}", "id", id, "rep", (int)job->rep, "source",
                     json_from_text(job->program->text), "heap_spec", heap, "runtime", "jvm",
                     "gc_kind", "tracing");
}

static void name_collector(Recording *self, const char *logged) {
    const RecordJob *job = self->staging.job;
    g_autofree char *found = g_strconcat("jvm-", logged ?: "default", NULL);
    g_autofree char *name =
        g_strjoin(":jvm=", job->collector ? job->collector->name : found, job->jvm->name, NULL);
    json_object_set_new(self->fields, "gc", json_from_text(name));
}

static void set_status(Recording *self, const char *status, const char *reason) {
    json_object_update_new(self->fields, answer_new(status, "%s", reason));
}

/* Marks the trial as failed, and quotes the most telling line near the end of the output. */
static void blame_output(Recording *self, const char *what) {
    char tail[OUTPUT_TAIL_BYTES + 1];
    int fd = fileno(self->output);
    off_t from = lseek(fd, 0, SEEK_END) - OUTPUT_TAIL_BYTES;
    ssize_t got = pread(fd, tail, OUTPUT_TAIL_BYTES, MAX(from, 0));
    g_autofree char *text = g_utf8_make_valid(tail, MAX(got, 0));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    char **line = lines;
    while (*line && line[1] &&
           !g_regex_match_simple("error|exception|unrecognized", *line, G_REGEX_CASELESS, 0))
        line++;
    g_autofree char *quoted =
        g_utf8_substring(*line ?: "", 0, MIN(g_utf8_strlen(*line ?: "", -1), REASON_CHARACTERS));
    g_autofree char *reason =
        g_strdup_printf("%s%s%s", what, *quoted ? "; output.log has: " : "", quoted);
    set_status(self, g_regex_match_simple(JVM_OUT_OF_MEMORY, text, 0, 0) ? "oom" : "crash", reason);
}

static void watch(GPid group, void *data) {
    Recording *self = data;
    if (!self->started)
        scratch_note_group(&self->staging.scratch, group);
    TracePoint sample = sampler_read(&self->sampler, group);
    if (self->started && !isnan(sample.rss_bytes)) {
        fwrite(&sample, sizeof sample, 1, self->samples);
        self->sample_count++;
        self->last_sample = sample;
        if (self->live_forecast)
            live_forecast_update(self->live_forecast, &sample);
    }
    self->started = true;
}

static double cpu_s(int whose) {
    struct rusage usage;
    getrusage(whose, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static bool run_program(Recording *self, GError **error) {
    const RecordPlan *plan = self->staging.plan;
    g_auto(GStrv) command = staging_command(&self->staging);
    json_t *words = json_array();
    for (char **word = command; *word; word++)
        json_array_append_new(words, json_from_text(*word));
    ProcessOptions options = {.dir = self->staging.job->program->entry ? self->staging.scratch.path
                                                                       : NULL,
                              .output_fd = fileno(self->output),
                              .extra_fd = fileno(self->log),
                              .extra_fd_as = LOG_FD,
                              .grace_s = GRACE_S,
                              .watch = watch,
                              .data = self,
                              .period_s = plan->interval_s};
    g_auto(Process) jvm = {0};
    double before_s = cpu_s(RUSAGE_CHILDREN);
    self->start_ns = (gint64)clock_now_ns();
    bool ran = process_run_with((const char *const *)command, staging_limit_s(&self->staging),
                                &options, &jvm, error);
    self->end_ns = (gint64)clock_now_ns();
    scratch_note_group(&self->staging.scratch, 0);
    sampler_finish(&self->sampler);
    if (self->live_forecast)
        live_forecast_update(self->live_forecast, NULL);
    json_object_update_new(self->fields,
                           json_pack("{s:f, s:{s:o, s:f, s:i, s:b, s:b}}", "cpu_s",
                                     cpu_s(RUSAGE_CHILDREN) - before_s, "recording", "command",
                                     words, "interval_ms", plan->interval_s * 1e3, "samples",
                                     (int)self->sample_count, "explicit_gc", plan->explicit_gc,
                                     "stopped", jvm.end == PROCESS_TIMED_OUT));
    if (ran && jvm.end != PROCESS_TIMED_OUT && (jvm.end == PROCESS_SIGNALLED || jvm.code != 0)) {
        g_autofree char *what = g_strdup_printf(
            jvm.end == PROCESS_EXITED ? "it exited with status %d" : "it died of signal %d",
            jvm.code);
        blame_output(self, what);
    }
    return ran;
}

/* Extends the run to the program's end. OpenJ9 logs dates, so samples are shifted to its clock. */
static bool align(Recording *self, JvmRun *run, GError **error) {
    gint64 shift_ns = run->clock == LOG_CLOCK_NANOS ? 0 : run->first_ns - self->start_ns;
    run->last_ns = MAX(run->last_ns, self->end_ns + shift_ns);
    run->young_max_bytes = fmax(run->young_max_bytes, self->last_sample.young.max_bytes);
    run->old_max_bytes = fmax(run->old_max_bytes, self->last_sample.old.max_bytes);
    if (fflush(self->samples) != 0 || ferror(self->samples))
        return results_fail_errno(error, "write in", self->staging.scratch.path);
    rewind(self->samples);
    if (shift_ns == 0)
        return true;
    g_autoptr(FILE) unshifted = g_steal_pointer(&self->samples);
    if (!open_file(&self->samples, self->staging.scratch.path, ".shifted", error))
        return false;
    for (TracePoint sample; fread(&sample, sizeof sample, 1, unshifted) == 1;) {
        sample.time_ns += shift_ns;
        fwrite(&sample, sizeof sample, 1, self->samples);
    }
    rewind(self->samples);
    return true;
}

static json_t *write_trial(Recording *self, GError **error) {
    g_autofree char *path = g_build_filename(self->dir, "gc.log", NULL);
    g_autoptr(GcLog) log = gc_log_new();
    if (self->started && !gc_log_read_file(log, path, error))
        return NULL;
    const GPtrArray *runs = gc_log_runs(log);
    JvmRun *run = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;
    name_collector(self, run ? run->collector : NULL);
    g_autofree char *too_old =
        !run && self->started ? jvm_why_too_old(self->staging.job->jvm->java) : NULL;
    if (too_old)
        set_status(self, "skipped", too_old);
    if (!run && !json_object_get(self->fields, "status"))
        blame_output(self, "the JVM wrote no GC log");
    if (!run) {
        record_complete(self->fields, NULL, NULL);
        return json_incref(self->fields);
    }
    /* Stopping the program may cut its last pause, which is no fault of the log. */
    if (run->unread_count == 1 && !run->timeline_unknown) {
        run->unread_count = 0;
        g_array_set_size(run->unread, 0);
    }
    if (self->sampler.peak_rss_bytes > 0)
        json_object_set_new(self->fields, "peak_rss_bytes",
                            json_integer((json_int_t)self->sampler.peak_rss_bytes));
    return align(self, run, error)
               ? log_trial_write_watched(run, self->fields, self->samples, self->dir, error)
               : NULL;
}

/* Returns false only after an interruption. */
static bool stage_and_run(Recording *self, GError **error) {
    g_autoptr(GError) cause = NULL, late = NULL;
    bool ran = staging_set_up(&self->staging, &cause) && run_program(self, &cause);
    if (!staging_clean_up(&self->staging, &late))
        command_message("%s: %s; see %s/output.log", self->staging.job->program->text,
                        late->message, self->dir);
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!ran)
        blame_output(self, cause->message);
    return true;
}

static void put_own_cost(json_t *record, double before_s) {
    uint64_t peak_bytes = 0;
    json_t *recording = json_object_get(record, "recording");
    json_object_set_new(recording, "recorder_cpu_s", json_real(cpu_s(RUSAGE_SELF) - before_s));
    json_object_set_new(recording, "recorder_peak_rss_bytes",
                        reading_peak_rss_bytes(&peak_bytes) ? json_integer((json_int_t)peak_bytes)
                                                            : json_null());
}

bool recording_make(const RecordPlan *plan, const RecordJob *job, Store *store, json_t **record,
                    GError **error) {
    double before_s = cpu_s(RUSAGE_SELF);
    g_autofree char *id = g_strdup_printf("%04u-%u", job->number, job->rep);
    g_auto(Recording) self = {.dir = store_trial_dir(store, id, error),
                              .sampler = SAMPLER_START,
                              .last_sample = {.young.max_bytes = NAN, .old.max_bytes = NAN},
                              .fields = settings_of(job, id)};
    self.staging = (Staging){.plan = plan, .job = job, .trial_dir = self.dir};
    if (!self.dir || !staging_open(&self.staging, error))
        return false;
    g_autofree char *lack = staging_lack(&self.staging);
    if (lack)
        set_status(&self, "skipped", lack);
    else if (!open_files(&self, error))
        return false;
    g_autoptr(GError) interruption = NULL;
    if (lack || stage_and_run(&self, &interruption) || self.started) {
        if (!(*record = write_trial(&self, error)))
            return false;
        put_own_cost(*record, before_s);
        if (!store_append(store, *record, error))
            return false;
    }
    if (!interruption)
        return true;
    g_propagate_error(error, g_steal_pointer(&interruption));
    return false;
}
