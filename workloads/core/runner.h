#pragma once

#include "workloads/core/release_timing.h"

void runner_init(runner *self, const work *work, unsigned index, gc_mutator *mutator);
uint64_t runners_checksum(const runner *runners, unsigned count);
