#include "gc/core/os.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SPINS_PER_YIELD = 1024 };

void *gc_os_map(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void gc_os_unmap(void *memory, size_t bytes) {
    if (memory)
        munmap(memory, bytes);
}

void gc_os_prefer_huge_pages(void *memory, size_t bytes) {
    madvise(memory, bytes, MADV_HUGEPAGE);
}

size_t gc_os_page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static uint64_t read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t gc_os_now_ns(void) {
    return read_ns(CLOCK_MONOTONIC);
}

uint64_t gc_os_thread_cpu_ns(pthread_t thread) {
    clockid_t clock;
    pthread_getcpuclockid(thread, &clock);
    return read_ns(clock);
}

void gc_os_sleep(_Atomic uint32_t *word, uint32_t seen) {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
}

void gc_os_wake(_Atomic uint32_t *word, unsigned threads) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, threads, NULL, NULL, 0);
}

void gc_os_spin(unsigned *turns) {
    if (++*turns % SPINS_PER_YIELD == 0)
        sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}
