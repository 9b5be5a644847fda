/* Runs a scenario on each collector of the family, in a process of its own: a heap can't be used
 * after it fails, and Boehm can be set up only once. */
#pragma once

#include "gc/collector.h"
#include "gc/gc.h"

#include <stdio.h>
#include <unistd.h>

typedef enum { PASSED = 0, FAILED = 1, RAN_OUT = 40, FOUND_CORRUPT, NOT_APPLICABLE } outcome;

/* For a scenario's process, where cmocka's assertions would jump into a copy of the test run. */
#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition),       \
                    _exit(FAILED)))

/* The config names the collector, and has a listener that fills in `heard`. */
typedef void scenario(gc_config *config);

typedef struct hearsay {
    uint64_t pauses, collected_bytes;
    gc_pause last;
} hearsay;
extern hearsay heard;
extern uint64_t seed;

void expect_of_each_collector(scenario *run, outcome expected);
/* Ends the scenario where the collector has nothing to show. */
void only_if(bool applies);
bool collects(const gc_config *config);
bool is_built_in_collector(const gc_config *config);
gc_heap *create_heap(gc_config *config, size_t bytes, unsigned threads);
