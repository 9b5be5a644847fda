#include "results/folder/files.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <stdio.h>
#include <string.h>

static gboolean check_format(const json_t *manifest, const char *path, GError **error) {
    const json_t *format = json_object_get(manifest, "format");
    if (json_number_value(format) == RESULTS_FORMAT)
        return TRUE;
    if (json_number_value(format) > RESULTS_FORMAT)
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "%s: format %g is newer than format %d, which this gcstress reads; "
                    "use a newer gcstress",
                    path, json_number_value(format), RESULTS_FORMAT);
    else
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "%s: not a gcstress manifest: it lacks \"format\": %d", path, RESULTS_FORMAT);
    return FALSE;
}

json_t *manifest_read(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, MANIFEST_FILE, NULL);
    g_autofree char *text = NULL;
    gsize length = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &text, &length, &cause)) {
        if (cause->code == G_FILE_ERROR_NOENT || cause->code == G_FILE_ERROR_NOTDIR)
            g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                        "%s is not a result folder: %s (give the folder that `run -o` wrote)",
                        folder,
                        g_file_test(folder, G_FILE_TEST_EXISTS) ? "it has no " MANIFEST_FILE
                                                                : "it does not exist");
        else
            g_set_error_literal(error, RESULTS_ERROR, RESULTS_ERROR_FILE, cause->message);
        return NULL;
    }
    size_t mark = byte_order_mark_length(text);
    json_error_t problem;
    json_auto_t *manifest = json_loadb(text + mark, length - mark, 0, &problem);
    if (!manifest) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s:%d: not UTF-8 JSON: %s", path,
                    problem.line, problem.text);
        return NULL;
    }
    return check_format(manifest, path, error) ? json_incref(manifest) : NULL;
}

typedef struct {
    JournalVisitor *visit;
    gpointer data;
    GHashTable *ids;
    guint line;
    JournalEnd end;
} Reading;

static gboolean check_id(Reading *reading, const json_t *record, GError **error) {
    const char *id = json_string_value(json_object_get(record, "id"));
    if (!id || !trial_id_is_valid(id)) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "id must be a string of letters, digits and \"._-\" that starts with no dot");
        return FALSE;
    }
    if (!g_hash_table_add(reading->ids, g_strdup(id))) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "trial %s is recorded twice; delete one of its lines", id);
        return FALSE;
    }
    return TRUE;
}

static gboolean read_line(Reading *reading, const char *line, size_t length, GError **error) {
    gboolean ended = line[length - 1] == '\n';
    size_t start = byte_order_mark_length(line);
    start += strspn(line + start, " \t\r\n");
    if (start < length) {
        json_error_t problem;
        json_auto_t *record = json_loadb(line + start, length - start, 0, &problem);
        /* A write that was cut short leaves the start of one record, or after a crash, zeros. */
        gboolean torn = !ended && (line[start] == '{' || line[start] == '\0') &&
                        (!strchr(line, '\r') || line[start] == '\0');
        if (!record && torn) {
            reading->end.torn_line = reading->line;
            return TRUE;
        }
        if (!record) {
            g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                        "not one record in UTF-8 JSON: %s; mend or delete this line", problem.text);
            return FALSE;
        }
        if (!check_id(reading, record, error) || !reading->visit(record, reading->data, error))
            return FALSE;
    }
    reading->end.intact_bytes += (gint64)length;
    reading->end.needs_newline = !ended;
    return TRUE;
}

gboolean journal_read(const char *folder, JournalVisitor *visit, gpointer data, JournalEnd *end,
                      GError **error) {
    g_autofree char *path = g_build_filename(folder, JOURNAL_FILE, NULL);
    FILE *file = fopen(path, "re");
    if (!file)
        return results_fail_errno(error, "read", path);

    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {.visit = visit, .data = data, .ids = ids};
    g_autofree char *line = NULL;
    size_t capacity = 0;
    gboolean ok = TRUE;
    for (ssize_t length; ok && (length = getline(&line, &capacity, file)) > 0;) {
        reading.line++;
        ok = read_line(&reading, line, (size_t)length, error);
    }
    if (!ok)
        g_prefix_error(error, "%s:%u: ", path, reading.line);
    else if (!feof(file))
        ok = results_fail_errno(error, "read", path);
    fclose(file);
    *end = reading.end;
    return ok;
}

gboolean trial_id_is_valid(const char *id) {
    static const char ALLOWED[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-";
    return id[0] != '\0' && id[0] != '.' && id[strspn(id, ALLOWED)] == '\0';
}
