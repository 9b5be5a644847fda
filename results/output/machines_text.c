#include "results/output/machines_text.h"

#include <math.h>

#include "results/base/text.h"
#include "results/output/rows.h"
#include "results/output/score_text.h"

/* One machine's runs are called noisier if they spread this many times as widely, and by this much.
 */
#define NOISIER_FACTOR 2.5
#define NOTABLE_NOISE 0.02

static const Standpoint *at(const GArray *standpoints, guint index) {
    return &g_array_index(standpoints, Standpoint, index);
}

static char *times(double ratio) {
    return text_ratio((Estimate){ratio, NAN, NAN});
}

/* Gives "1.35× as fast as A [1.25, 1.46]", or without a name "1.35× as fast [1.25, 1.46]". */
static void say_speed(GString *text, Estimate speed, const char *name) {
    g_autofree char *ratio = text_ratio(speed);
    char *interval = strchr(ratio, ' ');
    g_string_append_printf(text, "%.*s× as fast%s%s%s", (int)strcspn(ratio, " "), ratio,
                           name ? " as " : "", name ?: "", interval ?: "");
}

static char *sentence_of(const Standpoint *first, const Standpoint *other) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s is ", other->folder->name);
    say_speed(text, other->speed, first->folder->name);
    if (other->is_of_scores) {
        g_string_append(text, " with all threads, and ");
        say_speed(text, other->one_thread_speed, NULL);
        g_string_append(text, " with one");
    }
    Judgement judgement = judgement_of(other->speed, STATS_MIN_VALUES, FIELD(wall_s));
    if (isnan(other->speed.low))
        g_string_append_printf(text, ", but it takes %d repetitions to tell that from noise.",
                               STATS_MIN_VALUES);
    else if (judgement.is == JUDGED_SAME)
        g_string_append(text, ": they are the same.");
    else if (judgement.is == JUDGED_INCONCLUSIVE)
        g_string_append(text, ": the noise can't tell which is faster.");
    else
        g_string_append_printf(text, ": %s is the faster.",
                               (other->speed.value > 1 ? other : first)->folder->name);
    return g_string_free(text, FALSE);
}

static int fastest_first(gconstpointer left, gconstpointer right) {
    double a = (*(Standpoint *const *)left)->speed.value,
           b = (*(Standpoint *const *)right)->speed.value;
    return (a < b) - (a > b);
}

static GPtrArray *rank(const GArray *standpoints) {
    GPtrArray *ranked = g_ptr_array_new();
    for (guint i = 0; i < standpoints->len; i++)
        if (at(standpoints, i)->speed.value > 0)
            g_ptr_array_add(ranked, (gpointer)at(standpoints, i));
    g_ptr_array_sort(ranked, fastest_first);
    return ranked;
}

static char *ranking_sentence(const GArray *standpoints, const GPtrArray *ranked) {
    const Standpoint *best = ranked->pdata[0], *next = ranked->pdata[1],
                     *first = at(standpoints, 0);
    GString *text = g_string_new(NULL);
    Estimate lead = stats_ratio(best->speed, next->speed);
    g_string_printf(text, "Of %u machines, %s %s the fastest: ", ranked->len, best->folder->name,
                    stats_order_of_ratio(lead) == ORDER_HIGHER ? "is" : "may be");
    say_speed(text, best == first ? lead : best->speed,
              (best == first ? next : first)->folder->name);
    g_string_append_c(text, '.');
    return g_string_free(text, FALSE);
}

static void add_warnings(GPtrArray *sentences, const GArray *standpoints) {
    const Standpoint *calmest = NULL, *first = at(standpoints, 0);
    for (guint i = 0; i < standpoints->len; i++)
        if (at(standpoints, i)->noise > 0 &&
            (!calmest || at(standpoints, i)->noise < calmest->noise))
            calmest = at(standpoints, i);
    for (guint i = 0; i < standpoints->len; i++) {
        const Standpoint *each = at(standpoints, i);
        if (calmest && each->noise >= NOTABLE_NOISE &&
            each->noise >= NOISIER_FACTOR * calmest->noise)
            g_ptr_array_add(sentences,
                            g_strdup_printf("The runs on %s were %.1f times as noisy as those on "
                                            "%s: their times spread by %.1f%%, against %.1f%%.",
                                            each->folder->name, each->noise / calmest->noise,
                                            calmest->folder->name, 100 * each->noise,
                                            100 * calmest->noise));
        else if (each->score.is_noisy)
            g_ptr_array_add(sentences, g_strdup_printf("The score of %s is from a noisy run.",
                                                       each->folder->name));
        if (first->score.version && each->score.version &&
            each->score.version != first->score.version)
            g_ptr_array_add(sentences, g_strdup_printf("%s has a score of version %d, and %s of "
                                                       "version %d, so the two are not compared.",
                                                       each->folder->name, each->score.version,
                                                       first->folder->name, first->score.version));
    }
}

GPtrArray *machines_sentences(const GArray *standpoints) {
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) ranked = rank(standpoints);
    if (ranked->len > 2)
        g_ptr_array_add(sentences, ranking_sentence(standpoints, ranked));
    else if (ranked->len == 2)
        g_ptr_array_add(
            sentences,
            sentence_of(at(standpoints, 0), ranked->pdata[ranked->pdata[0] == at(standpoints, 0)]));
    if (ranked->len > 1 || at(standpoints, 0)->score.version)
        add_warnings(sentences, standpoints);
    return sentences;
}

/* Tables */

static Table *ranking_table(const GArray *standpoints) {
    g_autoptr(GPtrArray) ranked = rank(standpoints);
    bool has_scores = false;
    for (guint i = 1; i < standpoints->len; i++)
        has_scores |= at(standpoints, i)->is_of_scores;
    Table *table = table_new(
        g_strdup_printf("Ranking: speed over that of %s", at(standpoints, 0)->folder->name), NULL,
        (const char *[]){">#", "<machine", "<speed [95% CI]", has_scores ? ">score, all" : NULL,
                         ">score, one", NULL});
    for (guint i = 0; (ranked->len > 2 || has_scores) && i < ranked->len; i++) {
        const Standpoint *each = ranked->pdata[i];
        table_cell(table, g_strdup_printf("%u", i + 1));
        table_cell(table, g_strdup(each->folder->name));
        table_cell(table, each == at(standpoints, 0) ? times(1) : text_ratio(each->speed));
        for (guint side = SCORE_SIDES; has_scores && side-- > 0;)
            table_cell(table,
                       text_quantity(each->is_of_scores ? each->score.total.sides[side].value : NAN,
                                     UNIT_NUMBER));
    }
    return table;
}

char *gain_name(const Summary *summary, const char *gc, const char *threads_spec) {
    return g_strdup_printf("%s, %s%s", summary_label(summary, gc), threads_spec,
                           g_str_equal(threads_spec, "1")       ? " thread"
                           : g_str_equal(threads_spec, "cores") ? ""
                                                                : " threads");
}

static char *causes_text(const Gain *gain, bool has_probes) {
    Causes found = causes_of(gain);
    if (found.outcome != CAUSES_FOUND)
        return g_strdup(found.outcome == CAUSES_NO_GAIN ? "no clear difference"
                        : has_probes                    ? "cause unknown"
                                                        : "cause unknown: no probes");
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < found.count; i++) {
        g_autofree char *ratio = times(found.causes[i].ratio);
        g_string_append_printf(text, "%s%s", i ? "; " : "", found.causes[i].title);
        if (!isnan(found.causes[i].ratio))
            g_string_append_printf(text, " (%s)", ratio);
    }
    return g_string_free(text, FALSE);
}

static Table *gains_table(const Summary *summary, const Standpoint *first,
                          const Standpoint *other) {
    Table *table = table_new(g_strdup_printf("Each collector's speed on %s, over that on %s",
                                             other->folder->name, first->folder->name),
                             "Above 1 is faster. The mutator's part is the time outside pauses, "
                             "and the collector's that inside. "
                             "A resource is named if it moved the same way, and far enough: that "
                             "is evidence, and no proof.",
                             (const char *[]){"<collector", "<speed [95% CI]", ">mutator",
                                              ">pauses", "<consistent with", NULL});
    for (guint i = 0; i < other->gains->len; i++) {
        const Gain *gain = &g_array_index(other->gains, Gain, i);
        table_cell(table, gain_name(summary, gain->gc, gain->threads_spec));
        table_cell(table, text_ratio(gain->total));
        table_cell(table, times(gain->mutator));
        table_cell(table, times(gain->collector));
        table_cell(table,
                   causes_text(gain, folder_probes(first->folder) && folder_probes(other->folder)));
    }
    return table;
}

static Table *probes_table(const GArray *standpoints) {
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headings, g_strdup("<probe"));
    for (guint f = 0; f < standpoints->len; f++)
        g_ptr_array_add(headings, g_strconcat("<", at(standpoints, f)->folder->name, NULL));
    g_ptr_array_add(headings, NULL);
    Table *table =
        table_new(g_strdup("What the machines can do, and how many times better than the first"),
                  NULL, (const char *const *)headings->pdata);
    for (ProbeId id = 0; id < PROBE_COUNT; id++) {
        bool is_known = false;
        for (guint f = 0; f < standpoints->len; f++)
            is_known |= !isnan(hardware_figure(folder_probes(at(standpoints, f)->folder), id));
        if (is_known)
            table_cell(table, g_strdup(PROBE_KINDS[id].title));
        for (guint f = 0; is_known && f < standpoints->len; f++) {
            double gain = probe_gain(at(standpoints, 0)->folder, at(standpoints, f)->folder, id);
            g_autofree char *value =
                                hardware_figure_text(folder_probes(at(standpoints, f)->folder), id),
                            *ratio = times(gain);
            table_cell(table, f && !isnan(gain) ? g_strdup_printf("%s (%s)", value, ratio)
                                                : g_steal_pointer(&value));
        }
    }
    return table;
}

static const char *reach_work(const Reach *reach) {
    return reach->metric == FIELD(mark_bytes_per_s) ? "marking" : "copying";
}

static Table *reaches_table(const Summary *summary, const GArray *standpoints) {
    Table *table = table_new(
        g_strdup("The best rates of marking and copying, against each machine's limits"),
        "Marking is held to the rate of random loads from memory, and copying to that of memcpy. A "
        "heap that "
        "fits the caches, or lies in order, can pass its limit.",
        (const char *[]){"<machine", "<collector", "<work", ">rate", ">limit", ">share", NULL});
    for (guint f = 0; f < standpoints->len; f++) {
        g_autoptr(GArray) reaches = reaches_of(summary, at(standpoints, f)->folder);
        for (guint i = 0; folder_probes(at(standpoints, f)->folder) && i < reaches->len; i++) {
            const Reach *reach = &g_array_index(reaches, Reach, i);
            table_cell(table, g_strdup(at(standpoints, f)->folder->name));
            table_cell(table, gain_name(summary, reach->gc, reach->threads_spec));
            table_cell(table, g_strdup(reach_work(reach)));
            table_cell(table, g_strdup_printf("%.2f GB/s", reach->bytes_per_s / 1e9));
            table_cell(table, isnan(reach->limit_bytes_per_s)
                                  ? g_strdup("n/a")
                                  : g_strdup_printf("%.2f GB/s", reach->limit_bytes_per_s / 1e9));
            table_cell(table,
                       text_quantity(reach->bytes_per_s / reach->limit_bytes_per_s, UNIT_SHARE));
        }
    }
    return table;
}

GPtrArray *machines_tables(const Comparison *comparison, const GArray *standpoints) {
    GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    g_ptr_array_add(tables, ranking_table(standpoints));
    for (guint f = 1; f < standpoints->len; f++) {
        Table *table = gains_table(comparison->summary, at(standpoints, 0), at(standpoints, f));
        table->note = f + 1 == standpoints->len ? table->note : NULL;
        g_ptr_array_add(tables, table);
    }
    g_ptr_array_add(tables, probes_table(standpoints));
    g_ptr_array_add(tables, reaches_table(comparison->summary, standpoints));
    return tables;
}

/* JSON */

static json_t *gain_json(const Gain *gain) {
    Causes found = causes_of(gain);
    json_t *causes = found.outcome == CAUSES_NO_GAIN ? json_null() : json_array();
    for (guint i = 0; i < found.count; i++)
        json_array_append_new(causes, json_pack("{s:s, s:o}", "id", found.causes[i].id, "ratio",
                                                rows_number(found.causes[i].ratio)));
    json_t *row = json_pack("{s:s, s:s}", "gc", gain->gc, "threads_spec", gain->threads_spec);
    rows_set_estimate(row, "speed", gain->total);
    json_object_update_new(row, json_pack("{s:o, s:o, s:o}", "mutator_speed",
                                          rows_number(gain->mutator), "collector_speed",
                                          rows_number(gain->collector), "causes", causes));
    return row;
}

json_t *machines_json(const Comparison *comparison, const GArray *standpoints) {
    json_t *rows = json_array();
    for (guint f = 0; f < standpoints->len; f++) {
        const Standpoint *each = at(standpoints, f);
        json_t *row = json_pack("{s:s}", "folder", each->folder->name), *gains = json_array(),
               *rates = json_array();
        rows_set_estimate(row, "speed", each->speed);
        for (guint i = 0; i < each->gains->len; i++)
            json_array_append_new(gains, gain_json(&g_array_index(each->gains, Gain, i)));
        g_autoptr(GArray) reaches = reaches_of(comparison->summary, each->folder);
        for (guint i = 0; i < reaches->len; i++) {
            const Reach *reach = &g_array_index(reaches, Reach, i);
            json_array_append_new(
                rates, json_pack("{s:s, s:s, s:s, s:o, s:o}", "gc", reach->gc, "threads_spec",
                                 reach->threads_spec, "work", reach_work(reach), "bytes_per_s",
                                 rows_number(reach->bytes_per_s), "limit_bytes_per_s",
                                 rows_number(reach->limit_bytes_per_s)));
        }
        json_object_update_new(
            row, json_pack("{s:o, s:o, s:o, s:o, s:O?}", "noise", rows_number(each->noise), "score",
                           score_json(&each->score, each->folder), "gains", gains, "rates", rates,
                           "probes", folder_probes(each->folder)));
        json_array_append_new(rows, row);
    }
    return rows;
}
