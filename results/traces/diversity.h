/* This finds the principal components of traces, from each measure's mean and deviation. */
#pragma once

#include "results/traces/load.h"

enum { DIVERSITY_FEATURES = 20 };

typedef struct {
    Trace *trace; /* without its points */
    double features[DIVERSITY_FEATURES];
    double scores[DIVERSITY_FEATURES];
} Specimen;

typedef struct {
    GArray *specimens;
    GPtrArray *notes; /* the traces and features that were left out, and why */
    guint used[DIVERSITY_FEATURES], used_count; /* features */
    guint components;
    double variance_share[DIVERSITY_FEATURES];
    double loadings[DIVERSITY_FEATURES][DIVERSITY_FEATURES]; /* by component, then as in `used` */
} Diversity;

Diversity *diversity_new(void);
void diversity_free(Diversity *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diversity, diversity_free)

/* This is a TraceVisitor, whose `data` is the Diversity. */
void diversity_add(Trace *trace, void *data);
bool diversity_analyse(Diversity *self, GError **error);

const char *diversity_feature_name(guint feature);

/* Returns the real program that is nearest over all components, preferring those on the same
 * collector and heap. Returns NULL if there is no real program. */
const Specimen *diversity_nearest_real(const Diversity *self, const Specimen *to, double *distance);
