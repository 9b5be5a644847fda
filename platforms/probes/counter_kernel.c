#include "platforms/probes/counter_kernel.h"

#include "platforms/probes/clock.h"
#include "platforms/probes/kernel_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Counters leave this many descriptors for the worker's own files. */
enum { RESERVED_DESCRIPTORS = 32 };

/* A thousand threads need several thousand descriptors, and the usual soft limit is 1,024. */
static rlim_t raise_descriptor_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return RLIM_INFINITY;
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    if (limit.rlim_cur < limit.rlim_max && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        return limit.rlim_max;
    return limit.rlim_cur;
}

static int open_event(struct perf_event_attr *attributes, pid_t tid, int leader) {
    rlim_t limit = raise_descriptor_limit();
    int descriptor =
        (int)syscall(SYS_perf_event_open, attributes, tid, -1, leader, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0)
        return -errno;
    if ((rlim_t)descriptor + RESERVED_DESCRIPTORS >= limit) {
        close(descriptor);
        return -EMFILE;
    }
    return descriptor;
}

static bool enable_group(int leader, bool on) {
    return ioctl(leader, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) == 0;
}

static counter_page *map_pages(int descriptor, size_t pages) {
    void *page = mmap(NULL, pages * (size_t)getpagesize(), PROT_READ, MAP_SHARED, descriptor, 0);
    return page == MAP_FAILED ? NULL : page;
}

static void unmap_pages(counter_page *page, size_t pages) {
    munmap(page, pages * (size_t)getpagesize());
}

#ifdef __x86_64__
static uint64_t read_pmc(uint32_t counter) {
    uint32_t low, high;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(counter));
    return (uint64_t)high << 32 | low;
}

static uint64_t read_tsc(void) {
    return __builtin_ia32_rdtsc();
}
#endif

static counter_usage make_usage(uint64_t minor_faults, uint64_t major_faults, uint64_t switches) {
    return (counter_usage){{
        [COUNTER_USAGE_FAULTS] = minor_faults + major_faults,
        [COUNTER_USAGE_MINOR_FAULTS] = minor_faults,
        [COUNTER_USAGE_MAJOR_FAULTS] = major_faults,
        [COUNTER_USAGE_SWITCHES] = switches,
    }};
}

static bool read_own_usage(counter_usage *usage) {
    struct rusage own;
    if (getrusage(RUSAGE_THREAD, &own) != 0)
        return false;
    *usage = make_usage((uint64_t)own.ru_minflt, (uint64_t)own.ru_majflt,
                        (uint64_t)(own.ru_nvcsw + own.ru_nivcsw));
    return true;
}

/* The thread's name, in brackets, may hold any byte, even a newline: the numbers are on the last
 * line, after the last bracket. */
static bool parse_faults(char *line, void *context) {
    enum { MINOR_WORD = 8, MAJOR_WORD = 10 };
    uint64_t *faults = context;
    const char *name_end = strrchr(line, ')');
    return !(name_end && kernel_text_number(name_end, MINOR_WORD, &faults[0]) &&
             kernel_text_number(name_end, MAJOR_WORD, &faults[1]));
}

static bool read_usage(pid_t tid, counter_usage *usage) {
    if (tid == 0)
        return read_own_usage(usage);
    /* /proc accepts a thread id in place of the process id, so this finds a JVM's threads too. */
    char task[sizeof "/proc/-2147483648/task/-2147483648"];
    snprintf(task, sizeof task, "/proc/%d/task/%d", tid, tid);
    uint64_t faults[2] = {UINT64_MAX, UINT64_MAX}, voluntary, forced;
    if (!kernel_file_lines(task, "/stat", parse_faults, faults) || faults[1] == UINT64_MAX ||
        !kernel_file_number(task, "/status", "voluntary_ctxt_switches", 0, &voluntary) ||
        !kernel_file_number(task, "/status", "nonvoluntary_ctxt_switches", 0, &forced))
        return false;
    *usage = make_usage(faults[0], faults[1], voluntary + forced);
    return true;
}

/* The kernel's encoding of a thread's clock, which pthread_getcpuclockid() gives only for a
 * pthread_t. */
static clockid_t thread_clock(pid_t tid) {
    enum { SCHEDULER_CLOCK = 2, PER_THREAD = 4 };
    return (clockid_t)(~(unsigned)tid << 3 | PER_THREAD | SCHEDULER_CLOCK);
}

static bool read_cpu_ns(pid_t tid, uint64_t *cpu_ns) {
    struct timespec time;
    if (clock_gettime(thread_clock(tid), &time) != 0)
        return false;
    *cpu_ns = (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec;
    return true;
}

const counter_kernel counter_kernel_linux = {
    .open = open_event,
    .close = close,
    .enable = enable_group,
    .read = read,
    .map = map_pages,
    .unmap = unmap_pages,
#ifdef __x86_64__
    .read_pmc = read_pmc,
    .read_tsc = read_tsc,
#endif
    .usage = read_usage,
    .cpu_ns = read_cpu_ns,
    .now_ns = clock_now_ns,
};
