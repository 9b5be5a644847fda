#pragma once

/* A report's plots/ folder. It remembers what was written there, so that a new report replaces
 * exactly that. A figure with a file that the user changed is moved, whole, to plots/edited-N/. */

#include "plots/draw/figure_size.h"

typedef struct Gallery Gallery;

/* Makes DIR/plots, and waits for any other report that is writing there. */
Gallery *gallery_open(const char *dir, GError **error);
void gallery_close(Gallery *gallery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gallery, gallery_close)

/* An empty folder in which to make the new files. */
const char *gallery_drafts(const Gallery *gallery);
/* Replaces the old figures with the drafts. */
bool gallery_publish(Gallery *gallery, GError **error);
/* The name of the folder that edited figures were moved to, or NULL. */
const char *gallery_edited(const Gallery *gallery);

/* For figures that are no report's. Fails where DIR holds one, whose plots they would replace. */
bool gallery_check_no_report(const char *dir, GError **error);
/* Opens DIR's gallery, draws the array of Figure, and publishes them. */
bool gallery_draw(const char *dir, const GPtrArray *figures, const FigureSize *size,
                  GError **error);
