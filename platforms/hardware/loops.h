/* The timed loops of the probes. Each runs on the calling thread, and gives the median of several
 * short timings, so that an interruption does not count. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LINE_BYTES = 64, MOST_CHAINS = 32 };

double loop_clock_hz(void);
/* Spins for a while, and returns the share of that time in which the thread ran. */
double loop_cpu_share(void);

/* Returns NULL if the system refuses. The memory is untouched, and aligned for huge pages. */
char *loop_map(size_t bytes, bool huge_pages);
/* Touches each page, and returns the time for one. */
double loop_touch_ns(char *memory, size_t bytes);

/* Links all the lines into one cycle, in an order that no prefetcher follows. `bytes` is a power of
 * two. */
void loop_link(char *memory, size_t bytes);
/* Follows that many independent chains at once, and returns the time for each load. */
double loop_chase_ns(char *memory, size_t bytes, unsigned chains);

typedef enum { STREAM_READ, STREAM_WRITE, STREAM_COPY, STREAM_KINDS } StreamKind;
/* Goes round the memory for a fixed time. A byte that is copied counts once. */
double loop_stream_bytes_per_s(char *memory, size_t bytes, StreamKind kind);

/* Two threads, with the sides 0 and 1, pass a counter back and forth. Side 0 returns the time for
 * one pass, and the other 0. The counter starts at 0. */
double loop_pass_line_ns(_Atomic uint64_t *counter, unsigned side);
