#include "harness/fleet/inbox.h"

#include <stdio.h>

#include "harness/fleet/split.h"
#include "results/base/error.h"
#include "results/base/json_text.h"
#include "results/folder/files.h"
#include "results/folder/load.h"

static gboolean remember(json_t *record, gpointer earlier, GError **error G_GNUC_UNUSED) {
    static const char *const KEPT[] = {"id",       "status", "gc",  "node",
                                       "workload", "seed",   "rep", "turn_group"};
    json_t *brief = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(KEPT); i++)
        json_object_set(brief, KEPT[i], json_object_get(record, KEPT[i]));
    for (Pace pace = 0; pace < PACE_COUNT; pace++)
        json_object_set(brief, PACE_METRICS[pace]->name,
                        json_object_get(record, PACE_METRICS[pace]->name));
    json_array_append_new(earlier, brief);
    return TRUE;
}

bool inbox_open(Inbox *inbox, const char *dir, GError **error) {
    inbox->dir = g_strdup(dir);
    inbox->earlier = json_array();
    g_autofree char *manifest = g_build_filename(dir, MANIFEST_FILE, NULL);
    if (!g_file_test(manifest, G_FILE_TEST_EXISTS))
        return true;
    inbox->store = store_reopen(dir, error);
    JournalEnd end;
    return inbox->store && journal_read(dir, remember, inbox->earlier, &end, error);
}

void inbox_clear(Inbox *inbox) {
    store_close(inbox->store);
    json_decref(inbox->earlier);
    g_free(inbox->dir);
}

const json_t *inbox_manifest(const Inbox *inbox) {
    return inbox->store ? store_manifest(inbox->store) : NULL;
}

bool inbox_start(Inbox *inbox, const json_t *manifest, GError **error) {
    if (!inbox->store)
        inbox->store = store_create(inbox->dir, manifest, error);
    return inbox->store != NULL;
}

static bool check_name(const Inbox *inbox, const char *name, GError **error) {
    if (inbox->store && trial_id_is_valid(name))
        return true;
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                "it sent \"%.80s\", which has no place in %s", name, inbox->dir);
    return false;
}

static bool append_to_file(const char *path, const guchar *bytes, gsize length, GError **error) {
    FILE *file = fopen(path, "ae");
    if (!file)
        return results_fail_errno(error, "write", path);
    bool written = fwrite(bytes, 1, length, file) == length;
    return (fclose(file) == 0 && written) || results_fail_errno(error, "write", path);
}

bool inbox_add_piece(Inbox *inbox, const json_t *piece, bool is_first, GError **error) {
    const char *id = member_text(piece, "id"), *name = member_text(piece, "name");
    if (!check_name(inbox, id, error) || !check_name(inbox, name, error))
        return false;
    if (store_has(inbox->store, id))
        return true;
    g_autofree char *folder = is_first ? store_trial_dir(inbox->store, id, error)
                                       : g_build_filename(inbox->dir, TRIALS_DIR, id, NULL);
    if (!folder)
        return false;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(member_text(piece, "data"), &length);
    return append_to_file(path, bytes, length, error);
}

bool inbox_add_trial(Inbox *inbox, json_t *record, const char *node, GError **error) {
    const char *id = member_text(record, "id");
    if (!check_name(inbox, id, error))
        return false;
    if (store_has(inbox->store, id))
        return true;
    json_object_set_new(record, "node", json_from_text(node));
    return store_append(inbox->store, record, error) && remember(record, inbox->earlier, error);
}

static const json_t *parts_of(const Inbox *inbox) {
    return json_object_get(inbox_manifest(inbox), "parts");
}

static guint64 configuration_number(const json_t *trial) {
    return g_ascii_strtoull(member_text(trial, "id"), NULL, 10);
}

guint inbox_parts(const Inbox *inbox) {
    return split_count(parts_of(inbox));
}

json_t *inbox_part_trials(const Inbox *inbox, guint part) {
    json_t *trials = json_array();
    const json_t *parts = parts_of(inbox);
    for (size_t i = 0; i < json_array_size(inbox->earlier); i++) {
        json_t *trial = json_array_get(inbox->earlier, i);
        if (split_part_of(parts, configuration_number(trial)) == part)
            json_array_append(trials, trial);
    }
    return trials;
}

const char *inbox_part_node(const Inbox *inbox, guint part) {
    g_autoptr(json_t) trials = inbox_part_trials(inbox, part);
    return json_string_value(json_object_get(json_array_get(trials, 0), "node"));
}

guint inbox_part_lacks(const Inbox *inbox, guint part) {
    const json_t *least = json_object_get(inbox_manifest(inbox), "least_trials");
    size_t planned = json_array_size(least);
    g_autofree json_int_t *had = g_new0(json_int_t, planned + 1);
    for (size_t i = 0; i < json_array_size(inbox->earlier); i++) {
        const json_t *trial = json_array_get(inbox->earlier, i);
        guint64 number = configuration_number(trial);
        /* A skipped configuration is not repeated. */
        if (number <= planned && !trial_id_is_extra(member_text(trial, "id")))
            had[number] += answer_is(trial, "skipped") ? MAX_TRIALS : 1;
    }
    guint lacking = 0;
    for (size_t i = 0; i < planned; i++)
        if (split_part_of(parts_of(inbox), i + 1) == part)
            lacking += (guint)MAX(0, json_integer_value(json_array_get(least, i)) - had[i + 1]);
    return lacking;
}

bool inbox_part_is_open(const Inbox *inbox, guint part) {
    const json_t *titles = json_object_get(inbox_manifest(inbox), "configurations");
    for (size_t i = 0; i < json_array_size(titles); i++)
        if (split_part_of(parts_of(inbox), i + 1) == part &&
            g_str_has_suffix(json_string_value(json_array_get(titles, i)) ?: "", "reps auto"))
            return true;
    return !inbox->store || inbox_part_lacks(inbox, part) > 0;
}
