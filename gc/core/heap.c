/* This file creates and destroys a heap, and manages the memory that its collector lays out. */
#include "gc/collector.h"
#include "gc/core/os.h"
#include "gc/core/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Poison looks forwarded as a header, and is misaligned and unmapped as a reference. */
#define POISON_BYTE 0xdb

static _Noreturn void fail(const gc_config *config, gc_failure failure, const char *why) {
    if (config->listener.fail)
        config->listener.fail(failure, why);
    fprintf(stderr, "gc: %s\n", why);
    abort();
}

void gc_fail(const gc_heap *heap, gc_failure failure, const char *why) {
    fail(&heap->config, failure, why);
}

static void *map(const gc_config *config, size_t bytes) {
    void *memory = gc_os_map(bytes);
    if (!memory)
        fail(config, GC_OUT_OF_MEMORY, "the system refused to map the heap");
    return memory;
}

gc_config gc_default_config(const gc_collector *collector, size_t bytes, unsigned threads) {
    gc_config config = {.collector = collector,
                        .min_bytes = bytes,
                        .max_bytes = bytes,
                        .threads = threads,
                        .cpus = threads,
                        .huge_pages = true};
    gc_settings_reset(config.options, collector->options);
    return config;
}

const char *gc_configure(gc_config *config) {
    return config->collector->configure ? config->collector->configure(config) : NULL;
}

/* Stopped mutators do the work of a pause. Helper threads supply any further GC threads. */
static unsigned helpers_for(const gc_config *config) {
    if (!config->collector->collect)
        return 0;
    if (config->gc_threads == 0)
        return config->spare_cpus;
    return config->gc_threads - (unsigned)gc_min(config->gc_threads, config->threads);
}

static size_t teams_bytes(const gc_heap *heap) {
    return gc_teams_for(gc_mutator_records(heap)) * sizeof(gc_team);
}

gc_heap *gc_heap_create(const gc_config *config) {
    const gc_collector *collector = config->collector;
    gc_heap *heap = map(config, collector->heap_struct_bytes);
    heap->config = *config;
    const char *refusal = gc_configure(&heap->config);
    if (refusal)
        fail(config, GC_BAD_OPTIONS, refusal);
    heap->size_bytes = config->min_bytes;
    heap->page_bytes = gc_os_page_bytes();
    pthread_mutex_init(&heap->attach_lock, NULL);

    heap->helpers_join = helpers_for(&heap->config) > 0;
    heap->helpers = heap->helpers_join ? helpers_for(&heap->config)
                                       : collector->concurrent && collector->work_beside;
    heap->world.teams = map(config, teams_bytes(heap));
    heap->mutator_stride = gc_round_up(collector->mutator_struct_bytes, heap->page_bytes);
    heap->mutators = map(config, gc_mutator_records(heap) * heap->mutator_stride);
    for (unsigned i = 0; i < gc_mutator_records(heap); i++) {
        gc_mutator_at(heap, i)->heap = heap;
        gc_mutator_at(heap, i)->index = i;
    }

    if (!collector->outside)
        heap->memory = map(config, config->max_bytes);
    if (collector->init)
        collector->init(heap);
    if (collector->resize)
        collector->resize(heap, heap->size_bytes);
    gc_world_start_helpers(heap);
    return heap;
}

void gc_heap_destroy(gc_heap *heap) {
    const gc_collector *collector = heap->config.collector;
    gc_world_end_helpers(heap);
    if (collector->destroy)
        collector->destroy(heap);
    for (unsigned i = 0; i < gc_mutator_records(heap); i++) {
        gc_buffer_free(&gc_mutator_at(heap, i)->work);
        gc_buffer_free(&gc_mutator_at(heap, i)->finalizable);
        gc_buffer_free(&gc_mutator_at(heap, i)->dead);
    }
    gc_bag_free(&heap->pool.bag);
    gc_os_unmap(heap->world.teams, teams_bytes(heap));
    gc_os_unmap(heap->memory, heap->config.max_bytes);
    gc_os_unmap(heap->mutators, gc_mutator_records(heap) * heap->mutator_stride);
    gc_os_unmap(heap, collector->heap_struct_bytes);
}

const gc_config *gc_heap_config(const gc_heap *heap) {
    return &heap->config;
}

gc_totals gc_heap_totals(gc_heap *heap) {
    gc_totals totals = {.allocated_bytes = gc_heap_allocated_bytes(heap),
                        .concurrent_ns = gc_world_beside_ns(heap),
                        .verifications = heap->verifications};
    for (unsigned i = 0; i < heap->config.threads; i++)
        totals.lazy_sweep_ns += gc_mutator_at(heap, i)->lazy_sweep_ns;
    if (heap->config.collector->totals)
        heap->config.collector->totals(heap, &totals);
    return totals;
}

void gc_heap_restart_statistics(gc_heap *heap) {
    if (heap->config.collector->restart_statistics)
        heap->config.collector->restart_statistics(heap);
}

uint64_t gc_heap_now_ns(const gc_heap *heap) {
    return heap->config.clock_ns ? heap->config.clock_ns(heap) : gc_os_now_ns();
}

size_t gc_heap_units(const gc_heap *heap, size_t bytes, size_t unit_bytes, unsigned regions) {
    size_t rounding_bytes = regions * heap->page_bytes;
    if (bytes < rounding_bytes + unit_bytes)
        gc_fail(heap, GC_OUT_OF_MEMORY, "the heap is too small for the collector's own layout");
    return (bytes - rounding_bytes) / unit_bytes;
}

void *gc_heap_carve(gc_heap *heap, size_t bytes) {
    bytes = gc_round_up(bytes, heap->page_bytes);
    if (bytes > heap->config.max_bytes - heap->carved_bytes || heap->region_count == GC_MAX_REGIONS)
        gc_fail(heap, GC_OUT_OF_MEMORY, "the heap is too small for the collector's own layout");
    char *base = heap->memory + heap->carved_bytes;
    heap->carved_bytes += bytes;
    heap->regions[heap->region_count++] = (gc_region){base, bytes};
    return base;
}

void gc_pretouch(gc_mutator *mutator) {
    gc_heap *heap = mutator->heap;
    const gc_config *config = &heap->config;
    if (config->collector->pretouch)
        config->collector->pretouch(mutator);
    if (config->huge_pages && heap->memory && heap->size_bytes == config->max_bytes)
        gc_os_prefer_huge_pages(heap->memory, config->max_bytes);
    for (size_t i = 0; i < heap->region_count; i++) {
        const gc_region *region = &heap->regions[i];
        double in_use = (double)heap->size_bytes / (double)config->max_bytes;
        size_t pages = (size_t)((double)region->bytes * in_use) / heap->page_bytes;
        size_t end = pages * (mutator->index + 1) / config->threads;
        for (size_t page = pages * mutator->index / config->threads; page < end; page++)
            ((volatile char *)region->base)[page * heap->page_bytes] = 0;
    }
}

void gc_poison(const gc_heap *heap, void *start, size_t bytes) {
    if (heap->config.verify)
        memset(start, POISON_BYTE, bytes);
}

void gc_expect_poison(const gc_heap *heap, const void *start, size_t bytes) {
    const unsigned char *at = start;
    if (bytes > 0 && (at[0] != POISON_BYTE || memcmp(at, at + 1, bytes - 1) != 0))
        gc_fail(heap, GC_HEAP_CORRUPT, "the verifier found that freed memory was written to");
}
