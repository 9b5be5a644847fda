#include "tests/gc/heap_ladder.h"

#include "workloads/core/random.h"

#include <stdlib.h>
#include <sys/wait.h>

#define LIVE_BYTES (6 * GC_MIB)
/* Each heap is larger than the last by this fraction. Within a few percent of its smallest heap, a
 * collector that never moves objects finds a run of free blocks or not by luck. */
enum { LAPS = 4, STEP_FRACTION = 4 };

/* A table of buffers that are replaced. Most are small, and some are of up to a few blocks. */
typedef struct program {
    uint64_t seed;
    unsigned small_per_large, large_doublings;
    bool in_order;
} program;

static size_t next_bytes(const program *p, uint64_t *random) {
    bool is_large = random_below(random, p->small_per_large) == 0;
    return is_large ? (size_t)256 << random_below(random, p->large_doublings)
                    : (size_t)16 << random_below(random, 4);
}

/* Each place always holds the same size, so the live size is steady. */
static void run_program(const program *p, gc_config *config, size_t heap_bytes) {
    size_t places = 0;
    uint64_t random = p->seed;
    for (size_t bytes = 0; bytes < LIVE_BYTES; places++)
        bytes += next_bytes(p, &random) + 2 * GC_WORD_BYTES;
    gc_mutator *mutator = gc_attach(create_heap(config, heap_bytes, 1));
    gc_handle table = gc_push(mutator, gc_alloc(mutator, SITE_LINK, places, 0));
    random = p->seed;
    uint8_t *doublings = calloc(places, 1);
    for (size_t i = 0; i < LAPS * places; i++) {
        size_t place = i < places || p->in_order ? i % places : random_below(&random, places);
        if (i < places)
            doublings[place] = (uint8_t)__builtin_ctzll(next_bytes(p, &random));
        gc_ref buffer = gc_alloc(mutator, SITE_LINK, 0, (size_t)1 << doublings[place]);
        gc_store(mutator, gc_get(table), place, buffer);
    }
    free(doublings);
}

static void leave_quietly(gc_failure failure, const char *why) {
    _exit(failure == GC_OUT_OF_MEMORY ? RAN_OUT : FOUND_CORRUPT);
}

static bool works(const program *p, gc_config *config, size_t heap_bytes) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        config->listener.fail = leave_quietly;
        run_program(p, config, heap_bytes);
        _exit(PASSED);
    }
    EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status));
    EXPECT(WEXITSTATUS(status) == PASSED || WEXITSTATUS(status) == RAN_OUT);
    return WEXITSTATUS(status) == PASSED;
}

void every_larger_heap_works_too(gc_config *config) {
#ifdef __SANITIZE_THREAD__
    only_if(false); /* One thread has no races. */
#endif
    /* A user's own collector need not defragment. */
    only_if(is_built_in_collector(config) && strcmp(GC_FAMILY, "fast_paths.h") != 0);
    uint64_t random = random_scramble(seed);
    program p = {.seed = random_next(&random)};
    p.small_per_large = 20 + (unsigned)random_below(&random, 200);
    p.large_doublings = 6 + (unsigned)random_below(&random, 4);
    p.in_order = random_below(&random, 2);
    size_t least_working_bytes = 0;
    for (size_t bytes = LIVE_BYTES + random_below(&random, GC_MIB); bytes < 6 * LIVE_BYTES;
         bytes += bytes / STEP_FRACTION) {
        bool ok = works(&p, config, bytes);
        if (!ok && least_working_bytes)
            fprintf(stderr, "%s worked in %zu bytes, and not in %zu\n", config->collector->name,
                    least_working_bytes, bytes);
        EXPECT(ok || !least_working_bytes);
        least_working_bytes = least_working_bytes ?: ok * bytes;
    }
    EXPECT(least_working_bytes > 0);
}
