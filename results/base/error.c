#include "results/base/error.h"

#include <errno.h>

GQuark results_error_quark(void) {
    return g_quark_from_static_string("gcstress-results-error");
}

gboolean results_fail_errno(GError **error, const char *action, const char *path) {
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "cannot %s %s: %s", action, path,
                g_strerror(errno));
    return FALSE;
}
