#include "plots/draw/label.h"
#include "plots/report/sections.h"

static const char NO_VALUE[] = "no value for this configuration";

static bool begin_table(Html *html, const char *title, const GPtrArray *rows,
                        const char *const *headings) {
    html_add(html, "<h3>%s</h3>", title);
    if (rows->len)
        html_table_begin(html, headings);
    else
        html_add(html, "<p>None.</p>");
    return rows->len > 0;
}

/* Takes `verdict`. */
static void add_change(Html *html, Estimate ratio, Change change, char *verdict, bool regression) {
    html_estimate_cell(html, ratio, UNIT_NUMBER, "×", NO_VALUE);
    html_add(html, "<td><span class=\"mark %s\">%s%s</span>",
             g_str_equal(verdict, "same") ? verdict : CHANGE_NAMES[change], verdict,
             regression ? ": regression" : "");
    g_free(verdict);
}

static void add_trends(Html *html, const GPtrArray *trends) {
    if (!begin_table(html, "Averages", trends,
                     (const char *const[]){"folder", "collector", ">configurations",
                                           ">geometric mean ratio", "verdict", NULL}))
        return;
    for (guint i = 0; i < trends->len; i++) {
        const Trend *trend = trends->pdata[i];
        html_row(html);
        html_cell(html, trend->folder);
        html_collector_cell(html, trend->gc);
        html_estimate_cell(html, (Estimate){.value = trend->matches}, UNIT_COUNT, "", NULL);
        add_change(html, trend->ratio, trend->change, judgement_text(trend->judgement), false);
    }
    html_table_end(html);
}

static void add_value(Html *html, const Comparison *comparison, const Configuration *configuration,
                      Estimate value) {
    const Field *field = comparison->metric;
    bool estimated = (field->needs & NEEDS_GC_TIME) &&
                     trial_is(configuration->settings, FIELD(gc_time_estimated));
    html_estimate_cell(html, value, comparison->summary->baseline ? UNIT_NUMBER : field->unit,
                       estimated ? " est." : "", NO_VALUE);
}

static void add_matches(Html *html, const Comparison *comparison) {
    if (!begin_table(html, "Matched configurations", comparison->matches,
                     (const char *const[]){"folder", "work", "collector", ">reference", ">here",
                                           ">ratio", "verdict", NULL}))
        return;
    for (guint i = 0; i < comparison->matches->len; i++) {
        const Match *match = comparison->matches->pdata[i];
        html_row(html);
        html_cell(html, match->other->machine);
        html_cell(html, match->title);
        html_collector_cell(html, match->other->gc);
        add_value(html, comparison, match->reference, match->before);
        add_value(html, comparison, match->other, match->after);
        add_change(html, match->ratio, match->change, match_verdict(match), match->regression);
    }
    html_table_end(html);
}

static void add_reversals(Html *html, const GPtrArray *reversals) {
    if (!begin_table(
            html, "Where the ranking changes", reversals,
            (const char *const[]){"folder", "work", "ahead in the reference", "ahead here", NULL}))
        return;
    for (guint i = 0; i < reversals->len; i++) {
        const Reversal *reversal = reversals->pdata[i];
        html_row(html);
        html_cell(html, reversal->folder);
        html_cell(html, reversal->title);
        html_collector_cell(html, reversal->was_ahead);
        html_collector_cell(html, reversal->now_ahead);
    }
    html_table_end(html);
}

static void add_unmatched(Html *html, const GPtrArray *all) {
    if (!begin_table(html, "Unmatched configurations", all,
                     (const char *const[]){"work", "collector", "in", "missing from", "why", NULL}))
        return;
    for (guint i = 0; i < all->len; i++) {
        const Unmatched *unmatched = all->pdata[i];
        html_row(html);
        html_cell(html, unmatched->title);
        html_collector_cell(html, unmatched->configuration->gc);
        html_cell(html, unmatched->configuration->machine);
        html_cell(html, unmatched->missing_from);
        html_cell(html, unmatched->reason);
    }
    html_table_end(html);
}

static void add_differences(Html *html, const Comparison *comparison) {
    g_auto(GStrv) headings = html_folder_headings(comparison->summary->results, "setting");
    if (!begin_table(html, "Settings that differ", comparison->differences,
                     (const char *const *)headings))
        return;
    for (guint i = 0; i < comparison->differences->len; i++) {
        const Difference *difference = comparison->differences->pdata[i];
        html_row(html);
        html_cell(html, difference->name);
        for (guint f = 0; f < difference->values->len; f++)
            html_cell(html, difference->values->pdata[f]);
    }
    html_table_end(html);
}

void section_comparison(Html *html, const Comparison *comparison) {
    html_section(html, "tables", "Tables");
    html_add(html, "<p>The reference is %s, and the measure is %s. Click a heading to sort.</p>",
             ((Folder *)comparison->summary->results->folders->pdata[0])->name,
             metric_title(comparison->metric));
    add_unmatched(html, comparison->unmatched);
    add_trends(html, comparison->trends);
    add_matches(html, comparison);
    add_reversals(html, comparison->reversals);
    add_differences(html, comparison);
}
