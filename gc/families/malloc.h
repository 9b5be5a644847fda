/* malloc and free, with a tally of their bytes. */
#pragma once

#include "gc/families/malloc_calls.h"
#include "gc/families/tallied.h"

#define GC_FAMILY_COLLECTORS &gc_glibc, &gc_jemalloc, &gc_mimalloc, &gc_tcmalloc, &gc_any_malloc
