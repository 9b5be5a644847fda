#pragma once

/* Figures that come from no result folder's summary: points are dropped into named panels and
 * series, and cut into figures of a readable size. */

#include "plots/draw/figure.h"

typedef struct Sheet Sheet;

Sheet *sheet_new(void);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Made when first asked for. A variant other than the 0th is dashed. */
Series *sheet_series(Sheet *sheet, const char *panel, const char *name, const char *variant,
                     guint variant_order);
void series_add(Series *series, double x, double y);

/* Appends Figures like `model`, which has no panels: NAME, NAME-2 and so on. Panels are in order of
 * their titles, and with `shared` have the same ranges. */
void sheet_add_figures(Sheet *sheet, const Figure *model, bool shared, GPtrArray *figures);
