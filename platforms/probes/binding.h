#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Linux can be built for at most 8,192 CPUs. */
enum { BINDING_MAX_CPUS = 8192 };

/* Confines the calling thread to these CPUs and, where the kernel allows, has its new pages come
 * from the NUMA node that it runs on. Sets errno on failure. Never calls malloc. */
bool binding_pin_thread(const unsigned *cpus, size_t count);
