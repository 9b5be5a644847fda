#pragma once

#include "gc/heap.h"

/* The adapter registers threads itself, so pthread_create need not be wrapped. */
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc.h>

extern const gc_collector gc_boehm;
