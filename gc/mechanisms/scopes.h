/* What the fast paths of scopes need. gc/collectors/region.c has the rest. */
#pragma once

#include "gc/mutator.h"

/* Memory belongs to scopes in pages of this size, so it is the least that a scope takes. */
#define GC_SCOPE_PAGE_BYTES ((size_t)1024)

typedef struct gc_scope {
    char *cursor, *limit;
    struct gc_chunk *chunks;
    size_t small_bytes;
    struct gc_scope *parent; /* null for the outermost */
    _Atomic size_t open_children;
    gc_ref portal;
} gc_scope;

typedef struct gc_scoped_mutator {
    gc_mutator base;
    gc_scope *current;
    const char *pages;
    gc_scope **owners; /* of each page; null for the outermost scope */
} gc_scoped_mutator;

void gc_scope_open(gc_mutator *mutator, const gc_object *within);
void gc_scope_enter(gc_mutator *mutator, const gc_object *member);
void gc_scope_close(gc_mutator *mutator, const gc_object *member);
gc_object *gc_scope_allocate(gc_mutator *mutator, size_t size);
/* Fails the heap as corrupt unless the scope `value` is `into` or encloses it. */
void gc_scope_check(gc_mutator *mutator, const gc_scope *into, const gc_scope *value);

GC_INLINE gc_scope *gc_scope_of(const gc_mutator *mutator, const gc_object *object) {
    const gc_scoped_mutator *self = (const gc_scoped_mutator *)mutator;
    return self->owners[(size_t)((const char *)object - self->pages) / GC_SCOPE_PAGE_BYTES];
}

/* Returns what an owning slot holds for a value: a tagged pointer to the value's scope, or the
 * value itself if it is in the outermost scope. */
GC_INLINE gc_ref gc_scope_with_portal(gc_mutator *mutator, gc_ref value) {
    gc_scope *scope = value.object ? gc_scope_of(mutator, value.object) : NULL;
    if (!scope)
        return value;
    scope->portal = value;
    return (gc_ref){(gc_object *)((uintptr_t)scope + 1)};
}

GC_INLINE gc_ref gc_scope_portal(gc_ref held) {
    return (uintptr_t)held.object & 1 ? ((gc_scope *)((uintptr_t)held.object - 1))->portal : held;
}
