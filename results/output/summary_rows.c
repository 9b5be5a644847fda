/* The summary as JSON or CSV: one row for each configuration. */
#include "results/output/output.h"
#include "results/output/rows.h"

#include <math.h>

static void add_settings(json_t *row, const Configuration *configuration) {
    json_object_set_new(row, "machine", rows_string(configuration->machine));
    FOR_EACH_FIELD (field) {
        json_t *value = trial_json(configuration->settings, field);
        if (field_is_setting(field))
            json_object_set(row, field->name, value ? value : json_null());
    }
}

static void add_outcome(json_t *row, const Configuration *configuration) {
    json_t *statuses = json_object(), *flags = json_array();
    for (Status status = 0; status < STATUS_COUNT; status++)
        json_object_set_new(statuses, STATUS_NAMES[status],
                            json_integer(configuration->statuses[status]));
    g_autoptr(GPtrArray) raised = configuration_flags(configuration);
    for (guint i = 0; i < raised->len; i++)
        json_array_append_new(flags, json_string(raised->pdata[i]));
    json_object_update_new(
        row, json_pack("{ss ss? si so so sb sb}", "status",
                       STATUS_NAMES[configuration_status(configuration)], "reason",
                       configuration_reason(configuration), "trials",
                       (int)configuration->trials->len, "statuses", statuses, "flags", flags,
                       "instrumented", configuration->instrumented, "gc_time_estimated",
                       trial_is(configuration->settings, FIELD(gc_time_estimated))));
    json_object_set_new(row, "mmu_upper_bound",
                        json_boolean(trial_is(configuration->settings, FIELD(mmu_upper_bound))));
}

static void add_metric(json_t *object, const char *key, const Configuration *configuration,
                       const Field *metric, json_t *reasons) {
    Estimate estimate = configuration_estimate(configuration, metric);
    rows_set_estimate(object, key, estimate);
    if (isnan(estimate.value))
        json_object_set_new(reasons, metric->name,
                            json_string(configuration_null_reason(configuration, metric)));
}

static void add_overheads(json_t *row, const Configuration *configuration, json_t *reasons) {
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        add_metric(row, LBO_METRICS[cost]->name, configuration, LBO_METRICS[cost], reasons);
        const Configuration *baseline = configuration->lbo[cost].baseline;
        g_autofree char *key = g_strconcat(LBO_METRICS[cost]->name, "_baseline", NULL);
        g_autofree char *name = baseline ? configuration_name(baseline) : NULL;
        json_object_set_new(row, key, rows_string(name));
    }
}

static void add_counters(json_t *row, const Configuration *configuration, const GPtrArray *events,
                         json_t *reasons) {
    json_t *counters = json_object(), *per_object = json_object();
    for (guint e = 0; e < events->len; e++) {
        const char *event = events->pdata[e];
        json_t *counts = json_object();
        for (Part part = 0; part < PART_COUNT; part++)
            add_metric(counts, PART_NAMES[part], configuration, metric_of_counter(event, part),
                       reasons);
        json_object_set_new(counters, event, counts);
        add_metric(per_object, event, configuration, metric_per_object(event), reasons);
    }
    json_object_set_new(row, "counters", counters);
    json_object_set_new(row, "per_object", per_object);
}

static json_t *statistics_of(const Configuration *configuration) {
    json_t *medians = json_object();
    const char *name;
    for (guint i = 0; (name = trial_statistic(configuration->settings, i)); i++)
        rows_set_estimate(medians, name,
                          configuration_estimate(configuration, metric_of_statistic(name)));
    return medians;
}

static const Standing *standing_of(const GArray *standings, const Configuration *configuration) {
    for (guint i = 0; i < standings->len; i++)
        if (g_array_index(standings, Standing, i).configuration == configuration)
            return &g_array_index(standings, Standing, i);
    return NULL;
}

/* Either standing may be NULL. */
static json_t *placing(const Standing *by_cost, const Standing *by_gcr) {
    json_t *object = json_object();
    gboolean ranked = by_cost && by_cost->rank;
    json_object_set_new(object, "rank", ranked ? json_integer(by_cost->rank) : json_null());
    json_object_set_new(object, "last_rank",
                        ranked ? json_integer(by_cost->last_rank) : json_null());
    json_object_set_new(object, "tied", ranked ? json_boolean(by_cost->tied) : json_null());
    rows_set_estimate(object, "ratio", by_cost ? by_cost->ratio : estimate_unknown());
    json_object_set_new(object, "gcr_rank",
                        by_gcr && by_gcr->rank ? json_integer(by_gcr->rank) : json_null());
    rows_set_judgement(object, by_cost ? by_cost->judgement : (Judgement){0});
    json_object_set_new(object, "paired",
                        by_cost && by_cost->judgement.is ? json_boolean(by_cost->is_paired)
                                                         : json_null());
    json_object_set_new(object, "ranked_by", rows_string(by_cost ? by_cost->metric->name : NULL));
    return object;
}

static void release_json(gpointer value) {
    json_decref(value);
}

/* Maps each configuration to an array of its placings, one for each contest. */
static GHashTable *find_placings(const Summary *summary) {
    GHashTable *all = g_hash_table_new_full(NULL, NULL, NULL, release_json);
    for (guint i = 0; i < summary->configurations->len; i++)
        g_hash_table_insert(all, summary->configurations->pdata[i], json_array());
    for (guint c = 0; c < summary->contests->len; c++) {
        const Contest *contest = summary->contests->pdata[c];
        const Field *metric = contest->metric;
        g_autoptr(GArray) by_cost = contest_rank(contest, metric, summary->baseline);
        g_autoptr(GArray) by_gcr = contest_rank(contest, FIELD(gcr), NULL);
        for (guint i = 0; i < by_cost->len; i++) {
            const Standing *standing = &g_array_index(by_cost, Standing, i);
            json_t *entry = json_pack("{ss?}", "heap_spec", contest->heap_spec);
            json_object_update_new(entry,
                                   placing(standing, standing_of(by_gcr, standing->configuration)));
            json_array_append_new(g_hash_table_lookup(all, standing->configuration), entry);
        }
    }
    return all;
}

static void add_placings(json_t *row, json_t *placings, json_t *reasons) {
    json_auto_t *only = placing(NULL, NULL);
    if (json_array_size(placings) == 1)
        json_object_update_existing(only, json_array_get(placings, 0));
    json_object_update(row, only);
    json_object_set(row, "rankings", placings);
    if (json_is_null(json_object_get(row, "rank")))
        json_object_set_new(
            reasons, "rank",
            json_string(json_array_size(placings) > 1 ? "ranked at each heap size: see rankings"
                        : json_array_size(placings)   ? "too few repetitions"
                                                    : "failed, or ran under --verify or --stress"));
}

static json_t *row_of(const Configuration *configuration, const GPtrArray *events,
                      json_t *placings) {
    json_t *row = json_object(), *reasons = json_object();
    add_settings(row, configuration);
    add_outcome(row, configuration);
    add_placings(row, placings, reasons);
    FOR_EACH_FIELD (field)
        if (field->role == ROLE_MEASURE)
            add_metric(row, field->name, configuration, field, reasons);
    add_overheads(row, configuration, reasons);
    add_counters(row, configuration, events, reasons);
    json_object_set_new(row, "null_reasons", reasons);
    return row;
}

/* A row at a time, since a row as JSON objects is ten times the size of its text. */
void summary_each_row(const Summary *summary, RowVisitor *visit, void *data) {
    g_autoptr(GPtrArray) events = summary_events(summary);
    g_autoptr(GHashTable) placings = find_placings(summary);
    for (guint i = 0; i < summary->configurations->len; i++) {
        const Configuration *configuration = summary->configurations->pdata[i];
        json_auto_t *row =
            row_of(configuration, events, g_hash_table_lookup(placings, configuration));
        json_object_set_new(row, "gc_stats", statistics_of(configuration));
        visit(row, data);
    }
}

static void append_csv(json_t *row, void *data) {
    static const char *const SPREAD[] = {"statuses", "counters", "per_object", NULL};
    GString *out = data;
    json_object_del(row, "gc_stats");
    if (out->len == 0)
        rows_append_csv(out, row, SPREAD, TRUE);
    rows_append_csv(out, row, SPREAD, FALSE);
}

static void append_json(json_t *row, void *data) {
    GString *out = data;
    g_string_append(out, out->len > 1 ? ",\n" : "\n");
    rows_append_json(out, row, 0);
}

char *summary_rows(const Summary *summary, gboolean csv) {
    GString *out = g_string_new(csv ? "" : "[");
    summary_each_row(summary, csv ? append_csv : append_json, out);
    return g_string_free(g_string_append(out, csv ? "" : "\n]\n"), FALSE);
}
