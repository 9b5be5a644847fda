#include "results/traces/diversity.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_rstat.h>
#include <gsl/gsl_statistics_double.h>

enum { MEASURES = DIVERSITY_FEATURES / 2, LEAST_COLLECTIONS = 3, LEAST_TRACES = 3 };
/* A spread or a variance below this share of the whole is only rounding error. */
#define NEGLIGIBLE 1e-9

#define BOTH(measure) "mean_" measure, "sd_" measure
static const char *const NAMES[DIVERSITY_FEATURES] = {
    BOTH("allocation_rate"),      BOTH("allocated_bytes"),  BOTH("old_allocated_bytes"),
    BOTH("promoted_bytes"),       BOTH("since_minor_ns"),   BOTH("minors_per_major"),
    BOTH("heap_used_bytes"),      BOTH("young_used_bytes"), BOTH("old_used_bytes"),
    BOTH("heap_committed_bytes"),
};

const char *diversity_feature_name(guint feature) {
    return NAMES[feature];
}

static Specimen *specimen_at(const Diversity *self, guint index) {
    return &g_array_index(self->specimens, Specimen, index);
}

static void specimen_clear(gpointer specimen) {
    trace_free(((Specimen *)specimen)->trace);
}

Diversity *diversity_new(void) {
    Diversity *self = g_new0(Diversity, 1);
    self->specimens = g_array_new(FALSE, FALSE, sizeof(Specimen));
    g_array_set_clear_func(self->specimens, specimen_clear);
    self->notes = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void diversity_free(Diversity *self) {
    g_array_unref(self->specimens);
    g_ptr_array_unref(self->notes);
    g_free(self);
}

/* Computes a trace's features. Samples are left out, so that logs, which have none, are measured
 * alike. Returns how many collections have a known allocation. */
static size_t measure(const Trace *trace, double features[DIVERSITY_FEATURES]) {
    gsl_rstat_workspace *seen[MEASURES];
    for (size_t m = 0; m < MEASURES; m++)
        seen[m] = gsl_rstat_alloc();
    Derivation so_far = DERIVATION_START;
    double last_s = NAN;
    for (guint i = 0; i < trace->points->len; i++) {
        const TracePoint *point = &g_array_index(trace->points, TracePoint, i);
        EventClass kind;
        Derived row = trace_derive(&so_far, point, &kind);
        double time_s = trace->timed ? (double)point->time_ns / 1e9 : NAN;
        const double values[MEASURES] = {row.allocated_bytes / (time_s - last_s),
                                         row.allocated_bytes,
                                         row.old_allocated_bytes,
                                         row.promoted_bytes,
                                         trace->timed ? row.since_minor_ns : NAN,
                                         row.minors_per_major,
                                         point->heap.used_bytes,
                                         point->young.used_bytes,
                                         point->old.used_bytes,
                                         point->heap.committed_bytes};
        for (size_t m = 0; kind != EVENT_SAMPLE && m < MEASURES; m++)
            if (isfinite(values[m]))
                gsl_rstat_add(values[m], seen[m]);
        if (kind != EVENT_SAMPLE && (!isnan(row.allocated_bytes) || isnan(last_s)))
            last_s = time_s;
    }
    size_t collections = gsl_rstat_n(seen[1]);
    for (size_t m = 0; m < MEASURES; m++) {
        features[2 * m] = gsl_rstat_n(seen[m]) > 0 ? gsl_rstat_mean(seen[m]) : NAN;
        features[2 * m + 1] = gsl_rstat_n(seen[m]) > 1 ? gsl_rstat_sd(seen[m]) : NAN;
        if (features[2 * m + 1] < NEGLIGIBLE * features[2 * m])
            features[2 * m + 1] = 0;
        gsl_rstat_free(seen[m]);
    }
    return collections;
}

void diversity_add(Trace *trace, void *data) {
    Diversity *self = data;
    Specimen specimen = {.trace = trace};
    if (measure(trace, specimen.features) + 1 < LEAST_COLLECTIONS) {
        g_autofree char *title = trace_title(trace);
        g_ptr_array_add(self->notes, g_strdup_printf("%s is left out: it has fewer than %d "
                                                     "collections with sizes",
                                                     title, LEAST_COLLECTIONS));
        trace_free(trace);
        return;
    }
    g_clear_pointer(&trace->points, g_array_unref);
    g_clear_pointer(&trace->pauses, g_array_unref);
    g_array_append_val(self->specimens, specimen);
}

static void note_features(Diversity *self, const char *why, const GPtrArray *names) {
    g_autofree char *list = text_join(names, ", ");
    if (names->len > 0)
        g_ptr_array_add(self->notes, g_strdup_printf("Left out, as %s: %s", why, list));
}

/* Keeps the features that every trace has and that vary, and turns them into z-scores. */
static void standardise(Diversity *self) {
    g_autoptr(GPtrArray) lacking = g_ptr_array_new(), level = g_ptr_array_new();
    guint count = self->specimens->len;
    for (guint f = 0; f < DIVERSITY_FEATURES; f++) {
        const double *first = &specimen_at(self, 0)->features[f];
        size_t stride = sizeof(Specimen) / sizeof(double);
        double mean = gsl_stats_mean(first, stride, count),
               deviation = gsl_stats_sd_m(first, stride, count, mean);
        if (!(deviation > NEGLIGIBLE * fabs(mean))) {
            g_ptr_array_add(isnan(mean) ? lacking : level, (gpointer)NAMES[f]);
            continue;
        }
        for (guint i = 0; i < count; i++)
            specimen_at(self, i)->scores[self->used_count] =
                (specimen_at(self, i)->features[f] - mean) / deviation;
        self->used[self->used_count++] = f;
    }
    note_features(self, "not every trace has them", lacking);
    note_features(self, "they are the same in every trace", level);
}

/* A component's sign is arbitrary. Its largest loading is made positive. */
static void keep_component(Diversity *self, const gsl_matrix *vectors, double variance) {
    double *loadings = self->loadings[self->components], largest = 0;
    for (guint f = 0; f < self->used_count; f++) {
        loadings[f] = gsl_matrix_get(vectors, f, self->components);
        largest = fabs(loadings[f]) > fabs(largest) + NEGLIGIBLE ? loadings[f] : largest;
    }
    for (guint f = 0; largest < 0 && f < self->used_count; f++)
        loadings[f] = -loadings[f];
    self->variance_share[self->components++] = variance / self->used_count;
}

static void find_components(Diversity *self) {
    guint size = self->used_count, count = self->specimens->len;
    gsl_matrix *correlation = gsl_matrix_calloc(size, size),
               *vectors = gsl_matrix_alloc(size, size);
    for (guint i = 0; i < count; i++) {
        const double *z = specimen_at(self, i)->scores;
        for (guint cell = 0; cell < size * size; cell++)
            *gsl_matrix_ptr(correlation, cell / size, cell % size) +=
                z[cell / size] * z[cell % size] / (count - 1);
    }
    gsl_vector *values = gsl_vector_alloc(size);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(size);
    gsl_eigen_symmv(correlation, values, vectors, workspace);
    gsl_eigen_symmv_sort(values, vectors, GSL_EIGEN_SORT_VAL_DESC);
    while (self->components < size && gsl_vector_get(values, self->components) > NEGLIGIBLE)
        keep_component(self, vectors, gsl_vector_get(values, self->components));
    gsl_eigen_symmv_free(workspace);
    gsl_vector_free(values);
    gsl_matrix_free(vectors);
    gsl_matrix_free(correlation);
}

static void project(const Diversity *self, Specimen *specimen) {
    double scores[DIVERSITY_FEATURES] = {0};
    for (guint c = 0; c < self->components; c++)
        for (guint f = 0; f < self->used_count; f++)
            scores[c] += self->loadings[c][f] * specimen->scores[f];
    memcpy(specimen->scores, scores, sizeof scores);
}

bool diversity_analyse(Diversity *self, GError **error) {
    if (self->specimens->len < LEAST_TRACES) {
        g_set_error(
            error, RESULTS_ERROR, RESULTS_ERROR_USAGE,
            "principal components need %d traces with %d collections each, and there are %u",
            LEAST_TRACES, LEAST_COLLECTIONS, self->specimens->len);
        return false;
    }
    standardise(self);
    if (self->used_count == 0) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_USAGE,
                    "the traces differ in no measure that all have");
        return false;
    }
    find_components(self);
    for (guint i = 0; i < self->specimens->len; i++)
        project(self, specimen_at(self, i));
    return true;
}

const Specimen *diversity_nearest_real(const Diversity *self, const Specimen *to,
                                       double *distance) {
    const Specimen *nearest = NULL;
    bool nearest_is_alike = false;
    for (guint i = 0; i < self->specimens->len; i++) {
        const Specimen *other = specimen_at(self, i);
        if (other->trace->synthetic || other == to)
            continue;
        bool alike = to->trace->gc && to->trace->heap &&
                     g_strcmp0(other->trace->gc, to->trace->gc) == 0 &&
                     g_strcmp0(other->trace->heap, to->trace->heap) == 0;
        double squares = 0;
        for (guint c = 0; c < self->components; c++)
            squares += pow(other->scores[c] - to->scores[c], 2);
        if (!nearest || alike > nearest_is_alike ||
            (alike == nearest_is_alike && sqrt(squares) < *distance)) {
            nearest = other;
            nearest_is_alike = alike;
            *distance = sqrt(squares);
        }
    }
    return nearest;
}
