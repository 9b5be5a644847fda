/* What `gcstress platform` has found, for people. */
#pragma once

#include "platforms/placement.h"

#include <jansson.h>

void platform_print(const json_t *report, const topology *machine, const placement *placed,
                    const GPtrArray *checks);
