/* The limits that this process's control groups and their ancestors set, under version 1 or 2.
 * Nothing here calls malloc. Each is false where the groups can't be seen under `root`. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CGROUP_UNLIMITED UINT64_MAX

typedef struct {
    uint64_t limit_bytes;
    uint64_t headroom_bytes; /* the file cache counts as free, since the kernel can drop it */
} cgroup_memory;

bool cgroup_read_memory(const char *root, cgroup_memory *memory);
/* The limit is in thousandths of a CPU. */
bool cgroup_read_cpu_limit(const char *root, uint64_t *millicpus);
