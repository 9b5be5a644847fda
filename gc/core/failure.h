#pragma once

#include "gc/heap.h"

_Noreturn void gc_fail(const gc_heap *heap, gc_failure failure, const char *why);
