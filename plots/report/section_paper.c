/* The comparison paper's figures and its table, from our trials, beside what it published. */

#include "plots/draw/label.h"
#include "plots/report/sections.h"

#include <math.h>

/* A column for each structure, and one for their mean. */
enum { COLUMNS = PAPER_STRUCTURES + 1 };

static void begin_table(Html *html, const char *const *leading) {
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    for (; *leading; leading++)
        g_ptr_array_add(headings, g_strdup(*leading));
    for (guint s = 0; s < PAPER_STRUCTURES; s++)
        g_ptr_array_add(headings, g_strdup_printf(">%s (%s)", PAPER_STRUCTURE[s].name,
                                                  PAPER_STRUCTURE[s].java_class));
    g_ptr_array_add(headings, g_strdup(">all three"));
    g_ptr_array_add(headings, NULL);
    html_table_begin(html, (const char *const *)headings->pdata);
}

static bool is_estimated(const PaperRun *run) {
    return trial_is(run->first->configuration->settings, FIELD(gc_time_estimated));
}

static bool settings_vary(const GPtrArray *runs, guint setting) {
    const char *first = ((PaperRun *)runs->pdata[0])->first->settings.phrase[setting];
    for (guint i = 1; i < runs->len; i++)
        if (((PaperRun *)runs->pdata[i])->first->settings.phrase[setting] != first)
            return true;
    return false;
}

static void begin_measured_row(Html *html, const GPtrArray *runs, const PaperRun *run) {
    html_row(html);
    html_cell(html, "measured");
    html_cell(html, run->first->configuration->machine);
    html_collector_cell(html, run->first->configuration->gc);
    g_autoptr(GPtrArray) phrases = g_ptr_array_new();
    guint order[PHRASE_TOTAL];
    phrases_in_division_order(order);
    for (guint i = 0; i < PHRASE_TOTAL; i++)
        if (order[i] != PHRASE_MACHINE && order[i] != AXIS_count && order[i] != AXIS_structure &&
            (order[i] == AXIS_heap_spec || settings_vary(runs, order[i])))
            text_add_once(phrases, run->first->settings.phrase[order[i]]);
    g_autofree char *settings = text_join(phrases, ", ");
    html_add(html, "<small>%s</small>", settings);
}

static void begin_published_row(Html *html, const PaperMachine *machine, guint jvm) {
    html_add(html, "<tr class=\"published\">");
    html_cell(html, "published in 2012");
    html_cell(html, machine->name);
    html_cell(html, PAPER_JVM[jvm]);
}

/* Without a prefix such as k, to read like the published figures. */
static void add_average(Html *html, const PaperRun *run, guint column) {
    const char *why = NULL;
    Estimate average = paper_average(run, column, &why);
    if (isnan(average.value)) {
        html_add(html, "<td class=\"n na\">n/a<small>%s</small>", why);
        return;
    }
    int decimals = average.value < 100 ? 2 : 0;
    g_autofree char *text =
        g_strdup_printf("%.*f%s", decimals, average.value, is_estimated(run) ? " est." : "");
    g_autofree char *interval =
        g_strdup_printf("%.*f – %.*f", decimals, average.low, decimals, average.high);
    html_number_cell(html, average.value, text, average.low < average.high ? interval : NULL);
}

static void add_averages(Html *html, const GPtrArray *runs) {
    html_add(html, "<h3>Average GCR per iteration</h3>");
    begin_table(html, (const char *const[]){"origin", "machine", "collector", NULL});
    for (guint i = 0; i < runs->len; i++) {
        const PaperRun *run = runs->pdata[i];
        begin_measured_row(html, runs, run);
        for (guint column = 0; column < COLUMNS; column++) {
            add_average(html, run, column);
        }
    }
    for (const PaperMachine *at = PAPER_MACHINE; at < PAPER_MACHINE + PAPER_MACHINES; at++) {
        for (guint jvm = 0; jvm < PAPER_JVMS; jvm++) {
            begin_published_row(html, at, jvm);
            for (guint column = 0; column < COLUMNS; column++) {
                double average = paper_published_average(at, jvm, column);
                g_autofree char *text = g_strdup_printf("%.2f", average);
                html_number_cell(html, average, text, NULL);
            }
        }
    }
    html_table_end(html);
}

/* The paper divides its best collector's averages by the others'. Ours is the best in the last
 * column that any has, on the same machine; estimates are compared with estimates only. */
static const PaperRun *reference_of(const ChartSet *set, const PaperRun *run) {
    const char *machine = run->first->configuration->machine, *baseline = set->summary->baseline;
    const PaperRun *best = NULL;
    double highest = 0;
    for (guint column = COLUMNS; !best && column-- > 0;) {
        for (guint i = 0; i < set->paper->len; i++) {
            const PaperRun *other = set->paper->pdata[i];
            const Configuration *configuration = other->first->configuration;
            const char *why;
            double average = paper_average(other, column, &why).value;
            if (average > highest && is_estimated(other) == is_estimated(run) &&
                g_str_equal(configuration->machine, machine) &&
                (!baseline || g_str_equal(configuration->gc, baseline))) {
                best = other;
                highest = average;
            }
        }
    }
    return best;
}

static void add_measured_ratios(Html *html, const ChartSet *set, const PaperRun *run) {
    const PaperRun *reference = reference_of(set, run);
    if (!reference || reference == run)
        return;
    begin_measured_row(html, set->paper, run);
    html_collector_cell(html, reference->first->configuration->gc);
    html_add(html, "<small>%s</small>", reference->first->settings.phrase[AXIS_heap_spec] ?: "");
    for (guint column = 0; column < COLUMNS; column++) {
        const char *why = "the average is zero";
        Estimate own = paper_average(run, column, &why);
        Estimate ratio = stats_ratio(paper_average(reference, column, &why), own);
        html_estimate_cell(html, ratio, UNIT_NUMBER, is_estimated(run) ? "× est." : "×", why);
    }
}

static void add_ratios(Html *html, const ChartSet *set) {
    html_add(html, "<h3>Ratios of the averages</h3><p>The reference's average over the "
                   "collector's, on one machine: the paper's “times better”.</p>");
    begin_table(html, (const char *const[]){"origin", "machine", "collector", "reference", NULL});
    for (guint i = 0; i < set->paper->len; i++)
        add_measured_ratios(html, set, set->paper->pdata[i]);
    for (const PaperMachine *at = PAPER_MACHINE; at < PAPER_MACHINE + PAPER_MACHINES; at++) {
        for (guint jvm = 1; jvm < PAPER_JVMS; jvm++) {
            begin_published_row(html, at, jvm);
            html_cell(html, PAPER_JVM[0]);
            for (guint column = 0; column < COLUMNS; column++) {
                double ratio = paper_published_average(at, 0, column) /
                               paper_published_average(at, jvm, column);
                html_estimate_cell(html, (Estimate){ratio, NAN, NAN}, UNIT_NUMBER, "×", NULL);
            }
        }
    }
    html_table_end(html);
    html_add(
        html, "<p>Over both machines, the published averages put %s at %.2f× %s and %.0f× %s.</p>",
        PAPER_JVM[0], paper_published_lead(1), PAPER_JVM[1], paper_published_lead(2), PAPER_JVM[2]);
}

static void add_caveats(Html *html, const ChartSet *set) {
    bool warmed = false, estimated = false;
    for (guint i = 0; i < set->paper->len; i++) {
        const PaperRun *run = set->paper->pdata[i];
        warmed |= trial_number(run->first->configuration->settings, FIELD(warmup)) > 0;
        estimated |= is_estimated(run);
    }
    html_add(html,
             "<p class=\"aside\">Published averages are from the paper's section 5, on its "
             "hardware, with HotSpot 1.7, JRockit 28.2 and J9 1.4.2; their means and ratios are "
             "computed from them. The paper "
             "used default heaps and no warm-up%s.%s</p>",
             warmed ? ", but these trials were warmed up" : "",
             estimated ? " Figures marked est. come from a sample of malloc's time releasing, and "
                         "compare only with each other."
                       : "");
    section_runtimes_note(html, set->summary);
}

void section_paper(Html *html, const ChartSet *set, const char *dir) {
    if (!set->paper->len)
        return;
    html_section(html, "paper", "The paper's experiment");
    html_add(html,
             "<p>These trials repeat the experiment of %s: 10,000 to 100,000 iterations with 40 "
             "items. The paper prints GCR as KB collected × iterations / seconds, but concludes "
             "with “per second per iteration”, and its values appear to be on that scale. So this "
             "section uses <code>gcr_per_iteration</code>.</p>",
             PAPER_CREDIT);
    html_add(html, "<p>A high GCR is not a fast program. It rewards fat objects, and work that is "
                   "moved out of pauses; read it beside throughput and LBO.</p>");
    section_charts(html, set, dir, true);
    add_averages(html, set->paper);
    add_ratios(html, set);
    add_caveats(html, set);
}
