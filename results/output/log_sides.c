#include "results/output/log_sides.h"

#include "results/base/text.h"
#include "results/output/rows.h"

#include <math.h>

static const Field *const MEASURES[] = {FIELD(wall_s),
                                        FIELD(allocation_bytes_per_s),
                                        FIELD(promotion_bytes_per_s),
                                        FIELD(live_growth_bytes_per_s),
                                        FIELD(pauses),
                                        FIELD(pause_p50_ms),
                                        FIELD(pause_p99_ms),
                                        FIELD(pause_max_ms),
                                        FIELD(stall_total_ms),
                                        FIELD(time_to_safepoint_max_ms),
                                        FIELD(other_stop_total_ms)};

/* A Side is one log's value in a row. */
typedef struct {
    double value;
    const char *absence; /* what stands for a value that is NAN */
    guint runs, of_runs; /* that have the finding */
} Side;

typedef struct {
    const char *name, *title;
    Unit unit;
    bool is_finding;
    Side sides[2];
} Row;

bool log_sides_apply(const Match *match) {
    return trial_text(match->reference->settings, FIELD(source)) &&
           trial_text(match->other->settings, FIELD(source));
}

/* Unlike an estimate, this takes values below zero. */
static double median_of(GArray *values) {
    const double *sorted = (double *)(void *)values->data;
    stats_sort((double *)(void *)values->data, values->len);
    return values->len ? (sorted[(values->len - 1) / 2] + sorted[values->len / 2]) / 2 : NAN;
}

/* A NULL field stands for the share of the time that was paused. */
static Side measure_side(const Configuration *log, const Field *field) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < log->ok->len; i++) {
        double value =
            field ? trial_number(log->ok->pdata[i], field) : trial_paused_share(log->ok->pdata[i]);
        if (!isnan(value))
            g_array_append_val(values, value);
    }
    return (Side){median_of(values), "n/a", 0, 0};
}

static bool is_unchecked(const Trial *trial, const char *id) {
    const json_t *items = trial_json(trial, FIELD(unchecked));
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *ids = json_object_get(json_array_get(items, i), "ids");
        for (size_t each = 0; each < json_array_size(ids); each++)
            if (g_strcmp0(json_string_value(json_array_get(ids, each)), id) == 0)
                return true;
    }
    return items == NULL;
}

static const char *id_at(const json_t *findings, size_t index) {
    return json_string_value(json_object_get(json_array_get(findings, index), "id"));
}

static Side finding_side(const Configuration *log, const char *id) {
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(double));
    Side side = {NAN, "not checked", 0, log->ok->len};
    for (guint i = 0; i < log->ok->len; i++) {
        const json_t *findings = trial_json(log->ok->pdata[i], FIELD(findings));
        side.absence = is_unchecked(log->ok->pdata[i], id) ? side.absence : "not found";
        for (size_t f = 0; f < json_array_size(findings); f++) {
            const json_t *share = json_object_get(json_array_get(findings, f), "paused_share");
            double value = json_number_value(share);
            if (g_strcmp0(id_at(findings, f), id) != 0)
                continue;
            side.runs++;
            if (json_is_number(share))
                g_array_append_val(shares, value);
        }
    }
    side.value = median_of(shares);
    return side;
}

static GArray *rows_of(const Match *match) {
    const Configuration *logs[] = {match->reference, match->other};
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (size_t i = 0; i <= G_N_ELEMENTS(MEASURES); i++) {
        const Field *field = i < G_N_ELEMENTS(MEASURES) ? MEASURES[i] : NULL;
        Row row = {field ? field->name : "paused_share",
                   field ? field->title : "share of the time paused",
                   field ? field->unit : UNIT_SHARE,
                   false,
                   {measure_side(logs[0], field), measure_side(logs[1], field)}};
        if (!isnan(row.sides[0].value) || !isnan(row.sides[1].value))
            g_array_append_val(rows, row);
    }
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (size_t side = 0; side < G_N_ELEMENTS(logs); side++) {
        for (guint i = 0; i < logs[side]->ok->len; i++) {
            const json_t *findings = trial_json(logs[side]->ok->pdata[i], FIELD(findings));
            for (size_t f = 0; f < json_array_size(findings); f++)
                text_add_once(ids, id_at(findings, f));
        }
    }
    for (guint i = 0; i < ids->len; i++) {
        const char *id = ids->pdata[i];
        Row row = {
            id, id, UNIT_SHARE, true, {finding_side(logs[0], id), finding_side(logs[1], id)}};
        g_array_append_val(rows, row);
    }
    return rows;
}

json_t *log_sides_rows(const Match *match) {
    g_autoptr(GArray) rows = rows_of(match);
    json_t *all = json_pack("{s:s, s:s, s:[], s:[]}", "reference", match->reference->machine,
                            "folder", match->other->machine, "measures", "findings");
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        json_t *item = json_pack("{s:s, s:o, s:o}", row->is_finding ? "id" : "name", row->name,
                                 "reference_value", rows_number(row->sides[0].value), "value",
                                 rows_number(row->sides[1].value));
        if (row->is_finding)
            json_object_update_new(item, json_pack("{s:i, s:i}", "reference_runs",
                                                   (int)row->sides[0].runs, "runs",
                                                   (int)row->sides[1].runs));
        json_array_append_new(json_object_get(all, row->is_finding ? "findings" : "measures"),
                              item);
    }
    return all;
}

static char *side_text(const Row *row, Side side) {
    if (row->is_finding ? side.runs == 0 : isnan(side.value))
        return g_strdup(side.absence);
    if (!row->is_finding)
        return row->unit == UNIT_SHARE ? g_strdup_printf("%.2f%%", 100 * side.value)
                                       : text_quantity(side.value, row->unit);
    GString *text = g_string_new("found");
    if (side.of_runs > 1)
        g_string_append_printf(text, " in %u of %u runs", side.runs, side.of_runs);
    if (!isnan(side.value))
        g_string_append_printf(text, ", %.0f%% of the paused time", 100 * side.value);
    return g_string_free(text, FALSE);
}

GPtrArray *log_sides_cells(const Match *match) {
    g_autoptr(GArray) rows = rows_of(match);
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        double before = row->sides[0].value, after = row->sides[1].value;
        char *cells[] = {g_strdup(row->title), side_text(row, row->sides[0]),
                         side_text(row, row->sides[1]),
                         !row->is_finding && before > 0 && after >= 0
                             ? text_ratio((Estimate){after / before, NAN, NAN})
                             : g_strdup(""),
                         NULL};
        g_ptr_array_add(all, g_memdup2(cells, sizeof cells));
    }
    return all;
}
