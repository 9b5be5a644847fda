#include "tests/support/imported.h"

#include "results/base/text.h"
#include "results/folder/files.h"
#include "results/import/import.h"
#include "tests/support/synthetic.h"

#include <math.h>

static gboolean keep_record(json_t *record, gpointer records, GError **error G_GNUC_UNUSED) {
    return json_array_append(records, record) == 0;
}

static Imported *import_into(char *scratch, const char *const *paths) {
    Imported *imported = g_new(Imported, 1);
    *imported = (Imported){scratch, json_array(), NULL};
    g_autofree char *dir = g_build_filename(scratch, "out", NULL);
    json_auto_t *manifest = json_pack("{s:s}", "label", "test");
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    JournalEnd end;
    if (!import_logs(paths, &(Window){0}, manifest, dir, notes, &error) ||
        !journal_read(dir, keep_record, imported->records, &end, &error))
        g_ptr_array_add(notes, g_strdup(error->message));
    imported->messages = text_join(notes, "\n");
    return imported;
}

Imported *imported_paths(const char *const *paths) {
    return import_into(scratch_new(), paths);
}

Imported *imported_texts(const char *const *files) {
    char *scratch = scratch_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (; *files; files += 2) {
        char *path = g_build_filename(scratch, files[0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0777);
        if (!g_file_set_contents_full(path, files[1], -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL))
            g_error("cannot write %s", path);
        g_ptr_array_add(paths, path);
    }
    g_ptr_array_add(paths, NULL);
    return import_into(scratch, (const char *const *)paths->pdata);
}

void imported_free(Imported *imported) {
    scratch_remove(imported->scratch);
    g_free(imported->scratch);
    json_decref(imported->records);
    g_free(imported->messages);
    g_free(imported);
}

static json_t *field_of(const Imported *imported, size_t trial, const char *name) {
    json_t *value = json_array_get(imported->records, trial);
    g_auto(GStrv) keys = g_strsplit(name, ".", -1);
    for (char **key = keys; *key; key++)
        value = json_object_get(value, *key);
    if (!value)
        g_error("there is no %s; the import said: %s", name, imported->messages);
    return value;
}

double imported_number(const Imported *imported, const char *name) {
    const json_t *value = field_of(imported, 0, name);
    return json_is_null(value) ? NAN : json_number_value(value);
}

static const char *join_fields(const Imported *imported, size_t trials, const char *name) {
    static GString *text;
    text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
    for (size_t i = 0; i < trials; i++) {
        const json_t *value = field_of(imported, i, name);
        g_autofree char *dump = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_DIGITS);
        g_string_append_printf(text, "%s%s", i ? " " : "", json_string_value(value) ?: dump);
    }
    return text->str;
}

const char *imported_json(const Imported *imported, const char *name) {
    return join_fields(imported, 1, name);
}

const char *imported_column(const Imported *imported, const char *name) {
    return join_fields(imported, json_array_size(imported->records), name);
}

static GArray *read_file(const Imported *imported, const char *name,
                         GArray *(*read)(const char *, GError **)) {
    g_autofree char *path = g_build_filename(imported->scratch, "out", TRIALS_DIR,
                                             imported_json(imported, "id"), name, NULL);
    g_autoptr(GError) error = NULL;
    GArray *rows = read(path, &error);
    g_assert_no_error(error);
    return rows;
}

GArray *imported_pauses(const Imported *imported) {
    return read_file(imported, "pauses.csv", pauses_read);
}

GArray *imported_trace(const Imported *imported) {
    return read_file(imported, "trace.csv", trace_read);
}
