#include "results/output/score_text.h"

#include <math.h>

#include "results/base/text.h"
#include "results/output/rows.h"

static char *points(Estimate estimate) {
    int decimals = estimate.value < 99.95;
    return isnan(estimate.value) ? g_strdup("n/a")
           : isnan(estimate.low) ? g_strdup_printf("%.*f", decimals, estimate.value)
                                 : g_strdup_printf("%.*f [%.*f, %.*f]", decimals, estimate.value,
                                                   decimals, estimate.low, decimals, estimate.high);
}

static char *why_lacking(const Score *score) {
    const Configuration *failed = score->failed;
    if (failed)
        return g_strdup_printf(
            "%s on %s ended as %s: %s", failed->gc, trial_text(failed->settings, FIELD(workload)),
            STATUS_NAMES[configuration_status(failed)], configuration_reason(failed) ?: "");
    return score->lacking ? g_strdup_printf("no trial of %s gives its figure", score->lacking)
                          : NULL;
}

static void say_why_noisy(GString *text, const Score *score) {
    double uncertainty = score_uncertainty(score);
    g_string_append(text, " The run was noisy: ");
    if (uncertainty > SCORE_PRECISION)
        g_string_append_printf(text, "its rounds vary, so the score is uncertain by %.1f%%",
                               100 * uncertainty);
    if (score->disturbed_share > SCORE_MOST_DISTURBED_SHARE)
        g_string_append_printf(text, "%sother load disturbed %.0f%% of its trials",
                               uncertainty > SCORE_PRECISION ? ", and " : "",
                               100 * score->disturbed_share);
    g_string_append(text, ". `gcstress platform` says how to steady the machine.");
}

char *score_sentence(const Score *score, const Folder *folder) {
    g_autofree char *one = points(score->total.sides[SCORE_ONE_THREAD]),
                    *all = points(score->total.sides[SCORE_ALL_THREADS]);
    g_autofree char *lack = why_lacking(score);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s scores %s on one thread, and %s on all %.0f.", folder->name, one, all,
                    score->threads);
    if (lack)
        g_string_append_printf(text, " A figure is missing, since %s.", lack);
    else if (isnan(score->total.sides[SCORE_ONE_THREAD].low))
        g_string_append_printf(text, " With under %d rounds, nothing tells how noisy that is.",
                               STATS_MIN_VALUES);
    if (score->is_noisy)
        say_why_noisy(text, score);
    return g_string_free(text, FALSE);
}

Table *score_table(const Score *score, const Folder *folder) {
    Table *table = table_new(
        g_strdup_printf("Score of %s, version %d (more is better)", folder->name, score->version),
        NULL, (const char *[]){"<part", "<one thread [95% CI]", "<all threads [95% CI]", NULL});
    for (guint i = 0; i <= score->part_count; i++) {
        const ScorePart *part = i < score->part_count ? &score->parts[i] : &score->total;
        table_cell(table, g_strdup(part->name));
        table_cell(table, points(part->sides[SCORE_ONE_THREAD]));
        table_cell(table, points(part->sides[SCORE_ALL_THREADS]));
    }
    return table;
}

static json_t *part_json(const ScorePart *part) {
    json_t *object = json_object();
    rows_set_estimate(object, "one_thread", part->sides[SCORE_ONE_THREAD]);
    rows_set_estimate(object, "all_threads", part->sides[SCORE_ALL_THREADS]);
    return object;
}

/* Returns the figures of one part, among what is true of the whole run. */
static json_t *run_json(const Score *score, const Folder *folder, const ScorePart *part) {
    g_autofree char *lack = why_lacking(score);
    json_t *object = json_pack("{s:s, s:i, s:o}", "machine", folder->name, "version",
                               score->version, "threads", rows_number(score->threads));
    json_object_update_new(object, part_json(part));
    json_object_update_new(object,
                           json_pack("{s:b, s:s?}", "noisy", score->is_noisy, "reason", lack));
    return object;
}

json_t *score_json(const Score *score, const Folder *folder) {
    if (score->version == 0)
        return json_null();
    json_t *object = run_json(score, folder, &score->total), *parts = json_object();
    for (guint i = 0; i < score->part_count; i++)
        json_object_set_new(parts, score->parts[i].name, part_json(&score->parts[i]));
    json_object_set_new(object, "parts", parts);
    return object;
}

void score_add_rows(json_t *rows, const Score *score, const Folder *folder) {
    for (guint i = 0; i <= score->part_count; i++) {
        const ScorePart *part = i < score->part_count ? &score->parts[i] : &score->total;
        json_t *row = json_pack("{s:s, s:s}", "machine", folder->name, "part", part->name);
        json_object_update_new(row, run_json(score, folder, part));
        json_array_append_new(rows, row);
    }
}

void score_put_all(Page *page, const Summary *summary) {
    for (guint f = 0; f < summary->results->folders->len; f++) {
        const Folder *folder = summary->results->folders->pdata[f];
        Score score = score_of(summary, folder);
        if (score.version == 0)
            continue;
        g_autoptr(Table) table = score_table(&score, folder);
        g_autofree char *sentence = score_sentence(&score, folder);
        page_table(page, table);
        page_paragraph(page, "%s", sentence);
    }
}
