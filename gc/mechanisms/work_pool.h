/* Balances a trace between threads: a busy one gives half of its stack away when others idle. */
#pragma once

#include "gc/mutator.h"

/* The unit of tracing work: slots that are yet to be visited. */
typedef struct gc_slot_range {
    gc_ref *next, *end;
} gc_slot_range;

typedef struct gc_work_pool {
    _Alignas(GC_CACHE_LINE_BYTES) _Atomic uint32_t busy;
    _Atomic uint32_t idle;
    _Atomic bool stocked;
    pthread_mutex_t lock; /* guards `ranges`, and publishes the objects that they lead to */
    gc_buffer ranges;
} gc_work_pool;

void gc_pool_join(gc_mutator *self);
/* Gives work away, if anyone is waiting for it. */
void gc_pool_offer(gc_mutator *self);
/* With an empty stack: waits for more work. False once the trace is over. */
bool gc_pool_refill(gc_mutator *self);
