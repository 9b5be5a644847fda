/* A word that threads wait on. They spin first, since most pauses are shorter than a sleep. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct gc_signal {
    _Atomic uint32_t value;
    _Atomic uint32_t sleepers;
} gc_signal;

/* Waits while the value is `seen`. It may return sooner. */
void gc_signal_await(gc_signal *signal, uint32_t seen, bool spin);
/* Both are sequentially consistent, and wake up to `wake_threads` sleeping threads. */
void gc_signal_set(gc_signal *signal, uint32_t value, unsigned wake_threads);
void gc_signal_advance(gc_signal *signal, unsigned wake_threads);
