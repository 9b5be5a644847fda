/* Allocates small objects and drops them, and does nothing else: allocate COLLECTOR COUNT. Under
 * the name "none" it runs the bare loop. */
#include "gc/collector.h"
#include "gc/family.h"
#include "gc/gc.h"

#include <stdlib.h>

/* A header, a null reference and a word of data. */
static __attribute__((noinline)) void allocate(gc_mutator *mutator, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        gc_ref ref = gc_alloc_uncounted(mutator, 0, 1, GC_WORD_BYTES);
        __asm__ volatile("" : : "r"(ref.object) : "memory");
        gc_release_uncounted(ref);
    }
}

static __attribute__((noinline)) void loop(uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        __asm__ volatile("" : : : "memory");
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    uint64_t count = strtoull(argv[2], NULL, 10);
    if (strcmp(argv[1], "none") == 0) {
        loop(count);
        return 0;
    }
    gc_config config = {.min_bytes = 8 * GC_MIB, .max_bytes = 8 * GC_MIB, .threads = 1, .cpus = 1};
    for (const gc_collector *const *each = gc_family_collectors; *each; each++)
        if (strcmp((*each)->name, argv[1]) == 0)
            config.collector = *each;
    if (!config.collector)
        return 2;
    gc_settings_reset(config.options, config.collector->options);
    allocate(gc_attach(gc_heap_create(&config)), count);
    return 0;
}
