#include "results/analysis/pairing.h"

#include "results/folder/load.h"

#include <math.h>

typedef struct {
    /* These three name the round. */
    const Folder *folder;
    double seed, rep;
    double value;
    const char *group;   /* its turn_group, or NULL */
    double anchor_value; /* of the trial that the group is named after; NAN if that is unknown */
} Entry;

struct Sample {
    GArray *entries; /* Entry, by round. A baseline has one for each group that it was in. */
    guint trials;
    double least, most;
};

static int by_round(gconstpointer left, gconstpointer right) {
    const Entry *a = left, *b = right;
    if (a->folder != b->folder)
        return strcmp(a->folder->name, b->folder->name);
    return a->seed != b->seed ? (a->seed > b->seed) - (a->seed < b->seed)
                              : (a->rep > b->rep) - (a->rep < b->rep);
}

/* `minheap` and `advise` run their trials in an order of their own. A run of the first release has
 * a request but no "paired", and stays unpaired, so that what was published from it does not
 * change. */
static bool pairs_its_rounds(const Folder *folder) {
    const json_t *plan = json_object_get(folder->manifest, "plan");
    const char *command = json_string_value(json_object_get(plan, "command"));
    return (!command || g_str_equal(command, "run")) &&
           (json_is_true(json_object_get(folder->manifest, "paired")) ||
            !json_object_get(folder->manifest, "request"));
}

static bool ran_in_a_round(const Trial *trial) {
    return pairs_its_rounds(trial_folder(trial)) && trial_text(trial, FIELD(workload)) &&
           trial_number(trial, FIELD(rep)) >= 1 && !trial_json(trial, FIELD(min_heap_bytes));
}

static Entry entry_of(const Trial *trial, const Field *metric, const Field *less) {
    const char *group = trial_text(trial, FIELD(turn_group));
    const Trial *anchor = group ? folder_find_trial(trial_folder(trial), group) : NULL;
    return (Entry){.folder = trial_folder(trial),
                   .seed = fmax(trial_number(trial, FIELD(seed)), 0),
                   .rep = trial_number(trial, FIELD(rep)),
                   .value = trial_number(trial, metric) -
                            (less ? fmax(trial_number(trial, less), 0) : 0),
                   .group = group,
                   .anchor_value = anchor ? trial_number(anchor, metric) : NAN};
}

Sample *sample_new(const GPtrArray *trials, const Field *metric, const Field *less) {
    Sample *sample = g_new(Sample, 1);
    *sample = (Sample){g_array_new(FALSE, FALSE, sizeof(Entry)), trials->len, INFINITY, -INFINITY};
    for (guint i = 0; i < trials->len; i++) {
        Entry entry = entry_of(trials->pdata[i], metric, less);
        if (isnan(entry.value) || !ran_in_a_round(trials->pdata[i]))
            continue;
        g_array_append_val(sample->entries, entry);
        sample->least = fmin(sample->least, entry.value);
        sample->most = fmax(sample->most, entry.value);
    }
    g_array_sort(sample->entries, by_round);
    return sample;
}

void sample_free(Sample *sample) {
    g_array_unref(sample->entries);
    g_free(sample);
}

static const Entry *end_of_round(const Entry *first, const Entry *end) {
    const Entry *next = first + 1;
    while (next < end && by_round(first, next) == 0)
        next++;
    return next;
}

static double quotient(double a, double b) {
    return a == b ? 1 : a / b;
}

/* A group is named by a trial's id, which starts with the number of its configuration. */
static bool share_a_baseline(const Entry *a, const Entry *b) {
    return a->anchor_value > 0 && b->anchor_value > 0 &&
           g_ascii_strtoull(a->group, NULL, 10) == g_ascii_strtoull(b->group, NULL, 10);
}

static double ratio_in_round(const Entry *a, const Entry *a_end, const Entry *b,
                             const Entry *b_end) {
    for (const Entry *x = a; x < a_end; x++)
        for (const Entry *y = b; y < b_end; y++)
            if (g_strcmp0(x->group, y->group) == 0)
                return quotient(x->value, y->value);
    return share_a_baseline(a, b) ? quotient(a->value / a->anchor_value, b->value / b->anchor_value)
                                  : quotient(a->value, b->value);
}

/* Returns how many it wrote. `ratios` has room for the entries of either sample. */
static guint fill_ratios(const Sample *first, const Sample *second, double *ratios) {
    if (first->entries->len == 0 || second->entries->len == 0)
        return 0;
    const Entry *a = &g_array_index(first->entries, Entry, 0), *a_end = a + first->entries->len;
    const Entry *b = &g_array_index(second->entries, Entry, 0), *b_end = b + second->entries->len;
    guint count = 0;
    while (a < a_end && b < b_end) {
        int order = by_round(a, b);
        const Entry *a_next = order <= 0 ? end_of_round(a, a_end) : a;
        const Entry *b_next = order >= 0 ? end_of_round(b, b_end) : b;
        if (order == 0)
            ratios[count++] = ratio_in_round(a, a_next, b, b_next);
        a = a_next;
        b = b_next;
    }
    return count;
}

GArray *sample_ratios(const Sample *a, const Sample *b) {
    GArray *ratios = g_array_sized_new(FALSE, FALSE, sizeof(double), a->entries->len + 1);
    g_array_set_size(ratios, a->entries->len);
    return g_array_set_size(ratios, fill_ratios(a, b, &g_array_index(ratios, double, 0)));
}

Ratio sample_ratio(const Sample *a, const Sample *b) {
    g_autofree double *ratios = g_new(double, a->entries->len + 1);
    guint count = fill_ratios(a, b, ratios), trials = MIN(a->trials, b->trials);
    if (count == 0 || count < MIN(trials, STATS_MIN_VALUES) || !(a->least > 0 && b->least > 0))
        return (Ratio){estimate_unknown(), trials, false};
    return (Ratio){stats_median(ratios, count), count, true};
}

bool samples_are_apart(const Sample *a, const Sample *b) {
    return a->least > b->most || b->least > a->most;
}
