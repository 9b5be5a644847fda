/* The family of fast paths that a program's workloads were compiled for. */
#pragma once

#include "gc/heap.h"

extern const char gc_family_name[];
extern const gc_collector *const gc_family_collectors[]; /* ends in null */
