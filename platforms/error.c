#include "platforms/error.h"

GQuark platform_error_quark(void) {
    return g_quark_from_static_string("gcstress-platform-error");
}
