/* A comparison as JSON, or its matched and unmatched configurations as CSV. */
#include "results/output/log_sides.h"
#include "results/output/machines_text.h"
#include "results/output/output.h"
#include "results/output/rows.h"

#include <math.h>

/* Why a match has no verdict, or what went wrong in it; or NULL. */
static const char *reason_of(const Comparison *comparison, const Match *match) {
    if (!configuration_competes(match->other))
        return configuration_reason(match->other);
    if (!configuration_competes(match->reference))
        return configuration_reason(match->reference);
    if (match->change != CHANGE_UNKNOWN || match->why_unlike)
        return match->why_unlike;
    const Configuration *sides[] = {match->reference, match->other};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (isnan(configuration_estimate(sides[i], comparison->metric).value))
            return configuration_null_reason(sides[i], comparison->metric);
    return isnan(match->ratio.value) && comparison->summary->baseline ? "the baseline has no value"
                                                                      : "too few repetitions";
}

static void add_values(json_t *row, Estimate before, Estimate after, Estimate ratio) {
    rows_set_estimate(row, "reference_value", before);
    rows_set_estimate(row, "value", after);
    rows_set_estimate(row, "ratio", ratio);
}

static json_t *match_row(const Comparison *comparison, gconstpointer item) {
    const Match *match = item;
    json_t *row = rows_request_of(match->reference);
    json_object_update_new(row,
                           json_pack("{ss ss ss}", "reference", match->reference->machine, "folder",
                                     match->other->machine, "metric", comparison->metric->name));
    add_values(row, match->before, match->after, match->ratio);
    json_object_update_new(
        row,
        json_pack("{ss sb ss? sb}", "change", CHANGE_NAMES[match->change], "regression",
                  match->regression, "reason", reason_of(comparison, match), "unlike_huge_pages",
                  configurations_differ_in_pages(match->reference, match->other)));
    rows_set_judgement(row, match->judgement);
    json_object_set_new(row, "other_gc", rows_string(match->other->gc));
    return row;
}

/* In the shape of a match: `folder` lacks what `reference` has. */
static json_t *unmatched_row(const Comparison *comparison, gconstpointer item) {
    const Unmatched *unmatched = item;
    json_t *row = rows_request_of(unmatched->configuration);
    json_object_update_new(
        row, json_pack("{ss ss ss}", "reference", unmatched->configuration->machine, "folder",
                       unmatched->missing_from, "metric", comparison->metric->name));
    add_values(row, estimate_unknown(), estimate_unknown(), estimate_unknown());
    json_object_update_new(row,
                           json_pack("{ss sb ss sb}", "change", "unmatched", "regression", FALSE,
                                     "reason", unmatched->reason, "unlike_huge_pages", FALSE));
    rows_set_judgement(row, (Judgement){0});
    json_object_set_new(row, "other_gc", json_null());
    return row;
}

static json_t *folder_row(const Comparison *comparison G_GNUC_UNUSED, gconstpointer item) {
    const Folder *folder = item;
    g_autofree char *path = g_filename_display_name(folder->path);
    return json_pack("{ss ss}", "name", folder->name, "path", path);
}

static json_t *reversal_row(const Comparison *comparison G_GNUC_UNUSED, gconstpointer item) {
    const Reversal *reversal = item;
    return json_pack("{ss ss ss ss}", "folder", reversal->folder, "work", reversal->title,
                     "was_ahead", reversal->was_ahead, "now_ahead", reversal->now_ahead);
}

static json_t *difference_row(const Comparison *comparison G_GNUC_UNUSED, gconstpointer item) {
    const Difference *difference = item;
    json_t *values = json_array();
    for (guint i = 0; i < difference->values->len; i++)
        json_array_append_new(values, json_string(difference->values->pdata[i]));
    return json_pack("{ss so}", "setting", difference->name, "values", values);
}

static json_t *trend_row(const Comparison *comparison G_GNUC_UNUSED, gconstpointer item) {
    const Trend *trend = item;
    json_t *row = json_pack("{ss ss si ss}", "folder", trend->folder, "gc", trend->gc, "matches",
                            (int)trend->matches, "change", CHANGE_NAMES[trend->change]);
    rows_set_estimate(row, "ratio", trend->ratio);
    rows_set_judgement(row, trend->judgement);
    return row;
}

typedef json_t *RowMaker(const Comparison *comparison, gconstpointer item);

static json_t *rows_of(const Comparison *comparison, const GPtrArray *items, RowMaker *row_of) {
    json_t *rows = json_array();
    for (guint i = 0; i < items->len; i++)
        json_array_append_new(rows, row_of(comparison, items->pdata[i]));
    return rows;
}

void comparison_each_row(const Comparison *comparison, RowVisitor *visit, void *data) {
    for (guint i = 0, matches = comparison->matches->len; i < matches + comparison->unmatched->len;
         i++) {
        json_auto_t *row =
            i < matches ? match_row(comparison, comparison->matches->pdata[i])
                        : unmatched_row(comparison, comparison->unmatched->pdata[i - matches]);
        visit(row, data);
    }
}

char *comparison_rows(const Comparison *comparison, gboolean csv) {
    json_auto_t *matches = rows_of(comparison, comparison->matches, match_row);
    json_auto_t *unmatched = rows_of(comparison, comparison->unmatched, unmatched_row);
    if (csv) {
        json_array_extend(matches, unmatched);
        return rows_render(matches, TRUE);
    }
    json_auto_t *all =
        json_pack("{ss ss? so sO sO so so so}", "metric", comparison->metric->name, "baseline",
                  comparison->summary->baseline, "folders",
                  rows_of(comparison, comparison->summary->results->folders, folder_row), "matches",
                  matches, "unmatched", unmatched, "ranking_changes",
                  rows_of(comparison, comparison->reversals, reversal_row), "differences",
                  rows_of(comparison, comparison->differences, difference_row), "overall",
                  rows_of(comparison, comparison->trends, trend_row));
    json_t *logs = json_array();
    for (guint i = 0; i < comparison->matches->len; i++)
        if (log_sides_apply(comparison->matches->pdata[i]))
            json_array_append_new(logs, log_sides_rows(comparison->matches->pdata[i]));
    json_object_set_new(all, "logs", logs);
    g_autoptr(GArray) standpoints = standpoints_new(comparison);
    json_object_set_new(all, "machines", machines_json(comparison, standpoints));
    return rows_render(all, FALSE);
}
