/* What the barrier of reference counting needs. */
#pragma once

#include "gc/mechanisms/size_classes.h"

/* Set once the references in an object have been counted. */
#define GC_HEADER_COUNTED GC_HEADER_OLD

extern const gc_collector gc_refcount;

/* A store into a slot of such an object. */
void gc_store_counted(gc_mutator *mutator, gc_ref *slot, gc_ref value);
