#include "harness/commands/selection.h"

#include "harness/commands/commands.h"
#include "results/base/error.h"
#include "results/base/text.h"
#include "results/base/values.h"

#include <string.h>

typedef enum { BY_SPEC, BY_NAME, BY_CPUS, BY_COUNT, BY_SIZE, BY_HEAP, BY_TIME } Syntax;

typedef struct {
    const char *option;
    const char *field;
    Syntax syntax;
    gboolean keeps_null; /* trials to which the option does not apply pass, as they would run */
    const char *help;
} Filter;

static const Filter FILTERS[] = {
    {"gc", "gc", BY_SPEC, FALSE, "Only these collectors"},
    {"workload", "workload", BY_SPEC, FALSE, "Only these workloads"},
    {"structure", "structure", BY_NAME, TRUE, "Only these structures"},
    {"threads", "threads_spec", BY_CPUS, FALSE, "Only these thread counts, or cores or all"},
    {"count", "count", BY_COUNT, FALSE, "Only these iteration counts, or FROM:TO:STEP"},
    {"items", "items", BY_COUNT, TRUE, "Only these numbers of items"},
    {"live", "live_bytes", BY_SIZE, TRUE, "Only these live sizes"},
    {"heap", "heap_spec", BY_HEAP, TRUE, "Only these heaps, and the unbounded collectors"},
    {"pin", "pin", BY_NAME, FALSE, "Only these pinning policies"},
    {"gc-cpus", "gc_cpus_spec", BY_CPUS, TRUE, "Only these numbers of spare CPUs, or all"},
    {"rate", "rate", BY_COUNT, FALSE, "Only these rates, or full or max"},
    {"deadline", "deadline_ms", BY_TIME, FALSE, "Only these deadlines"},
    {"scaling", "scaling", BY_NAME, FALSE, "Only strong or weak scaling"},
};
enum { FILTER_COUNT = G_N_ELEMENTS(FILTERS) };

struct Selection {
    GStrv lists[FILTER_COUNT];      /* one for each time the option was given */
    GHashTable *kept[FILTER_COUNT]; /* the values that pass, as value_of() spells them */
    char *baseline;
    GOptionEntry entries[FILTER_COUNT + 2];
};

Selection *selection_new(void) {
    Selection *selection = g_new0(Selection, 1);
    /* As file names, values reach us as typed, whatever the locale. */
    for (size_t i = 0; i < FILTER_COUNT; i++)
        selection->entries[i] = (GOptionEntry){
            FILTERS[i].option, 0,     0, G_OPTION_ARG_FILENAME_ARRAY, &selection->lists[i],
            FILTERS[i].help,   "LIST"};
    selection->entries[FILTER_COUNT] = (GOptionEntry){"baseline",
                                                      0,
                                                      0,
                                                      G_OPTION_ARG_FILENAME,
                                                      &selection->baseline,
                                                      "Give ratios to this collector",
                                                      "GC"};
    return selection;
}

void selection_free(Selection *selection) {
    if (!selection)
        return;
    for (size_t i = 0; i < FILTER_COUNT; i++) {
        g_strfreev(selection->lists[i]);
        g_clear_pointer(&selection->kept[i], g_hash_table_unref);
    }
    g_free(selection->baseline);
    g_free(selection);
}

GOptionEntry *selection_entries_after(Selection *selection, const GOptionEntry *own) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(GOptionEntry));
    for (; own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    g_array_append_vals(entries, selection->entries, G_N_ELEMENTS(selection->entries));
    return (GOptionEntry *)g_array_free(entries, FALSE);
}

const char *selection_baseline(const Selection *selection) {
    return selection->baseline;
}

/* NULL where the field is null. Threads or CPUs asked for by name read "all (8)". */
static char *value_of(const Filter *filter, const Trial *trial) {
    const json_t *value = trial_json(trial, filter->field);
    if (value && filter->syntax == BY_CPUS && !g_ascii_isdigit(*json_string_value(value))) {
        g_autofree char *resolved =
            g_strndup(filter->field, strlen(filter->field) - strlen("_spec"));
        return g_strdup_printf("%s (%.0f)", json_string_value(value),
                               trial_number(trial, resolved));
    }
    if (value && filter->syntax == BY_TIME)
        return value_format_time(json_number_value(value) / 1e3);
    if (!value && g_str_equal(filter->field, "rate"))
        return g_strdup(trial_pace(trial) == PACE_HIGHEST ? "max" : "full");
    return value ? text_setting(value, field_find(filter->field)->unit) : NULL;
}

static int naturally(gconstpointer a, gconstpointer b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *values_present(const Filter *filter, const Results *results) {
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint f = 0; f < results->folders->len; f++) {
        const Folder *folder = results->folders->pdata[f];
        for (guint t = 0; t < folder->trials->len; t++) {
            g_autofree char *value = value_of(filter, folder->trials->pdata[t]);
            if (value && !g_hash_table_contains(seen, value)) {
                g_hash_table_add(seen, value);
                g_ptr_array_add(values, g_steal_pointer(&value));
            }
        }
    }
    g_ptr_array_sort(values, naturally);
    return values;
}

static gboolean same_option_value(const char *a, const char *b) {
    uint64_t first, second;
    return g_str_equal(a, b) || (value_parse_size(a, &first, NULL) &&
                                 value_parse_size(b, &second, NULL) && first == second);
}

typedef enum { FIT_NONE, FIT_PARTLY, FIT_EXACTLY } Fit;

/* `gen` fits `gen:nursery=2M` partly, as `g1` does `jvm-g1`. */
static Fit spec_fit(const ValueSpec *wanted, const char *value) {
    g_autoptr(ValueSpec) present = value_parse_spec(value, NULL);
    if (!present)
        return FIT_NONE;
    bool lacks_prefix = g_str_has_prefix(present->name, "jvm-") &&
                        g_str_equal(present->name + strlen("jvm-"), wanted->name);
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

/* One item of a filter's list, parsed. */
typedef struct {
    char *text;       /* canonical */
    gboolean doubles; /* "1..all": the powers of two as well as the text, "all" */
    ValueSpec *spec;
    ValueRange range; /* of length 0 where the item is not numeric */
} Wanted;

static void wanted_clear(Wanted *wanted) {
    g_free(wanted->text);
    g_clear_pointer(&wanted->spec, value_spec_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wanted, wanted_clear)

static gboolean parse_item(const Filter *filter, const char *item, Wanted *wanted, GError **error) {
    gboolean numeric = !g_ascii_isalpha(*item);
    HeapSpec heap;
    if (filter->syntax == BY_HEAP && numeric) {
        wanted->text = value_parse_heap(item, &heap, error) ? value_format_heap(&heap) : NULL;
        return wanted->text != NULL;
    }
    double seconds;
    if (filter->syntax == BY_TIME) {
        wanted->text =
            value_parse_duration(item, &seconds, error) ? value_format_time(seconds) : NULL;
        return wanted->text != NULL;
    }
    wanted->doubles = filter->syntax == BY_CPUS && (g_ascii_strcasecmp(item, "1..all") == 0 ||
                                                    g_ascii_strcasecmp(item, "1..cores") == 0);
    wanted->text = value_canonical_name(wanted->doubles ? item + strlen("1..") : item);
    if (wanted->doubles)
        return TRUE;
    if (filter->syntax == BY_SPEC) {
        wanted->spec = value_parse_spec(item, error);
        return wanted->spec != NULL;
    }
    if (filter->syntax == BY_SIZE) {
        wanted->range = (ValueRange){.length = 1};
        return value_parse_size(item, &wanted->range.first, error);
    }
    gboolean has_words = filter->syntax == BY_CPUS || g_str_equal(filter->field, "rate");
    if (has_words ? numeric : filter->syntax == BY_COUNT)
        return value_parse_range(item, 0, VALUE_MAX, &wanted->range, error);
    return TRUE;
}

static gboolean in_range(const ValueRange *range, uint64_t number) {
    uint64_t step = MAX(range->step, 1);
    return number >= range->first && (number - range->first) % step == 0 &&
           (number - range->first) / step < range->length;
}

/* The words with which `run` asks for many values at once. */
static gboolean is_in_family(const Filter *filter, const Wanted *wanted, const char *value) {
    guint64 number;
    if (wanted->doubles)
        return g_ascii_string_to_unsigned(value, 10, 1, G_MAXUINT, &number, NULL) &&
               (number & (number - 1)) == 0;
    if (g_str_equal(filter->field, "gc"))
        return g_str_equal(wanted->text, g_str_has_prefix(value, "jvm-") ? "jvm" : "all");
    return g_str_equal(wanted->text, "all") &&
           (g_str_equal(filter->field, "workload") || g_str_equal(filter->field, "structure"));
}

static Fit fit(const Filter *filter, const Wanted *wanted, const char *value) {
    if (is_in_family(filter, wanted, value))
        return FIT_EXACTLY;
    if (wanted->spec)
        return spec_fit(wanted->spec, value);
    g_auto(GStrv) words = g_strsplit_set(value, filter->syntax == BY_CPUS ? " ()" : "", -1);
    for (char **word = words; *word; word++) {
        uint64_t number;
        if (wanted->range.length
                ? value_parse_size(*word, &number, NULL) && in_range(&wanted->range, number)
                : g_ascii_strcasecmp(*word, wanted->text) == 0)
            return FIT_EXACTLY;
    }
    return FIT_NONE;
}

/* The values that fit an item best, borrowed; or NULL with an error that lists what there is. */
static GPtrArray *resolve(const Filter *filter, const char *item, const GPtrArray *present,
                          GError **error) {
    g_auto(Wanted) wanted = {0};
    if (!parse_item(filter, item, &wanted, error))
        return NULL;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (Fit needed = FIT_EXACTLY; needed > FIT_NONE && found->len == 0; needed--)
        for (guint i = 0; i < present->len; i++)
            if (fit(filter, &wanted, present->pdata[i]) == needed)
                g_ptr_array_add(found, present->pdata[i]);
    if (found->len)
        return g_steal_pointer(&found);
    g_autofree char *list = text_join(present, ", ");
    value_error(error, "no trial has \"%s\"; %s%s", item,
                present->len ? "there is " : "the option applies to none of them", list);
    return NULL;
}

static gboolean resolve_filter(Selection *selection, size_t index, const Results *results,
                               GError **error) {
    g_autofree char *list = g_strjoinv(",", selection->lists[index]);
    g_auto(GStrv) items = value_split_list(list, error);
    if (!items)
        return FALSE;
    g_autoptr(GPtrArray) present = values_present(&FILTERS[index], results);
    selection->kept[index] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **item = items; *item; item++) {
        g_autoptr(GPtrArray) found = resolve(&FILTERS[index], *item, present, error);
        if (!found)
            return FALSE;
        for (guint i = 0; i < found->len; i++)
            g_hash_table_add(selection->kept[index], g_strdup(found->pdata[i]));
    }
    return TRUE;
}

static gboolean passes(const Trial *trial, gconstpointer data) {
    const Selection *selection = data;
    for (size_t i = 0; i < FILTER_COUNT; i++) {
        if (!selection->kept[i])
            continue;
        g_autofree char *value = value_of(&FILTERS[i], trial);
        if (value ? !g_hash_table_contains(selection->kept[i], value) : !FILTERS[i].keeps_null)
            return FALSE;
    }
    return TRUE;
}

static gboolean resolve_baseline(Selection *selection, const Results *results, GError **error) {
    const Filter *collectors = &FILTERS[0];
    g_autoptr(GPtrArray) present = values_present(collectors, results);
    g_autoptr(GPtrArray) found = resolve(collectors, selection->baseline, present, error);
    if (!found)
        return FALSE;
    g_autofree char *list = text_join(found, ", ");
    if (found->len > 1)
        return value_error(error, "\"%s\" could be any of %s", selection->baseline, list);
    g_free(selection->baseline);
    selection->baseline = g_steal_pointer(&list);
    return TRUE;
}

/* Ratios need the baseline, so it stays although --gc leaves it out. */
static void keep_baseline(Selection *selection, const Results *results) {
    GHashTable *kept = selection->kept[0];
    if (!selection->baseline || !kept)
        return;
    g_autoptr(GPtrArray) present = values_present(&FILTERS[0], results);
    g_autoptr(GPtrArray) found = resolve(&FILTERS[0], selection->baseline, present, NULL);
    for (guint i = 0; found && i < found->len; i++)
        if (g_hash_table_contains(kept, found->pdata[i]))
            return;
    for (guint i = 0; found && i < found->len; i++)
        g_hash_table_add(kept, g_strdup(found->pdata[i]));
}

static gboolean has_trials(const Results *results) {
    for (guint f = 0; f < results->folders->len; f++)
        if (((const Folder *)results->folders->pdata[f])->trials->len > 0)
            return TRUE;
    return FALSE;
}

static gboolean apply(Selection *selection, Results *results, GError **error) {
    for (size_t i = 0; i < FILTER_COUNT; i++) {
        if (selection->lists[i] && !resolve_filter(selection, i, results, error)) {
            g_prefix_error(error, "--%s: ", FILTERS[i].option);
            return FALSE;
        }
    }
    keep_baseline(selection, results);
    results_filter(results, passes, selection);
    if (!has_trials(results))
        return value_error(error, "each filter matches some trial, but no trial passes them all");
    if (selection->baseline && !resolve_baseline(selection, results, error)) {
        g_prefix_error(error, "--baseline: ");
        return FALSE;
    }
    return TRUE;
}

Results *selection_load(Selection *selection, const char *const *paths, GError **error) {
    if (!paths[0]) {
        value_error(error, "name a result folder, such as one that `gcstress run` made in runs/");
        return NULL;
    }
    g_autoptr(Results) results = results_load(paths, error);
    if (!results)
        return NULL;
    for (guint i = 0; i < results->warnings->len; i++)
        command_message("%s", (const char *)results->warnings->pdata[i]);
    if (!has_trials(results)) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "%s holds no finished trial; `gcstress run --resume` continues its run",
                    paths[0]);
        return NULL;
    }
    return apply(selection, results, error) ? g_steal_pointer(&results) : NULL;
}
