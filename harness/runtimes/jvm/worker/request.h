/* What the driver asks of the worker: see docs/worker-protocol.md. */
#pragma once

#include "harness/runtimes/jvm/jvms.h"
#include "harness/runtimes/jvm/worker/reply.h"

typedef struct {
    char **words;               /* KEY=VALUE */
    const Collector *collector; /* NULL if none was named */
} JvmRequest;

JvmRequest jvm_request_parse(char **words);

/* NULL, 0 and an empty array of unsigned where the key is missing. */
const char *jvm_request_text(const JvmRequest *request, const char *key);
uint64_t jvm_request_number(const JvmRequest *request, const char *key);
GArray *jvm_request_cpus(const JvmRequest *request, const char *key);

/* The workloads' names, options, defaults and sizes are the C workers'. This is the answer of one
 * of those to the request's work; one that is not `ok` is passed on, and ends the worker. */
json_t *jvm_request_ask_c_worker(const JvmRequest *request, const char *verb);

/* The path of a file in the worker's own folder. */
char *path_beside_worker(const char *name);
