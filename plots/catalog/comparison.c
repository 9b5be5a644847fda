/* These plots show a comparison's metric: each folder's ratio to the first, and the values. */
#include "plots/charts/chart.h"
#include "plots/draw/label.h"

static void describe_comparison(Chart *chart) {
    const Comparison *comparison = chart->set->comparison;
    const Summary *summary = comparison->summary;
    const char *words = metric_title(comparison->metric);
    chart->metric = comparison->metric;
    chart->title = g_strdup_printf("%s: %s", chart->plot->title, words);
    Unit unit = chart->metric->unit;
    chart->y_unit = chart->plot->shape != SHAPE_RATIOS && unit >= UNIT_S ? "s" : NULL;
    if (chart->plot->shape != SHAPE_RATIOS)
        chart->y_label = g_strconcat(words,
                                     unit == UNIT_BYTES ? " (MiB)"
                                     : unit == UNIT_J   ? " (J)"
                                                        : "",
                                     NULL);
    else
        chart->y_label = g_strdup_printf("Ratio of %s to that in %s%s%s", words,
                                         ((Folder *)summary->results->folders->pdata[0])->name,
                                         summary->baseline ? ", each relative to " : "",
                                         summary->baseline ? summary->baseline : "");
}

static bool is_matched(const Chart *chart, const Subject *subject) {
    return g_hash_table_contains(chart->set->matches, subject->configuration);
}

static Estimate ratio_of(const Chart *chart, const Subject *subject) {
    return ((Match *)g_hash_table_lookup(chart->set->matches, subject->configuration))->ratio;
}

const Plot COMPARISON_PLOTS[] = {
    {.group = "ratios",
     .name = "ratios",
     .title = "Ratios",
     .shape = SHAPE_RATIOS,
     .max_panels = MANY_PANELS,
     .logs = true,
     .describe = describe_comparison,
     .admits = is_matched,
     .unadmitted = "No configuration matches one in the first folder.",
     .value = ratio_of,
     .y = {.scale = SCALE_LOG},
     .reading = "Ratios of medians.",
     .about = "A ratio whose interval holds 1 shows no difference beyond the noise."},
    {.group = "machines",
     .name = "machines",
     .title = "Side by side",
     PLOT_OF_BARS,
     .logs = true,
     .describe = describe_comparison,
     .about = "The same request in each folder, for each collector and workload."},
    {0},
};
