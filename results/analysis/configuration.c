#include "results/analysis/configuration.h"

#include "results/base/text.h"

#include <math.h>
#include <string.h>

const Field *const LBO_METRICS[COST_COUNT] = {FIELD(lbo_wall), FIELD(lbo_cpu), FIELD(lbo_cycles)};

/* A stray huge page in a small process is no cause for a flag. */
#define UNLIKE_HUGE_SHARE 0.25

static void configuration_free(Configuration *configuration) {
    g_ptr_array_unref(configuration->trials);
    g_ptr_array_unref(configuration->ok);
    g_hash_table_unref(configuration->samples);
    g_free(configuration);
}

static Configuration *configuration_new(const Trial *first) {
    Configuration *configuration = g_new(Configuration, 1);
    *configuration = (Configuration){
        .machine = trial_folder(first)->machine,
        .gc = trial_text(first, FIELD(gc)),
        .heap_spec = trial_text(first, FIELD(heap_spec)),
        .settings = first,
        .trials = g_ptr_array_new(),
        .ok = g_ptr_array_new(),
        .instrumented = trial_is_instrumented(first),
        .samples = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)sample_free),
    };
    return configuration;
}

static void add_trial(Configuration *configuration, Trial *trial) {
    g_ptr_array_add(configuration->trials, trial);
    configuration->statuses[trial_status(trial)]++;
    if (trial_status(trial) == TRIAL_OK) {
        g_ptr_array_add(configuration->ok, trial);
        configuration->settings = configuration->ok->pdata[0];
    }
}

/* Null sorts last. */
static int compare_setting(const Configuration *a, const Configuration *b, const Field *field) {
    const json_t *first = trial_json(a->settings, field), *second = trial_json(b->settings, field);
    if (!first || !second)
        return !first - !second;
    if (json_is_string(first))
        return strcmp(json_string_value(first), json_string_value(second));
    double x = json_number_value(first) + json_is_true(first);
    double y = json_number_value(second) + json_is_true(second);
    return (x > y) - (x < y);
}

static int by_work_heap_and_collector(gconstpointer left, gconstpointer right) {
    static const Field *const CONTENDER[] = {FIELD(heap_bytes), FIELD(heap_spec), FIELD(gc),
                                             FIELD(verify), FIELD(stress)};
    const Configuration *a = *(Configuration *const *)left, *b = *(Configuration *const *)right;
    int order = 0;
    for (size_t i = 0; i < FIELD_COUNT && !order; i++)
        if (FIELDS[i].role == ROLE_WORK && FIELDS[i].key != KEY_NONE)
            order = compare_setting(a, b, &FIELDS[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(CONTENDER) && !order; i++)
        order = compare_setting(a, b, CONTENDER[i]);
    return order;
}

static GPtrArray *gather_machine(const Results *results, const char *machine) {
    GPtrArray *configurations = g_ptr_array_new();
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint f = 0; f < results->folders->len; f++) {
        const Folder *folder = results->folders->pdata[f];
        for (guint t = 0; strcmp(folder->machine, machine) == 0 && t < folder->trials->len; t++) {
            Trial *trial = folder->trials->pdata[t];
            g_autofree char *key = trial_configuration_key(trial);
            Configuration *configuration = g_hash_table_lookup(by_key, key);
            if (!configuration) {
                configuration = configuration_new(trial);
                g_hash_table_insert(by_key, g_steal_pointer(&key), configuration);
                g_ptr_array_add(configurations, configuration);
            }
            add_trial(configuration, trial);
        }
    }
    g_ptr_array_sort(configurations, by_work_heap_and_collector);
    return configurations;
}

GPtrArray *configurations_new(const Results *results) {
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)configuration_free);
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint f = 0; f < results->folders->len; f++) {
        const Folder *folder = results->folders->pdata[f];
        if (g_hash_table_add(done, folder->machine))
            g_ptr_array_extend_and_steal(all, gather_machine(results, folder->machine));
    }
    for (guint i = 0; i < all->len; i++) {
        Configuration *each = all->pdata[i];
        each->huge_share = configuration_estimate(each, FIELD(huge_page_bytes)).value /
                           configuration_estimate(each, FIELD(peak_rss_bytes)).value;
    }
    return all;
}

const Field *cost_total(Cost cost) {
    return cost == COST_CYCLES ? metric_of_counter("cycles", PART_TOTAL)
           : cost == COST_CPU  ? FIELD(cpu_s)
                               : FIELD(wall_s);
}

/* COST_COUNT if the metric is not an LBO. */
static Cost cost_of(const Field *metric) {
    Cost cost = 0;
    while (cost < COST_COUNT && metric != LBO_METRICS[cost])
        cost++;
    return cost;
}

Estimate configuration_estimate(const Configuration *configuration, const Field *metric) {
    Cost cost = cost_of(metric);
    if (cost < COST_COUNT)
        return configuration->lbo[cost].overhead;
    g_autofree double *values = g_new(double, configuration->ok->len);
    size_t count = 0;
    for (guint i = 0; i < configuration->ok->len; i++) {
        values[count] = trial_number(configuration->ok->pdata[i], metric);
        count += isnan(values[count]) ? 0 : 1;
    }
    if (count * 2 <= configuration->ok->len)
        return estimate_unknown();
    Estimate median = stats_median(values, count);
    if (metric->unit == UNIT_SHARE && median.high > 1)
        median.high = 1;
    return median;
}

const Sample *configuration_sample(const Configuration *configuration, const Field *metric) {
    Sample *sample = g_hash_table_lookup(configuration->samples, metric);
    if (!sample)
        g_hash_table_insert(configuration->samples, (gpointer)metric,
                            sample = sample_new(configuration->ok, metric, NULL));
    return sample;
}

Ratio configuration_ratio(const Configuration *a, const Configuration *b, const Field *metric) {
    /* Two overheads over one baseline are in the ratio of their totals. */
    Cost cost = cost_of(metric);
    if (cost < COST_COUNT && a->lbo[cost].baseline == b->lbo[cost].baseline)
        metric = cost_total(cost);
    Ratio ratio = sample_ratio(configuration_sample(a, metric), configuration_sample(b, metric));
    if (!ratio.is_paired)
        ratio.estimate =
            stats_ratio(configuration_estimate(a, metric), configuration_estimate(b, metric));
    return ratio;
}

const char *configuration_null_reason(const Configuration *configuration, const Field *metric) {
    Cost cost = cost_of(metric);
    if (configuration->ok->len == 0)
        return "no trial is ok";
    if (cost < COST_COUNT && configuration->instrumented)
        return "timings under --verify or --stress compare with nothing";
    if (cost < COST_COUNT && !configuration_competes(configuration))
        return "some trials failed";
    if (cost < COST_COUNT && trial_pace(configuration->settings) != PACE_FULL)
        return "on a schedule, time goes on waiting";
    const Field *field = cost < COST_COUNT ? cost_total(cost) : metric;
    for (guint i = 0; i < configuration->ok->len; i++)
        if (isnan(trial_number(configuration->ok->pdata[i], field)))
            return trial_null_reason(configuration->ok->pdata[i], field);
    return "no cost was measured outside pauses";
}

static int by_wall_time(gconstpointer a, gconstpointer b) {
    double x = trial_number(*(Trial *const *)a, FIELD(wall_s));
    double y = trial_number(*(Trial *const *)b, FIELD(wall_s));
    return (x > y) - (x < y);
}

const Trial *configuration_typical(const Configuration *configuration) {
    if (configuration->ok->len == 0)
        return NULL;
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(configuration->ok, NULL, NULL);
    g_ptr_array_sort(sorted, by_wall_time);
    return sorted->pdata[(sorted->len - 1) / 2];
}

Status configuration_status(const Configuration *configuration) {
    Status commonest = TRIAL_OK;
    guint most = 0;
    for (Status status = TRIAL_OK + 1; status < STATUS_COUNT; status++) {
        if (configuration->statuses[status] > most) {
            most = configuration->statuses[status];
            commonest = status;
        }
    }
    return commonest;
}

const char *configuration_reason(const Configuration *configuration) {
    Status status = configuration_status(configuration);
    for (guint i = 0; i < configuration->trials->len; i++)
        if (trial_status(configuration->trials->pdata[i]) == status)
            return trial_text(configuration->trials->pdata[i], FIELD(reason));
    return NULL;
}

gboolean configuration_has_minimum_heap(const Configuration *configuration) {
    return !isnan(configuration_estimate(configuration, FIELD(min_heap_bytes)).value);
}

gboolean configuration_competes(const Configuration *configuration) {
    return !configuration->instrumented && configuration_status(configuration) == TRIAL_OK;
}

gboolean configuration_took_turns(const Configuration *configuration) {
    for (guint i = 0; i < configuration->ok->len; i++)
        if (trial_json(configuration->ok->pdata[i], FIELD(turn_group)))
            return TRUE;
    return FALSE;
}

gboolean configuration_is_skipped(const Configuration *configuration) {
    return configuration->statuses[TRIAL_SKIPPED] == configuration->trials->len;
}

gboolean configurations_differ_in_pages(const Configuration *a, const Configuration *b) {
    return fabs(a->huge_share - b->huge_share) > UNLIKE_HUGE_SHARE;
}

GPtrArray *configuration_flags(const Configuration *configuration) {
    GPtrArray *all = g_ptr_array_new();
    for (guint t = 0; t < configuration->trials->len; t++) {
        const json_t *flags = trial_json(configuration->trials->pdata[t], FIELD(flags));
        for (size_t i = 0; i < json_array_size(flags); i++)
            text_add_once(all, json_string_value(json_array_get(flags, i)));
    }
    if (configuration->more_huge_pages)
        g_ptr_array_add(all, FLAG_HUGE_PAGES);
    return all;
}

char *configuration_work_key(const Configuration *configuration) {
    g_autofree char *work = trial_key(configuration->settings, ROLE_WORK, KEY_LOCAL);
    return g_strconcat(work, configuration->machine, "|", NULL);
}

char *configuration_name(const Configuration *configuration) {
    return configuration->heap_spec
               ? g_strdup_printf("%s at %s", configuration->gc, configuration->heap_spec)
               : g_strdup(configuration->gc);
}
