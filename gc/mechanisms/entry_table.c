#include "gc/mechanisms/entry_table.h"

#include "gc/core/os.h"

#define CHUNK_ENTRIES ((size_t)4096)

/* Slots refer to entries, so a table grows by chunks, which `records` lists, and never moves. */
typedef struct chunk {
    gc_ref targets[CHUNK_ENTRIES];
    gc_ref *slots[CHUNK_ENTRIES];
} chunk;

static size_t chunk_count(const gc_remembering_mutator *owner) {
    return owner->records.used_bytes / sizeof(chunk *);
}

static chunk *chunk_of(const gc_remembering_mutator *owner, size_t entry) {
    return ((chunk **)owner->records.items)[entry / CHUNK_ENTRIES];
}

static void add_entry(gc_remembering_mutator *owner, gc_ref *slot, gc_ref target) {
    size_t entry = owner->entry_count++;
    if (entry / CHUNK_ENTRIES == chunk_count(owner)) {
        chunk *fresh = gc_os_map(sizeof *fresh);
        if (!fresh)
            gc_fail(owner->base.heap, GC_OUT_OF_MEMORY, "the system refused an entry table");
        *(chunk **)gc_buffer_push(owner->base.heap, &owner->records, sizeof(chunk *)) = fresh;
    }
    chunk *in = chunk_of(owner, entry);
    in->targets[entry % CHUNK_ENTRIES] = target;
    in->slots[entry % CHUNK_ENTRIES] = slot;
    *slot = gc_ref_to_entry(&in->targets[entry % CHUNK_ENTRIES]);
}

void gc_store_by_entry(gc_mutator *mutator, gc_ref *slot, gc_ref value) {
    gc_remembering_mutator *self = (gc_remembering_mutator *)mutator;
    if (gc_is_entry(*slot)) {
        *gc_entry_of(*slot) = value;
    } else if (!gc_is_young(value)) {
        *slot = value;
    } else {
        add_entry(self, slot, value);
        if (self->entry_count % (GC_REMSET_FULL_BYTES / sizeof(chunk) * CHUNK_ENTRIES) == 0)
            gc_request_minor(mutator);
    }
}

static size_t gather(const gc_remset *set, gc_remembering_mutator *owner) {
    (void)set;
    for (size_t entry = 0; entry < owner->entry_count; entry += CHUNK_ENTRIES) {
        gc_ref *targets = chunk_of(owner, entry)->targets;
        gc_remembered_add(owner, targets,
                          targets + gc_min(CHUNK_ENTRIES, owner->entry_count - entry));
    }
    return owner->entry_count;
}

/* Compacts the table, keeping only the entries whose objects are still young. */
static void settle(gc_remembering_mutator *owner) {
    size_t count = owner->entry_count;
    owner->entry_count = 0;
    for (size_t entry = 0; entry < count; entry++) {
        const chunk *in = chunk_of(owner, entry);
        gc_ref target = in->targets[entry % CHUNK_ENTRIES];
        if (!gc_is_young(target))
            *in->slots[entry % CHUNK_ENTRIES] = target;
        else if (entry == owner->entry_count)
            owner->entry_count++;
        else
            add_entry(owner, in->slots[entry % CHUNK_ENTRIES], target);
    }
}

static void readmit(const gc_remset *set, gc_remembering_mutator *owner, gc_ref *slot) {
    (void)set;
    add_entry(owner, slot, *slot);
}

static void destroy(gc_remembering_mutator *owner) {
    for (size_t i = 0; i < chunk_count(owner); i++)
        gc_os_unmap(chunk_of(owner, i * CHUNK_ENTRIES), sizeof(chunk));
}

const gc_remset_kind gc_entry_table = {
    .gather = gather, .settle = settle, .destroy = destroy, .readmit = readmit};
