#pragma once

#include "platforms/noise.h"

#include <jansson.h>

/* Returns advice for steadier measurements, as strings, the most important first. `machine` comes
 * from machine_describe(); `measured` may be NULL. */
GPtrArray *advice_for_machine(const json_t *machine, const noise *measured);
