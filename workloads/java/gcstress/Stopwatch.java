package gcstress;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Times one mutator's iterations, in batches. The JIT's warm-up goes through it too. */
final class Stopwatch extends Padded {
    private static final long BATCHES_PER_CALL = 16;
    /** Null in a JVM that does not count what threads allocate. */
    private static final ThreadMXBean THREADS = allocationCounter();

    final Histogram latency = new Histogram();
    long startNs, endNs, iterations, strings, objects, deadlineMisses;
    /** This is negative if the JVM does not count allocation. */
    long allocatedBytes;

    private static ThreadMXBean allocationCounter() {
        Object bean = ManagementFactory.getThreadMXBean();
        boolean counts =
                bean instanceof ThreadMXBean
                        && ((ThreadMXBean) bean).isThreadAllocatedMemorySupported()
                        && ((ThreadMXBean) bean).isThreadAllocatedMemoryEnabled();
        return counts ? (ThreadMXBean) bean : null;
    }

    private static long allocatedSoFar() {
        return THREADS.getThreadAllocatedBytes(Thread.currentThread().getId());
    }

    private long timeBatch(Runner runner, long count, long fromNs) {
        runner.iterate(count);
        long nowNs = System.nanoTime();
        latency.add(nowNs - fromNs);
        return nowNs;
    }

    /** This method is short, so the JIT compiles it whole rather than by on-stack replacement. */
    private long timeBatches(Runner runner, long count, long batch, long fromNs) {
        long nowNs = fromNs;
        for (long left = count; left > 0; left -= batch) {
            nowNs = timeBatch(runner, Math.min(left, batch), nowNs);
        }
        return nowNs;
    }

    /** Misses are counted without a branch, since the first miss would deoptimise compiled code. */
    private long timeArrivals(Runner runner, Arrivals arrivals, long first, long end) {
        long nowNs = 0;
        for (long i = first; i < end; i++) {
            long dueNs = arrivals.dueNs(startNs, i);
            Arrivals.await(dueNs);
            nowNs = timeBatch(runner, 1, dueNs);
            deadlineMisses += (arrivals.deadlineNs - (nowNs - dueNs)) >>> 63;
        }
        return nowNs;
    }

    /** If `arrivals` is null, the iterations run at full speed. */
    void measure(Runner runner, long count, long batch, Arrivals arrivals) {
        final long stretch = BATCHES_PER_CALL * batch;
        iterations = count;
        deadlineMisses = 0;
        strings = -runner.strings;
        objects = -runner.objects;
        long before = THREADS == null ? 0 : allocatedSoFar();
        long nowNs = startNs = System.nanoTime();
        for (long left = count; left > 0; left -= stretch) {
            long part = Math.min(left, stretch);
            nowNs =
                    arrivals == null
                            ? timeBatches(runner, part, batch, nowNs)
                            : timeArrivals(runner, arrivals, count - left, count - left + part);
        }
        endNs = nowNs;
        allocatedBytes = THREADS == null ? -1 : allocatedSoFar() - before;
        strings += runner.strings;
        objects += runner.objects;
    }
}
