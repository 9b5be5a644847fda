/* These plots show how long objects lived, and what a generational collector did with them. */
#include "plots/charts/chart.h"
#include "plots/charts/profile.h"
#include "plots/draw/label.h"

#include <math.h>

/* This many samples give a share to within 0.1. Repetitions may take the very same samples, so each
 * repetition must have this many. */
static const double LEAST_SAMPLES = 100;

static Ages pooled(const Configuration *configuration) {
    Ages sum = {0};
    for (guint t = 0; t < configuration->ok->len; t++) {
        const Ages *ages = trial_ages(configuration->ok->pdata[t]);
        for (size_t i = 0; ages && i < TENURING_AGES; i++)
            sum.tenuring_bytes[i] += ages->tenuring_bytes[i];
        for (size_t i = 0; ages && i < SURVIVAL_BINS; i++) {
            sum.observed[i] += ages->observed[i];
            sum.alive[i] += ages->alive[i];
        }
    }
    return sum;
}

static bool ages_are_recorded(const Chart *chart G_GNUC_UNUSED, const Subject *subject) {
    return trial_ages(subject->configuration->settings) != NULL;
}

static bool ages_are_sampled(const Chart *chart, const Subject *subject) {
    return ages_are_recorded(chart, subject) &&
           !json_object_get(trial_json(subject->configuration->settings, FIELD(null_reasons)),
                            "survival");
}

/* Returns whether anything survived a second minor collection. */
static bool ages_exceed_one(const Chart *chart G_GNUC_UNUSED, const Subject *subject) {
    return pooled(subject->configuration).tenuring_bytes[1] > 0;
}

static void add_marked(Series *series, double x, double y) {
    Point point = {x, y, NAN, y};
    g_array_append_val(series->points, point);
}

/* A bin is drawn at its middle. One that has too few samples leaves a gap. */
static bool ages_survival(const Configuration *configuration, Series *series, GError **error) {
    (void)error;
    Ages ages = pooled(configuration);
    guint drawn = 0;
    for (int bin = 0; bin < SURVIVAL_BINS; bin++) {
        bool known = ages.observed[bin] >= LEAST_SAMPLES * configuration->ok->len;
        if (known || drawn > 0)
            add_marked(series, ldexp(1.5, bin), known ? ages.alive[bin] / ages.observed[bin] : NAN);
        drawn = known ? series->points->len : drawn;
    }
    g_array_set_size(series->points, drawn);
    series->shown = label_count(configuration->ok->len, "repetition");
    return true;
}

static bool ages_tenuring(const Configuration *configuration, Series *series, GError **error) {
    (void)error;
    Ages ages = pooled(configuration);
    double allocated_bytes = 0;
    for (guint t = 0; t < configuration->ok->len; t++)
        allocated_bytes += trial_number(configuration->ok->pdata[t], FIELD(allocated_bytes));
    for (int i = 0; i < TENURING_AGES && ages.tenuring_bytes[i] > 0 && allocated_bytes > 0; i++)
        add_marked(series, i + 1, 100 * ages.tenuring_bytes[i] / allocated_bytes);
    series->shown = label_count(configuration->ok->len, "repetition");
    return true;
}

const Plot SURVIVAL_PLOTS[] = {
    {.group = "survival",
     .name = "survival",
     .title = "Survival curve",
     PLOT_OF_PROFILES,
     .metric = FIELD(wall_s),
     .profile = ages_survival,
     .admits = ages_are_sampled,
     .x = {.label = "Age, in bytes that the same thread has allocated since", .scale = SCALE_LOG},
     .y = {.label = "Share of bytes still alive", .scale = SCALE_SHARE},
     .blank = "too few objects were sampled",
     .reading =
         "All repetitions pooled; a point for each doubling of age that has 100 samples in each.",
     .about = "From a sample of the first thread's bytes, as collections found them. Ages beyond "
              "the nursery's size are seen only by major collections. A minor collection takes "
              "all old objects for alive, and so all that they hold.",
     .needs = "It needs gen, or one of its models."},
    {0},
};

#define OF_DESIGNS                                                                                 \
    .group = "generations", PLOT_OF_BARS, .compares = true, .admits = ages_are_recorded,           \
    .needs = "It needs two designs of gen, such as --gc gen,gen:promotion=age."

const Plot GENERATION_PLOTS[] = {
    {.group = "generations",
     .name = "tenuring",
     .title = "Tenuring distribution",
     PLOT_OF_PROFILES,
     .metric = FIELD(wall_s),
     .profile = ages_tenuring,
     .admits = ages_exceed_one,
     .x = {.label = "Minor collections survived", .scale = SCALE_COUNT},
     .y = {.label = "Percent of the bytes allocated"},
     .blank = "nothing survived",
     .reading = "All repetitions pooled. Each survival is a copy.",
     .about = "A curve that stays level shows objects that are copied again and again, and are "
              "promoted all the same.",
     .needs = "It needs a design that keeps survivors young, such as --gc gen:promotion=age."},
    {OF_DESIGNS, .name = "copied", .title = "Bytes copied by minor collections",
     .statistic = "copied_bytes", .y = {.label = "Copied (MiB)"}},
    {OF_DESIGNS, .name = "promoted", .title = "Bytes promoted", .statistic = "promoted_bytes",
     .y = {.label = "Promoted (MiB)"}},
    {OF_DESIGNS, .name = "remembered", .title = "Remembered slots", .statistic = "remembered_slots",
     .y = {.label = "Slots traced from the remembered set"},
     .about = "A log of slots or an entry table names each slot. Cards and objects name many more "
              "than were stored to."},
    {0},
};
