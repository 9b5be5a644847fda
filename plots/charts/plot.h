/* What a plot declares about itself. The plots are in plots/catalog/, each in the file of its
 * topic. */
#pragma once

#include "plots/charts/subject.h"
#include "plots/draw/figure.h"

typedef struct Chart Chart;

/* A scene is what one panel compares: the configurations that differ only in their collector and in
 * what the plot varies. */
typedef struct {
    Settings settings;   /* those that it holds fixed */
    GPtrArray *subjects; /* Subject */
    guint work;          /* the same for scenes that differ only in their heap */
    guint line;          /* orders the scenes */
} Scene;

/* Fills a series from the files of a configuration's trials. */
typedef bool Profile(const Configuration *configuration, Series *series, GError **error);

/* A plot that reads trials' files, or repeats for each event, gets few panels. */
enum { MANY_PANELS = 42, FEW_PANELS = 21 };

/* The members from `group` to `max_panels` are needed, and so is a metric. The rest are optional.
 */
typedef struct {
    const char *group; /* its name in --plots */
    const char *name;  /* of its files */
    const char *title;
    const char *reading; /* how to read the marks, which goes in the figure */
    Shape shape;
    PlotAxis x, y;
    guint max_panels;

    /* The plot shows the median of this metric, and a configuration that lacks it has nothing to
     * draw. `statistic` names one in gc_stats instead, and `describe` can choose any. */
    const Field *metric;
    const char *statistic;
    /* Sets the chart's metric, title and y label, where the plot's own don't serve. */
    void (*describe)(Chart *chart);

    const char *about;       /* a paragraph for the page */
    const char *log_reading; /* takes the place of `reading` where all data are from logs */
    const Field *along;      /* the axis that changes along a curve */
    const Field *x_metric;   /* places a curve's points, where that axis itself doesn't */

    /* Whether a configuration belongs in the plot. */
    bool (*admits)(const Chart *chart, const Subject *subject);
    const char *needs;      /* why there is no figure, where the results lack what it shows */
    const char *unadmitted; /* takes the place of that where no configuration is admitted */

    /* Takes the place of the median. Its values are plain numbers, with no unit. */
    Estimate (*value)(const Chart *chart, const Subject *subject);
    /* Adds a panel's series, in place of a row, curve or profile for each collector. */
    void (*add_series)(Chart *chart, const Scene *scene, GPtrArray *all);

    /* Makes the one figure of a plot that is not of configurations, or returns NULL. */
    Figure *(*compose)(Chart *chart);

    Profile *profile;
    Profile *stall_profile; /* of a second, dashed series */
    const char *blank;      /* why a profile can have no points */

    bool per_event;  /* there is a chart for each event that was counted */
    bool compares;   /* a panel takes two configurations, unless the plot is asked for by name */
    bool in_batches; /* its samples are of `latency_batch` iterations */
    bool logs;       /* it can be drawn from an imported log */
    bool commands;   /* it shows users' commands alone, and only where there are some */
    bool paper;      /* it shows the paper's experiment alone, and only where there is one */
} Plot;

#define PLOT_OF_BARS                                                                               \
    .shape = SHAPE_BARS, .reading = "Bars and numbers: medians.", .max_panels = MANY_PANELS
#define PLOT_OF_PROFILES .shape = SHAPE_PROFILES, .max_panels = FEW_PANELS
