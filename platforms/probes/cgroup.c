#include "platforms/probes/cgroup.h"

#include "platforms/probes/kernel_file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* Version 1 writes "no limit" as the last page below 2^63. */
#define VERSION_1_UNLIMITED (UINT64_C(1) << 62)

typedef struct {
    const char *root, *controller;
    char folder[PATH_MAX];
    size_t mount_length; /* of the part of `folder` that is the mount point; 0 until found */
} group_search;

static bool lists_controller(char *controllers, const char *wanted) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

/* A line is ID:CONTROLLERS:PATH. Version 2 lists no controllers, and a version 1 match wins. */
static bool look_for_group(char *line, void *context) {
    group_search *search = context;
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line)
        return true;
    bool unified = *controllers == '\0';
    if (!unified && !lists_controller(controllers, search->controller))
        return true;
    int length = snprintf(search->folder, sizeof search->folder, "%s/sys/fs/cgroup/%s%s",
                          search->root, unified ? "" : search->controller, line);
    search->mount_length = length < (int)sizeof search->folder ? (size_t)length - strlen(line) : 0;
    return unified;
}

typedef void group_visitor(const char *folder, void *context);

/* Goes up to the mount point, past folders that are missing: a container often sees its own group
 * there, while /proc names it by the host's path. */
static bool visit_groups(const char *root, const char *controller, group_visitor *visit,
                         void *context) {
    group_search search = {.root = root, .controller = controller};
    if (!kernel_file_lines(root, "/proc/self/cgroup", look_for_group, &search) ||
        search.mount_length == 0)
        return false;
    for (;;) {
        visit(search.folder, context);
        char *slash = strrchr(search.folder + search.mount_length, '/');
        if (!slash)
            return access(search.folder, F_OK) == 0;
        *slash = '\0';
    }
}

static const struct memory_files {
    const char *limit, *usage, *cache_keys[2];
} memory_files[] = {
    {"/memory.max", "/memory.current", {"active_file", "inactive_file"}},
    {"/memory.high", "/memory.current", {"active_file", "inactive_file"}},
    {"/memory.limit_in_bytes",
     "/memory.usage_in_bytes",
     {"total_active_file", "total_inactive_file"}},
};

static uint64_t held_bytes(const char *folder, const struct memory_files *files) {
    uint64_t held = 0, cached;
    kernel_file_number(folder, files->usage, "", 0, &held);
    for (size_t i = 0; i < sizeof files->cache_keys / sizeof *files->cache_keys; i++)
        if (kernel_file_number(folder, "/memory.stat", files->cache_keys[i], 0, &cached))
            held -= MIN(held, cached);
    return held;
}

static void tighten_memory(const char *folder, void *context) {
    cgroup_memory *memory = context;
    for (size_t i = 0; i < sizeof memory_files / sizeof *memory_files; i++) {
        uint64_t limit;
        if (!kernel_file_number(folder, memory_files[i].limit, "", 0, &limit) ||
            limit >= VERSION_1_UNLIMITED)
            continue;
        uint64_t held = held_bytes(folder, &memory_files[i]);
        uint64_t headroom = limit - MIN(limit, held);
        memory->limit_bytes = MIN(memory->limit_bytes, limit);
        memory->headroom_bytes = MIN(memory->headroom_bytes, headroom);
    }
}

bool cgroup_read_memory(const char *root, cgroup_memory *memory) {
    *memory = (cgroup_memory){CGROUP_UNLIMITED, CGROUP_UNLIMITED};
    return visit_groups(root, "memory", tighten_memory, memory);
}

/* An unlimited quota is "max" or -1, neither of which reads as a number. */
static void tighten_cpu(const char *folder, void *context) {
    uint64_t *millicpus = context;
    uint64_t quota_us, period_us;
    bool limited = (kernel_file_number(folder, "/cpu.max", "", 0, &quota_us) &&
                    kernel_file_number(folder, "/cpu.max", "", 1, &period_us)) ||
                   (kernel_file_number(folder, "/cpu.cfs_quota_us", "", 0, &quota_us) &&
                    kernel_file_number(folder, "/cpu.cfs_period_us", "", 0, &period_us));
    if (limited && period_us > 0)
        *millicpus = MIN(*millicpus, quota_us * 1000 / period_us);
}

bool cgroup_read_cpu_limit(const char *root, uint64_t *millicpus) {
    *millicpus = CGROUP_UNLIMITED;
    return visit_groups(root, "cpu", tighten_cpu, millicpus);
}
