#include "plots/report/findings.h"

#include "plots/draw/label.h"

#include <math.h>

enum { MAX_NAMED = 4 };

static const Folder *folder_at(const Comparison *comparison, guint index) {
    return comparison->summary->results->folders->pdata[index];
}

static void say_counts(Finding *finding, const guint *changes, const char *reference) {
    static const char *const WORDS[CHANGE_COUNT] = {
        [CHANGE_UNKNOWN] = "inconclusive", [CHANGE_TIE] = "the same",
        [CHANGE_BETTER] = "better",        [CHANGE_WORSE] = "worse",
        [CHANGE_BROKE] = "newly failing",  [CHANGE_FIXED] = "no longer failing",
    };
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (Change change = CHANGE_COUNT; change-- > 0;)
        if (changes[change])
            g_ptr_array_add(clauses, g_strdup_printf("%u %s", changes[change], WORDS[change]));
    g_autofree char *list = label_join(clauses, CHANGE_COUNT);
    if (clauses->len)
        g_string_printf(finding->text, "Against %s, the matched configurations are: %s.", reference,
                        list);
    else
        g_string_printf(finding->text, "No configuration matches one in %s.", reference);
}

static void say_trends(Finding *finding, const Comparison *comparison, const Folder *folder) {
    const Trend *least = NULL, *most = NULL;
    for (guint i = 0; i < comparison->trends->len; i++) {
        const Trend *trend = comparison->trends->pdata[i];
        if (!g_str_equal(trend->folder, folder->name) || isnan(trend->ratio.value))
            continue;
        least = !least || trend->ratio.value < least->ratio.value ? trend : least;
        most = !most || trend->ratio.value > most->ratio.value ? trend : most;
    }
    if (!least)
        return;
    g_autofree char *low = findings_ratio(least->ratio);
    g_autofree char *high = findings_ratio(most->ratio);
    g_string_append_printf(finding->text, " The average ratio of %s is %s%s for %s",
                           metric_title(comparison->metric), least == most ? "" : "from ", low,
                           least->gc);
    if (least != most)
        g_string_append_printf(finding->text, " to %s for %s", high, most->gc);
    g_string_append_c(finding->text, '.');
}

static void add_folder(GPtrArray *findings, const Comparison *comparison, const Folder *folder) {
    guint changes[CHANGE_COUNT] = {0};
    const Match *largest = NULL;
    for (guint i = 0; i < comparison->matches->len; i++) {
        const Match *match = comparison->matches->pdata[i];
        if (trial_folder(match->other->settings) != folder)
            continue;
        Judged is = match->judgement.is;
        changes[is == JUDGED_SAME           ? CHANGE_TIE
                : is == JUDGED_INCONCLUSIVE ? CHANGE_UNKNOWN
                                            : match->change]++;
        if ((match->change == CHANGE_BETTER || match->change == CHANGE_WORSE) &&
            fabs(log(match->ratio.value)) > (largest ? fabs(log(largest->ratio.value)) : 0))
            largest = match;
    }
    Finding *finding = findings_add(findings, folder->name);
    say_counts(finding, changes, folder_at(comparison, 0)->name);
    say_trends(finding, comparison, folder);
    if (largest && changes[CHANGE_BETTER] + changes[CHANGE_WORSE] > 1) {
        g_autofree char *ratio = findings_ratio(largest->ratio);
        g_string_append_printf(finding->text, " The largest change is %s, for %s (%s).", ratio,
                               largest->other->gc, largest->title);
    }
}

static void add_reversals(GPtrArray *findings, const Comparison *comparison) {
    GString *text = findings_add(findings, "Ranking")->text;
    if (!comparison->reversals->len) {
        g_string_assign(text, "No two collectors were shown to swap places.");
        return;
    }
    const Reversal *first = comparison->reversals->pdata[0];
    g_autofree char *pairs = label_count(comparison->reversals->len, "time");
    g_string_printf(text, "Collectors swap places %s. In %s, %s overtakes %s (%s).", pairs,
                    first->folder, first->now_ahead, first->was_ahead, first->title);
}

static void add_caveats(GPtrArray *findings, const Comparison *comparison) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < comparison->differences->len; i++)
        g_ptr_array_add(names, ((Difference *)comparison->differences->pdata[i])->name);
    g_autofree char *list = label_join(names, MAX_NAMED);
    g_autofree char *unmatched = label_count(comparison->unmatched->len, "configuration");
    GString *text = findings_add(findings, "What else differs")->text;
    if (names->len)
        g_string_printf(text, "The folders differ in %s.", list);
    else
        g_string_assign(text, "No recorded setting differs between the folders.");
    if (comparison->unmatched->len)
        g_string_append_printf(text, " %s went unmatched.", unmatched);
}

GPtrArray *findings_of_comparison(const Comparison *comparison) {
    GPtrArray *findings = findings_new();
    for (guint i = 1; i < comparison->summary->results->folders->len; i++)
        add_folder(findings, comparison, folder_at(comparison, i));
    add_reversals(findings, comparison);
    add_caveats(findings, comparison);
    return findings;
}
