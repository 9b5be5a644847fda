/* Ungar's remembered set: each old object that comes to hold a young one is listed once, and a flag
 * in its header spares its later stores. A minor collection reads all of its slots. */
#pragma once

#include "gc/mechanisms/remembered_set.h"

#define GC_HEADER_REMEMBERED UINT64_C(4)

extern const gc_remset_kind gc_remembered_objects;

/* The barrier calls this after a store into an old object that is not yet remembered. */
void gc_remember_object(gc_mutator *mutator, gc_object *object, gc_ref *slots, size_t count);
