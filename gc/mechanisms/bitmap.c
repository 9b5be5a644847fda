#include "gc/mechanisms/bitmap.h"

#include "gc/collector.h"
#include "gc/core/world.h"

#include <string.h>

/* Clearing this many bytes is enough work to be worth handing to another thread. */
#define PART_BYTES (256 * GC_KIB)

static void clear_part(void *data, size_t index) {
    const gc_region *table = data;
    memset(table->base + index * PART_BYTES, 0,
           gc_min(PART_BYTES, table->bytes - index * PART_BYTES));
}

void gc_clear_marks(gc_mutator *self, void *marks, size_t bytes) {
    gc_region table = {marks, bytes};
    if (bytes <= PART_BYTES)
        clear_part(&table, 0);
    else
        gc_world_run_parts(self, clear_part, &table, gc_round_up(bytes, PART_BYTES) / PART_BYTES,
                           GC_TASK_LONG);
}
