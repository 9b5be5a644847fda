#include "plots/charts/runtimes.h"
#include "plots/draw/label.h"
#include "plots/report/findings.h"
#include "plots/report/sections.h"
#include "results/output/machines_text.h"
#include "results/output/score_text.h"

#include <math.h>

enum { MAX_LEADERS_SHOWN = 4 };

static const Field *const RANKED[] = {
    FIELD(max_rate),     FIELD(wall_s),          FIELD(cpu_s),         FIELD(peak_rss_bytes),
    FIELD(pause_max_ms), FIELD(latency_p999_us), FIELD(min_heap_bytes)};

static void add_card(Html *html, const Finding *finding) {
    guint leaders = finding->leaders->len;
    html_add(html, "<div class=\"finding\"><h4>%s%s</h4>", finding->topic,
             leaders > 1 ? ": no single winner" : "");
    if (leaders && leaders <= MAX_LEADERS_SHOWN) {
        html_add(html, "<div class=\"leaders\">");
        for (guint l = 0; l < leaders; l++)
            html_collector(html, finding->leaders->pdata[l]);
        html_add(html, "</div>");
    }
    g_auto(GStrv) paragraphs = g_strsplit(finding->text->str, "\n", -1);
    for (GStrv paragraph = paragraphs; *paragraph; paragraph++) {
        html_add(html, "<p>");
        (paragraph > paragraphs ? html_settings : html_prose)(html, *paragraph);
        html_add(html, "</p>");
    }
    html_add(html, "</div>");
}

static void add_cards(Html *html, const GPtrArray *findings, bool answers) {
    html_add(html, "<div class=\"findings\">");
    for (guint i = 0; i < findings->len; i++)
        if (((const Finding *)findings->pdata[i])->is_answer == answers)
            add_card(html, findings->pdata[i]);
    html_add(html, "</div>");
}

void section_cards(Html *html, const GPtrArray *findings) {
    add_cards(html, findings, false);
}

static void add_standing(Html *html, const Overall *overall, const char *gc) {
    for (guint i = 0; i < overall->standings->len; i++) {
        const Standing *standing = &g_array_index(overall->standings, Standing, i);
        if (!g_str_equal(standing->gc, gc))
            continue;
        Judgement judgement = standing->judgement;
        bool is_plain = judgement.is != JUDGED_SAME && judgement.is != JUDGED_INCONCLUSIVE;
        g_autofree char *suffix = g_strjoin(" ", "×", is_plain ? NULL : judgement.word, NULL);
        html_estimate_cell(html, standing->ratio, UNIT_NUMBER, suffix,
                           "the baseline has no such figure");
        return;
    }
    html_estimate_cell(html, estimate_unknown(), UNIT_NUMBER, "", "not measured for it");
}

static void add_ranking_caption(Html *html, const Summary *summary, const Overall *first) {
    g_autofree char *cases = label_count(first->contests, "case");
    html_add(html,
             "<p class=\"aside\">Ratios to %s, with 95%% intervals; less is better, but for rates. "
             "Like the "
             "findings, they are geometric means over the %s that every collector finished",
             summary->baseline ? summary->baseline : "the best in each column", cases);
    if (first->left_out)
        html_add(html, ", leaving out %u that some did not", first->left_out);
    html_add(html, ". A case is one piece of work with one heap size. A fixed heap that is touched "
                   "in advance counts in full towards peak RSS.</p>");
}

static void add_ranking(Html *html, const Summary *summary, guint index) {
    const char *machine = summary->machines->pdata[index];
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func((GDestroyNotify)overall_free);
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headings, g_strdup("collector"));
    /* Backwards, and stopping at minimum heaps: beside those, the rest ran in unequal heaps. */
    for (gsize i = G_N_ELEMENTS(RANKED); i-- > 0;) {
        bool lacks_tail = RANKED[i] == FIELD(latency_p999_us) && summary_took_turns(summary);
        const Field *metric = lacks_tail ? FIELD(latency_p99_us) : RANKED[i];
        g_autoptr(Overall) overall = summary_overall(summary, machine, metric);
        if (overall->standings->len < 2)
            continue;
        g_ptr_array_insert(columns, 0, g_steal_pointer(&overall));
        g_ptr_array_insert(headings, 1, g_strconcat(">", metric_title(metric), NULL));
        if (i + 1 == G_N_ELEMENTS(RANKED))
            break;
    }
    if (!columns->len)
        return;
    g_ptr_array_add(headings, NULL);
    g_autofree char *id = g_strdup_printf("ranking-%u", index + 1);
    html_fold(html, id, "The whole ranking",
              "Each collector's ratio to the best, by each measure.");
    html_table_begin(html, (const char *const *)headings->pdata);
    const Overall *first = columns->pdata[0];
    for (guint row = 0; row < first->standings->len; row++) {
        const char *gc = g_array_index(first->standings, Standing, row).gc;
        html_row_of(
            html,
            &(Origin){
                {[FACET_GC] = g_intern_string(gc), [FACET_MACHINE] = g_intern_string(machine)},
                NULL});
        html_collector_cell(html, gc);
        for (guint column = 0; column < columns->len; column++)
            add_standing(html, columns->pdata[column], gc);
    }
    html_table_end(html);
    add_ranking_caption(html, summary, first);
    html_fold_end(html);
}

void section_runtimes_note(Html *html, const Summary *summary) {
    g_autoptr(GPtrArray) runtimes = runtimes_to_note(summary->configurations);
    for (guint i = 0; i < runtimes->len; i++) {
        const Runtime *runtime = runtimes->pdata[i];
        html_add(html, "<p class=\"note\"><b>%s.</b> %s</p>", runtime->heading, runtime->note);
    }
    if (summary_took_turns(summary))
        html_add(html,
                 "<p class=\"note\"><b>Turns.</b> The collectors ran in short turns on the same "
                 "CPUs, so that all met the same noise, and each is timed in its own turns alone. "
                 "A ratio compares trials of the same round, so it can be far more precise "
                 "than the two times that it is made of.</p>");
    bool models = false;
    for (guint i = 0; i < summary->configurations->len; i++)
        models |= collector_is_model(((Configuration *)summary->configurations->pdata[i])->gc);
    if (models)
        html_add(html, "<p class=\"note\"><b>Models.</b> %s</p>", MODELS_NOTE);
}

/* Of a folder that `advise` made. */
static void add_advice(Html *html, const Folder *folder) {
    g_autofree char *path = g_build_filename(folder->path, "advice.json", NULL);
    json_auto_t *advice = json_load_file(path, 0, NULL);
    if (!advice)
        return;
    html_add(html, "<p class=\"note\"><b>Advice.</b> %s <code>%s</code>",
             json_string_value(json_object_get(advice, "answer")) ?: "",
             json_string_value(json_object_get(json_object_get(advice, "choice"), "jvm_flags"))
                 ?: "");
    const json_t *caveats = json_object_get(advice, "caveats");
    for (size_t i = 0; i < json_array_size(caveats); i++)
        html_add(html, "<br>%s", json_string_value(json_array_get(caveats, i)) ?: "");
    html_add(html, "</p>");
}

/* Returns whether any folder has one. */
static bool add_scores(Html *html, const Summary *summary) {
    bool any = false;
    for (guint f = 0; f < summary->results->folders->len; f++) {
        const Folder *folder = summary->results->folders->pdata[f];
        Score score = score_of(summary, folder);
        if (score.version == 0)
            continue;
        g_autofree char *sentence = score_sentence(&score, folder);
        g_autoptr(Table) table = score_table(&score, folder);
        html_add(html, "<p class=\"answer\">%s</p><h3>%s</h3>", sentence, table->title);
        html_table(html, table);
        any = true;
    }
    return any;
}

/* A command's decision says all that the cards would, and a score's collectors share too little
 * work to be ranked. */
void section_findings(Html *html, const Summary *summary) {
    html_section(html, "findings", "Findings");
    for (guint i = 0; i < summary->results->folders->len; i++)
        add_advice(html, summary->results->folders->pdata[i]);
    if (!summary->machines->len)
        html_add(html, "<p>No trial has finished.</p>");
    bool has_scores = add_scores(html, summary);
    for (guint i = 0; !has_scores && i < summary->machines->len; i++) {
        const char *machine = summary->machines->pdata[i];
        g_autoptr(GPtrArray) findings = findings_of_machine(summary, machine);
        if (summary->machines->len > 1 && findings->len)
            html_add(html, "<h3>On %s</h3>", machine);
        if (!section_decisions(html, summary, machine))
            add_cards(html, findings, true);
    }
    section_faults(html, summary);
}

void section_more_findings(Html *html, const Summary *summary) {
    for (guint i = 0; i < summary->machines->len; i++) {
        const char *machine = summary->machines->pdata[i];
        g_autoptr(GPtrArray) findings = findings_of_machine(summary, machine);
        if (summary->machines->len > 1 && findings->len)
            html_add(html, "<h3>More on %s</h3>", machine);
        add_cards(html, findings, false);
        add_ranking(html, summary, i);
    }
    section_runtimes_note(html, summary);
    section_logs(html, summary);
}

/* The first sentence is the page's title. */
void section_comparison_findings(Html *html, const Comparison *comparison) {
    html_section(html, "findings", "Findings");
    g_autoptr(GArray) standpoints = standpoints_new(comparison);
    g_autoptr(GPtrArray) sentences = machines_sentences(standpoints);
    g_autofree char *title =
        section_title(&(ChartSet){.summary = comparison->summary, .comparison = comparison});
    for (guint i = 0; i < sentences->len; i++)
        if (!g_str_equal(sentences->pdata[i], title))
            html_add(html, "<p class=\"problem\">%s</p>", (const char *)sentences->pdata[i]);
    section_logs_compared(html, comparison);
    g_autoptr(GPtrArray) findings = findings_of_comparison(comparison);
    section_cards(html, findings);
}

void section_more_comparison_findings(Html *html, const Comparison *comparison) {
    g_autoptr(GArray) standpoints = standpoints_new(comparison);
    g_autoptr(GPtrArray) tables = machines_tables(comparison, standpoints);
    for (guint i = 0; i < tables->len; i++) {
        const Table *table = tables->pdata[i];
        g_autofree char *id = g_strdup_printf("why-%u", i + 1);
        if (table->cells->len == 0)
            continue;
        bool is_folded = i >= standpoints->len;
        if (is_folded)
            html_fold(html, id, table->title, NULL);
        else
            html_add(html, "<h3>%s</h3>", table->title);
        html_table(html, table);
        if (is_folded)
            html_fold_end(html);
    }
    const char *baseline = comparison->summary->baseline;
    html_add(html,
             "<p class=\"aside\">The measure is %s%s%s. Intervals are 95%%, averages are geometric "
             "means, and \"same\" says that a ratio's whole interval lies within %g%% of 1. After "
             "\"inconclusive\" stands about how many more repetitions would settle it.</p>",
             metric_title(comparison->metric), baseline ? ", relative to that of " : "",
             baseline ? baseline : "", 100 * JUDGEMENT_MARGIN);
    section_runtimes_note(html, comparison->summary);
}
