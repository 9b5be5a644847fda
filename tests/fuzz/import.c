/* Feeds bytes to the log importer, and checks what must hold of any input. A form feed splits the
 * input into files of one rotation. */
#include "results/folder/trial.h"
#include "results/import/gc_log.h"
#include "results/import/log_trial.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FILES 8
/* Writing a trial costs as much as parsing many logs. */
#define STORED_EVERY 16

static char *trial_dir;

static void remove_trial_dir(void) {
    static const char *const FILES[] = {"pauses.csv", "trace.csv", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *path = g_build_filename(trial_dir, FILES[i], NULL);
        remove(path);
    }
}

static void check_times(const JvmRun *run) {
    gint64 started_ns = run->first_ns;
    for (guint i = 0; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        g_assert(started_ns <= pause->start_ns && pause->start_ns <= pause->end_ns);
        g_assert(pause->end_ns <= run->last_ns);
        g_assert(pause->stall ? (guint)pause->thread < run->threads->len : pause->thread < 0);
        started_ns = pause->start_ns;
    }
}

/* What the importer writes, the loader must take. */
static void check_trial(JvmRun *run) {
    json_auto_t *record = log_trial_write(run, "fuzz", "gc.log", 1, trial_dir, NULL);
    g_autoptr(GHashTable) values = trial_pool_new();
    g_autoptr(GError) error = NULL;
    Trial *trial = trial_new(NULL, record, values, &error);
    g_assert_no_error(error);
    trial_free(trial);
    g_autofree char *path = g_build_filename(trial_dir, "pauses.csv", NULL);
    g_autoptr(GArray) pauses = pauses_read(path, &error);
    g_assert_no_error(error);
    g_assert(pauses->len == run->pauses->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!trial_dir) {
        trial_dir = g_dir_make_tmp("gcstress-fuzz-XXXXXX", NULL);
        atexit(remove_trial_dir);
    }
    gboolean stored = size % STORED_EVERY == 0;
    g_autoptr(GcLog) log = gc_log_new();
    for (int file = 0; file < MOST_FILES && size > 0; file++) {
        const uint8_t *end = memchr(data, '\f', size);
        size_t length = end ? (size_t)(end - data) + 1 : size;
        g_autofree char *name = g_strdup_printf("gc.log.%d", file);
        if (!gc_log_read_bytes(log, name, data, length, NULL))
            return 0;
        data += length;
        size -= length;
    }
    const GPtrArray *runs = gc_log_runs(log);
    for (guint i = 0; i < runs->len; i++) {
        check_times(runs->pdata[i]);
        if (stored)
            check_trial(runs->pdata[i]);
    }
    return 0;
}
