/* If a program works in some heap, it works in every larger one. */
#pragma once

#include "tests/gc/scenario.h"

void every_larger_heap_works_too(gc_config *config);
