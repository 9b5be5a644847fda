/* One trial: its threads, and what they measured. */
#pragma once

#include "gc/collector.h"
#include "harness/worker/histogram.h"
#include "harness/worker/request.h"
#include "platforms/probes/binding.h"
#include "platforms/probes/counters.h"
#include "platforms/probes/energy.h"

/* A figure that the kernel may refuse. */
typedef struct reading {
    bool known;
    uint64_t value;
} reading;

typedef struct rss_sample {
    uint64_t time_ns, bytes;
} rss_sample;

typedef struct mutator_record {
    _Alignas(2 * GC_CACHE_LINE_BYTES) uint64_t start_ns, end_ns;
    uint64_t iterations, strings, objects, deadline_misses;
    reading run_delay_ns, release_ns;
    uint64_t cpus_seen[BINDING_MAX_CPUS / 64];
    histogram latency;
} mutator_record;

/* Everything is of the measured interval, and times are CLOCK_MONOTONIC. */
typedef struct trial {
    const request *request;
    gc_library library;
    const gc_config *config; /* as the collector resolved it */
    uint64_t checksum, batch;
    uint64_t start_ns, end_ns;

    mutator_record *mutators;
    counter_thread **counters; /* the mutators', and then those of the collector's own threads */
    size_t counted_threads;
    gc_totals before, after;
    reading peak_rss_bytes, huge_page_bytes, steal_ns;

    const gc_pause *pauses;
    size_t pause_count;
    const gc_interruption *interruptions; /* in order of start */
    size_t interruption_count;
    const rss_sample *samples;
    size_t sample_count;
    energy_meter energy;
} trial;

/* Returns only if the work was finished; otherwise it gives the answer itself. */
const trial *trial_run(const request *asked, gc_library library);

void trial_write_files(const trial *done);
_Noreturn void trial_answer(const trial *done);
