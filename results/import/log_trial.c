#include "results/import/log_trial.h"

#include "results/base/error.h"
#include "results/base/json_text.h"
#include "results/events/event_writer.h"
#include "results/folder/measures.h"
#include "results/folder/record.h"
#include "results/import/diagnosis/diagnosis.h"
#include "results/import/parsing/scan.h"

/* Writes the samples that come before a time. `next` has no event when there are no more. */
static void write_samples(EventWriter *writer, const JvmRun *run, FILE *samples, TracePoint *next,
                          gint64 before_ns) {
    while (next->event && next->time_ns < before_ns) {
        next->heap.max_bytes = isnan(next->heap.used_bytes) ? NAN : run->heap_max_bytes;
        if (next->time_ns >= 0)
            event_writer_add_point(writer, next);
        if (fread(next, sizeof *next, 1, samples) == 1)
            next->time_ns -= run->first_ns;
        else
            next->event = NULL;
    }
}

static gboolean write_events(JvmRun *run, FILE *samples, const char *trial_dir, GError **error) {
    EventWriter *writer = event_writer_open(trial_dir, error);
    if (!writer)
        return FALSE;
    for (guint i = 0; i < run->pauses->len; i++) {
        Pause *pause = &g_array_index(run->pauses, Pause, i);
        pause->start_ns -= run->first_ns;
        pause->end_ns -= run->first_ns;
        event_writer_add_pause(writer, pause);
    }
    TracePoint sample = {.time_ns = -1, .event = samples ? "" : NULL};
    for (guint i = 0; i < run->heap_events->len; i++) {
        g_array_index(run->heap_events, HeapEvent, i).time_ns -= run->first_ns;
        TracePoint point = jvm_run_trace_point(run, i);
        write_samples(writer, run, samples, &sample, point.time_ns);
        event_writer_add_point(writer, &point);
    }
    write_samples(writer, run, samples, &sample, G_MAXINT64);
    return event_writer_close(writer, error);
}

/* The file is written only for a log that has such stops. */
static gboolean write_other_stops(const JvmRun *run, const char *trial_dir, GError **error) {
    g_autofree char *path = g_build_filename(trial_dir, "stops.csv", NULL);
    FILE *out = NULL;
    for (guint i = 0; i < run->stops->len; i++) {
        const Stop *stop = &g_array_index(run->stops, Stop, i);
        if (stop->is_collection)
            continue;
        if (!out) {
            if (!(out = fopen(path, "we")))
                return results_fail_errno(error, "write", path);
            fputs("start_ns,end_ns,operation,time_to_safepoint_ns\n", out);
        }
        gint64 start_ns = MAX(stop->time_ns - run->first_ns - stop->length_ns, 0);
        fprintf(out, "%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT ",%s,", start_ns,
                start_ns + stop->length_ns, stop->operation ?: "");
        fprintf(out, stop->reach_ns == NO_TIME ? "\n" : "%" G_GINT64_FORMAT "\n", stop->reach_ns);
    }
    bool failed = out && ferror(out);
    return !out || (fclose(out) == 0 && !failed) || results_fail_errno(error, "write", path);
}

static void put_collections(json_t *record, const JvmRun *run) {
    guint cycles = 0;
    for (guint i = 0; i < run->heap_events->len; i++)
        cycles += g_array_index(run->heap_events, HeapEvent, i).ends_cycle != FALSE;
    record_put_number(record, FIELD(collections), cycles);

    double collected_bytes = 0;
    guint sized = 0;
    for (guint i = 0; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        double freed_bytes = pause->before_bytes - pause->after_bytes;
        if (!isnan(freed_bytes)) {
            collected_bytes += freed_bytes;
            sized++;
        }
    }
    const char *unknown = run->collected_unknown;
    if (!unknown && !sized)
        unknown = "no collection in the log has the heap's size before and after";
    record_lacks(record, NEEDS_COLLECTED, unknown);
    if (!unknown)
        record_put_number(record, FIELD(collected_bytes), collected_bytes);
    if (collected_bytes < 0)
        record_lacks(record, NEEDS_RECLAIMING, "the heap grew during its collections");
}

void log_trial_put_pause_sums(json_t *record, const GArray *sums, const GArray *pauses) {
    double count = 0, total_ns = 0, longest_ns = 0;
    for (guint i = 0; i < sums->len; i++) {
        const PauseSum *sum = &g_array_index(sums, PauseSum, i);
        count += sum->count;
        total_ns += (double)sum->total_ns;
        longest_ns = fmax(longest_ns, (double)sum->max_ns);
    }
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        count++;
        total_ns += (double)(pause->end_ns - pause->start_ns);
        longest_ns = fmax(longest_ns, (double)(pause->end_ns - pause->start_ns));
    }
    record_put_number(record, FIELD(pauses), count);
    record_put_number(record, FIELD(pause_total_ms), total_ns / 1e6);
    record_put_number(record, FIELD(pause_max_ms), longest_ns / 1e6);
    record_put_number(record, FIELD(stw_wall_s), total_ns / 1e9);
    record_put_number(record, FIELD(gc_time_s), total_ns / 1e9);
    record_lacks(record, NEEDS_EACH_PAUSE, "the log gives sums of pauses, and not each pause");
}

double log_trial_put_pacing(json_t *record, const GArray *delays, const GArray *pauses,
                            gint64 most_ns) {
    if (delays->len == 0)
        return 0;
    g_autoptr(GArray) by_thread_ns = g_array_new(FALSE, TRUE, sizeof(double));
    double total_ns = 0, worst_ns = 0;
    for (guint i = 0; i < delays->len; i++) {
        const PauseSum *delay = &g_array_index(delays, PauseSum, i);
        g_array_set_size(by_thread_ns, MAX(by_thread_ns->len, (guint)delay->thread + 1));
        double *thread_ns = &g_array_index(by_thread_ns, double, delay->thread);
        *thread_ns += (double)delay->total_ns;
        worst_ns = fmax(worst_ns, *thread_ns);
        total_ns += (double)delay->total_ns;
    }
    record_put_number(record, FIELD(gc_time_s),
                      fmin((double)most_ns, (double)pauses_covered_ns(pauses) + worst_ns) / 1e9);
    record_lacks(record, NEEDS_PAUSE_TIMES, "the log gives sums of stalls, and not each stall");
    return total_ns;
}

static void put_times(json_t *record, const JvmRun *run) {
    record_lacks(record, NEEDS_PAUSES, run->pauses_unknown);
    record_lacks(record, NEEDS_STALLS, run->stalls_unknown);
    record_lacks(record, NEEDS_PAUSE_TIMES, run->timeline_unknown);
    if (run->clock != LOG_CLOCK_NONE && !run->pauses_unknown)
        log_trial_put_pacing(record, run->pacing, run->pauses, run->last_ns - run->first_ns);
    if (run->pause_sums->len)
        log_trial_put_pause_sums(record, run->pause_sums, run->pauses);
    if (run->clock != LOG_CLOCK_NONE) {
        record_put_number(record, FIELD(wall_s), (double)(run->last_ns - run->first_ns) / 1e9);
        return;
    }
    record_explain(record, FIELD(wall_s), run->timeline_unknown);
    if (run->threads->len)
        record_explain(record, FIELD(gc_time_s), run->timeline_unknown);
}

static json_t *describe_date(const JvmRun *run) {
    g_autoptr(GDateTime) date = run->first_date_ns == NO_TIME
                                    ? NULL
                                    : g_date_time_new_from_unix_utc(run->first_date_ns / NS_PER_S);
    if (!date)
        return json_null();
    g_autofree char *seconds = g_date_time_format(date, "%FT%T");
    return json_sprintf("%s.%03d%s", seconds, (int)(ABS(run->first_date_ns % NS_PER_S) / NS_PER_MS),
                        run->format->dates_are_utc ? "Z" : "");
}

static json_t *describe_log(const JvmRun *run) {
    json_t *files = json_array(), *unread = json_array(), *threads = json_array();
    for (guint i = 0; i < run->files->len; i++)
        json_array_append_new(files, json_from_text(run->files->pdata[i]));
    for (guint i = 0; i < run->threads->len; i++)
        json_array_append_new(threads, json_from_text(run->threads->pdata[i]));
    for (guint i = 0; i < run->unread->len; i++) {
        const UnreadLine *line = &g_array_index(run->unread, UnreadLine, i);
        json_array_append_new(unread,
                              json_pack("{s:o, s:I, s:s}", "file", json_from_text(line->file),
                                        "line", (json_int_t)line->line, "problem", line->problem));
    }
    double pacing_ns = 0;
    for (guint i = 0; i < run->pacing->len; i++)
        pacing_ns += (double)g_array_index(run->pacing, PauseSum, i).total_ns;
    return json_pack("{s:s, s:o, s:s?, s:o, s:o?, s:I, s:o, s:o, s:o?, s:s?}", "format",
                     run->format->name, "files", files, "jvm_version", run->jvm_version,
                     "start_date", describe_date(run), "start_uptime_s",
                     run->clock == LOG_CLOCK_UPTIME ? json_real((double)run->first_ns / 1e9) : NULL,
                     "unread_pauses", (json_int_t)run->unread_count, "unread_lines", unread,
                     "threads", threads, "pacing_ms",
                     run->pacing->len ? json_real(pacing_ns / 1e6) : NULL, "writer", run->writer);
}

static json_t *flags_of(const JvmRun *run) {
    json_t *flags = json_array();
    if (run->unread_count)
        json_array_append_new(flags, json_string("unread-pauses"));
    if (run->has_gap)
        json_array_append_new(flags, json_string("gap"));
    if (run->has_summed_pauses)
        json_array_append_new(flags, json_string("summed-pauses"));
    return flags;
}

json_t *log_trial_write(JvmRun *run, const char *id, const char *source, guint rep,
                        const char *trial_dir, GError **error) {
    json_auto_t *fields = json_pack("{s:s, s:I, s:o}", "id", id, "rep", (json_int_t)rep, "source",
                                    json_from_text(source));
    return log_trial_write_watched(run, fields, NULL, trial_dir, error);
}

gboolean log_trial_put(JvmRun *run, json_t *record, FILE *samples, const char *trial_dir,
                       GError **error) {
    json_object_update_missing_new(record, json_pack("{s:b, s:o, s:o, s:{}}", "pauses_observed",
                                                     !run->pauses_unknown, "log", describe_log(run),
                                                     "flags", flags_of(run), "null_reasons"));
    diagnosis_put(record, run);
    if (!write_other_stops(run, trial_dir, error) || !write_events(run, samples, trial_dir, error))
        return FALSE;
    if (run->heap_max_bytes > 0)
        record_put_number(record, FIELD(heap_bytes), run->heap_max_bytes);
    record_lacks(record, NEEDS_ITERATIONS, "a log has no iterations");
    put_times(record, run);
    put_collections(record, run);
    return TRUE;
}

json_t *log_trial_write_watched(JvmRun *run, json_t *fields, FILE *samples, const char *trial_dir,
                                GError **error) {
    json_auto_t *record =
        json_pack("{s:s, s:s, s:s, s:s}", "status", "ok", "gc", run->collector ?: "unknown",
                  "gc_kind", "tracing", "runtime", run->format->runtime);
    json_object_update(record, fields);
    if (!log_trial_put(run, record, samples, trial_dir, error))
        return NULL;
    record_explain(record, FIELD(heap_bytes), "the log does not give the heap's limit");
    record_complete_log(record, run->pauses);
    return json_incref(record);
}
