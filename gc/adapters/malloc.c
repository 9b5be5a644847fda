/* malloc as a "collector": objects are freed when the workload releases them, and nothing ever
 * stops the world. */
#include "gc/adapters/malloc.h"

#include "gc/adapters/malloc_libraries.h"
#include "gc/adapters/preload.h"

#include <malloc.h>
#include <stdlib.h>

/* There is one malloc in a process. */
static const gc_malloc_library *library;
static bool tells_sizes;

gc_library gc_malloc_load(const gc_config *config, char **argv) {
    const gc_malloc_library *wanted = config->collector->variant;
    const char *const given[] = {config->options[0].text, NULL};
    gc_library found = gc_preload(wanted ? wanted->files : given, argv);
    if (found.unavailable) {
        if (wanted && found.unavailable == gc_preload_not_found)
            found.unavailable = wanted->when_missing;
        return found;
    }
    library = gc_malloc_library_in_use();
    found.version = library ? library->version() : NULL;
    tells_sizes = gc_malloc_symbol("malloc_usable_size") != NULL;
    return found;
}

size_t gc_malloc_physical_size(void *block, size_t size) {
    if (!tells_sizes)
        return size;
    return malloc_usable_size(block) + (library ? library->hidden_bytes : 0);
}

/* Takes the smallest of a few blocks, since an allocator may hand out an oversized leftover. */
static size_t usual_physical_size(const gc_heap *heap, size_t size) {
    void *blocks[16];
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        if (!(blocks[i] = malloc(size)))
            gc_fail(heap, GC_OUT_OF_MEMORY, "malloc returned null");
        least = gc_min(least, gc_malloc_physical_size(blocks[i], size));
    }
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
    return least;
}

static uint64_t tally_bytes(gc_malloc_heap *heap, const gc_tally *tally) {
    uint64_t bytes = tally->large_bytes;
    for (size_t words = 1; words <= GC_TALLY_MAX_BYTES / GC_WORD_BYTES; words++) {
        if (tally->counts[words] > 0 && heap->physical_sizes[words] == 0)
            heap->physical_sizes[words] = usual_physical_size(&heap->base, words * GC_WORD_BYTES);
        bytes += tally->counts[words] * heap->physical_sizes[words];
    }
    return bytes;
}

void gc_malloc_totals(gc_heap *heap, gc_totals *out) {
    for (unsigned i = 0; i < heap->config.threads; i++) {
        const gc_malloc_mutator *mutator = (gc_malloc_mutator *)gc_mutator_at(heap, i);
        out->allocated_bytes +=
            tally_bytes((gc_malloc_heap *)heap, &mutator->tallies[GC_ALLOCATED]);
        out->released_bytes += tally_bytes((gc_malloc_heap *)heap, &mutator->tallies[GC_RELEASED]);
    }
    if (library)
        library->statistics(out->statistics);
    else
        out->statistics[0] = (gc_statistic){"sizes_are_physical", tells_sizes, false};
}

static const gc_option any_options[] = {
    {.name = "lib",
     .type = GC_OPTION_PATH,
     .help = "A shared library that defines malloc and free",
     .required = true},
    {0},
};

#define MALLOC_COLLECTOR(...)                                                                      \
    {                                                                                              \
        .reclamation = GC_MANUAL, .outside = true, .heap_struct_bytes = sizeof(gc_malloc_heap),    \
        .mutator_struct_bytes = sizeof(gc_malloc_mutator), .load = gc_malloc_load,                 \
        .totals = gc_malloc_totals, __VA_ARGS__                                                    \
    }

const gc_collector gc_glibc = MALLOC_COLLECTOR(.name = "glibc", .help = "The C library's malloc",
                                               .variant = &gc_glibc_library);
const gc_collector gc_jemalloc =
    MALLOC_COLLECTOR(.name = "jemalloc", .help = "jemalloc, as installed",
                     .variant = &gc_jemalloc_library);
const gc_collector gc_mimalloc =
    MALLOC_COLLECTOR(.name = "mimalloc", .help = "mimalloc, as installed",
                     .variant = &gc_mimalloc_library);
const gc_collector gc_tcmalloc =
    MALLOC_COLLECTOR(.name = "tcmalloc", .help = "gperftools' minimal tcmalloc, as installed",
                     .variant = &gc_tcmalloc_library);
const gc_collector gc_any_malloc =
    MALLOC_COLLECTOR(.name = "malloc", .help = "Any malloc replacement: malloc:lib=PATH",
                     .options = any_options);
