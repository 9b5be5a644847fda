/* This writes a trial's pauses as a classic HotSpot -verbose:gc log, for tools that read those. */
#pragma once

#include <glib.h>

#define VERBOSE_GC_FILE "gc.log"

/* Writes gc.log from the folder's pauses.csv and trace.csv. */
gboolean verbose_gc_write(const char *trial_dir, GError **error);
