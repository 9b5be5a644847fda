#pragma once

/* The plots, declared once. The table is in plot.c. */

#include "plots/charts/subject.h"
#include "plots/draw/figure.h"

typedef enum {
    SOURCE_MEDIAN,      /* of `metric` */
    SOURCE_THROUGHPUT,  /* iterations over `metric` */
    SOURCE_MEASURED,    /* a median, where GC time was measured */
    SOURCE_ESTIMATED,   /* a median, where GC time was estimated */
    SOURCE_EVENTS,      /* a plot for each event: its count per object, and the mutator's part */
    SOURCE_IPC,         /* of the mutator, the collector and both */
    SOURCE_AVERAGE,     /* over the paper's counts, with the averages that it published */
    SOURCE_HABIT,       /* a workload's time with options, over its time without */
    SOURCE_SPACE_BOUND, /* measured and predicted, over the promised utilisation */
    SOURCE_RATIO,       /* to the reference of a comparison */
} Source;

/* Fills a series from the trials' files. */
typedef bool (*Profile)(const Configuration *configuration, Series *series, GError **error);

typedef struct {
    const char *group; /* its name in --plots */
    const char *name;  /* of its files */
    const char *title;
    const char *reading;     /* how to read the marks; it goes in the figure */
    const char *log_reading; /* in place of that, where all its data are from logs; or NULL */
    const char *about;       /* for the page */
    const char *needs;       /* why there is no figure, where no setting varies along x */
    Shape shape;
    Axis x, y;
    Source source;
    /* Where it is null, a configuration has nothing to draw. NULL for the comparison's metric. */
    const char *metric;
    Setting along;        /* what changes along a curve, or SETTING_NONE */
    const char *x_metric; /* places a curve's points, where the setting itself doesn't */
    Profile profile;
    Profile stall_profile; /* of a second, dashed series */
    const char *blank;     /* why a profile can have no points */
    /* Optional: whether a configuration has anything to do with it. If none has, `needs` is said.
     */
    bool (*admits)(const Configuration *configuration);
    bool compares; /* unless it is asked for by name, a panel takes two configurations */
    guint max_panels;
    bool in_batches; /* its samples are of `latency_batch` iterations */
    bool logs;       /* it can be drawn from an imported log */
    bool paper;      /* it shows the paper's experiment alone, and only where there is one */
    bool comparison;
} Plot;

extern const Plot PLOTS[];
extern const size_t PLOT_COUNT;

/* The names that --plots takes, ending with NULL. Free the array only. */
const char **plot_groups(bool comparison);
