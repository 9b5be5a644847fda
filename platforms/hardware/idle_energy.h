/* What the machine draws while gcstress does nothing. */
#pragma once

#include <jansson.h>

/* Returns an object with `source` and `idle_w`, after a second's rest. Where energy can't be read,
 * it returns NULL at once and sets the reason. */
json_t *idle_energy_measure(const char **reason);
