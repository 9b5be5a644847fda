/* Linked into a worker, this splits the CPU time of its pauses into what all threads may share and
 * what only the stopping thread does. The linker's --wrap sends the calls below through it. */
#include "gc/core/os.h"
#include "gc/core/world.h"
#include "harness/worker/trial.h"

#include <stdio.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker sets these names
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(gc_world_stop);
WRAP(gc_world_restart);
WRAP(gc_world_run);
WRAP(gc_world_run_parts);
WRAP(gc_heap_restart_statistics);
WRAP(trial_answer);

static uint64_t serial_ns, handshake_ns, serial_since_ns;
static _Atomic uint64_t shared_ns;

static uint64_t cpu_ns(void) {
    return gc_os_thread_cpu_ns(pthread_self());
}

bool __wrap_gc_world_stop(gc_mutator *self, uint64_t *requested_ns) {
    uint64_t start_ns = cpu_ns();
    if (!__real_gc_world_stop(self, requested_ns))
        return false;
    serial_since_ns = cpu_ns();
    handshake_ns += serial_since_ns - start_ns;
    return true;
}

void __wrap_gc_world_restart(gc_mutator *self) {
    uint64_t start_ns = cpu_ns();
    serial_ns += start_ns - serial_since_ns;
    __real_gc_world_restart(self);
    handshake_ns += cpu_ns() - start_ns; /* the next pause waits for this thread */
}

typedef struct timed {
    gc_task *task;
    gc_part *part;
    void *data;
} timed;

static void timed_task(gc_mutator *self, void *data, bool shared) {
    const timed *call = data;
    uint64_t start_ns = cpu_ns();
    call->task(self, call->data, shared);
    shared_ns += cpu_ns() - start_ns;
}

static void timed_part(void *data, size_t index) {
    const timed *call = data;
    uint64_t start_ns = cpu_ns();
    call->part(call->data, index);
    shared_ns += cpu_ns() - start_ns;
}

void __wrap_gc_world_run(gc_mutator *self, gc_task *task, void *data, gc_task_length length) {
    serial_ns += cpu_ns() - serial_since_ns;
    __real_gc_world_run(self, timed_task, &(timed){.task = task, .data = data}, length);
    serial_since_ns = cpu_ns();
}

void __wrap_gc_world_run_parts(gc_mutator *self, gc_part *part, void *data, size_t count,
                               gc_task_length length) {
    serial_ns += cpu_ns() - serial_since_ns;
    __real_gc_world_run_parts(self, timed_part, &(timed){.part = part, .data = data}, count,
                              length);
    serial_since_ns = cpu_ns();
}

void __wrap_gc_heap_restart_statistics(gc_heap *heap) {
    __real_gc_heap_restart_statistics(heap);
    shared_ns = serial_ns = handshake_ns = 0;
}

void __wrap_trial_answer(const trial *done) {
    printf("{\"serial_ns\": %zu, \"shared_ns\": %zu, \"handshake_ns\": %zu}\n", (size_t)serial_ns,
           (size_t)shared_ns, (size_t)handshake_ns);
    __real_trial_answer(done);
}
// NOLINTEND(bugprone-reserved-identifier)
