/* The family of malloc and free, without the counting of bytes. */
#pragma once

#include "gc/adapters/malloc.h"
#include "gc/families/malloc_calls.h"
#include "gc/families/no_counting.h"

#define GC_FAMILY_COLLECTORS &gc_glibc
