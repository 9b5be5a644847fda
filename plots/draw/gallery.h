#pragma once

/* A Gallery is a report's plots/ folder. It remembers what it wrote, so that a new report replaces
 * exactly that. A figure with a file that the user changed moves to plots/edited-N/. */

#include "plots/draw/figure_size.h"

typedef struct Gallery Gallery;

/* Makes DIR/plots, and waits for any other report that is writing there. */
Gallery *gallery_open(const char *dir, GError **error);
void gallery_close(Gallery *gallery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gallery, gallery_close)

/* Returns an empty folder in which to make the new files. */
const char *gallery_drafts(const Gallery *gallery);
/* Replaces the old figures with the drafts. */
bool gallery_publish(Gallery *gallery, GError **error);
/* Returns the name of the folder that edited figures were moved to, or NULL. */
const char *gallery_edited(const Gallery *gallery);

/* Fails if DIR holds a report, whose plots would be replaced by standalone figures. */
bool gallery_check_no_report(const char *dir, GError **error);
/* Opens DIR's gallery, draws the array of Figure, and publishes them. */
bool gallery_draw(const char *dir, const GPtrArray *figures, const FigureSize *size,
                  GError **error);
