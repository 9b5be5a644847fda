/* The Boehm-Demers-Weiser conservative mark-sweep collector, as installed, held to the trial's heap
 * and CPUs. It stops the world with signals, so our safepoints only carry requests of our own. It
 * can be set up once in a process. */
#include "gc/adapters/boehm.h"

#include "gc/collector.h"
#include "gc/core/os.h"

#include <dlfcn.h>
#include <gc/gc_mark.h>
#include <gc/javaxfc.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct boehm_heap {
    gc_heap base;
    gc_pause pause;
} boehm_heap;

typedef struct boehm_mutator {
    gc_mutator base;
    bool registered; /* we registered it; the main thread is registered from the start */
} boehm_mutator;

/* Boehm's callbacks take no argument. */
static boehm_heap *the_heap;
static __thread bool requesting; /* the collection is for gc_collect or --stress */
/* A thread that registers turns collections off, so whoever needs one waits for this lock. */
static pthread_mutex_t registration = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static gc_library load(const gc_config *config, char **argv) {
    (void)config, (void)argv;
    if (dlsym(RTLD_DEFAULT, "__tsan_init"))
        return (gc_library){.unavailable =
                                "ThreadSanitizer holds back the signals that Boehm needs"};
    static char path[PATH_MAX], version[16];
    unsigned number = GC_get_version();
    snprintf(version, sizeof version, "%u.%u.%u", number >> 16, number >> 8 & 0xff, number & 0xff);
    Dl_info info;
    bool found = dladdr(dlsym(RTLD_DEFAULT, "GC_malloc"), &info);
    return (gc_library){.path = found ? realpath(info.dli_fname, path) : NULL, .version = version};
}

static uint64_t allocated_bytes(const struct GC_prof_stats_s *stats) {
    return stats->allocd_bytes_before_gc + stats->bytes_allocd_since_gc;
}

/* Blocks with any survivor are swept later, so what is in use after a collection is known only as
 * whole blocks. Their free cells are counted as collected when they have been used again. */
static void end_cycle(boehm_heap *heap) {
    gc_heap *base = &heap->base;
    struct GC_prof_stats_s stats;
    GC_get_prof_stats_unsafe(&stats, sizeof stats);
    uint64_t allocated = allocated_bytes(&stats);
    uint64_t before = base->used_after_pause_bytes + allocated - base->allocated_at_pause_bytes;
    uint64_t after = gc_min(before, stats.heapsize_full - stats.free_bytes_full);
    base->allocated_at_pause_bytes = allocated;
    base->used_after_pause_bytes = after;
    heap->pause.heap = (gc_sizes){before, after, stats.heapsize_full - stats.unmapped_bytes,
                                  base->config.max_bytes};
    if (base->config.listener.paused)
        base->config.listener.paused(&heap->pause);

    /* Block counts understate free memory, so thrashing is judged only by how soon it ran out. */
    gc_usage usage = {.usable_bytes = stats.heapsize_full};
    bool at_limit = stats.heapsize_full > base->config.max_bytes / 100 * 98;
    if (gc_heap_is_thrashing(base, usage, allocated, at_limit && !requesting))
        gc_fail(base, GC_OUT_OF_MEMORY, GC_THRASHING_MESSAGE);
}

/* Runs under Boehm's lock, which it holds while it clears marks and frees empty blocks as well: the
 * world runs then, but no thread gets past its next refill. */
static void on_event(GC_EventType event) {
    const gc_listener *listener = &the_heap->base.config.listener;
    if (event == GC_EVENT_START) {
        if (listener->enter_pause)
            listener->enter_pause();
        the_heap->pause =
            (gc_pause){.start_ns = gc_os_now_ns(), .kind = GC_CYCLE_FULL, .cycles = 1};
    } else if (event == GC_EVENT_END) {
        the_heap->pause.end_ns = gc_os_now_ns();
        if (listener->leave_pause)
            listener->leave_pause();
        end_cycle(the_heap);
    }
}

/* The heap may have filled while collections were off, so the allocation gets one more try. Boehm
 * does not say whether the object has pointers, and one that is scanned serves for either kind. */
static void *on_out_of_memory(size_t size) {
    static __thread bool retrying;
    if (retrying)
        gc_fail(&the_heap->base, GC_OUT_OF_MEMORY, "a full collection left no room for an object");
    pthread_mutex_lock(&registration);
    retrying = true;
    GC_gcollect();
    void *object = GC_malloc(size);
    retrying = false;
    pthread_mutex_unlock(&registration);
    return object;
}

static void init(gc_heap *heap) {
    const gc_config *config = &heap->config;
    the_heap = (boehm_heap *)heap;
    /* GC_MARKERS overrides any API call, and is the only way to set this before version 8.2. */
    char markers[16];
    snprintf(markers, sizeof markers, "%u", config->cpus + config->spare_cpus);
    setenv("GC_MARKERS", markers, 1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    /* References point at headers. Otherwise Boehm adds a byte to sizes that are already rounded.
     */
    GC_set_all_interior_pointers(0);
    /* What a dead finalizable object reaches must be whole when its finalizer runs. */
    GC_set_java_finalization(1);
    GC_INIT();
    GC_set_oom_fn(on_out_of_memory);
    /* Without retries, reaching the limit is out of memory even where there is garbage. */
    GC_set_max_retries(2);
    GC_set_max_heap_size(config->max_bytes);
    size_t initial_bytes = config->min_bytes / heap->page_bytes * heap->page_bytes;
    if (GC_get_heap_size() + config->threads * 4 * GC_KIB > config->max_bytes ||
        (initial_bytes > GC_get_heap_size() && !GC_expand_hp(initial_bytes - GC_get_heap_size())))
        gc_fail(heap, GC_OUT_OF_MEMORY, "Boehm could not set up a heap of this size");
    for (unsigned i = 0; i < config->threads; i++)
        GC_add_roots(gc_mutator_at(heap, i)->roots, gc_mutator_at(heap, i)->roots + GC_MAX_ROOTS);
    /* Starts the markers, which inherit the CPUs of this thread. */
    GC_allow_register_threads();
    GC_set_on_collection_event(on_event);
}

static void attach(gc_mutator *mutator) {
    struct GC_stack_base stack;
    GC_get_stack_base(&stack);
    /* Registering allocates, and Boehm crashes if that starts a collection. */
    pthread_mutex_lock(&registration);
    GC_disable();
    ((boehm_mutator *)mutator)->registered = GC_register_my_thread(&stack) == GC_SUCCESS;
    GC_enable();
    pthread_mutex_unlock(&registration);
    if (mutator->heap->config.stress_bytes)
        atomic_store(&mutator->limit, 0);
}

static void detach(gc_mutator *mutator) {
    if (((boehm_mutator *)mutator)->registered)
        GC_unregister_my_thread();
}

/* Boehm does not say where its heap is, so the first mutator allocates nearly all of it, and frees
 * it again. */
static void pretouch(gc_mutator *mutator) {
    const size_t piece_bytes = 64 * GC_KIB;
    if (mutator->index != 0)
        return;
    void **newest = NULL;
    GC_disable();
    for (size_t pieces = GC_get_free_bytes() / piece_bytes; pieces > 4; pieces--) {
        char *piece = GC_malloc_atomic_ignore_off_page(piece_bytes);
        for (size_t at = 0; at < piece_bytes; at += mutator->heap->page_bytes)
            piece[at] = 0;
        *(void **)piece = newest;
        newest = (void **)piece;
    }
    while (newest) {
        void **older = *newest;
        GC_free(newest);
        newest = older;
    }
    GC_enable();
    mutator->heap->allocated_at_pause_bytes = GC_get_total_bytes();
}

static void collect_now(gc_mutator *mutator) {
    (void)mutator;
    pthread_mutex_lock(&registration);
    requesting = true;
    GC_gcollect();
    requesting = false;
    pthread_mutex_unlock(&registration);
}

/* Under --stress, every poll comes here. */
static void poll(gc_mutator *mutator) {
    struct GC_prof_stats_s stats;
    GC_get_prof_stats(&stats, sizeof stats);
    if (stats.bytes_allocd_since_gc >= mutator->heap->config.stress_bytes)
        collect_now(mutator);
}

static void run_finalizer(void *object, void *data) {
    const gc_mutator *owner = data;
    owner->finalizer(owner->finalizer_data, (gc_ref){object});
}

/* Finalizers are unordered, as in Java, since ordered ones never run for objects in a cycle. */
static void finalizable(gc_mutator *mutator, gc_ref ref) {
    GC_register_finalizer_no_order(ref.object, run_finalizer, mutator, NULL, NULL);
}

/* Boehm has one table of finalizers, so this runs those of every thread. */
static void finalize_all(gc_mutator *mutator) {
    (void)mutator;
    GC_finalize_all();
    GC_invoke_finalizers();
}

static void totals(gc_heap *heap, gc_totals *out) {
    (void)heap;
    struct GC_prof_stats_s stats;
    GC_get_prof_stats(&stats, sizeof stats);
    out->allocated_bytes = allocated_bytes(&stats);
    out->statistics[0] = (gc_statistic){"heap_bytes", stats.heapsize_full, false};
    out->statistics[1] = (gc_statistic){"unmapped_bytes", stats.unmapped_bytes, false};
    out->statistics[2] = (gc_statistic){"markers", stats.markers_m1 + 1, false};
}

const gc_collector gc_boehm = {
    .name = "boehm",
    .help = "The Boehm-Demers-Weiser conservative collector, as installed",
    .reclamation = GC_TRACING,
    .outside = true,
    .heap_struct_bytes = sizeof(boehm_heap),
    .mutator_struct_bytes = sizeof(boehm_mutator),
    .load = load,
    .init = init,
    .attach = attach,
    .detach = detach,
    .totals = totals,
    .pretouch = pretouch,
    .poll = poll,
    .collect_now = collect_now,
    .finalizable = finalizable,
    .finalize_all = finalize_all,
};
