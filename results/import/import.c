#include "results/import/import.h"

#include "results/base/error.h"
#include "results/folder/store.h"
#include "results/import/gc_log.h"
#include "results/import/join.h"
#include "results/import/log_trial.h"

#define UNREAD_LINES_SHOWN 20
#define IDLE_FILES_SHOWN 5
/* An import may have as many runs as a plan may have trials. */
#define MOST_RUNS 100000

static const char FLAGS_ADVICE[] =
    "To get a GC log, start the program with\n"
    "  -Xlog:gc*:file=gc.log:time,uptime,level,tags          HotSpot 9 and later\n"
    "  -Xloggc:gc.log -XX:+PrintGCDetails (or -verbose:gc)   HotSpot 8 and earlier\n"
    "  -Xverbosegclog:gc.log                                 OpenJ9 and IBM J9\n"
    "  -Xverbose:memory,gcpause                              JRockit\n"
    "  GODEBUG=gctrace=1                                     Go\n"
    "  --trace-gc                                            Node";

static void note_unread(const JvmRun *run, GPtrArray *notes) {
    for (guint i = 0; i < MIN(run->unread->len, UNREAD_LINES_SHOWN); i++) {
        const UnreadLine *line = &g_array_index(run->unread, UnreadLine, i);
        g_ptr_array_add(notes, g_strdup_printf("%s: line %" G_GUINT64_FORMAT ": %s", line->file,
                                               line->line, line->problem));
    }
    if (run->unread_count)
        g_ptr_array_add(notes,
                        g_strdup_printf("%s: %" G_GUINT64_FORMAT " pause%s could not be "
                                        "read, and may be longer than any that could",
                                        (const char *)run->files->pdata[0], run->unread_count,
                                        run->unread_count == 1 ? "" : "s"));
}

static guint count_trials(const GPtrArray *runs) {
    guint trials = 0;
    for (guint i = 0; i < runs->len; i++)
        trials += jvm_run_has_events(runs->pdata[i]) ? 1 : 0;
    return trials;
}

static gboolean check_events(GcLog *log, const char *first_path, GPtrArray *notes, GError **error) {
    const GPtrArray *runs = gc_log_runs(log);
    g_autoptr(GPtrArray) idle = gc_log_files_without(log, true);
    for (guint i = 0; i < runs->len; i++) {
        const JvmRun *run = runs->pdata[i];
        note_unread(run, notes);
        if (run->repeated_count)
            g_ptr_array_add(notes,
                            g_strdup_printf("%s: the lines overlap, and each pause counts once",
                                            (const char *)run->files->pdata[0]));
    }
    guint trials = count_trials(runs);
    if (trials == 0) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s%s: no GC events found. %s",
                    idle->len ? (const char *)idle->pdata[0] : first_path,
                    idle->len > 1 ? " and the other files" : "", FLAGS_ADVICE);
        return FALSE;
    }
    for (guint i = 0; i < MIN(idle->len, IDLE_FILES_SHOWN); i++)
        g_ptr_array_add(notes, g_strdup_printf("%s: no GC events found, so it is left out",
                                               (const char *)idle->pdata[i]));
    if (idle->len > IDLE_FILES_SHOWN)
        g_ptr_array_add(notes, g_strdup_printf("%u more files have no GC events",
                                               idle->len - IDLE_FILES_SHOWN));
    if (trials > MOST_RUNS)
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "the logs hold %u JVM runs, and the limit is %d", trials, MOST_RUNS);
    return trials <= MOST_RUNS;
}

static gboolean select_window(const GPtrArray *runs, const Window *window, GError **error) {
    double last_s = 0;
    for (guint i = 0; i < runs->len; i++) {
        const JvmRun *run = runs->pdata[i];
        last_s = fmax(last_s, run->clock == LOG_CLOCK_UPTIME ? (double)run->last_ns / 1e9 : 0);
        if (!window_apply(window, runs->pdata[i], error))
            return FALSE;
    }
    if (count_trials(runs) > 0)
        return TRUE;
    g_autofree char *reach = last_s > 0 && window->from.kind == BOUND_UPTIME
                                 ? g_strdup_printf("; the last uptime is %.0f s", last_s)
                                 : NULL;
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                "no GC event lies between --from and --to%s", reach ?: "");
    return FALSE;
}

static char *source_path(const JvmRun *run, GHashTable *rotated) {
    g_autofree char *family = join_family(run->files->pdata[0]);
    return g_hash_table_contains(rotated, family) ? g_steal_pointer(&family)
                                                  : g_strdup(run->files->pdata[0]);
}

/* Returns each run's `source`: its file's name, without the rotation suffix if the run spans files,
 * and with its folder if two logs would otherwise have the same name. */
static GPtrArray *name_sources(const GPtrArray *runs) {
    g_autoptr(GHashTable) rotated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const JvmRun *run = runs->pdata[i];
        if (run->files->len > 1)
            g_hash_table_add(rotated, join_family(run->files->pdata[0]));
    }
    GPtrArray *sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean ambiguous = FALSE;
    for (guint i = 0; i < runs->len; i++) {
        char *path = source_path(runs->pdata[i], rotated), *name = g_path_get_basename(path);
        const char *other = g_hash_table_lookup(paths, name);
        ambiguous |= other && !g_str_equal(other, path);
        g_hash_table_insert(paths, name, path);
        g_ptr_array_add(sources, path);
    }
    for (guint i = 0; !ambiguous && i < sources->len; i++) {
        g_autofree char *path = sources->pdata[i];
        sources->pdata[i] = g_path_get_basename(path);
    }
    return sources;
}

static gboolean store_runs(Store *store, const GPtrArray *runs, GError **error) {
    g_autoptr(GPtrArray) sources = name_sources(runs);
    g_autoptr(GHashTable) reps = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0, stored = 0; i < runs->len; i++) {
        if (!jvm_run_has_events(runs->pdata[i]))
            continue;
        char *source = sources->pdata[i];
        guint rep = GPOINTER_TO_UINT(g_hash_table_lookup(reps, source)) + 1;
        g_hash_table_insert(reps, source, GUINT_TO_POINTER(rep));
        g_autofree char *id = g_strdup_printf("log-%04u", ++stored);
        g_autofree char *dir = store_trial_dir(store, id, error);
        json_auto_t *record =
            dir ? log_trial_write(runs->pdata[i], id, source, rep, dir, error) : NULL;
        if (!record || !store_append(store, record, error))
            return FALSE;
    }
    return TRUE;
}

gboolean import_logs(const char *const *paths, const Window *window, const json_t *manifest,
                     const char *dir, GPtrArray *notes, GError **error) {
    g_autoptr(GcLog) log = gc_log_new();
    for (const char *const *path = paths; *path; path++)
        if (!gc_log_read_file(log, *path, error))
            return FALSE;
    const GPtrArray *runs = gc_log_runs(log), *warnings = gc_log_warnings(log);
    for (guint i = 0; i < warnings->len; i++)
        g_ptr_array_add(notes, g_strdup(warnings->pdata[i]));
    if (!check_events(log, *paths, notes, error) || !select_window(runs, window, error))
        return FALSE;
    g_autoptr(Store) store = store_create(dir, manifest, error);
    return store && store_runs(store, runs, error);
}
