/* What the page's filters work on. An element that they can hide has the numbers of its origins in
 * `data-o`, and stays while any of those passes. */
#pragma once

#include "plots/draw/figure.h"

typedef struct Facets Facets;

Facets *facets_new(void);
void facets_free(Facets *facets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facets, facets_free)

guint facets_number(Facets *facets, const Origin *origin);

/* Appends a control for each facet that has several values, and the origins as data for the script.
 */
void facets_append_form(const Facets *facets, GString *out);
