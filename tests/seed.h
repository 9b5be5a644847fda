#pragma once

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The seed of a property test: GCSTRESS_TEST_SEED to replay a run, otherwise a new one. */
static inline uint64_t test_seed(void) {
    const char *given = getenv("GCSTRESS_TEST_SEED");
    uint64_t seed = given ? strtoull(given, NULL, 10) : (uint64_t)time(NULL);
    printf("GCSTRESS_TEST_SEED=%" PRIu64 "\n", seed);
    fflush(stdout);
    return seed;
}
