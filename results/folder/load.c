#include "results/folder/load.h"

#include "results/folder/files.h"

#include <string.h>

typedef struct {
    Folder *folder;
    GHashTable *values;
} Loading;

static void folder_free(Folder *folder) {
    g_hash_table_unref(folder->trials_by_id);
    g_ptr_array_unref(folder->trials);
    json_decref(folder->manifest);
    g_free(folder->machine);
    g_free(folder->name);
    g_free(folder->path);
    g_free(folder);
}

static void keep_trial(Folder *folder, Trial *trial) {
    g_ptr_array_add(folder->trials, trial);
    g_hash_table_replace(folder->trials_by_id, (gpointer)trial_text(trial, FIELD(id)), trial);
}

const Trial *folder_add_trial(Folder *folder, json_t *record, GHashTable *values, GError **error) {
    Trial *trial = trial_new(folder, record, values, error);
    if (trial)
        keep_trial(folder, trial);
    return trial;
}

const Trial *folder_find_trial(const Folder *folder, const char *id) {
    return g_hash_table_lookup(folder->trials_by_id, id);
}

static gboolean add_trial(json_t *record, gpointer data, GError **error) {
    const Loading *loading = data;
    return folder_add_trial(loading->folder, record, loading->values, error) != NULL;
}

guint trial_job_number(const Trial *trial) {
    return (guint)MIN(g_ascii_strtoull(trial_text(trial, FIELD(id)), NULL, 10), G_MAXUINT);
}

bool trial_id_is_extra(const char *id) {
    return strchr(id, '-') != strrchr(id, '-');
}

/* A failure can end a configuration early. */
static guint count_unfinished(const Folder *folder) {
    const json_t *least_trials = json_object_get(folder->manifest, "least_trials");
    size_t planned = json_array_size(least_trials);
    g_autofree json_int_t *lacking = g_new(json_int_t, planned);
    for (size_t i = 0; i < planned; i++)
        lacking[i] = json_integer_value(json_array_get(least_trials, i));
    for (guint t = 0; t < folder->trials->len; t++) {
        const Trial *trial = folder->trials->pdata[t];
        guint number = trial_job_number(trial);
        if (number >= 1 && number <= planned && lacking[number - 1] > 0 &&
            !(trial_text(trial, FIELD(turn_group)) &&
              trial_id_is_extra(trial_text(trial, FIELD(id)))))
            lacking[number - 1] = trial_status(trial) == TRIAL_OK ? lacking[number - 1] - 1 : 0;
    }
    guint unfinished = 0;
    for (size_t i = 0; i < planned; i++)
        unfinished += lacking[i] > 0;
    return unfinished;
}

static gboolean add_folder(Results *results, const char *path, GError **error) {
    Folder *folder = g_new0(Folder, 1);
    folder->path = g_strdup(path);
    folder->trials = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);
    folder->trials_by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_add(results->folders, folder);

    g_autoptr(GHashTable) values = trial_pool_new();
    JournalEnd end = {0};
    folder->manifest = manifest_read(path, error);
    if (!folder->manifest ||
        !journal_read(path, add_trial, &(Loading){folder, values}, &end, error))
        return FALSE;
    if (end.torn_line) {
        g_autofree char *journal = g_build_filename(path, JOURNAL_FILE, NULL);
        g_ptr_array_add(results->warnings,
                        g_strdup_printf("%s:%u: the last line is unfinished and was left out",
                                        journal, end.torn_line));
    }
    folder->unfinished = count_unfinished(folder);
    if (folder->unfinished) {
        g_autofree char *name = g_filename_display_name(path);
        g_ptr_array_add(results->warnings,
                        g_strdup_printf("%s is an unfinished run: trials are missing in %u of its "
                                        "configurations; --resume runs them",
                                        name, folder->unfinished));
    }
    return TRUE;
}

static char *label_of(const Folder *folder) {
    const char *label = json_string_value(json_object_get(folder->manifest, "label"));
    return label && *label ? g_strdup(label) : g_filename_display_basename(folder->path);
}

/* Ever longer names, of which the last is always unique. */
enum { NAME_LABEL, NAME_BASENAME, NAME_PATH, NAME_NUMBER };

static char *name_at(const GPtrArray *folders, guint index, int detail) {
    const Folder *folder = folders->pdata[index];
    g_autofree char *label = label_of(folder);
    g_autofree char *place = detail == NAME_PATH ? g_filename_display_name(folder->path)
                                                 : g_filename_display_basename(folder->path);
    if (detail == NAME_LABEL)
        return g_steal_pointer(&label);
    return detail == NAME_NUMBER ? g_strdup_printf("%s (%s #%u)", label, place, index + 1)
                                 : g_strdup_printf("%s (%s)", label, place);
}

/* The shortest name that tells a folder from each of its rivals. */
static char *unique_name(const GPtrArray *folders, guint index) {
    for (int detail = NAME_LABEL;; detail++) {
        g_autofree char *name = name_at(folders, index, detail);
        gboolean taken = FALSE;
        for (guint i = 0; i < folders->len && !taken; i++) {
            g_autofree char *rival = name_at(folders, i, detail);
            taken = i != index && strcmp(name, rival) == 0;
        }
        if (!taken || detail == NAME_NUMBER)
            return g_steal_pointer(&name);
    }
}

static gboolean same_in_manifest(const Folder *a, const Folder *b, const char *key) {
    const json_t *first = json_object_get(a->manifest, key);
    const json_t *second = json_object_get(b->manifest, key);
    return first == second || json_equal(first, second);
}

/* An older folder records no variables, and is taken to have had none. */
static gboolean same_environment(const Folder *a, const Folder *b) {
    return same_in_manifest(a, b, "environment") ||
           (json_object_size(json_object_get(a->manifest, "environment")) == 0 &&
            json_object_size(json_object_get(b->manifest, "environment")) == 0);
}

/* Whether the folders with this label are parts of one experiment. Two runs of one configuration
 * are never pooled: the program may have changed between them, or one may be a copy. */
static gboolean label_is_one_machine(const GPtrArray *folders, const char *label) {
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Folder *first = NULL;
    for (guint i = 0; i < folders->len; i++) {
        Folder *folder = folders->pdata[i];
        g_autofree char *its_label = label_of(folder);
        if (strcmp(label, its_label) != 0)
            continue;
        first = first ? first : folder;
        if (!same_in_manifest(first, folder, "version") ||
            !same_in_manifest(first, folder, "build") || !same_environment(first, folder) ||
            !same_in_manifest(first, folder, "machine"))
            return FALSE;
        for (guint t = 0; t < folder->trials->len; t++) {
            char *key = trial_configuration_key(folder->trials->pdata[t]);
            const Folder *owner = g_hash_table_lookup(owners, key);
            g_hash_table_insert(owners, key, folder);
            if (owner && owner != folder)
                return FALSE;
        }
    }
    return TRUE;
}

static void name_folders(GPtrArray *folders) {
    for (guint i = 0; i < folders->len; i++) {
        Folder *folder = folders->pdata[i];
        g_autofree char *label = label_of(folder);
        folder->name = unique_name(folders, i);
        gboolean shared = strcmp(label, folder->name) != 0 && label_is_one_machine(folders, label);
        folder->machine = g_strdup(shared ? label : folder->name);
    }
}

Results *results_load(const char *const *paths, GError **error) {
    g_autoptr(Results) results = g_new0(Results, 1);
    results->folders = g_ptr_array_new_with_free_func((GDestroyNotify)folder_free);
    results->warnings = g_ptr_array_new_with_free_func(g_free);
    for (; *paths; paths++)
        if (!add_folder(results, *paths, error))
            return NULL;
    name_folders(results->folders);
    return g_steal_pointer(&results);
}

void results_keep_apart(Results *results) {
    for (guint i = 0; i < results->folders->len; i++) {
        Folder *folder = results->folders->pdata[i];
        if (strcmp(folder->machine, folder->name) != 0) {
            g_free(folder->machine);
            folder->machine = g_strdup(folder->name);
        }
    }
}

void results_filter(Results *results, gboolean (*keep)(const Trial *trial, gconstpointer data),
                    gconstpointer data) {
    for (guint i = 0; i < results->folders->len; i++) {
        Folder *folder = results->folders->pdata[i];
        gsize count = 0;
        g_hash_table_remove_all(folder->trials_by_id);
        g_autofree Trial **trials = (Trial **)g_ptr_array_steal(folder->trials, &count);
        for (gsize t = 0; t < count; t++) {
            if (keep(trials[t], data))
                keep_trial(folder, trials[t]);
            else
                trial_free(trials[t]);
        }
    }
}

void results_free(Results *results) {
    if (!results)
        return;
    g_ptr_array_unref(results->folders);
    g_ptr_array_unref(results->warnings);
    g_free(results);
}
