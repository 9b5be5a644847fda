#include "plots/charts/chart.h"

#include "plots/draw/label.h"
#include "results/analysis/event_meaning.h"
#include "results/base/text.h"

#include <math.h>
#include <string.h>

enum { MAX_NAMED = 6, MAX_REASONS = 6 };

typedef struct {
    char *reason;
    GPtrArray *collectors;
} Gap;

static void gap_free(Gap *gap) {
    g_free(gap->reason);
    g_ptr_array_unref(gap->collectors);
    g_free(gap);
}

void chart_note(Chart *chart, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(chart->notes, note, g_str_equal, NULL))
        g_ptr_array_add(chart->notes, g_steal_pointer(&note));
}

void chart_note_left_out(Chart *chart, const char *what, const Configuration *example,
                         const Field *axis) {
    const GPtrArray *folders = chart->set->summary->results->folders;
    const json_t *value = example ? trial_json(example->settings, axis) : NULL;
    g_autofree char *option = value ? g_strconcat("--", axis->option, NULL) : NULL,
                    *text = value ? text_setting(value, axis->unit) : NULL;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, chart->set->comparison ? "compare" : "report");
    for (guint f = 0; f < folders->len; f++)
        g_ptr_array_add(words, ((Folder *)folders->pdata[f])->path);
    const char *rest[] = {"-o", "more-plots", "--plots", chart->plot->group, option, text, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        g_ptr_array_add(words, (gpointer)rest[i]);
    g_autofree char *command = text_shell_words((const char *const *)words->pdata);
    chart_note(chart,
               "Left out for room, though the tables have them all: %s. To draw %s: gcstress %s",
               what, value ? "the first" : "them", command);
}

void chart_note_gap(Chart *chart, const Configuration *configuration, const char *reason) {
    guint i = 0;
    while (i < chart->gaps->len && !g_str_equal(((Gap *)chart->gaps->pdata[i])->reason, reason))
        i++;
    if (i == MAX_REASONS)
        return;
    if (i == chart->gaps->len) {
        Gap gap = {g_strdup(reason), g_ptr_array_new()};
        g_ptr_array_add(chart->gaps, g_memdup2(&gap, sizeof gap));
    }
    text_add_once(((Gap *)chart->gaps->pdata[i])->collectors,
                  trial_text(configuration->settings, FIELD(source)) ?: configuration->gc);
}

void chart_free(Chart *chart) {
    g_free(chart->name);
    g_free(chart->title);
    g_free(chart->y_label);
    g_ptr_array_unref(chart->figures);
    g_ptr_array_unref(chart->notes);
    g_ptr_array_unref(chart->gaps);
    g_free(chart);
}

void chart_note_missing(Chart *chart, const Subject *subject) {
    const Configuration *configuration = subject->configuration;
    Status status = configuration_status(configuration);
    g_autofree char *failure = g_strdup_printf("some trials ended as %s", STATUS_NAMES[status]);
    double value = configuration_estimate(configuration, chart->metric).value;
    const char *reason = status != TRIAL_OK ? failure
                         : chart->plot->shape == SHAPE_RATIOS && chart->why_unlike
                             ? chart->why_unlike
                         : isnan(value) ? configuration_null_reason(configuration, chart->metric)
                         : value > 0    ? "there is nothing to divide it by"
                                        : "zero has no place on a logarithmic axis";
    chart_note_gap(chart, configuration, reason);
}

void chart_finish_notes(Chart *chart) {
    for (guint i = 0; i < chart->gaps->len; i++) {
        const Gap *gap = chart->gaps->pdata[i];
        g_autofree char *collectors = label_join(gap->collectors, MAX_NAMED);
        chart_note(chart, "%s for %s: %s.", chart->figures->len ? "Missing" : "No data", collectors,
                   gap->reason);
    }
}

static const char *why_machines_are_unlike(const Chart *chart) {
    const GPtrArray *folders = chart->set->summary->results->folders;
    const char *why = NULL;
    for (guint f = 1; chart->metric && !why && f < folders->len; f++)
        why = event_why_unlike(chart->metric, folders->pdata[0], folders->pdata[f]);
    return why;
}

Chart *chart_new(const ChartSet *set, const Plot *plot, const char *event) {
    g_autofree char *slug = event ? label_slug(event) : NULL;
    Chart *chart = g_new(Chart, 1);
    *chart =
        (Chart){.plot = plot,
                .set = set,
                .metric = plot->statistic ? metric_of_statistic(plot->statistic) : plot->metric,
                .name = g_strjoin("-", plot->name, slug, NULL),
                .y_unit = plot->y.unit,
                .event = event,
                .figures = g_ptr_array_new_with_free_func((GDestroyNotify)figure_free),
                .notes = g_ptr_array_new_with_free_func(g_free),
                .gaps = g_ptr_array_new_with_free_func((GDestroyNotify)gap_free)};
    if (plot->describe)
        plot->describe(chart);
    chart->title = chart->title ?: g_strdup(plot->title);
    chart->y_label = chart->y_label ?: g_strdup(plot->y.label);
    chart->why_unlike = why_machines_are_unlike(chart);
    return chart;
}

bool chart_admits(const Chart *chart, const Subject *subject) {
    const Plot *plot = chart->plot;
    const char *heap = subject->configuration->heap_spec;
    /* A heap that grows is not one more size on a curve of fixed ones. */
    if (plot->along == FIELD(heap_spec) && heap &&
        (strstr(heap, "..") || g_str_equal(heap, "jvm-default")))
        return false;
    return (plot->logs || !subject_is_log(subject->configuration)) &&
           (!plot->commands || subject_is_command(subject->configuration)) &&
           (!plot->paper || paper_run_of(chart->set->paper, subject->configuration, NULL)) &&
           (!plot->admits || plot->admits(chart, subject));
}

Estimate chart_median(const Chart *chart, const Subject *subject) {
    /* Raw events are drawn from the trials that have them, so that no pause is hidden. */
    if (!chart->plot->profile && !configuration_competes(subject->configuration))
        return estimate_unknown();
    return configuration_estimate(subject->configuration, chart->metric);
}

Estimate chart_value(const Chart *chart, const Subject *subject) {
    return (chart->plot->value ?: chart_median)(chart, subject);
}
