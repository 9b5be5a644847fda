#include "plots/draw/gallery.h"

#include "plots/draw/gnuplot.h"
#include "results/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* The index has a line for each file that we wrote, in the format of md5sum. */
static const char INDEX[] = ".generated";
static const char DRAFTS[] = ".drafts";

struct Gallery {
    char *path, *drafts, *edited;
    int fd; /* of the folder, and locked */
};

static GPtrArray *list_files(const char *path) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(name));
    return names;
}

static void remove_drafts(const Gallery *gallery) {
    if (!g_file_test(gallery->drafts, G_FILE_TEST_IS_SYMLINK)) {
        g_autoptr(GPtrArray) names = list_files(gallery->drafts);
        for (guint i = 0; i < names->len; i++) {
            g_autofree char *path = g_build_filename(gallery->drafts, names->pdata[i], NULL);
            g_unlink(path);
        }
    }
    g_rmdir(gallery->drafts);
}

Gallery *gallery_open(const char *dir, GError **error) {
    g_autoptr(Gallery) gallery = g_new0(Gallery, 1);
    gallery->path = g_build_filename(dir, "plots", NULL);
    gallery->drafts = g_build_filename(gallery->path, DRAFTS, NULL);
    gallery->fd = g_mkdir_with_parents(gallery->path, 0777) == 0
                      ? open(gallery->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                      : -1;
    if (gallery->fd >= 0) {
        /* Some network file systems can't lock folders. There the user must avoid overlaps. */
        flock(gallery->fd, LOCK_EX);
        remove_drafts(gallery);
    }
    if (gallery->fd < 0 || g_mkdir(gallery->drafts, 0777) != 0) {
        results_fail_errno(error, "write in", gallery->path);
        return NULL;
    }
    return g_steal_pointer(&gallery);
}

void gallery_close(Gallery *gallery) {
    if (gallery->fd >= 0) {
        remove_drafts(gallery);
        close(gallery->fd);
    }
    g_free(gallery->path);
    g_free(gallery->drafts);
    g_free(gallery->edited);
    g_free(gallery);
}

const char *gallery_drafts(const Gallery *gallery) {
    return gallery->drafts;
}

const char *gallery_edited(const Gallery *gallery) {
    return gallery->edited;
}

/* Returns a file's line for the index, or NULL if there is no such regular file. */
static char *index_line(const char *dir, const char *name) {
    g_autofree char *path = g_build_filename(dir, name, NULL);
    g_autofree char *bytes = NULL;
    gsize length;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &bytes, &length, NULL))
        return NULL;
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)bytes, length);
    return g_strdup_printf("%s  %s", sum, name);
}

static char *stem_of(const char *name) {
    return g_strndup(name, strcspn(name, "."));
}

static bool make_edited_folder(Gallery *gallery, GError **error) {
    for (guint n = 1; !gallery->edited; n++) {
        g_autofree char *name = g_strdup_printf("edited-%u", n);
        if (mkdirat(gallery->fd, name, 0777) == 0)
            gallery->edited = g_steal_pointer(&name);
        else if (errno != EEXIST)
            return results_fail_errno(error, "write in", gallery->path);
    }
    return true;
}

static bool is_edited(const Gallery *gallery, const char *stem, GHashTable *written) {
    for (const char *const *suffix = FIGURE_SUFFIXES; *suffix; suffix++) {
        g_autofree char *name = g_strjoin(".", stem, *suffix, NULL);
        g_autofree char *line = index_line(gallery->path, name);
        if (line && !g_hash_table_contains(written, line))
            return true;
    }
    return false;
}

static bool clear_figure(Gallery *gallery, const char *stem, GHashTable *written, GError **error) {
    bool edited = is_edited(gallery, stem, written);
    if (edited && !make_edited_folder(gallery, error))
        return false;
    for (const char *const *suffix = FIGURE_SUFFIXES; *suffix; suffix++) {
        g_autofree char *name = g_strjoin(".", stem, *suffix, NULL);
        g_autofree char *path = g_build_filename(gallery->path, name, NULL);
        g_autofree char *kept = g_build_filename(gallery->path, gallery->edited, name, NULL);
        if ((edited ? g_rename(path, kept) : g_unlink(path)) != 0 && errno != ENOENT)
            return results_fail_errno(error, "replace", path);
    }
    return true;
}

/* Clears the figures of the last report, and whatever else has the name of a new one. */
static bool clear_figures(Gallery *gallery, const char *index, const GPtrArray *drafts,
                          GError **error) {
    g_autofree char *text = NULL;
    g_file_get_contents(index, &text, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit_set(text ? text : "", "\r\n", -1);
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (GStrv line = lines; *line; line++) {
        const char *gap = strstr(*line, "  ");
        g_hash_table_add(written, *line);
        if (gap && !strchr(gap, '/'))
            g_hash_table_add(stems, stem_of(gap + 2));
    }
    for (guint i = 0; i < drafts->len; i++)
        g_hash_table_add(stems, stem_of(drafts->pdata[i]));
    GHashTableIter each;
    g_hash_table_iter_init(&each, stems);
    for (gpointer stem; g_hash_table_iter_next(&each, &stem, NULL);)
        if (!clear_figure(gallery, stem, written, error))
            return false;
    return true;
}

/* The index is written between clearing and moving, so that a crash can't leave it wrong. */
bool gallery_publish(Gallery *gallery, GError **error) {
    g_autoptr(GPtrArray) drafts = list_files(gallery->drafts);
    g_autofree char *index = g_build_filename(gallery->path, INDEX, NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < drafts->len; i++) {
        g_autofree char *line = index_line(gallery->drafts, drafts->pdata[i]);
        g_string_append_printf(lines, "%s\n", line ? line : "");
    }
    if (!clear_figures(gallery, index, drafts, error) ||
        !g_file_set_contents(index, lines->str, -1, error))
        return false;
    for (guint i = 0; i < drafts->len; i++) {
        g_autofree char *from = g_build_filename(gallery->drafts, drafts->pdata[i], NULL);
        g_autofree char *to = g_build_filename(gallery->path, drafts->pdata[i], NULL);
        if (g_rename(from, to) != 0)
            return results_fail_errno(error, "write", to);
    }
    return true;
}

bool gallery_check_no_report(const char *dir, GError **error) {
    g_autofree char *page = g_build_filename(dir, "report.html", NULL);
    if (!*dir)
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_USAGE, "-o needs a name");
    else if (g_file_test(page, G_FILE_TEST_EXISTS))
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_USAGE,
                    "-o: %s holds a report, whose plots would be replaced", dir);
    else
        return true;
    return false;
}

bool gallery_draw(const char *dir, const GPtrArray *figures, const FigureSize *size,
                  GError **error) {
    g_autoptr(Gallery) gallery = gallery_open(dir, error);
    return gallery && gnuplot_draw(figures, size, gallery_drafts(gallery), error) &&
           gallery_publish(gallery, error);
}
