/* These plots show GCR against iterations, and the figures of Iqbal, Khan and Memon's paper. */
#include "plots/charts/chart.h"
#include "plots/charts/series.h"
#include "plots/draw/label.h"

#include <math.h>

static bool is_estimated(const Chart *chart G_GNUC_UNUSED, const Subject *subject) {
    return trial_is(subject->configuration->settings, FIELD(gc_time_estimated));
}

static bool is_measured(const Chart *chart, const Subject *subject) {
    return !is_estimated(chart, subject);
}

#define OVER_COUNTS .along = FIELD(count), .max_panels = FEW_PANELS
#define CURVES .shape = SHAPE_CURVES, .reading = "Medians.", .x = {.label = "Iterations"}
#define MEASURED .admits = is_measured, .unadmitted = "No collector here has a measured GC time."
#define PER_ITERATION                                                                              \
    .metric = FIELD(gcr_per_iteration),                                                            \
    .y = {.label = "GCR (KB / s / iteration)", .scale = SCALE_LOG}
#define GCR                                                                                        \
    .group = "gcr", OVER_COUNTS, CURVES,                                                           \
    .needs =                                                                                       \
        "It needs one piece of work at two or more counts, such as --count 10000:100000:10000."

const Plot GCR_PLOTS[] = {
    {GCR, .name = "gcr", .title = "Garbage collection rate", MEASURED, .metric = FIELD(gcr),
     .y = {.label = "GCR (KB × iterations / s)", .scale = SCALE_LOG},
     .about = "GCR is KB collected × iterations / seconds of GC time. It grows with the count by "
              "definition, so compare collectors at one count. It "
              "flatters a collector that works outside pauses or has fat objects: read it beside "
              "LBO, in the tables."},
    {GCR, .name = "gcr-estimated", .title = "Garbage collection rate, estimated",
     .admits = is_estimated, .unadmitted = "No collector here has an estimated GC time.",
     .metric = FIELD(gcr), .y = {.label = "Estimated GCR", .scale = SCALE_LOG},
     .about = "malloc has no pauses to time, so its time releasing is estimated from a sample. "
              "Compare these with each other only."},
    {GCR, .name = "gcr-per-iteration", .title = "Garbage collection rate per iteration", MEASURED,
     PER_ITERATION,
     .about = "KB collected / seconds of GC time / iterations: the same measurements, divided by "
              "the count where GCR multiplies by it."},
    {0},
};

static void add_published(guint structure, GPtrArray *all) {
    for (guint m = 0; m < PAPER_MACHINES; m++) {
        for (guint jvm = 0; jvm < PAPER_JVMS; jvm++) {
            g_autofree char *name = g_strconcat(PAPER_JVM[jvm], " (published)", NULL);
            Series *series = series_new(name, STYLE_QUOTED);
            Point point = {NAN, PAPER_MACHINE[m].averages[jvm][structure], NAN, NAN};
            g_array_append_val(series->points, point);
            series->quoted = true;
            series->variant = g_strdup(PAPER_MACHINE[m].short_name);
            series->variant_order = m;
            series->shown = label_quantity(point.y, UNIT_NUMBER);
            g_ptr_array_add(all, series);
        }
    }
}

static void add_averages(Chart *chart, const Scene *scene, GPtrArray *all) {
    guint structure = 0;
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Configuration *configuration = ((Subject *)scene->subjects->pdata[i])->configuration;
        const PaperRun *run = paper_run_of(chart->set->paper, configuration, &structure);
        if (configuration != run->at[structure][0])
            continue;
        const char *why = NULL;
        g_ptr_array_add(all, series_row(chart, configuration, paper_average(run, structure, &why)));
        if (why)
            chart_note_gap(chart, configuration, why);
    }
    add_published(structure, all);
}

#define PAPER                                                                                      \
    .group = "paper", .paper = true, OVER_COUNTS, MEASURED, PER_ITERATION,                         \
    .needs = "It needs the paper's experiment: gcstress run paper."

const Plot PAPER_PLOTS[] = {
    {PAPER, CURVES, .name = "paper", .title = "GCR against iterations",
     .about = "The paper's Figures 1 to 6, for the collectors measured here. A steady collector "
              "falls as 1 / iterations on this scale."},
    {PAPER, .name = "paper-averages", .title = "Average GCR, measured and published",
     .shape = SHAPE_DOTS, .add_series = add_averages,
     .reading = "Means over the ten counts. Grey: as published by Iqbal, Khan "
                "and Memon (2012), on their machines."},
    {0},
};
