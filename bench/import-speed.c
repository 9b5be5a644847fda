/* How fast logs are imported, and in how much memory.
 *
 *     build/bench/import-speed [MEGABYTES...]      default: 100 1000
 *
 * For each format it writes a log of that size in $TMPDIR, which needs four times the room. `read`
 * is parsing alone; `import` also measures, and writes and syncs the result folder. Each runs in a
 * process of its own, and fails unless it finds every pause. */
#include "results/folder/load.h"
#include "results/import/gc_log.h"
#include "results/import/import.h"
#include "tests/support/log_maker.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEGABYTE 1e6

static gint64 write_log(const char *path, MadeFormat format, double bytes) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    LogMaker maker = {.format = format, .random = random};
    FILE *out = fopen(path, "we");
    for (double written = 0; out && written < bytes; written += (double)text->len) {
        log_maker_add(&maker, g_string_truncate(text, 0));
        fwrite(text->str, 1, text->len, out);
    }
    /* Synced, or the import's own sync would wait for it. */
    if (!out || fflush(out) != 0 || ferror(out) || fsync(fileno(out)) != 0 || fclose(out) != 0)
        g_error("cannot write %s: %m", path);
    return maker.pauses;
}

static double count_by_reading(const char *path, const char *dir G_GNUC_UNUSED, GError **error) {
    g_autoptr(GcLog) log = gc_log_new();
    if (!gc_log_read_file(log, path, error) || gc_log_runs(log)->len != 1)
        return 0;
    return ((const JvmRun *)gc_log_runs(log)->pdata[0])->pauses->len;
}

static double count_by_importing(const char *path, const char *dir, GError **error) {
    json_auto_t *manifest = json_pack("{s:s}", "label", "bench");
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (!import_logs((const char *[]){path, NULL}, &(Window){0}, manifest, dir, notes, error))
        return 0;
    g_autoptr(Results) results = results_load((const char *[]){dir, NULL}, error);
    const Folder *folder = results ? results->folders->pdata[0] : NULL;
    return folder ? trial_number(folder->trials->pdata[0], FIELD(pauses)) : 0;
}

typedef struct {
    double seconds, peak_bytes;
} Cost;

static Cost measure(double (*count)(const char *, const char *, GError **), const char *path,
                    const char *dir, gint64 pauses) {
    gint64 start_us = g_get_monotonic_time();
    pid_t child = fork();
    if (child == 0) {
        GError *error = NULL;
        double found = count(path, dir, &error);
        if (found != (double)pauses)
            g_printerr("found %.0f of %ld pauses %s\n", found, pauses, error ? error->message : "");
        _exit(found != (double)pauses);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        g_error("%s was not read whole", path);
    return (Cost){(double)(g_get_monotonic_time() - start_us) / 1e6,
                  (double)usage.ru_maxrss * 1024};
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED) {
    return remove(path);
}

static void bench(MadeFormat format, double megabytes) {
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = g_dir_make_tmp("import-speed-XXXXXX", &error);
    if (!scratch)
        g_error("%s", error->message);
    g_autofree char *path = g_build_filename(scratch, "gc.log", NULL);
    g_autofree char *dir = g_build_filename(scratch, "results", NULL);
    gint64 pauses = write_log(path, format, megabytes * MEGABYTE);
    Cost reading = measure(count_by_reading, path, dir, pauses);
    Cost importing = measure(count_by_importing, path, dir, pauses);
    printf("%-14s %6.0f %10ld %10.0f %12.0f %12.0f %12.0f\n", MADE_FORMAT_NAMES[format], megabytes,
           pauses, megabytes / reading.seconds, megabytes / importing.seconds,
           importing.peak_bytes / MEGABYTE, importing.peak_bytes / (double)pauses);
    fflush(stdout);
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(int argc, char **argv) {
    const char *const usual[] = {"100", "1000", NULL};
    printf("%-14s %6s %10s %10s %12s %12s %12s\n", "format", "MB", "pauses", "read MB/s",
           "import MB/s", "peak RSS MB", "bytes/pause");
    fflush(stdout);
    for (const char *const *size = argc > 1 ? (const char *const *)argv + 1 : usual; *size;
         size++) {
        double megabytes = g_ascii_strtod(*size, NULL);
        if (!(megabytes > 0)) {
            g_printerr("usage: import-speed [MEGABYTES...]\n");
            return 2;
        }
        for (MadeFormat format = 0; format < MADE_FORMAT_COUNT; format++)
            bench(format, megabytes);
    }
    return 0;
}
