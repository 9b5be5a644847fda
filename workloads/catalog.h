#pragma once

#include "workloads/core/runner.h"

/* The list ends with a null pointer. */
extern const workload *const workloads[];
