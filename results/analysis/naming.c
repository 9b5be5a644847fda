#include "results/analysis/naming.h"

#include "results/base/text.h"
#include "results/folder/runtime.h"

static gboolean same_option_value(const char *a, const char *b) {
    uint64_t first, second;
    return g_str_equal(a, b) || (value_parse_size(a, &first, NULL) &&
                                 value_parse_size(b, &second, NULL) && first == second);
}

Fit spec_fit(const ValueSpec *wanted, const char *value) {
    g_autoptr(ValueSpec) present = value_read_spec(value, NULL);
    if (!present)
        return FIT_NONE;
    g_auto(GStrv) halves = g_strsplit(present->name, "-", 2);
    bool lacks_prefix =
        halves[0] && runtime_find(halves[0])->name && g_strcmp0(halves[1], wanted->name) == 0;
    if (!lacks_prefix && !g_str_equal(wanted->name, present->name))
        return FIT_NONE;
    guint shared = 0;
    for (guint w = 0; wanted->keys[w]; w++)
        for (guint p = 0; present->keys[p]; p++)
            shared += g_str_equal(wanted->keys[w], present->keys[p]) &&
                      same_option_value(wanted->values[w], present->values[p]);
    if (shared < g_strv_length(wanted->keys))
        return FIT_NONE;
    return shared == g_strv_length(present->keys) && !lacks_prefix ? FIT_EXACTLY : FIT_PARTLY;
}

GPtrArray *collectors_in(const Results *results, guint first, guint end) {
    GPtrArray *collectors = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint f = first; f < end; f++) {
        const GPtrArray *trials = ((const Folder *)results->folders->pdata[f])->trials;
        for (guint t = 0; t < trials->len; t++) {
            gpointer gc = (gpointer)trial_text(trials->pdata[t], FIELD(gc));
            if (gc && g_hash_table_add(seen, gc))
                g_ptr_array_add(collectors, gc);
        }
    }
    return collectors;
}

/* The path of the library, or NULL unless that is the collector's only option. */
static char *library_of(const char *gc) {
    g_autoptr(ValueSpec) spec = value_read_spec(gc, NULL);
    return spec && g_strv_length(spec->keys) == 1 ? g_strdup(value_spec_lookup(spec, "lib")) : NULL;
}

/* An ending of a path starts at its start or after a slash. This gives the next longer one. */
static const char *longer_ending(const char *path, const char *ending) {
    const char *slash = ending > path ? g_strrstr_len(path, ending - path - 1, "/") : NULL;
    return slash ? slash + 1 : ending > path ? path : NULL;
}

static const char *shortest_ending(const char *path) {
    return longer_ending(path, strchr(path, '\0'));
}

GHashTable *collector_labels(const GPtrArray *collectors) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < collectors->len; i++) {
        char *path = library_of(collectors->pdata[i]);
        g_ptr_array_add(paths, path);
        for (const char *end = path ? shortest_ending(path) : NULL; end;
             end = longer_ending(path, end))
            g_hash_table_insert(
                uses, (gpointer)end,
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(uses, end)) + 1));
    }
    GHashTable *labels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < collectors->len; i++) {
        const char *path = paths->pdata[i], *end = path ? shortest_ending(path) : NULL;
        while (end && end > path && GPOINTER_TO_UINT(g_hash_table_lookup(uses, end)) > 1)
            end = longer_ending(path, end);
        if (end)
            g_hash_table_insert(labels, collectors->pdata[i], g_strdup(end));
    }
    return labels;
}

static Fit collector_fit(const char *text, const ValueSpec *wanted, const char *gc) {
    g_autofree char *path = library_of(gc);
    for (const char *end = path ? shortest_ending(path) : NULL; end; end = longer_ending(path, end))
        if (g_str_equal(end, text))
            return end == path ? FIT_EXACTLY : FIT_PARTLY;
    return wanted ? spec_fit(wanted, gc) : FIT_NONE;
}

GPtrArray *collectors_named(const char *text, const GPtrArray *collectors) {
    g_autoptr(ValueSpec) wanted = value_read_spec(text, NULL);
    GPtrArray *found = g_ptr_array_new();
    for (Fit needed = FIT_EXACTLY; needed > FIT_NONE && found->len == 0; needed--)
        for (guint i = 0; i < collectors->len; i++)
            if (collector_fit(text, wanted, collectors->pdata[i]) == needed)
                g_ptr_array_add(found, collectors->pdata[i]);
    return found;
}

const char *collector_find(const char *text, const GPtrArray *collectors, GError **error) {
    g_autoptr(GPtrArray) found = collectors_named(text, collectors);
    if (found->len == 1)
        return found->pdata[0];
    g_autofree char *list = text_join(found->len ? found : collectors, ", ");
    if (found->len)
        value_error(error, "\"%s\" could be any of %s", text, list);
    else
        value_error(error, "no trial has \"%s\"; there is %s", text, list);
    return NULL;
}

bool metric_parse(const char *text, const Field **metric, GError **error) {
    g_autofree const char **names = metric_names();
    guint index = 0;
    *metric = metric_find(text);
    if (!*metric && !value_parse_choice(text, "metric", names, &index, error))
        return false;
    *metric = *metric ?: metric_find(names[index]);
    return (*metric)->better != BETTER_NEITHER ||
           value_error(error, "%s is neither a cost nor a gain; `summary --format json` shows it",
                       (*metric)->name);
}
