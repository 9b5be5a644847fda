/* This plot shows what a workload's habits cost. A habit is an option that changes how the program
 * treats its collector, and not what it computes. */
#include "plots/charts/chart.h"
#include "results/base/values.h"

#include <string.h>

static const char *const HABITS[] = {"pool", "finalizable", "collect-every", NULL};

/* Returns the subject with the same settings and collector but no habits, or NULL. */
static const Subject *find_plain(const Chart *chart, const Subject *subject) {
    const GArray *subjects = chart->set->subjects;
    Settings wanted = subject->settings;
    g_autofree char *plain = value_spec_without(wanted.phrase[AXIS_workload] ?: "", HABITS);
    wanted.phrase[AXIS_workload] = g_intern_string(plain);
    if (wanted.phrase[AXIS_workload] == subject->settings.phrase[AXIS_workload])
        return NULL;
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *other = &g_array_index(subjects, Subject, i);
        if (memcmp(&other->settings, &wanted, sizeof wanted) == 0 &&
            g_str_equal(other->configuration->gc, subject->configuration->gc))
            return other;
    }
    return NULL;
}

static bool has_plain_twin(const Chart *chart, const Subject *subject) {
    return find_plain(chart, subject) != NULL;
}

static Estimate over_plain(const Chart *chart, const Subject *subject) {
    return configuration_ratio(subject->configuration, find_plain(chart, subject)->configuration,
                               chart->metric)
        .estimate;
}

const Plot HABIT_PLOTS[] = {
    {.group = "habits",
     .name = "habits",
     .title = "What pooling, finalizers and explicit collections cost",
     .shape = SHAPE_RATIOS,
     .max_panels = MANY_PANELS,
     .metric = FIELD(wall_s),
     .admits = has_plain_twin,
     .value = over_plain,
     .y = {.label = "Wall time over that of the plain workload", .scale = SCALE_LOG},
     .reading = "Medians of the ratios within each round.",
     .about = "Each collector against itself. A ratio whose interval holds 1 shows no difference "
              "beyond the noise.",
     .needs =
         "It needs a workload with and without a habit, such as --workload paper,paper:pool=all."},
    {0},
};
