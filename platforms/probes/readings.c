#include "platforms/probes/readings.h"

#include "platforms/probes/cgroup.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/kernel_file.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static bool read_kib_as_bytes(const char *folder, const char *path, const char *key,
                              uint64_t *bytes) {
    uint64_t kib;
    if (!kernel_file_number(folder, path, key, 0, &kib))
        return false;
    *bytes = kib * 1024;
    return true;
}

bool reading_rss_bytes(uint64_t *bytes) {
    uint64_t pages;
    if (!kernel_file_number("", "/proc/self/statm", "", 1, &pages))
        return false;
    *bytes = pages * (uint64_t)sysconf(_SC_PAGESIZE);
    return true;
}

/* This avoids ru_maxrss, which carries the parent's peak across exec. */
bool reading_peak_rss_bytes(uint64_t *bytes) {
    return read_kib_as_bytes("", "/proc/self/status", "VmHWM", bytes);
}

bool reading_status_bytes(const char *folder, const char *key, uint64_t *bytes) {
    return read_kib_as_bytes(folder, "/status", key, bytes);
}

static bool add_huge_pages(char *line, void *context) {
    static const char *const keys[] = {
        "AnonHugePages:", "ShmemPmdMapped:", "Shared_Hugetlb:", "Private_Hugetlb:"};
    uint64_t *bytes = context, kib;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strncmp(line, keys[i], strlen(keys[i])) == 0 && kernel_text_number(line, 1, &kib))
            *bytes += kib * 1024;
    return true;
}

bool reading_huge_page_bytes(const char *folder, uint64_t *bytes) {
    *bytes = 0;
    return kernel_file_lines(folder, "/smaps_rollup", add_huge_pages, bytes);
}

bool reading_reset_peak_rss(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/clear_refs", folder);
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool reset = write(file, "5", 1) == 1;
    close(file);
    return reset;
}

bool reading_available_bytes_under(const char *root, uint64_t *bytes) {
    if (!read_kib_as_bytes(root, "/proc/meminfo", "MemAvailable", bytes))
        return false;
    cgroup_memory memory;
    if (cgroup_read_memory(root, &memory))
        *bytes = MIN(*bytes, memory.headroom_bytes);
    return true;
}

bool reading_available_bytes(uint64_t *bytes) {
    return reading_available_bytes_under("", bytes);
}

bool reading_run_delay_ns(uint64_t *delay_ns) {
    char text[KERNEL_LINE_BYTES];
    uint64_t timeslices;
    /* With schedstats off the kernel writes zeros, yet a running thread has had a timeslice. */
    return kernel_file_text("", "/proc/thread-self/schedstat", "", text) &&
           kernel_text_number(text, 2, &timeslices) && timeslices > 0 &&
           kernel_text_number(text, 1, delay_ns);
}

typedef struct {
    const unsigned *cpus;
    size_t count;
    size_t matched; /* entries of `cpus`, or lines where there are none */
    uint64_t ticks;
} steal_sum;

static size_t times_listed(const steal_sum *sum, const char *label) {
    uint64_t cpu;
    if (!isdigit((unsigned char)*label) || !kernel_text_number(label, 0, &cpu))
        return sum->count == 0; /* the line for all CPUs */
    size_t times = 0;
    for (size_t i = 0; i < sum->count; i++)
        times += sum->cpus[i] == cpu;
    return times;
}

static bool add_steal(char *line, void *context) {
    enum { STEAL_WORD = 8 };
    steal_sum *sum = context;
    if (strncmp(line, "cpu", strlen("cpu")) != 0)
        return false;
    size_t times = times_listed(sum, line + strlen("cpu"));
    uint64_t ticks;
    if (times > 0 && kernel_text_number(line, STEAL_WORD, &ticks)) {
        sum->matched += times;
        sum->ticks += ticks;
    }
    return true;
}

bool reading_steal_ns_under(const char *root, const unsigned *cpus, size_t count,
                            uint64_t *steal_ns) {
    steal_sum sum = {.cpus = cpus, .count = count};
    if (!kernel_file_lines(root, "/proc/stat", add_steal, &sum) || sum.matched != MAX(count, 1))
        return false;
    *steal_ns = sum.ticks * (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
    return true;
}

bool reading_steal_ns(const unsigned *cpus, size_t count, uint64_t *steal_ns) {
    return reading_steal_ns_under("", cpus, count, steal_ns);
}

/* This avoids opendir(), which calls malloc. */
size_t reading_thread_ids(pid_t *ids, size_t capacity) {
    int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return 0;
    alignas(struct dirent64) char block[4096];
    size_t count = 0;
    for (ssize_t got; (got = getdents64(folder, block, sizeof block)) > 0;) {
        for (ssize_t at = 0; at < got && count < capacity;) {
            const struct dirent64 *entry = (const struct dirent64 *)(block + at);
            uint64_t id;
            if (kernel_text_number(entry->d_name, 0, &id))
                ids[count++] = (pid_t)id;
            at += entry->d_reclen;
        }
    }
    close(folder);
    return count;
}

/* How many CPUs a file such as "0-3,8" names; 0 where it can't be read. */
static uint64_t count_listed_cpus(const char *folder, const char *path) {
    char text[KERNEL_LINE_BYTES];
    if (!kernel_file_text(folder, path, "", text))
        return 0;
    uint64_t count = 0;
    for (char *next = text; isdigit((unsigned char)*next); next += *next == ',') {
        uint64_t first = strtoull(next, &next, 10);
        uint64_t last = *next == '-' ? strtoull(next + 1, &next, 10) : first;
        count += last - first + 1;
    }
    return count;
}

static bool find_l2(const char *root, unsigned cpu, char folder[PATH_MAX]) {
    for (unsigned index = 0;; index++) {
        snprintf(folder, PATH_MAX, "%s/sys/devices/system/cpu/cpu%u/cache/index%u", root, cpu,
                 index);
        uint64_t level;
        char type[KERNEL_LINE_BYTES];
        if (!kernel_file_number(folder, "/level", "", 0, &level))
            return false;
        if (level == 2 && kernel_file_text(folder, "/type", "", type) &&
            strcmp(type, "Instruction") != 0)
            return true;
    }
}

bool reading_l2_share_bytes_under(const char *root, unsigned cpu, uint64_t *bytes) {
    char cache[PATH_MAX];
    uint64_t size_bytes;
    if (!find_l2(root, cpu, cache) || !read_kib_as_bytes(cache, "/size", "", &size_bytes))
        return false;
    uint64_t sharers = count_listed_cpus(cache, "/shared_cpu_list");
    uint64_t siblings = count_listed_cpus(cache, "/../../topology/thread_siblings_list");
    if (size_bytes == 0 || sharers == 0 || siblings == 0)
        return false;
    *bytes = size_bytes / howmany(sharers, siblings);
    return true;
}

bool reading_l2_share_bytes(unsigned cpu, uint64_t *bytes) {
    return reading_l2_share_bytes_under("", cpu, bytes);
}
