/* Regions. A scope bump-allocates through chunks that start at 1K and grow with it, and gives them
 * all back when it is closed, without a look at what is in them. Scopes nest, and siblings may be
 * closed in any order, by any thread. Nothing stops the world.
 *
 * Invariant: an object refers only to its own scope and to those around it, so none outlives what
 * it refers to. Each store checks that, by a table of who owns each page. */
#include "gc/mechanisms/block_space.h"
#include "gc/mechanisms/scopes.h"

/* Chunks come in powers of two, from a page to a block, and above that as runs of blocks. */
enum { SIZE_CLASSES = 6, BLOCK_OF_CHUNKS = GC_BLOCK_OWNER_STATES };
_Static_assert(GC_SCOPE_PAGE_BYTES << (SIZE_CLASSES - 1) == GC_BLOCK_BYTES, "the last is a block");

/* A thread keeps up to two batches of free chunks of each size, and shares the rest. */
#define BATCH_BYTES (256 * GC_KIB)

typedef struct gc_chunk {
    struct gc_chunk *next;
    union {
        size_t bytes;
        struct gc_chunk *next_batch;
    };
} gc_chunk;

typedef struct chunk_cache {
    gc_chunk *chunks, *full_batch;
    size_t count;
} chunk_cache;

typedef struct region_mutator {
    gc_scoped_mutator scoped;
    gc_scope outermost; /* this thread's cursor in the outermost scope */
    chunk_cache caches[SIZE_CLASSES];
    gc_block_rover rover;
    uint64_t released_bytes, scopes, verifications;
} region_mutator;

typedef struct region_heap {
    gc_heap base;
    gc_block_space blocks;
    pthread_mutex_t lock;
    gc_chunk *batches[SIZE_CLASSES];
} region_heap;

static size_t class_bytes(size_t size_class) {
    return GC_SCOPE_PAGE_BYTES << size_class;
}

static size_t class_for(size_t bytes) {
    size_t pages = (bytes - 1) / GC_SCOPE_PAGE_BYTES;
    return pages ? (size_t)(64 - __builtin_clzll(pages)) : 0;
}

static _Noreturn void run_out(const region_heap *heap) {
    gc_fail(&heap->base, GC_OUT_OF_MEMORY, "the open scopes, of at least 1K each, fill the heap");
}

/* Whole blocks go back to the space, where they can be put to any use. */
static void share_batch(region_heap *heap, size_t size_class, gc_chunk *batch) {
    if (class_bytes(size_class) < GC_BLOCK_BYTES) {
        pthread_mutex_lock(&heap->lock);
        batch->next_batch = heap->batches[size_class];
        heap->batches[size_class] = batch;
        pthread_mutex_unlock(&heap->lock);
        return;
    }
    for (gc_chunk *next; batch; batch = next) {
        next = batch->next;
        gc_block_free(&heap->blocks, gc_block_offset(&heap->blocks, batch) / GC_BLOCK_BYTES, 1);
    }
}

static void cache_chunk(region_heap *heap, chunk_cache *cache, size_t size_class, gc_chunk *chunk) {
    if (cache->count * class_bytes(size_class) == BATCH_BYTES) {
        if (cache->full_batch)
            share_batch(heap, size_class, cache->full_batch);
        *cache = (chunk_cache){.full_batch = cache->chunks};
    }
    if (GC_UNLIKELY(heap->base.config.verify))
        gc_poison(&heap->base, chunk + 1, class_bytes(size_class) - sizeof *chunk);
    chunk->next = cache->chunks;
    cache->chunks = chunk;
    cache->count++;
}

static void refill(region_heap *heap, region_mutator *self, size_t size_class) {
    chunk_cache *cache = &self->caches[size_class];
    gc_chunk *batch = cache->full_batch;
    if (!batch && class_bytes(size_class) < GC_BLOCK_BYTES) {
        pthread_mutex_lock(&heap->lock);
        if ((batch = heap->batches[size_class]))
            heap->batches[size_class] = batch->next_batch;
        pthread_mutex_unlock(&heap->lock);
    }
    if (batch) {
        *cache = (chunk_cache){.chunks = batch, .count = BATCH_BYTES / class_bytes(size_class)};
        return;
    }
    size_t block = gc_block_take(&heap->blocks, &self->rover, 0, BLOCK_OF_CHUNKS);
    if (block == GC_NO_BLOCK)
        run_out(heap);
    char *start = gc_block_start(&heap->blocks, block);
    for (char *at = start + GC_BLOCK_BYTES; at > start;)
        cache_chunk(heap, cache, size_class, (gc_chunk *)(at -= class_bytes(size_class)));
}

static gc_chunk *take_chunk(region_heap *heap, region_mutator *self, size_t least_bytes) {
    gc_chunk *chunk;
    if (least_bytes > GC_BLOCK_BYTES) {
        size_t block = gc_block_take_run(&heap->blocks, least_bytes, 0, BLOCK_OF_CHUNKS);
        if (block == GC_NO_BLOCK)
            run_out(heap);
        chunk = (gc_chunk *)gc_block_start(&heap->blocks, block);
        chunk->bytes = gc_round_up(least_bytes, GC_BLOCK_BYTES);
    } else {
        size_t size_class = class_for(least_bytes);
        chunk_cache *cache = &self->caches[size_class];
        if (GC_UNLIKELY(!cache->chunks))
            refill(heap, self, size_class);
        chunk = cache->chunks;
        cache->chunks = chunk->next;
        cache->count--;
        chunk->bytes = class_bytes(size_class);
        if (GC_UNLIKELY(heap->base.config.verify)) {
            gc_expect_poison(&heap->base, chunk + 1, chunk->bytes - sizeof *chunk);
            self->verifications++;
        }
    }
    self->scoped.base.granted_bytes += chunk->bytes;
    return chunk;
}

/* A run of blocks holds one object, which starts in its first page, so only that page is set. */
static void give_to(region_mutator *self, gc_scope *scope, gc_chunk *chunk) {
    chunk->next = scope->chunks;
    scope->chunks = chunk;
    size_t first = (size_t)((char *)chunk - self->scoped.pages) / GC_SCOPE_PAGE_BYTES;
    size_t pages = chunk->bytes > GC_BLOCK_BYTES ? 1 : chunk->bytes / GC_SCOPE_PAGE_BYTES;
    for (size_t page = first; page < first + pages; page++)
        self->scoped.owners[page] = scope == &self->outermost ? NULL : scope;
}

/* Each new chunk is about half the scope's size, so at most a third of a scope is unused. */
gc_object *gc_scope_allocate(gc_mutator *mutator, size_t size) {
    region_mutator *self = (region_mutator *)mutator;
    gc_scope *scope = self->scoped.current;
    size_t usual_bytes = gc_min(scope->small_bytes / 2, GC_BLOCK_BYTES);
    gc_chunk *chunk =
        take_chunk((region_heap *)mutator->heap, self, gc_max(sizeof *chunk + size, usual_bytes));
    give_to(self, scope, chunk);
    char *start = (char *)(chunk + 1), *end = (char *)chunk + chunk->bytes;
    if (chunk->bytes <= GC_BLOCK_BYTES) {
        scope->small_bytes += chunk->bytes;
        if ((size_t)(end - start) - size > (uintptr_t)scope->limit - (uintptr_t)scope->cursor) {
            scope->cursor = start + size;
            scope->limit = end;
        }
    }
    return (gc_object *)start;
}

/* A scope lies at the start of its first chunk. */
void gc_scope_open(gc_mutator *mutator, const gc_object *within) {
    region_mutator *self = (region_mutator *)mutator;
    gc_chunk *chunk = take_chunk((region_heap *)mutator->heap, self, GC_SCOPE_PAGE_BYTES);
    gc_scope *scope = (gc_scope *)(chunk + 1);
    *scope = (gc_scope){.cursor = (char *)(scope + 1),
                        .limit = (char *)chunk + chunk->bytes,
                        .small_bytes = chunk->bytes,
                        .parent = within ? gc_scope_of(mutator, within) : NULL};
    if (scope->parent)
        scope->parent->open_children++;
    give_to(self, scope, chunk);
    self->scoped.current = scope;
    self->scopes++;
}

void gc_scope_enter(gc_mutator *mutator, const gc_object *member) {
    region_mutator *self = (region_mutator *)mutator;
    gc_scope *scope = member ? gc_scope_of(mutator, member) : NULL;
    self->scoped.current = scope ? scope : &self->outermost;
}

void gc_scope_close(gc_mutator *mutator, const gc_object *member) {
    region_heap *heap = (region_heap *)mutator->heap;
    region_mutator *self = (region_mutator *)mutator;
    gc_scope *scope = gc_scope_of(mutator, member);
    if (!scope || scope->open_children > 0)
        gc_fail(&heap->base, GC_HEAP_CORRUPT, "a scope was closed before those inside it");
    if (scope->parent)
        scope->parent->open_children--;
    if (self->scoped.current == scope)
        self->scoped.current = &self->outermost;
    for (gc_chunk *chunk = scope->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        size_t bytes = chunk->bytes;
        self->released_bytes += bytes;
        if (bytes <= GC_BLOCK_BYTES) {
            cache_chunk(heap, &self->caches[class_for(bytes)], class_for(bytes), chunk);
        } else {
            gc_poison(&heap->base, chunk, bytes);
            gc_block_free(&heap->blocks, gc_block_offset(&heap->blocks, chunk) / GC_BLOCK_BYTES,
                          bytes / GC_BLOCK_BYTES);
        }
    }
}

void gc_scope_check(gc_mutator *mutator, const gc_scope *into, const gc_scope *value) {
    while (into && into != value)
        into = into->parent;
    if (into != value)
        gc_fail(mutator->heap, GC_HEAP_CORRUPT,
                "a store would let an object refer to a scope that may be closed before its own");
}

/* Blocks cost nothing until they are used, so a heap that may grow has them all from the start. */
static void init(gc_heap *base) {
    region_heap *heap = (region_heap *)base;
    size_t owner_bytes = GC_BLOCK_BYTES / GC_SCOPE_PAGE_BYTES * sizeof(gc_scope *);
    size_t count = gc_heap_units(base, base->config.max_bytes,
                                 GC_BLOCK_BYTES + GC_BLOCK_TABLE_BYTES + owner_bytes,
                                 GC_BLOCK_SPACE_REGIONS + 1);
    gc_block_space_init(&heap->blocks, base, count);
    gc_block_space_grow(&heap->blocks, count);
    gc_scope **owners = gc_heap_carve(base, count * owner_bytes);
    pthread_mutex_init(&heap->lock, NULL);
    for (unsigned i = 0; i < base->config.threads; i++) {
        region_mutator *each = (region_mutator *)gc_mutator_at(base, i);
        each->scoped.pages = heap->blocks.base;
        each->scoped.owners = owners;
        gc_block_rover_reset(&heap->blocks, &each->rover, &each->scoped.base);
    }
}

static void attach(gc_mutator *mutator) {
    gc_scope_enter(mutator, NULL);
}

static void totals(gc_heap *heap, gc_totals *out) {
    out->statistics[0] = (gc_statistic){"scopes", 0, true};
    for (unsigned i = 0; i < heap->config.threads; i++) {
        const region_mutator *each = (region_mutator *)gc_mutator_at(heap, i);
        out->released_bytes += each->released_bytes;
        out->verifications += each->verifications;
        out->statistics[0].value += each->scopes;
    }
}

const gc_collector gc_region_collector = {
    .name = "region",
    .help = "Scopes that are freed all at once, with a check on each store",
    .reclamation = GC_SCOPED,
    .heap_struct_bytes = sizeof(region_heap),
    .mutator_struct_bytes = sizeof(region_mutator),
    .init = init,
    .attach = attach,
    .totals = totals,
};
