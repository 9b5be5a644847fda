/* What the barrier of reference counting needs. */
#pragma once

#include "gc/mechanisms/size_classes.h"

/* This flag is set once the references in an object have been counted. */
#define GC_HEADER_COUNTED GC_HEADER_OLD

extern const gc_collector gc_refcount;

/* This is the write barrier for a store into an object that has that flag. */
void gc_store_counted(gc_mutator *mutator, gc_ref *slot, gc_ref value);
