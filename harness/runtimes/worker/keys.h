/* The KEY=VALUE words of docs/worker-protocol.md, for the workers that watch another process. */
#pragma once

#include "harness/runtimes/worker/reply.h"

/* These give NULL, 0 and empty arrays where the key is missing. */
const char *keys_text(char *const *words, const char *key);
uint64_t keys_number(char *const *words, const char *key);
/* Returns the heap's limit that was asked for, and 0 where the runtime is to choose its own. */
uint64_t keys_heap_bytes(char *const *words);
/* Returns an array of unsigned. */
GArray *keys_cpus(char *const *words, const char *key);
/* Returns each value of a key that may be repeated. */
GStrv keys_all(char *const *words, const char *key);

/* Returns an option for the answer to `describe`. */
json_t *keys_describe_option(const char *name, const char *type, const char *help);

/* Returns the path of a file in the worker's own folder. */
char *path_beside_worker(const char *name);
/* Returns the answer of the C worker for malloc. One that is not `ok` is passed on, and ends this
 * worker. */
json_t *keys_ask_c_worker(const char *verb, const GPtrArray *arguments);
