#pragma once

#include <glib.h>

#define PLATFORM_ERROR (platform_error_quark())

typedef enum {
    PLATFORM_ERROR_USAGE,  /* the user's request is invalid */
    PLATFORM_ERROR_SYSTEM, /* a query or call to the system failed */
} platform_error;

GQuark platform_error_quark(void);
