#include "gc/core/signal.h"

#include "gc/core/os.h"

/* This spin outlasts a typical minor collection. A sleep and a wake-up cost about as much. */
#define SPIN_NS 200000
enum { SPINS_PER_CLOCK_READ = 64 };

void gc_signal_await(gc_signal *signal, uint32_t seen, bool spin) {
    uint64_t deadline_ns = 0;
    for (unsigned turns = 0; spin;) {
        if (atomic_load(&signal->value) != seen)
            return;
        gc_os_spin(&turns);
        if (turns == SPINS_PER_CLOCK_READ)
            deadline_ns = gc_os_now_ns() + SPIN_NS;
        else if (turns % SPINS_PER_CLOCK_READ == 0)
            spin = gc_os_now_ns() < deadline_ns;
    }
    /* Pairs with wake(): either it sees this sleeper, or the kernel sees the new value. */
    atomic_fetch_add(&signal->sleepers, 1);
    gc_os_sleep(&signal->value, seen);
    atomic_fetch_sub(&signal->sleepers, 1);
}

static void wake(gc_signal *signal, unsigned threads) {
    if (threads > 0 && atomic_load(&signal->sleepers) > 0)
        gc_os_wake(&signal->value, threads);
}

void gc_signal_set(gc_signal *signal, uint32_t value, unsigned wake_threads) {
    atomic_store(&signal->value, value);
    wake(signal, wake_threads);
}

void gc_signal_advance(gc_signal *signal, unsigned wake_threads) {
    atomic_fetch_add(&signal->value, 1);
    wake(signal, wake_threads);
}
