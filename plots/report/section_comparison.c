#include "plots/draw/label.h"
#include "plots/report/sections.h"

static const char NO_VALUE[] = "no value for this configuration";

static bool begin_table(Html *html, const char *title, const GPtrArray *rows,
                        const char *const *headings) {
    g_autofree char *id = label_slug(title), *count = label_count(rows->len, "row");
    if (rows->len == 0)
        return false;
    html_fold(html, id, title, count);
    html_table_begin(html, headings);
    return true;
}

static void end_table(Html *html) {
    html_table_end(html);
    html_fold_end(html);
}

/* One cell names the row, so that it can stay in view on a narrow screen. */
static void begin_row(Html *html, const Comparison *comparison, const Configuration *configuration,
                      const char *work) {
    Origin origin = subject_origin(comparison->summary, configuration);
    html_row_of(html, &origin);
    html_collector_cell(html, configuration->gc);
    html_add(html, "<small>");
    (subject_is_log(configuration) || subject_is_command(configuration)
         ? html_prose
         : html_settings)(html, work);
    html_add(html, ", on %s</small>", configuration->machine);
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
                     (const char *const[]){"collector", "folder", ">configurations",
                                           ">geometric mean ratio", "verdict", NULL}))
        return;
    for (guint i = 0; i < trends->len; i++) {
        const Trend *trend = trends->pdata[i];
        html_row_of(html, &(Origin){{[FACET_GC] = g_intern_string(trend->gc),
                                     [FACET_MACHINE] = g_intern_string(trend->folder)},
                                    NULL});
        html_collector_cell(html, trend->gc);
        html_cell(html, trend->folder);
        html_estimate_cell(html, (Estimate){.value = trend->matches}, UNIT_COUNT, "", NULL);
        add_change(html, trend->ratio, trend->change, judgement_text(trend->judgement), false);
    }
    end_table(html);
}

static void add_value(Html *html, const Comparison *comparison, const Configuration *configuration,
                      Estimate value) {
    const Field *field = comparison->metric;
    bool estimated = (field->needs & NEEDS_GC_TIME) &&
                     trial_is(configuration->settings, FIELD(gc_time_estimated));
    ShownUnit shown =
        comparison->summary->baseline ? (ShownUnit){UNIT_NUMBER, 1, ""} : metric_shown_unit(field);
    g_autofree char *suffix = g_strconcat(shown.suffix, estimated ? " est." : "", NULL);
    html_estimate_cell(html, estimate_scaled(value, shown.scale), shown.unit, suffix, NO_VALUE);
}

static void add_matches(Html *html, const Comparison *comparison) {
    if (!begin_table(html, "Matched configurations", comparison->matches,
                     (const char *const[]){"collector and work", ">reference", ">here", ">ratio",
                                           "verdict", NULL}))
        return;
    for (guint i = 0; i < comparison->matches->len; i++) {
        const Match *match = comparison->matches->pdata[i];
        begin_row(html, comparison, match->other, match->title);
        add_value(html, comparison, match->reference, match->before);
        add_value(html, comparison, match->other, match->after);
        add_change(html, match->ratio, match->change, match_verdict(match), match->regression);
    }
    end_table(html);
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
    end_table(html);
}

static void add_unmatched(Html *html, const Comparison *comparison) {
    const GPtrArray *all = comparison->unmatched;
    if (!begin_table(html, "Unmatched configurations", all,
                     (const char *const[]){"collector and work", "missing from", "why", NULL}))
        return;
    for (guint i = 0; i < all->len; i++) {
        const Unmatched *unmatched = all->pdata[i];
        begin_row(html, comparison, unmatched->configuration, unmatched->title);
        html_cell(html, unmatched->missing_from);
        html_cell(html, unmatched->reason);
    }
    end_table(html);
}

static void add_differences(Html *html, const Comparison *comparison) {
    g_auto(GStrv) headings = html_folder_headings(comparison->summary->results, "setting");
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < comparison->differences->len; i++)
        if (((const Difference *)comparison->differences->pdata[i])->kind != OF_THE_BUILD)
            g_ptr_array_add(rows, comparison->differences->pdata[i]);
    if (!begin_table(html, "Hardware and settings that differ", rows,
                     (const char *const *)headings))
        return;
    for (guint i = 0; i < rows->len; i++) {
        const Difference *difference = rows->pdata[i];
        html_row(html);
        html_cell(html, difference->name);
        for (guint f = 0; f < difference->values->len; f++)
            html_cell(html, difference->values->pdata[f]);
    }
    end_table(html);
}

void section_comparison(Html *html, const Comparison *comparison) {
    html_section(html, "tables", "Tables");
    html_add(html, "<p>The reference is %s, and the measure is %s.</p>",
             ((Folder *)comparison->summary->results->folders->pdata[0])->name,
             metric_title(comparison->metric));
    add_unmatched(html, comparison);
    add_trends(html, comparison->trends);
    add_matches(html, comparison);
    add_reversals(html, comparison->reversals);
    add_differences(html, comparison);
    g_autofree char *build = differences_of_the_build(comparison->differences);
    if (build)
        html_add(html, "<p class=\"aside\">%s</p>", build);
}
