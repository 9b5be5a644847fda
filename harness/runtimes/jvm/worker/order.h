/* What the driver asks of the worker: see docs/worker-protocol.md. */
#pragma once

#include "harness/runtimes/jvm/jvms.h"
#include "harness/runtimes/jvm/worker/reply.h"

typedef struct {
    char **words;               /* KEY=VALUE */
    const Collector *collector; /* NULL if none was named */
} Order;

Order order_parse(char **words);

/* NULL, 0 and an empty array of unsigned where the key is missing. */
const char *order_text(const Order *order, const char *key);
uint64_t order_number(const Order *order, const char *key);
GArray *order_cpus(const Order *order, const char *key);

/* The workloads' names, options, defaults and sizes are the C workers'. This is the answer of one
 * of those to the order's work; one that is not `ok` is passed on, and ends the worker. */
json_t *order_ask_c_worker(const Order *order, const char *verb);

/* The path of a file in the worker's own folder. */
char *path_beside_worker(const char *name);
