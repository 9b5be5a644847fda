#include "platforms/hardware/loops.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platforms/probes/clock.h"

enum { TIMINGS = 7, NS_PER_MS = 1000 * 1000 };

/* The compiler must take the value to have changed, and so can neither drop nor merge its uses. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

static int by_value(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

/* An addition of two registers takes one cycle on every core. Recent Intel cores fold the addition
 * of a constant into none. The first timings let the frequency rise. */
double loop_clock_hz(void) {
    enum { ROUNDS = 40000, ADDITIONS = 64, COUNT = 101 };
    double hz[COUNT];
    uint64_t sum = 0, step = 1;
    OPAQUE(step);
    for (int timing = -COUNT / 2; timing < COUNT; timing++) {
        uint64_t start_ns = clock_now_ns();
        for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 64
            for (int i = 0; i < ADDITIONS; i++) {
                sum += step;
                OPAQUE(sum);
            }
        }
        hz[MAX(timing, 0)] = (double)ROUNDS * ADDITIONS * 1e9 / (double)(clock_now_ns() - start_ns);
    }
    return median(hz, COUNT);
}

/* The time is three of the usual periods of a CPU quota. */
double loop_cpu_share(void) {
    const uint64_t length_ns = UINT64_C(300) * NS_PER_MS, longest_step_ns = 50000;
    uint64_t start_ns = clock_now_ns(), last_ns = start_ns, ran_ns = 0;
    while (last_ns - start_ns < length_ns) {
        uint64_t step_ns = clock_now_ns() - last_ns;
        ran_ns += step_ns <= longest_step_ns ? step_ns : 0;
        last_ns += step_ns;
    }
    return (double)ran_ns / (double)(last_ns - start_ns);
}

char *loop_map(size_t bytes, bool huge_pages) {
    const size_t alignment = 2 << 20;
    char *room =
        mmap(NULL, bytes + alignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    size_t skipped = -(uintptr_t)room % alignment;
    munmap(room, skipped);
    munmap(room + skipped + bytes, alignment - skipped);
    madvise(room + skipped, bytes, huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return room + skipped;
}

double loop_touch_ns(char *memory, size_t bytes) {
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    uint64_t start_ns = clock_now_ns();
    for (size_t at = 0; at < bytes; at += page_bytes)
        ((volatile char *)memory)[at] = 1;
    return (double)(clock_now_ns() - start_ns) * (double)page_bytes / (double)bytes;
}

/* The lines are visited in the order of scramble(0), scramble(1) and so on. Both this and its
 * inverse are cheap, so the links can be written in the order of the addresses. */
typedef struct {
    uint64_t mask;
    unsigned shift; /* at least half the bits, which makes the shift its own inverse */
} Order;

#define MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)
#define ITS_INVERSE UINT64_C(0xf1de83e19937733d)
G_STATIC_ASSERT(MULTIPLIER *ITS_INVERSE == 1);

static Order order_of(size_t bytes) {
    uint64_t lines = bytes / LINE_BYTES;
    return (Order){lines - 1, ((unsigned)__builtin_ctzll(lines) + 1) / 2};
}

static uint64_t scramble(Order order, uint64_t index, uint64_t multiplier) {
    index = index * multiplier & order.mask;
    index ^= index >> order.shift;
    index = index * multiplier & order.mask;
    index ^= index >> order.shift;
    return index * multiplier & order.mask;
}

void loop_link(char *memory, size_t bytes) {
    Order order = order_of(bytes);
    for (uint64_t line = 0; line <= order.mask; line++) {
        uint64_t next = scramble(order, scramble(order, line, ITS_INVERSE) + 1, MULTIPLIER);
        *(char **)(void *)(memory + line * LINE_BYTES) = memory + next * LINE_BYTES;
    }
}

static inline __attribute__((always_inline)) void follow(char **at, unsigned chains,
                                                         uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
#pragma GCC unroll 32
        for (unsigned chain = 0; chain < chains; chain++) {
            at[chain] = *(char **)(void *)at[chain];
            OPAQUE(at[chain]);
        }
    }
}

/* Each call starts at another place in the cycle, since the last one's lines are in the caches.
 * What may fit in a cache is first walked once, so that the cache holds what it can. */
double loop_chase_ns(char *memory, size_t bytes, unsigned chains) {
    enum { WARMING = 2, LOADS = 64 * 1024, LARGEST_CACHE_BYTES = 64 << 20 };
    static _Atomic uint64_t calls;
    Order order = order_of(bytes);
    uint64_t first = calls++ * (WARMING + TIMINGS) * LOADS, steps = LOADS / chains;
    char *at[MOST_CHAINS];
    if (bytes <= LARGEST_CACHE_BYTES)
        for (uint64_t index = first; index < first + 2 * (order.mask + 1); index++)
            (void)*(char *volatile *)(void *)(memory +
                                              scramble(order, index, MULTIPLIER) * LINE_BYTES);
    for (unsigned chain = 0; chain < chains; chain++)
        at[chain] = memory +
                    scramble(order, first + chain * (order.mask / chains), MULTIPLIER) * LINE_BYTES;
    double ns[TIMINGS];
    /* The first timings bring the page tables into the caches. */
    for (int timing = -WARMING; timing < TIMINGS; timing++) {
        char *lone = at[0]; /* It stays in a register, so that no store lengthens the chain. */
        uint64_t start_ns = clock_now_ns();
        if (chains == 1)
            follow(&lone, 1, steps);
        else
            follow(at, chains, steps);
        ns[MAX(timing, 0)] = (double)(clock_now_ns() - start_ns) / (double)(steps * chains);
        at[0] = chains == 1 ? lone : at[0];
    }
    return median(ns, TIMINGS);
}

typedef uint64_t Pair __attribute__((vector_size(16), may_alias));

static void read_all(const char *memory, size_t bytes) {
    Pair sums[4] = {{0}};
    for (const Pair *at = (const Pair *)(const void *)memory; (const char *)at < memory + bytes;
         at += 4) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            sums[i] ^= at[i];
    }
    Pair all = sums[0] ^ sums[1] ^ sums[2] ^ sums[3];
    uint64_t sum = all[0] ^ all[1];
    OPAQUE(sum);
}

/* These are ordinary stores, as an allocator's are, and not those of memset that bypass the caches.
 */
static void write_all(char *memory, size_t bytes) {
    for (volatile Pair *at = (Pair *)(void *)memory; (char *)at < memory + bytes; at += 4) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            at[i] = (Pair){1, 2};
    }
}

/* Threads that run side by side must overlap, so each runs for the same time. The pieces are small
 * enough for memcpy to use the caches, as a collector's copying does. */
double loop_stream_bytes_per_s(char *memory, size_t bytes, StreamKind kind) {
    enum { PIECE_BYTES = 256 * 1024, TIMING_NS = 15 * NS_PER_MS };
    size_t span = kind == STREAM_COPY ? bytes / 2 / PIECE_BYTES * PIECE_BYTES
                                      : bytes / PIECE_BYTES * PIECE_BYTES,
           at = 0;
    double rates[TIMINGS];
    for (int timing = 0; timing < TIMINGS; timing++) {
        uint64_t start_ns = clock_now_ns(), elapsed_ns = 0, done_bytes = 0;
        for (; elapsed_ns < TIMING_NS; elapsed_ns = clock_now_ns() - start_ns) {
            if (kind == STREAM_READ)
                read_all(memory + at, PIECE_BYTES);
            else if (kind == STREAM_WRITE)
                write_all(memory + at, PIECE_BYTES);
            else
                memcpy(memory + span + at, memory + at, PIECE_BYTES);
            at = (at + PIECE_BYTES) % span;
            done_bytes += PIECE_BYTES;
        }
        rates[timing] = (double)done_bytes * 1e9 / (double)elapsed_ns;
    }
    return median(rates, TIMINGS);
}

/* Each release pairs with the other side's acquire. Side 0 ends the game with the largest value,
 * and does so early if the two threads don't get their CPUs at the same time. */
double loop_pass_line_ns(_Atomic uint64_t *counter, unsigned side) {
    enum { TRIPS = 1000, COUNT = 51, MOST_NS = 200 * NS_PER_MS };
    if (side == 1) {
        for (uint64_t seen;
             (seen = atomic_load_explicit(counter, memory_order_acquire)) != UINT64_MAX;)
            if (seen % 2 == 1)
                atomic_store_explicit(counter, seen + 1, memory_order_release);
        return 0;
    }
    double ns[COUNT];
    size_t count = 0;
    for (uint64_t next = 1, end_ns = clock_now_ns() + MOST_NS;
         count == 0 || (count < COUNT && clock_now_ns() < end_ns);) {
        uint64_t start_ns = clock_now_ns(), trips = 0;
        do {
            atomic_store_explicit(counter, next, memory_order_release);
            while (atomic_load_explicit(counter, memory_order_acquire) == next)
                continue;
            next += 2;
        } while (++trips < TRIPS && (trips % 32 || clock_now_ns() < end_ns));
        ns[count++] = (double)(clock_now_ns() - start_ns) / (2.0 * (double)trips);
    }
    atomic_store_explicit(counter, UINT64_MAX, memory_order_release);
    return median(ns, count);
}
