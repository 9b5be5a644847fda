/* All that a workload of your own needs: see extending.md. It is compiled once for each family. */
#pragma once

#include "gc/gc.h"
#include "workloads/core/release.h"

/* Makes these workloads, given by their addresses, the ones that the workers offer. */
#define WORKLOADS(...) const workload *const workloads[] = {__VA_ARGS__, NULL}
