/* Runs a scenario on each of several collectors, in a process of its own: a heap can't be used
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
    uint64_t pauses, finishing_pauses, collected_bytes, kinds[GC_CYCLE_KINDS];
    gc_pause last;
} hearsay;
extern hearsay heard;
extern uint64_t seed;

/* A design is a collector's name and its options, with spaces between. Those of other families are
 * passed over. */
#define EACH_OF_THE_FAMILY "*"
typedef struct expectation {
    scenario *run;
    outcome expected;
    const char *const *designs; /* ends in null */
} expectation;

void run_expectation(void **state);

/* A cmocka test. */
#define EXPECTATION(run, expected, designs)                                                        \
    {                                                                                              \
#run, run_expectation, NULL, NULL, &(expectation) {                                        \
            run, expected, designs                                                                 \
        }                                                                                          \
    }
#define OF_DESIGNS(run, expected, ...)                                                             \
    EXPECTATION(run, expected, ((const char *const[]){__VA_ARGS__, NULL}))

/* Ends the scenario where the collector has nothing to show. */
void only_if(bool applies);
bool collects(const gc_config *config);
bool is_built_in_collector(const gc_config *config);
gc_heap *create_heap(gc_config *config, size_t bytes, unsigned threads);
uint64_t statistic(gc_heap *heap, const char *name);

enum { SITE_GARBAGE, SITE_LINK };
enum { LINK_NEXT, LINK_SLOTS, LINK_NUMBER = LINK_SLOTS, LINK_BYTES = 8 };
#define LINK_SIZE gc_shape_size(LINK_SLOTS, LINK_BYTES)

gc_ref new_link(gc_mutator *mutator);
/* The links are numbered from the far end. */
void extend_chain(gc_mutator *mutator, gc_handle chain, uint64_t links);
void expect_chain(gc_ref link, uint64_t links);
/* Makes garbage. */
void churn(gc_mutator *mutator, size_t bytes);
void churn_until_pause(gc_mutator *mutator);
