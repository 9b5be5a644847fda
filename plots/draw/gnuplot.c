#include "plots/draw/gnuplot.h"

#include "plots/draw/script.h"
#include "results/base/error.h"

#include <glib/gstdio.h>
#include <string.h>

const char *const FIGURE_SUFFIXES[] = {"svg", "png", "pdf", "gp", "csv", NULL};
enum { PICTURE_SUFFIXES = 3, MAX_PROCESSES = 8 };

typedef struct {
    Figure *figure;
    const FigureSize *size;
    const char *dir;
    bool has_pages;
    GError *error;
} Job;

static char *path_of(const char *dir, const char *name, const char *suffix) {
    return g_strdup_printf("%s/%s.%s", dir, name, suffix);
}

static bool write_source(const char *dir, const char *name, const char *suffix, const char *text,
                         GError **error) {
    g_autofree char *path = path_of(dir, name, suffix);
    /* Older versions of GLib don't shorten a file when they write over it. */
    g_unlink(path);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool run_script(const char *dir, const char *name, GError **error) {
    g_autofree char *script = g_strconcat(name, ".gp", NULL);
    g_autofree char *messages = NULL;
    const char *argv[] = {"gnuplot", "--default-settings", script, NULL};
    int status;
    if (!g_spawn_sync(dir, (GStrv)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                      NULL, NULL, NULL, &messages, &status, error)) {
        g_prefix_error(error, "plots need gnuplot 5.4 or later (Debian: gnuplot-nox): ");
        return false;
    }
    if (status == 0)
        return true;
    const char *last_line = strrchr(g_strstrip(messages), '\n');
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "gnuplot failed on plots/%s: %s", script,
                last_line ? last_line + 1 : messages);
    return false;
}

/* A viewer would show gnuplot's own names for the parts of an SVG as tooltips. */
static bool remove_titles(const char *dir, const char *name, GError **error) {
    g_autofree char *path = path_of(dir, name, "svg"), *svg = NULL;
    if (!g_file_get_contents(path, &svg, NULL, error))
        return false;
    g_autoptr(GRegex) title = g_regex_new("<title>[^<]*</title>", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(title, svg, -1, 0, "", 0, error);
    return plain && write_source(dir, name, "svg", plain, error);
}

bool gnuplot_run(const char *name, const char *script, const char *data, const char *dir,
                 GError **error) {
    if (write_source(dir, name, "csv", data, error) &&
        write_source(dir, name, "gp", script, error) && run_script(dir, name, error) &&
        remove_titles(dir, name, error))
        return true;
    for (guint i = 0; i < PICTURE_SUFFIXES; i++) {
        g_autofree char *path = path_of(dir, name, FIGURE_SUFFIXES[i]);
        g_unlink(path);
    }
    return false;
}

/* Returns a file's contents, or NULL, and removes the file. */
static char *take_file(const char *dir, const char *name, const char *suffix, gsize *size) {
    g_autofree char *path = path_of(dir, name, suffix);
    char *contents = NULL;
    g_file_get_contents(path, &contents, size, NULL);
    g_unlink(path);
    return contents;
}

/* The pages use the data of the whole figure, and leave no file behind. */
static void draw_pages(Job *job, bool wide) {
    Figure *figure = job->figure;
    FigureSize size = figure_size_of_pages(wide);
    g_autofree char *name = g_strconcat(figure->name, ".column", NULL),
                    *script = script_gnuplot(figure, &size);
    bool drawn = write_source(job->dir, name, "gp", script, &job->error) &&
                 run_script(job->dir, name, &job->error);
    g_autoptr(GPtrArray) svgs = g_ptr_array_new_with_free_func(g_free);
    for (guint page = 1; page <= figure->panels->len; page++) {
        g_autofree char *suffix = g_strdup_printf("%u.svg", page);
        g_ptr_array_add(svgs, take_file(job->dir, name, suffix, NULL));
    }
    gsize length = 0;
    g_autofree char *pdf = take_file(job->dir, name, "pdf", &length);
    g_free(take_file(job->dir, name, "svg", NULL));
    g_free(take_file(job->dir, name, "gp", NULL));
    if (drawn && wide) {
        figure->wide_svg = g_ptr_array_steal_index(svgs, 0);
    } else if (drawn) {
        figure->column_pdf = g_bytes_new_take(g_steal_pointer(&pdf), length);
        figure->narrow_svgs = g_steal_pointer(&svgs);
    }
}

static void draw(gpointer data, gpointer unused G_GNUC_UNUSED) {
    Job *job = data;
    g_autofree char *script = script_gnuplot(job->figure, job->size);
    g_autofree char *rows = script_data(job->figure);
    if (gnuplot_run(job->figure->name, script, rows, job->dir, &job->error) && job->has_pages)
        draw_pages(job, false);
    if (job->figure->narrow_svgs && job->figure->panels->len == 1)
        draw_pages(job, true);
}

static bool draw_all(const GPtrArray *figures, const FigureSize *size, const char *dir,
                     bool has_pages, GError **error) {
    g_autofree Job *jobs = g_new0(Job, figures->len);
    GThreadPool *pool =
        g_thread_pool_new(draw, NULL, (gint)MIN(g_get_num_processors(), MAX_PROCESSES), TRUE, NULL);
    for (guint i = 0; i < figures->len; i++) {
        jobs[i] = (Job){figures->pdata[i], size, dir, has_pages, NULL};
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

bool gnuplot_draw(const GPtrArray *figures, const FigureSize *size, const char *dir,
                  GError **error) {
    return draw_all(figures, size, dir, false, error);
}

bool gnuplot_draw_pages(const GPtrArray *figures, const FigureSize *size, const char *dir,
                        GError **error) {
    return draw_all(figures, size, dir, true, error);
}
