#pragma once

#include <glib.h>

#define RESULTS_ERROR (results_error_quark())
GQuark results_error_quark(void);

typedef enum {
    RESULTS_ERROR_FILE,  /* a file could not be read or written, or is damaged */
    RESULTS_ERROR_USAGE, /* the request can't be met: a folder is taken, a name matches nothing */
} ResultsError;

/* Sets "cannot ACTION PATH: " and the text of errno. Returns FALSE. */
gboolean results_fail_errno(GError **error, const char *action, const char *path);
