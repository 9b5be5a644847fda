/* The resident size of a JVM, by its folder in /proc.
 *
 * ZGC's heap is a file in memory. Before it had generations it mapped that three times, and the
 * kernel counts each mapping, so the file's own size takes their place. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* NULL under any other collector. */
char *jvm_heap_file(const char *folder);
bool jvm_rss_bytes(const char *folder, const char *heap_file, uint64_t *bytes);
