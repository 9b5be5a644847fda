#pragma once

#include "platforms/noise.h"

#include <jansson.h>

/* What to change for steadier numbers, as strings, the weightiest first. `machine` comes from
 * machine_describe(); `measured` may be NULL. */
GPtrArray *advice_for_machine(const json_t *machine, const noise *measured);
