/* A library that is preloaded into a contender that takes turns. It makes the wall clocks stand
 * still while the process is stopped. All that the contender times is then in its own time, and so
 * is all that it steers by: a collector's quanta and pause goals, or an allocator's decay. */
#include "platforms/probes/clock.h"
#include "platforms/probes/turn.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>

/* An allocator may read the clock before this library's constructor has run. */
static int ask_kernel(clockid_t clock, struct timespec *now) {
    return (int)syscall(SYS_clock_gettime, clock, now);
}

static int (*real_gettime)(clockid_t clock, struct timespec *now) = ask_kernel;
static const _Atomic uint64_t never_stopped;
static const _Atomic uint64_t *stopped_ns = &never_stopped;

/* Where the file can't be mapped the clocks run on, which the driver notices. */
__attribute__((constructor)) static void start(void) {
    real_gettime = dlsym(RTLD_NEXT, "clock_gettime");
    const char *path = getenv(TURN_STOPPED_VARIABLE);
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    void *page = mmap(NULL, sizeof *stopped_ns, PROT_READ, MAP_SHARED, fd, 0);
    if (page != MAP_FAILED)
        stopped_ns = page;
    close(fd);
}

static struct timespec shifted(const struct timespec *time, int64_t by_ns) {
    const int64_t second_ns = (int64_t)NS_PER_S;
    int64_t ns = time->tv_nsec + by_ns, seconds = ns / second_ns - (ns % second_ns < 0);
    time_t sum = 0;
    if (__builtin_add_overflow(time->tv_sec, seconds, &sum))
        return *time;
    return (struct timespec){sum, ns - seconds * second_ns};
}

/* The clocks of other threads' and processes' CPU time have negative ids. */
static bool is_wall_clock(clockid_t clock) {
    return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    if (!is_wall_clock(clock_id))
        return real_gettime(clock_id, tp);
    /* A coarse clock lags by up to a tick, and so could run backwards after a stop. */
    if (clock_id == CLOCK_MONOTONIC_COARSE || clock_id == CLOCK_REALTIME_COARSE)
        clock_id = clock_id == CLOCK_MONOTONIC_COARSE ? CLOCK_MONOTONIC : CLOCK_REALTIME;
    /* The driver writes the sum only while every thread is stopped, so the stop orders the loads.
     * Two equal loads mean that no stop came between them. */
    uint64_t before_ns = 0;
    do {
        before_ns = atomic_load(stopped_ns);
        if (real_gettime(clock_id, tp) != 0)
            return -1;
    } while (before_ns != atomic_load(stopped_ns));
    *tp = shifted(tp, -(int64_t)before_ns);
    return 0;
}

int gettimeofday(struct timeval *restrict tv, void *restrict tz __attribute__((unused))) {
    uint64_t ns = clock_read_ns(CLOCK_REALTIME);
    *tv = (struct timeval){(time_t)(ns / NS_PER_S), (suseconds_t)(ns % NS_PER_S / 1000)};
    return 0;
}

/* The kernel's clocks run on, so a deadline in the contender's time must be put back into theirs.
 * Otherwise a thread that waits for one would spin. */

static struct timespec in_real_time(const struct timespec *deadline) {
    return shifted(deadline, (int64_t)atomic_load(stopped_ns));
}

/* Threads that race to fill the cache store the same address. On x86, dlsym of glibc before 2.36
 * finds an older version of pthread_cond_timedwait, which has another layout. */
static void *find_real(const char *name, void *_Atomic *cache) {
    if (!*cache)
        *cache = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") ?: dlsym(RTLD_NEXT, name);
    return *cache;
}

#define REAL(function, cache) ((__typeof__(function) *)find_real(#function, cache))

int pthread_cond_timedwait(pthread_cond_t *restrict cond, pthread_mutex_t *restrict mutex,
                           const struct timespec *restrict abstime) {
    static void *_Atomic cache;
    struct timespec real = in_real_time(abstime);
    return REAL(pthread_cond_timedwait, &cache)(cond, mutex, &real);
}

int pthread_cond_clockwait(pthread_cond_t *restrict cond, pthread_mutex_t *restrict mutex,
                           clockid_t clock_id, const struct timespec *restrict abstime) {
    static void *_Atomic cache;
    struct timespec real = in_real_time(abstime);
    return REAL(pthread_cond_clockwait, &cache)(cond, mutex, clock_id, &real);
}

int sem_timedwait(sem_t *restrict sem, const struct timespec *restrict abstime) {
    return sem_clockwait(sem, CLOCK_REALTIME, abstime);
}

int sem_clockwait(sem_t *restrict sem, clockid_t clock, const struct timespec *restrict abstime) {
    static void *_Atomic cache;
    struct timespec real = in_real_time(abstime);
    return REAL(sem_clockwait, &cache)(sem, clock, &real);
}

int clock_nanosleep(clockid_t clock_id, int flags, const struct timespec *req,
                    struct timespec *rem) {
    static void *_Atomic cache;
    bool is_deadline = (flags & TIMER_ABSTIME) && is_wall_clock(clock_id);
    struct timespec real = is_deadline ? in_real_time(req) : *req;
    return REAL(clock_nanosleep, &cache)(clock_id, flags, &real, rem);
}
