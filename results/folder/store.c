/* The lock is an flock on the journal, so it ends with the process however that ends. */
#include "results/folder/store.h"

#include "results/base/error.h"
#include "results/folder/files.h"
#include "results/folder/record.h"
#include "results/folder/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct Store {
    char *path;
    char *journal_path;
    int journal;
    JournalEnd end;
    json_t *manifest;
    GHashTable *ids;
};

static Store *store_new(const char *path) {
    Store *store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->journal_path = g_build_filename(path, JOURNAL_FILE, NULL);
    store->journal = -1;
    store->ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return store;
}

void store_close(Store *store) {
    if (!store)
        return;
    if (store->journal >= 0)
        close(store->journal);
    g_hash_table_unref(store->ids);
    json_decref(store->manifest);
    g_free(store->journal_path);
    g_free(store->path);
    g_free(store);
}

static gboolean refuse_taken(const char *path, GError **error) {
    g_autofree char *manifest = g_build_filename(path, MANIFEST_FILE, NULL);
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_USAGE,
                g_file_test(manifest, G_FILE_TEST_EXISTS)
                    ? "%s already holds results; name another folder, or finish it with --resume"
                    : "%s exists and is not an empty folder; name a new one",
                path);
    return FALSE;
}

static gboolean make_empty_folder(const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return refuse_taken(path, error);
    if (g_mkdir_with_parents(path, 0777) != 0)
        return results_fail_errno(error, "create", path);
    g_autoptr(GDir) dir = g_dir_open(path, 0, error);
    return dir && (!g_dir_read_name(dir) || refuse_taken(path, error));
}

static gboolean lock_journal(Store *store, int open_flags, GError **error) {
    store->journal = open(store->journal_path, O_RDWR | O_CLOEXEC | open_flags, 0666);
    if (store->journal < 0)
        return errno == EEXIST ? refuse_taken(store->path, error)
                               : results_fail_errno(error, "write", store->journal_path);
    if (flock(store->journal, LOCK_EX | LOCK_NB) == 0)
        return TRUE;
    if (errno != EWOULDBLOCK)
        return results_fail_errno(error, "lock", store->journal_path);
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_USAGE,
                "%s is in use by another run; wait for it, or name another folder", store->path);
    return FALSE;
}

static gboolean sync_path(const char *path, GError **error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    /* EINVAL: this file system does not sync folders. */
    gboolean ok = (file >= 0 && (fsync(file) == 0 || errno == EINVAL)) ||
                  results_fail_errno(error, "write", path);
    if (file >= 0)
        close(file);
    return ok;
}

static gboolean write_manifest(const Store *store, GError **error) {
    g_autofree char *path = g_build_filename(store->path, MANIFEST_FILE, NULL);
    g_autofree char *json = json_dumps(store->manifest, JSON_INDENT(2) | JSON_DIGITS);
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return g_file_set_contents_full(
        path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, error);
}

Store *store_create(const char *path, const json_t *manifest, GError **error) {
    g_autoptr(Store) store = store_new(path);
    store->manifest = json_pack("{s:i}", "format", RESULTS_FORMAT);
    json_object_update_new(store->manifest, json_deep_copy(manifest));
    /* Of two runs that both found the folder empty, O_EXCL lets one through. */
    if (!make_empty_folder(path, error) || !lock_journal(store, O_CREAT | O_EXCL, error))
        return NULL;
    if (!write_manifest(store, error)) {
        unlink(store->journal_path); /* so that the folder can be used again */
        return NULL;
    }
    return sync_path(path, error) ? g_steal_pointer(&store) : NULL;
}

static gboolean note_id(json_t *record, gpointer ids, GError **error G_GNUC_UNUSED) {
    g_hash_table_add(ids, g_strdup(json_string_value(json_object_get(record, "id"))));
    return TRUE;
}

Store *store_reopen(const char *path, GError **error) {
    g_autoptr(Store) store = store_new(path);
    store->manifest = manifest_read(path, error);
    if (!store->manifest || !lock_journal(store, 0, error) ||
        !journal_read(path, note_id, store->ids, &store->end, error))
        return NULL;
    return g_steal_pointer(&store);
}

const json_t *store_manifest(const Store *store) {
    return store->manifest;
}

gboolean store_has(const Store *store, const char *id) {
    return g_hash_table_contains(store->ids, id);
}

static gboolean check_new_id(const Store *store, const char *id, GError **error) {
    if (id && trial_id_is_valid(id) && !store_has(store, id))
        return TRUE;
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                "%s: trial id \"%s\" is not valid, or is recorded already", store->path,
                id ? id : "");
    return FALSE;
}

static gboolean remove_file(const char *path, GError **error) {
    return unlink(path) == 0 || results_fail_errno(error, "remove", path);
}

static gboolean for_each_file(const char *folder, gboolean (*act)(const char *, GError **),
                              GError **error) {
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return FALSE;
    for (const char *name; (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!act(path, error))
            return FALSE;
    }
    return TRUE;
}

char *store_trial_dir(Store *store, const char *id, GError **error) {
    if (!check_new_id(store, id, error))
        return NULL;
    g_autofree char *path = g_build_filename(store->path, TRIALS_DIR, id, NULL);
    /* What a link points at is not ours to empty. */
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !remove_file(path, error))
        return NULL;
    if (g_mkdir_with_parents(path, 0777) != 0) {
        results_fail_errno(error, "create", path);
        return NULL;
    }
    return for_each_file(path, remove_file, error) ? g_steal_pointer(&path) : NULL;
}

static gboolean sync_trial_files(const Store *store, const char *id, GError **error) {
    g_autofree char *path = g_build_filename(store->path, TRIALS_DIR, id, NULL);
    return !g_file_test(path, G_FILE_TEST_IS_DIR) ||
           (for_each_file(path, sync_path, error) && sync_path(path, error));
}

static gboolean write_at(int file, const char *text, size_t length, off_t offset) {
    for (size_t done = 0; done < length;) {
        ssize_t written = pwrite(file, text + done, length - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR)
            return FALSE;
        done += (size_t)MAX(written, 0);
    }
    return TRUE;
}

static gboolean drop_torn_line(Store *store) {
    if (store->end.torn_line && ftruncate(store->journal, store->end.intact_bytes) != 0)
        return FALSE;
    store->end.torn_line = 0;
    return TRUE;
}

gboolean store_append(Store *store, const json_t *record, GError **error) {
    const char *id = json_string_value(json_object_get(record, "id"));
    if (!check_new_id(store, id, error) || !sync_trial_files(store, id, error))
        return FALSE;
    json_auto_t *named = json_deep_copy(record);
    if (json_is_string(json_object_get(store->manifest, "label")))
        record_put(named, FIELD(machine), json_copy(json_object_get(store->manifest, "label")));
    g_autofree char *json = json_dumps(named, JSON_COMPACT | JSON_DIGITS);
    g_autofree char *line = g_strconcat(store->end.needs_newline ? "\n" : "", json, "\n", NULL);
    size_t length = strlen(line);
    if (!drop_torn_line(store) ||
        !write_at(store->journal, line, length, store->end.intact_bytes) ||
        fdatasync(store->journal) != 0) {
        results_fail_errno(error, "write", store->journal_path);
        store->end.torn_line = g_hash_table_size(store->ids) + 1;
        drop_torn_line(store); /* failing that, readers drop it */
        return FALSE;
    }
    store->end = (JournalEnd){.intact_bytes = store->end.intact_bytes + (gint64)length};
    g_hash_table_add(store->ids, g_strdup(id));
    return TRUE;
}
