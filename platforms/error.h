#pragma once

#include <glib.h>

#define PLATFORM_ERROR (platform_error_quark())

typedef enum {
    PLATFORM_ERROR_USAGE,  /* the user asked for something that can't be */
    PLATFORM_ERROR_SYSTEM, /* the machine would not answer */
} platform_error;

GQuark platform_error_quark(void);
