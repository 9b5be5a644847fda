/* A load that comes and goes, like a build or a browser: it spins and sleeps in turn, each for a
 * random time with a mean of 200 ms, until it is killed.
 *
 * Usage: bursts SEED */
#include "platforms/probes/clock.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define MEAN_US 200000

static useconds_t draw_us(void) {
    return (useconds_t)(-MEAN_US * log(1 - drand48()));
}

int main(int argc, char **argv) {
    srand48(argc > 1 ? strtol(argv[1], NULL, 10) : 0);
    for (;;) {
        for (uint64_t end_ns = clock_now_ns() + 1000 * (uint64_t)draw_us();
             clock_now_ns() < end_ns;)
            continue;
        usleep(draw_us());
    }
}
