/* What the driver asks of the worker: see docs/worker-protocol.md. */
#pragma once

#include "harness/runtimes/jvm/jvms.h"
#include "harness/runtimes/worker/keys.h"

typedef struct {
    char **words;               /* KEY=VALUE */
    const Collector *collector; /* NULL if none was named */
} JvmRequest;

JvmRequest jvm_request_parse(char **words);

/* The workloads' names, options, defaults and sizes are the C workers'. This is the answer of one
 * of those to the request's work; one that is not `ok` is passed on, and ends the worker. */
json_t *jvm_request_ask_c_worker(const JvmRequest *request, const char *verb);
