#pragma once

/* A Sheet builds figures that don't come from a result folder's summary. It collects points in
 * named panels and series, and cuts them into figures of a readable size. */

#include "plots/draw/figure.h"

typedef struct Sheet Sheet;

Sheet *sheet_new(void);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Finds a series, or makes it. One whose `variant_order` is not 0 is dashed. */
Series *sheet_series(Sheet *sheet, const char *panel, const char *name, const char *variant,
                     guint variant_order);
void series_add(Series *series, double x, double y);

/* Appends Figures like `model`, which has no panels: NAME, NAME-2 and so on. Panels are in order of
 * their titles, and with `shared` have the same ranges. */
void sheet_add_figures(Sheet *sheet, const Figure *model, bool shared, GPtrArray *figures);
