#include "harness/commands/selection.h"

#include "harness/commands/commands.h"
#include "harness/request/run_options.h"
#include "results/analysis/naming.h"
#include "results/base/error.h"
#include "results/base/text.h"
#include "results/base/values.h"

#include <string.h>

/* There is a filter for each axis, under the name of its option of `run`. */
typedef struct {
    const Field *axis;
    const Option *option;
    GStrv lists;      /* one for each time that it was given */
    GHashTable *kept; /* the values that pass, as value_of() spells them */
} Filter;

struct Selection {
    Filter filters[AXIS_TOTAL]; /* in the order of the options, so the first is --gc */
    char *baseline;
    GOptionEntry entries[AXIS_TOTAL + 2];
};

Selection *selection_new(void) {
    Selection *selection = g_new0(Selection, 1);
    size_t count = 0;
    for (const Option *option = run_options; option < run_options + OPTION_TOTAL; option++) {
        const Field *axis = axis_of_option(option->name);
        if (!axis)
            continue;
        Filter *filter = &selection->filters[count];
        *filter = (Filter){.axis = axis, .option = option};
        /* As file names, values reach us as typed, whatever the locale. */
        selection->entries[count++] = (GOptionEntry){option->name,
                                                     0,
                                                     0,
                                                     G_OPTION_ARG_FILENAME_ARRAY,
                                                     &filter->lists,
                                                     option->filter_help ?: "Only these values",
                                                     "LIST"};
    }
    selection->entries[count] = (GOptionEntry){.long_name = "baseline",
                                               .arg = G_OPTION_ARG_FILENAME,
                                               .arg_data = &selection->baseline,
                                               .description = "Give ratios to this collector",
                                               .arg_description = "GC"};
    return selection;
}

void selection_free(Selection *selection) {
    if (!selection)
        return;
    for (size_t i = 0; i < AXIS_TOTAL; i++) {
        g_strfreev(selection->filters[i].lists);
        g_clear_pointer(&selection->filters[i].kept, g_hash_table_unref);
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
    const json_t *value = trial_json(trial, filter->axis->request ?: filter->axis);
    if (value && filter->axis->request && !g_ascii_isdigit(*json_string_value(value)))
        return g_strdup_printf("%s (%.0f)", json_string_value(value),
                               trial_number(trial, filter->axis));
    if (value && filter->option->kind == KIND_DURATION)
        return value_format_time(json_number_value(value) / 1e3);
    if (!value && filter->axis == FIELD(rate))
        return g_strdup(trial_pace(trial) == PACE_HIGHEST ? "max" : "full");
    return value ? text_setting(value, filter->axis->unit) : NULL;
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
    if (filter->option->kind == KIND_HEAP && numeric) {
        wanted->text = value_parse_heap(item, &heap, error) ? value_format_heap(&heap) : NULL;
        return wanted->text != NULL;
    }
    double seconds;
    if (filter->option->kind == KIND_DURATION) {
        wanted->text =
            value_parse_duration(item, &seconds, error) ? value_format_time(seconds) : NULL;
        return wanted->text != NULL;
    }
    wanted->doubles = filter->axis->request && (g_ascii_strcasecmp(item, "1..all") == 0 ||
                                                g_ascii_strcasecmp(item, "1..cores") == 0);
    wanted->text = value_canonical_name(wanted->doubles ? item + strlen("1..") : item);
    if (wanted->doubles)
        return TRUE;
    if (filter->option->kind == KIND_CHOICE) {
        wanted->spec = value_read_spec(item, error);
        return wanted->spec != NULL;
    }
    if (filter->option->kind == KIND_SIZE) {
        wanted->range = (ValueRange){.length = 1};
        return value_parse_size(item, &wanted->range.first, error);
    }
    gboolean has_words = filter->axis->request || filter->axis == FIELD(rate);
    if (has_words ? numeric : filter->option->kind == KIND_RANGE)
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
    return g_str_equal(wanted->text, "all") &&
           (filter->axis == FIELD(workload) || filter->axis == FIELD(structure));
}

static Fit fit(const Filter *filter, const Wanted *wanted, const char *value) {
    if (is_in_family(filter, wanted, value))
        return FIT_EXACTLY;
    if (wanted->spec)
        return spec_fit(wanted->spec, value);
    g_auto(GStrv) words = g_strsplit_set(value, filter->axis->request ? " ()" : "", -1);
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
    g_autoptr(GPtrArray) found =
        filter->axis == FIELD(gc) ? collectors_named(item, present) : g_ptr_array_new();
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

/* The collectors that a word such as `all` stood for in these runs. An older folder, or one of
 * logs, does not list its groups, and then each runtime is one, of which C's is `all`. */
static GPtrArray *group_members(const char *word, const Results *results) {
    GPtrArray *names = g_ptr_array_new();
    for (guint f = 0; f < results->folders->len; f++) {
        const Folder *folder = results->folders->pdata[f];
        const json_t *groups = json_object_get(folder->manifest, "groups"),
                     *members = json_object_get(groups, word);
        for (size_t i = 0; i < json_array_size(members); i++)
            text_add_once(names, json_string_value(json_array_get(members, i)));
        for (guint t = 0; !groups && t < folder->trials->len; t++)
            if (g_strcmp0(trial_text(folder->trials->pdata[t], FIELD(runtime)),
                          g_str_equal(word, "all") ? "c" : word) == 0)
                text_add_once(names, trial_text(folder->trials->pdata[t], FIELD(gc)));
    }
    return names;
}

/* Returns whether any value fits the item. */
static gboolean keep(Filter *filter, const char *item, const GPtrArray *present, GError **error) {
    g_autoptr(GPtrArray) found = resolve(filter, item, present, error);
    for (guint i = 0; found && i < found->len; i++)
        g_hash_table_add(filter->kept, g_strdup(found->pdata[i]));
    return found != NULL;
}

static gboolean resolve_filter(Filter *filter, const Results *results, GError **error) {
    g_autofree char *list = g_strjoinv(",", filter->lists);
    g_auto(GStrv) items = value_split_list(list, error);
    if (!items)
        return FALSE;
    g_autoptr(GPtrArray) present = values_present(filter, results);
    filter->kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **item = items; *item; item++) {
        g_autofree char *word = value_canonical_name(*item);
        g_autoptr(GPtrArray) members =
            filter->axis == FIELD(gc) ? group_members(word, results) : NULL;
        gboolean found = FALSE;
        for (guint i = 0; members && i < members->len; i++)
            found |= keep(filter, members->pdata[i], present, NULL);
        if (!found && !keep(filter, *item, present, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean passes(const Trial *trial, gconstpointer data) {
    const Selection *selection = data;
    for (size_t i = 0; i < AXIS_TOTAL; i++) {
        if (!selection->filters[i].kept)
            continue;
        g_autofree char *value = value_of(&selection->filters[i], trial);
        if (value ? !g_hash_table_contains(selection->filters[i].kept, value)
                  : !selection->filters[i].axis->is_optional)
            return FALSE;
    }
    return TRUE;
}

static gboolean resolve_baseline(Selection *selection, const Results *results, GError **error) {
    g_autoptr(GPtrArray) present = values_present(&selection->filters[0], results);
    const char *found = collector_find(selection->baseline, present, error);
    if (!found)
        return FALSE;
    g_free(selection->baseline);
    selection->baseline = g_strdup(found);
    return TRUE;
}

/* Ratios need the baseline, so it stays although --gc leaves it out. */
static void keep_baseline(Selection *selection, const Results *results) {
    GHashTable *kept = selection->filters[0].kept;
    if (!selection->baseline || !kept)
        return;
    g_autoptr(GPtrArray) present = values_present(&selection->filters[0], results);
    g_autoptr(GPtrArray) found = collectors_named(selection->baseline, present);
    for (guint i = 0; i < found->len; i++)
        if (g_hash_table_contains(kept, found->pdata[i]))
            return;
    for (guint i = 0; i < found->len; i++)
        g_hash_table_add(kept, g_strdup(found->pdata[i]));
}

static gboolean has_trials(const Results *results) {
    for (guint f = 0; f < results->folders->len; f++)
        if (((const Folder *)results->folders->pdata[f])->trials->len > 0)
            return TRUE;
    return FALSE;
}

static gboolean apply(Selection *selection, Results *results, GError **error) {
    for (size_t i = 0; i < AXIS_TOTAL; i++) {
        if (selection->filters[i].lists &&
            !resolve_filter(&selection->filters[i], results, error)) {
            g_prefix_error(error, "--%s: ", selection->filters[i].option->name);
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
