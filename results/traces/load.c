#include "results/traces/load.h"

#include "results/base/error.h"
#include "results/folder/load.h"
#include "results/folder/record.h"
#include "results/import/diagnosis/diagnosis.h"
#include "results/import/gc_log.h"
#include "results/output/rows.h"

#include <stdio.h>

#define TRACE_FILE "trace.csv"
/* A title and empty rows may come before a trace's header. */
enum { HEADER_WITHIN_BYTES = 4096 };

typedef struct {
    TraceVisitor *visit;
    void *data;
    Results *folder; /* the one last used, since traces are often named file by file */
    char *folder_path;
} Loader;

void trace_free(Trace *trace) {
    g_free(trace->origin);
    g_free(trace->name);
    g_free(trace->gc);
    g_free(trace->heap);
    g_free(trace->pauses_path);
    json_decref(trace->findings);
    g_clear_pointer(&trace->points, g_array_unref);
    g_clear_pointer(&trace->pauses, g_array_unref);
    g_free(trace);
}

char *trace_title(const Trace *trace) {
    return g_strconcat(trace->name, trace->gc ? " on " : "", trace->gc ?: "",
                       trace->heap ? " at " : NULL, trace->heap, NULL);
}

json_t *trace_describe(const Trace *trace) {
    return json_pack("{s:s, s:s, s:s?, s:s?, s:o}", "trace", trace->origin, "name", trace->name,
                     "gc", trace->gc, "heap", trace->heap, "heap_bytes",
                     rows_number(trace->heap_bytes));
}

static Trace *trace_new(const char *origin, GArray *points) {
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.origin = g_filename_display_name(origin),
                     .name = g_filename_display_basename(origin),
                     .heap_bytes = NAN,
                     .timed = true,
                     .points = points};
    for (guint i = 0; i < points->len; i++)
        trace->heap_bytes =
            fmax(trace->heap_bytes, g_array_index(points, TracePoint, i).heap.max_bytes);
    if (trace->heap_bytes > 0)
        trace->heap = g_strdup_printf("%.0fM", trace->heap_bytes / (1 << 20));
    return trace;
}

static void replace_text(char **text, const char *with) {
    if (with) {
        g_free(*text);
        *text = g_strdup(with);
    }
}

static void label_from_trial(Trace *trace, const Trial *trial) {
    const char *workload = trial_text(trial, FIELD(workload)),
               *structure = trial_text(trial, FIELD(structure));
    g_autofree char *work = workload ? g_strjoin(" ", workload, structure, NULL) : NULL;
    replace_text(&trace->name, work ?: trial_text(trial, FIELD(source)));
    replace_text(&trace->gc, trial_text(trial, FIELD(gc)));
    replace_text(&trace->heap, trial_text(trial, FIELD(heap_spec)));
    trace->heap_bytes = fmax(trace->heap_bytes, trial_number(trial, FIELD(heap_bytes)));
    trace->synthetic = workload != NULL;
    trace->timed = !isnan(trial_number(trial, FIELD(wall_s)));
    trace->findings = json_deep_copy(trial_json(trial, FIELD(findings)));
    trace->pauses_path = trial_file(trial, "pauses.csv");
    trace->pause_counts = trial_pause_counts(trial);
}

static const GPtrArray *trials_of(Loader *loader, const char *dir, GError **error) {
    if (g_strcmp0(dir, loader->folder_path) != 0) {
        g_clear_pointer(&loader->folder, results_free);
        loader->folder = results_load((const char *[]){dir, NULL}, error);
        replace_text(&loader->folder_path, loader->folder ? dir : "");
    }
    return loader->folder ? ((const Folder *)loader->folder->folders->pdata[0])->trials : NULL;
}

/* Returns the trial that a DIR/trials/ID/trace.csv belongs to, or NULL for any other file. */
static const Trial *trial_around(Loader *loader, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *dir = g_canonicalize_filename("../../..", absolute);
    g_autofree char *own = g_path_get_dirname(absolute), *id = g_path_get_basename(own);
    const GPtrArray *trials =
        g_str_has_suffix(absolute, "/" TRACE_FILE) ? trials_of(loader, dir, NULL) : NULL;
    for (guint i = 0; trials && i < trials->len; i++)
        if (g_str_equal(trial_text(trials->pdata[i], FIELD(id)), id))
            return trials->pdata[i];
    return NULL;
}

static bool visit_csv(Loader *loader, const char *path, const Trial *trial, GError **error) {
    GArray *points = trace_read(path, error);
    if (!points)
        return false;
    Trace *trace = trace_new(path, points);
    char *suffix = strrchr(trace->name, '.');
    if (suffix && suffix > trace->name)
        *suffix = '\0';
    if (g_str_equal(trace->name, "trace"))
        replace_text(&trace->name, trace->origin);
    if (trial)
        label_from_trial(trace, trial);
    loader->visit(trace, loader->data);
    return true;
}

static bool visit_folder(Loader *loader, const char *dir, GError **error) {
    g_autofree char *own = g_build_filename(dir, TRACE_FILE, NULL);
    if (g_file_test(own, G_FILE_TEST_EXISTS))
        return visit_csv(loader, own, trial_around(loader, own), error);
    const GPtrArray *trials = trials_of(loader, dir, error);
    guint found = 0;
    for (guint i = 0; trials && i < trials->len; i++) {
        if (trial_status(trials->pdata[i]) != TRIAL_OK)
            continue;
        g_autofree char *path = trial_file(trials->pdata[i], TRACE_FILE);
        if (!visit_csv(loader, path, trials->pdata[i], error))
            return false;
        found++;
    }
    if (trials && !found)
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "%s: no trial is ok, so there is no trace", dir);
    return found > 0;
}

/* A pipe can be read only once, and is taken for a log. */
static bool is_csv(const char *path) {
    if (g_regex_match_simple("\\.[ct]sv$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return true;
    char start[HEADER_WITHIN_BYTES + 1] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (file) {
        start[fread(start, 1, HEADER_WITHIN_BYTES, file)] = '\0';
        fclose(file);
    }
    return g_regex_match_simple("\\btime[-_ ]ns\\b", start, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static Trace *trace_of_run(const JvmRun *run) {
    GArray *points = g_array_sized_new(FALSE, FALSE, sizeof(TracePoint), run->heap_events->len);
    for (guint i = 0; i < run->heap_events->len; i++) {
        TracePoint point = jvm_run_trace_point(run, i);
        point.time_ns -= run->first_ns;
        g_array_append_val(points, point);
    }
    Trace *trace = trace_new(run->files->pdata[0], points);
    trace->gc = g_strdup(run->collector);
    json_auto_t *record = json_object();
    diagnosis_put(record, run);
    trace->findings = json_incref(record_get(record, FIELD(findings)));
    trace->timed = run->clock != LOG_CLOCK_NONE;
    trace->pauses = g_array_copy(run->pauses);
    for (guint i = 0; i < trace->pauses->len; i++) {
        g_array_index(trace->pauses, Pause, i).start_ns -= run->first_ns;
        g_array_index(trace->pauses, Pause, i).end_ns -= run->first_ns;
    }
    return trace;
}

static bool visit_logs(Loader *loader, GcLog *log, GError **error) {
    const GPtrArray *runs = gc_log_runs(log);
    g_autoptr(GPtrArray) strangers = gc_log_files_without(log, false);
    /* An archive may hold other files beside its logs. */
    for (guint i = 0; i < strangers->len; i++) {
        if (runs->len > 0 && !g_file_test(strangers->pdata[i], G_FILE_TEST_EXISTS))
            continue;
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "%s: neither a GC log nor a trace, which has the columns time_ns and event",
                    (const char *)strangers->pdata[i]);
        return false;
    }
    for (guint i = 0; i < runs->len; i++)
        loader->visit(trace_of_run(runs->pdata[i]), loader->data);
    return true;
}

bool traces_visit(const char *const *paths, TraceVisitor *visit, void *data, GError **error) {
    Loader loader = {visit, data, NULL, NULL};
    g_autoptr(GcLog) log = gc_log_new();
    bool ok = true;
    for (; ok && *paths; paths++) {
        if (g_file_test(*paths, G_FILE_TEST_IS_DIR)) {
            ok = visit_folder(&loader, *paths, error);
        } else if (is_csv(*paths)) {
            ok = visit_csv(&loader, *paths, trial_around(&loader, *paths), error);
        } else {
            ok = gc_log_read_file(log, *paths, error);
        }
    }
    g_clear_pointer(&loader.folder, results_free);
    g_free(loader.folder_path);
    return ok && visit_logs(&loader, log, error);
}

typedef struct {
    Trace *longest;
    guint count;
} Longest;

static void keep_longest(Trace *trace, void *data) {
    Longest *found = data;
    found->count += trace->points->len > 0;
    bool longer = !found->longest || trace->points->len > found->longest->points->len;
    Trace *other = longer ? found->longest : trace;
    found->longest = longer ? trace : found->longest;
    g_clear_pointer(&other, trace_free);
}

Trace *trace_load_one(const char *path, GError **error) {
    Longest found = {0};
    bool ok = traces_visit((const char *[]){path, NULL}, keep_longest, &found, error);
    g_autoptr(Trace) trace = found.longest;
    if (!ok || !trace)
        return NULL;
    if (found.count > 1) {
        if (trace->pauses_path)
            g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_USAGE,
                        "%s holds %u traces; name one, such as the longest: %s", path, found.count,
                        trace->origin);
        else
            g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_USAGE,
                        "%s holds %u runs of a JVM; gcstress import gives each a trace, of which "
                        "you can name one",
                        path, found.count);
        return NULL;
    }
    if (trace->pauses_path && g_file_test(trace->pauses_path, G_FILE_TEST_EXISTS) &&
        !(trace->pauses = pauses_read_counted(trace->pauses_path, trace->pause_counts, error)))
        return NULL;
    return g_steal_pointer(&trace);
}
