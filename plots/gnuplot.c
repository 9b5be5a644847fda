#include "plots/gnuplot.h"

#include "plots/script.h"
#include "results/error.h"

#include <glib/gstdio.h>
#include <string.h>

const char *const FIGURE_SUFFIXES[] = {"svg", "png", "pdf", "gp", "csv", NULL};
enum { PICTURE_SUFFIXES = 3, MAX_PROCESSES = 8 };

typedef struct {
    const Figure *figure;
    const FigureSize *size;
    const char *dir;
    GError *error;
} Job;

static char *job_path(const Job *job, const char *suffix) {
    return g_strdup_printf("%s/%s.%s", job->dir, job->figure->name, suffix);
}

static bool write_source(Job *job, const char *suffix, char *text) {
    g_autofree char *owned = text;
    g_autofree char *path = job_path(job, suffix);
    return g_file_set_contents_full(path, owned, -1, G_FILE_SET_CONTENTS_NONE, 0666, &job->error);
}

static bool run_gnuplot(Job *job) {
    g_autofree char *script = g_strconcat(job->figure->name, ".gp", NULL);
    g_autofree char *messages = NULL;
    const char *argv[] = {"gnuplot", "--default-settings", script, NULL};
    int status;
    if (!g_spawn_sync(job->dir, (GStrv)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                      NULL, NULL, NULL, &messages, &status, &job->error)) {
        g_prefix_error(&job->error, "plots need gnuplot 5.4 or later (Debian: gnuplot-nox): ");
        return false;
    }
    if (g_spawn_check_wait_status(status, NULL))
        return true;
    const char *last_line = strrchr(g_strstrip(messages), '\n');
    g_set_error(&job->error, RESULTS_ERROR, RESULTS_ERROR_FILE, "gnuplot failed on plots/%s: %s",
                script, last_line ? last_line + 1 : messages);
    return false;
}

static void draw(gpointer data, gpointer unused G_GNUC_UNUSED) {
    Job *job = data;
    if (write_source(job, "csv", script_data(job->figure)) &&
        write_source(job, "gp", script_gnuplot(job->figure, job->size)) && run_gnuplot(job))
        return;
    for (guint i = 0; i < PICTURE_SUFFIXES; i++) {
        g_autofree char *path = job_path(job, FIGURE_SUFFIXES[i]);
        g_unlink(path);
    }
}

bool gnuplot_draw(const GPtrArray *figures, const FigureSize *size, const char *dir,
                  GError **error) {
    g_autofree Job *jobs = g_new0(Job, figures->len);
    GThreadPool *pool =
        g_thread_pool_new(draw, NULL, (gint)MIN(g_get_num_processors(), MAX_PROCESSES), TRUE, NULL);
    for (guint i = 0; i < figures->len; i++) {
        jobs[i] = (Job){figures->pdata[i], size, dir, NULL};
        g_thread_pool_push(pool, &jobs[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    bool drawn = true;
    for (guint i = 0; i < figures->len; i++) {
        if (jobs[i].error) {
            g_propagate_error(drawn ? error : NULL, jobs[i].error);
            drawn = false;
        }
    }
    return drawn;
}
