package gcstress;

import java.util.concurrent.locks.LockSupport;

/** A fixed schedule of iterations for one mutator, as in harness/worker/arrivals.c. */
final class Arrivals {
    /** A sleep may end late, which would count as latency, so a wait ends with a spin. */
    private static final long SPIN_NS = 300_000;

    final long deadlineNs;
    private final double firstNs;
    private final double periodNs;

    Arrivals(Work work, int index) {
        boolean weak = work.text("scaling").equals("weak");
        periodNs = 1e9 / work.number("rate") * (weak ? 1 : work.threads());
        firstNs = periodNs * index / work.threads();
        deadlineNs = work.text("deadline") == null ? Long.MAX_VALUE : work.number("deadline");
    }

    long dueNs(long startNs, long iteration) {
        return startNs + (long) (firstNs + iteration * periodNs);
    }

    static void await(long dueNs) {
        for (long leftNs; (leftNs = dueNs - System.nanoTime()) > 0; ) {
            if (leftNs > SPIN_NS) {
                LockSupport.parkNanos(leftNs - SPIN_NS);
            }
        }
    }
}
