/* A contender's side of taking turns. harness/base/turns.h describes the driver's. */
#pragma once

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* The variables that the driver sets: the library of platforms/turn_clock/, and the file in which
 * that finds how many nanoseconds the process has spent stopped, as one uint64_t. */
#define TURN_CLOCK_VARIABLE "GCSTRESS_TURN_CLOCK"
#define TURN_STOPPED_VARIABLE "GCSTRESS_TURN_STOPPED"
/* The descriptor of a socket to the driver. */
enum { TURN_FD = 98 };

/* Call this just before the measured interval and just after it. It waits until every contender has
 * come as far, and does nothing in a process that is not taking turns. */
static inline void turn_await_rivals(void) {
    char byte = 0;
    if (!getenv(TURN_STOPPED_VARIABLE) || write(TURN_FD, &byte, 1) != 1)
        return;
    while (read(TURN_FD, &byte, 1) < 0 && errno == EINTR)
        continue;
}
