/* What the kernel tells of a JVM over the measured interval. */
#pragma once

#include "harness/runtimes/jvm/worker/request.h"
#include "harness/runtimes/jvm/worker/tasks.h"

typedef struct {
    uint64_t time_ns, bytes;
} RssSample;

typedef struct Meter Meter;

/* Call the first and the last while the mutators wait. */
Meter *meter_start(const JvmRequest *request, pid_t process, const GArray *mutators);
void meter_sample(Meter *meter);
void meter_stop(Meter *meter);

/* RssSample, by CLOCK_MONOTONIC: the first is from before the interval, the last from after it. */
const GArray *meter_samples(const Meter *meter);

/* Adds the times, counts and sizes to an answer that has `gc_stats` and `jvm`. */
void meter_put(const Meter *meter, json_t *answer);
