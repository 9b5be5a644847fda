#include "plots/catalog/ages.h"

#include "plots/draw/label.h"

#include <math.h>

/* With these, a share is known to a tenth at worst. Repetitions may take the very same
 * samples, so each must have them. */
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

bool ages_are_recorded(const Configuration *configuration) {
    return trial_ages(configuration->settings) != NULL;
}

bool ages_are_sampled(const Configuration *configuration) {
    return ages_are_recorded(configuration) &&
           !json_object_get(trial_json(configuration->settings, "null_reasons"), "survival");
}

bool ages_exceed_one(const Configuration *configuration) {
    return pooled(configuration).tenuring_bytes[1] > 0;
}

static void add_marked(Series *series, double x, double y) {
    Point point = {x, y, NAN, y};
    g_array_append_val(series->points, point);
}

/* A bin is drawn at its middle. One that has too few samples leaves a gap. */
bool ages_survival(const Configuration *configuration, Series *series, GError **error) {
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

bool ages_tenuring(const Configuration *configuration, Series *series, GError **error) {
    (void)error;
    Ages ages = pooled(configuration);
    double allocated_bytes = 0;
    for (guint t = 0; t < configuration->ok->len; t++)
        allocated_bytes += trial_number(configuration->ok->pdata[t], "allocated_bytes");
    for (int i = 0; i < TENURING_AGES && ages.tenuring_bytes[i] > 0 && allocated_bytes > 0; i++)
        add_marked(series, i + 1, 100 * ages.tenuring_bytes[i] / allocated_bytes);
    series->shown = label_count(configuration->ok->len, "repetition");
    return true;
}
