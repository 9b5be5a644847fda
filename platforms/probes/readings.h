/* Readings from /proc and /sys. None calls malloc, and each is false where the kernel won't say. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

bool reading_rss_bytes(uint64_t *bytes);
bool reading_peak_rss_bytes(uint64_t *bytes);
/* Reads a size from a process's status file. `folder` is the process's folder in /proc. */
bool reading_status_bytes(const char *folder, const char *key, uint64_t *bytes);
/* Counts transparent and hugetlb pages. It walks the page tables, so keep it out of timed code. */
bool reading_huge_page_bytes(const char *folder, uint64_t *bytes);
bool reading_reset_peak_rss(const char *folder);
/* The least of MemAvailable and what this process's cgroups have left. */
bool reading_available_bytes(uint64_t *bytes);
/* How long the calling thread has been runnable without a CPU. */
bool reading_run_delay_ns(uint64_t *delay_ns);
/* Time that the hypervisor has taken from these CPUs, or from all if `count` is 0. A CPU that is
 * listed twice counts once. The kernel reports it in steps of 10 ms. */
bool reading_steal_ns(const unsigned *cpus, size_t count, uint64_t *steal_ns);
/* Stores up to `capacity` ids of this process's threads, and returns how many it stored. */
size_t reading_thread_ids(pid_t *ids, size_t capacity);
/* The size of that CPU's L2 cache over the number of cores that share it. */
bool reading_l2_share_bytes(unsigned cpu, uint64_t *bytes);

/* These variants find /proc and /sys under `root`. */
bool reading_available_bytes_under(const char *root, uint64_t *bytes);
bool reading_steal_ns_under(const char *root, const unsigned *cpus, size_t count,
                            uint64_t *steal_ns);
bool reading_l2_share_bytes_under(const char *root, unsigned cpu, uint64_t *bytes);
