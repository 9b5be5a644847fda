#include "harness/record/registry.h"

#include "harness/base/ini.h"
#include "harness/plan/workers.h"
#include "harness/request/option.h"
#include "harness/request/suite.h"

#include <string.h>

#define OWN_FOLDER "resource:///gcstress/harness/record/programs"
#define FILE_NAME "programs.ini"

static const char *const PROGRAM_KEYS[] = {"description", "command", "flags", "needs",      "files",
                                           "setup",       "cleanup", "bound", "iterations", NULL};
static const char *const JVM_KEYS[] = {"description", "java", "flags", NULL};

static void entry_free(Entry *entry) {
    g_free(entry->name);
    g_object_unref(entry->folder);
    g_hash_table_unref(entry->keys);
    g_free(entry);
}

const char *entry_text(const Entry *entry, const char *key) {
    return g_hash_table_lookup(entry->keys, key);
}

/* Returns the NAME of a key set.NAME or path.NAME, and NULL for any other key. */
static const char *parameter_name(const char *key) {
    return g_str_has_prefix(key, "set.") || g_str_has_prefix(key, "path.") ? strchr(key, '.') + 1
                                                                           : NULL;
}

static Entry *add_entry(Registry *self, const char *header, GFile *folder) {
    g_autofree char *text = value_canonical_name(header);
    size_t length = strcspn(text, " \t:");
    g_autofree char *kind = g_strndup(text, length);
    bool has_kind = text[length] && g_strv_contains(WORDS("program", "jvm"), kind);
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){g_strdup(has_kind ? text + length + strspn(text + length, " \t:") : text),
                     has_kind && g_str_equal(kind, "jvm"), g_object_ref(folder),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    for (guint i = self->entries->len; i-- > 0;) {
        const Entry *other = self->entries->pdata[i];
        if (other->is_jvm == entry->is_jvm && g_str_equal(other->name, entry->name))
            g_ptr_array_remove_index(self->entries, i);
    }
    g_ptr_array_add(self->entries, entry);
    return entry;
}

static bool check_value(const char *key, const char *text, GError **error) {
    guint choice = 0;
    uint64_t count = 0;
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (g_str_equal(key, "bound"))
        return value_parse_choice(text, "value", WORDS("time", "iterations"), &choice, error);
    if (g_str_equal(key, "iterations"))
        return value_parse_count(text, 1, VALUE_MAX, &count, error);
    if (g_strv_contains(WORDS("command", "flags"), key) &&
        !g_shell_parse_argv(text, NULL, &words, &cause))
        return value_error(error, "%s", cause->message);
    return true;
}

/* A key in the shell's syntax may be repeated, for more words or more commands. */
static bool set_key(Entry *entry, const IniEntry *line, GError **error) {
    if (!entry)
        return value_error(error, "%s is in no section (start with [program NAME] or [jvm NAME])",
                           line->key);
    g_autofree char *key = value_canonical_name(line->key);
    const char *const *known = entry->is_jvm ? JVM_KEYS : PROGRAM_KEYS;
    if (!g_strv_contains(known, key) && (entry->is_jvm || !parameter_name(key)))
        return value_unknown(error, "key", line->key, known);
    bool is_shell = g_strv_contains(WORDS("command", "flags", "setup", "cleanup"), key);
    const char *earlier = entry_text(entry, key), *text = is_shell ? line->raw : line->value ?: "";
    if (earlier && !is_shell)
        return value_error(error, "%s is set twice", key);
    if (!*text && !parameter_name(key))
        return true;
    if (!check_value(key, text, error))
        return false;
    char *value = earlier ? g_strjoin("\n", earlier, text, NULL) : g_strdup(text);
    g_hash_table_replace(entry->keys, g_steal_pointer(&key), value);
    return true;
}

static bool check_entry(const Entry *entry, const char *file, GError **error) {
    const char *needed = entry && entry->is_jvm ? "java" : "command";
    return !entry || entry_text(entry, needed) ||
           value_error(error, "%s: [%s] has no %s", file, entry->name, needed);
}

static bool read_text(Registry *self, const char *file, const char *text, GFile *folder,
                      GError **error) {
    g_autoptr(GPtrArray) lines = ini_parse(file, text, error);
    Entry *entry = NULL;
    for (guint i = 0; lines && i < lines->len; i++) {
        const IniEntry *line = lines->pdata[i];
        if (!line->key) {
            if (!check_entry(entry, file, error))
                return false;
            entry = add_entry(self, line->value, folder);
        } else if (!set_key(entry, line, error)) {
            g_prefix_error(error, "%s: line %u: ", file, line->line);
            return false;
        }
    }
    return lines && check_entry(entry, file, error);
}

static bool read_file(Registry *self, const char *path, GError **error) {
    g_autofree char *text = suite_read_file(path, error);
    g_autoptr(GFile) file = g_file_new_for_path(path), folder = g_file_get_parent(file);
    return text && read_text(self, path, text, folder, error);
}

Registry *registry_load(const char *const *files, GError **error) {
    g_autoptr(Registry) self = g_new(Registry, 1);
    self->entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    g_autoptr(GFile) folder = g_vfs_get_file_for_uri(g_vfs_get_local(), OWN_FOLDER);
    g_autoptr(GBytes) own =
        g_resources_lookup_data("/gcstress/harness/record/programs/" FILE_NAME, 0, NULL);
    g_autofree char *users = g_build_filename(g_get_user_config_dir(), "gcstress", FILE_NAME, NULL);
    bool ok = read_text(self, FILE_NAME, g_bytes_get_data(own, NULL), folder, error) &&
              (!g_file_test(users, G_FILE_TEST_EXISTS) || read_file(self, users, error));
    for (; ok && files && *files; files++)
        ok = read_file(self, *files, error);
    return ok ? g_steal_pointer(&self) : NULL;
}

void registry_free(Registry *self) {
    g_ptr_array_unref(self->entries);
    g_free(self);
}

const Entry *registry_find(const Registry *self, const char *name, bool is_jvm, GError **error) {
    g_autofree char *wanted = value_canonical_name(name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < self->entries->len; i++) {
        Entry *entry = self->entries->pdata[i];
        if (entry->is_jvm == is_jvm && g_str_equal(entry->name, wanted))
            return entry;
        if (entry->is_jvm == is_jvm)
            g_ptr_array_add(names, entry->name);
    }
    g_ptr_array_add(names, NULL);
    value_unknown(error, is_jvm ? "JVM" : "program", name, (const char *const *)names->pdata);
    return NULL;
}

/* Returns the entry's set.NAME and path.NAME keys, sorted. */
static GList *parameter_keys(const Entry *entry) {
    g_autoptr(GList) all = g_hash_table_get_keys(entry->keys);
    GList *keys = NULL;
    for (GList *key = all; key; key = key->next)
        if (parameter_name(key->data))
            keys = g_list_insert_sorted(keys, key->data, (GCompareFunc)strcmp);
    return keys;
}

json_t *registry_describe(const Registry *self) {
    json_t *programs = json_array();
    for (guint i = 0; i < self->entries->len; i++) {
        const Entry *entry = self->entries->pdata[i];
        if (entry->is_jvm)
            continue;
        json_t *options = json_array();
        g_autoptr(GList) keys = parameter_keys(entry);
        for (GList *key = keys; key; key = key->next) {
            const char *preset = entry_text(entry, key->data);
            json_array_append_new(
                options,
                json_pack("{s:s, s:s, s:s, s:b, s:s?}", "name", parameter_name(key->data), "type",
                          g_str_has_prefix(key->data, "path") ? "path" : "text", "help", "",
                          "required", !*preset, "default", *preset ? preset : NULL));
        }
        json_array_append_new(programs, json_pack("{s:s, s:s, s:o}", "name", entry->name, "help",
                                                  entry_text(entry, "description") ?: "", "options",
                                                  options));
    }
    return programs;
}

/* The program runs in another folder, so paths are made absolute. */
GHashTable *entry_parameters(const Entry *entry, const ValueSpec *spec, GError **error) {
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *here = g_file_get_path(entry->folder);
    g_autoptr(GList) keys = parameter_keys(entry);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (GList *key = keys; key; key = key->next) {
        const char *name = parameter_name(key->data), *given = value_spec_lookup(spec, name);
        const char *text = given ?: entry_text(entry, key->data);
        if (!*text) {
            value_error(error, "%s is needed (write %s:%s=...)", name, entry->name, name);
            return NULL;
        }
        g_ptr_array_add(names, (gpointer)name);
        g_hash_table_insert(values, g_strdup(name),
                            g_str_has_prefix(key->data, "path")
                                ? g_canonicalize_filename(text, given ? NULL : here)
                                : g_strdup(text));
    }
    g_ptr_array_add(names, NULL);
    for (char **key = spec->keys; *key; key++) {
        if (!g_hash_table_contains(values, *key)) {
            value_unknown(error, "parameter", *key, (const char *const *)names->pdata);
            return NULL;
        }
    }
    if (here)
        g_hash_table_insert(values, g_strdup("here"), g_steal_pointer(&here));
    return g_steal_pointer(&values);
}

char *parameters_expand(GHashTable *parameters, const char *text, bool for_shell) {
    GString *out = g_string_new(NULL);
    while (*text) {
        size_t length = *text == '{' ? strcspn(text + 1, "{}") : 0;
        g_autofree char *word = g_strndup(text + 1, length), *name = value_canonical_name(word);
        const char *value =
            length && text[length + 1] == '}' ? g_hash_table_lookup(parameters, name) : NULL;
        g_autofree char *quoted = value && for_shell ? g_shell_quote(value) : NULL;
        if (value)
            g_string_append(out, quoted ?: value);
        else
            g_string_append_c(out, *text);
        text += value ? length + 2 : 1;
    }
    return g_string_free(out, FALSE);
}
