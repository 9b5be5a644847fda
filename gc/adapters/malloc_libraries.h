/* What is particular to each malloc that we know: its files, version and own statistics. */
#pragma once

#include "gc/heap.h"

typedef struct gc_malloc_library {
    const char *files[3]; /* ends in null */
    const char *when_missing;
    const char *signature; /* a symbol that only this library defines */
    size_t hidden_bytes;   /* what each block takes beyond its usable size */
    const char *(*version)(void);
    void (*statistics)(gc_statistic *out);
} gc_malloc_library;

extern const gc_malloc_library gc_glibc_library, gc_jemalloc_library, gc_mimalloc_library,
    gc_tcmalloc_library;

/* Returns the known library that serves malloc, even a user's own build of it, or null. */
const gc_malloc_library *gc_malloc_library_in_use(void);
