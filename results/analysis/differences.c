#include "results/analysis/differences.h"

#include "results/base/text.h"

#include <string.h>

static const char *const MANIFEST_PARTS[] = {"version", "build",       "sha256",
                                             "machine", "environment", "plan"};

static void difference_free(Difference *difference) {
    g_ptr_array_unref(difference->values);
    g_free(difference->name);
    g_free(difference);
}

/* The sections of a suite share their names, each of which lists its distinct values. */
static void add_leaf(json_t *leaves, const char *path, const char *text) {
    const char *earlier = json_string_value(json_object_get(leaves, path));
    g_auto(GStrv) values = g_strsplit(earlier ? earlier : "", "; ", -1);
    if (!g_strv_contains((const char *const *)values, text))
        json_object_set_new(leaves, path,
                            earlier ? json_sprintf("%s; %s", earlier, text) : json_string(text));
}

/* Adds each leaf of `value` to `leaves` as text, under its dotted path. */
static void flatten(json_t *leaves, const char *path, json_t *value, Unit unit) {
    if (json_is_object(value)) {
        const char *key;
        json_t *member;
        json_object_foreach(value, key, member) {
            g_autofree char *longer = g_strconcat(path, ".", key, NULL);
            if (strcmp(key, "null_reasons") != 0)
                flatten(leaves, longer, member,
                        g_str_has_suffix(key, "_bytes") ? UNIT_BYTES : UNIT_NUMBER);
        }
    } else if (json_is_object(json_array_get(value, 0))) {
        for (size_t i = 0; i < json_array_size(value); i++)
            flatten(leaves, path, json_array_get(value, i), unit);
    } else if (value && !json_is_null(value)) {
        g_autofree char *text = text_setting(value, unit);
        add_leaf(leaves, path, text);
    }
}

static guint count_users(const GPtrArray *folders, const char *program) {
    guint users = 0;
    for (guint f = 0; f < folders->len; f++) {
        const Folder *folder = folders->pdata[f];
        users += json_object_get(json_object_get(folder->manifest, "sha256"), program) ? 1 : 0;
    }
    return users;
}

/* An older folder, or an imported log, does not tell which variables were set. */
static void mark_unrecorded_variables(json_t *leaves, const GPtrArray *folders) {
    for (guint f = 0; f < folders->len; f++) {
        const Folder *folder = folders->pdata[f];
        const char *name;
        json_t *value;
        json_object_foreach(json_object_get(folder->manifest, "environment"), name, value) {
            g_autofree char *path = g_strconcat("environment.", name, NULL);
            add_leaf(leaves, path, "not recorded");
        }
    }
}

static json_t *manifest_leaves(const GPtrArray *folders, const Folder *folder) {
    json_t *leaves = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(MANIFEST_PARTS); i++)
        flatten(leaves, MANIFEST_PARTS[i], json_object_get(folder->manifest, MANIFEST_PARTS[i]),
                UNIT_NUMBER);
    if (!json_object_get(folder->manifest, "environment"))
        mark_unrecorded_variables(leaves, folders);

    /* A program that only one folder ran has no part in any ratio. */
    const char *program;
    json_t *digest;
    json_object_foreach(json_object_get(folder->manifest, "sha256"), program, digest) {
        g_autofree char *path = g_strconcat("sha256.", program, NULL);
        if (count_users(folders, program) == 1)
            json_object_del(leaves, path);
    }
    return leaves;
}

/* The settings that may differ although the request is the same. */
static json_t *configuration_leaves(const Configuration *configuration, const Field *metric) {
    json_t *leaves = json_object();
    flatten(leaves, "seed", trial_json(configuration->settings, FIELD(seed)), UNIT_COUNT);
    FOR_EACH_FIELD (field) {
        gboolean shapes_metric = field == FIELD(latency_batch) && (metric->needs & NEEDS_LATENCY);
        if (!shapes_metric && (!field_is_setting(field) || field->key == KEY_REQUEST))
            continue;
        const char *owner = field->role == ROLE_CONTENDER
                                ? configuration->gc
                                : trial_text(configuration->settings, FIELD(workload));
        g_autofree char *path = g_strdup_printf("%s: %s", owner ? owner : "work", field->name);
        flatten(leaves, path, trial_json(configuration->settings, field), field->unit);
    }
    return leaves;
}

/* `sides` has the leaves of each folder, or null where a folder has no part in this. `found` maps
 * each name that differs to an object for each folder, whose keys are the values it had. */
static void note_differences(json_t *found, json_t *sides) {
    json_auto_t *names = json_object();
    size_t index;
    json_t *side;
    json_array_foreach(sides, index, side) json_object_update_missing(names, side);

    const char *name;
    json_t *first;
    json_object_foreach(names, name, first) {
        gboolean differs = FALSE;
        json_array_foreach(sides, index, side) {
            differs |= json_is_object(side) && !json_equal(first, json_object_get(side, name));
        }
        if (differs && !json_object_get(found, name))
            json_object_set_new(found, name, json_array());
        json_t *seen = json_object_get(found, name);
        for (index = 0; differs && index < json_array_size(sides); index++) {
            side = json_array_get(sides, index);
            const char *text = json_string_value(json_object_get(side, name));
            if (index == json_array_size(seen))
                json_array_append_new(seen, json_object());
            if (json_is_object(side))
                json_object_set_new(json_array_get(seen, index), text ? text : "none", json_null());
        }
    }
}

static void note_configurations(json_t *found, const Summary *summary, const GPtrArray *matches,
                                const Field *metric) {
    const GPtrArray *configurations = summary->configurations;
    GPtrArray *folders = summary->results->folders;
    g_autoptr(GHashTable) partners =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = matches->pdata[i];
        /* A trial that failed has no resolved settings. */
        if (match->reference->ok->len == 0 || match->other->ok->len == 0)
            continue;
        GPtrArray *group = g_hash_table_lookup(partners, match->reference);
        if (!group) {
            g_hash_table_insert(partners, (gpointer)match->reference, group = g_ptr_array_new());
            g_ptr_array_add(group, (gpointer)match->reference);
        }
        g_ptr_array_add(group, (gpointer)match->other);
    }
    for (guint c = 0; c < configurations->len; c++) {
        const GPtrArray *group = g_hash_table_lookup(partners, configurations->pdata[c]);
        json_auto_t *sides = json_array();
        for (guint f = 0, next = 0; group && f < folders->len; f++) {
            const Configuration *member = next < group->len ? group->pdata[next] : NULL;
            gboolean present = member && trial_folder(member->settings) == folders->pdata[f];
            json_array_append_new(sides,
                                  present ? configuration_leaves(member, metric) : json_null());
            next += present ? 1 : 0;
        }
        note_differences(found, sides);
    }
}

static char *join_keys(json_t *object) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        g_ptr_array_add(keys, (gpointer)json_object_iter_key(at));
    return keys->len ? text_join(keys, ", ") : g_strdup("n/a");
}

static DifferenceKind kind_of(const char *name) {
    static const char HARDWARE[] =
        "^machine\\.(cpu|architecture|packages|numa_nodes|cores|hardware_threads|smt|core_kinds|"
        "caches|memory_bytes|virtualisation)$";
    return g_regex_match_simple(HARDWARE, name, G_REGEX_RAW, 0) ? OF_HARDWARE
           : g_regex_match_simple("^(version$|build\\.|sha256\\.)", name, G_REGEX_RAW, 0)
               ? OF_THE_BUILD
               : OF_SETTINGS;
}

static int by_kind(gconstpointer left, gconstpointer right) {
    return (int)(*(Difference *const *)left)->kind - (int)(*(Difference *const *)right)->kind;
}

char *differences_of_the_build(const GPtrArray *differences) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    guint programs = 0;
    bool has_compiler = false;
    for (guint i = 0; i < differences->len; i++) {
        const Difference *each = differences->pdata[i];
        programs += g_str_has_prefix(each->name, "sha256.") != FALSE;
        bool is_compiler =
            g_str_has_prefix(each->name, "build.workers.") && !has_compiler &&
            !g_ptr_array_find_with_equal_func(each->values, "none", g_str_equal, NULL);
        has_compiler |= is_compiler;
        g_autofree char *values = text_join(each->values, " against ");
        if (is_compiler || g_str_equal(each->name, "version"))
            g_ptr_array_add(parts, g_strconcat(is_compiler ? "" : "version ", values, NULL));
    }
    if (programs > 0)
        g_ptr_array_add(parts, g_strdup_printf("%u of the measured files differ%s", programs,
                                               programs == 1 ? "s" : ""));
    g_autofree char *list = text_join(parts, "; ");
    bool differs =
        differences->len &&
        ((const Difference *)differences->pdata[differences->len - 1])->kind == OF_THE_BUILD;
    return differs ? g_strdup_printf("The builds differ%s%s.", *list ? ": " : "", list) : NULL;
}

GPtrArray *differences_find(const Summary *summary, const GPtrArray *matches, const Field *metric) {
    const GPtrArray *folders = summary->results->folders;
    json_auto_t *found = json_object();
    json_auto_t *manifests = json_array();
    for (guint f = 0; f < folders->len; f++)
        json_array_append_new(manifests, manifest_leaves(folders, folders->pdata[f]));
    note_differences(found, manifests);
    note_configurations(found, summary, matches, metric);

    GPtrArray *differences = g_ptr_array_new_with_free_func((GDestroyNotify)difference_free);
    const char *name;
    json_t *seen;
    json_object_foreach(found, name, seen) {
        Difference *difference = g_new(Difference, 1);
        *difference =
            (Difference){g_strdup(name), g_ptr_array_new_with_free_func(g_free), kind_of(name)};
        for (guint f = 0; f < folders->len; f++)
            g_ptr_array_add(difference->values, join_keys(json_array_get(seen, f)));
        g_ptr_array_add(differences, difference);
    }
    g_ptr_array_sort(differences, by_kind);
    return differences;
}
