/* A trial on one thread with nothing recorded: no listener, counters, latencies or samples. It
 * takes a worker's KEY=VALUE words, and prints its seconds and checksum. */
#include "harness/worker/request.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/turn.h"
#include "workloads/catalog.h"

#include <inttypes.h>
#include <stdio.h>

static request asked;

static void *run(void *heap) {
    static runner self;
    const work *w = &asked.work;
    runner_init(&self, w, 0, gc_attach(heap));
    self.releases.countdown = UINT64_MAX;
    gc_pretouch(self.mutator);
    w->workload->begin(&self);
    w->workload->iterate(&self, w->warmup);
    turn_await_rivals();
    uint64_t start_ns = clock_now_ns();
    w->workload->iterate(&self, w->count);
    uint64_t end_ns = clock_now_ns();
    turn_await_rivals();
    w->workload->finish(&self);
    printf("%.9f %016" PRIx64 "\n", (double)(end_ns - start_ns) / 1e9, runners_checksum(&self, 1));
    return NULL;
}

int main(int argc, char **argv) {
    request_parse(&asked, argv + (argc > 0));
    if (!asked.gc.collector || !asked.work.workload)
        return 2;
    asked.gc.cpus = 1;
    pthread_t thread;
    return pthread_create(&thread, NULL, run, gc_heap_create(&asked.gc)) != 0 ||
           pthread_join(thread, NULL) != 0;
}
