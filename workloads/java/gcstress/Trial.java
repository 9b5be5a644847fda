package gcstress;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.IntConsumer;

/**
 * The JVM's side of a trial. The worker pins and counts the threads from outside.
 *
 * <pre>be pinned | warm the JIT | build the live set | warm up | measure | checksum</pre>
 */
final class Trial {
    /** This live size gives rings of many chunks, and is small enough to rebuild in each round. */
    private static final long REHEARSAL_LIVE_BYTES = 256 << 10;
    /** A few iterations are rehearsed slowly, so that the JIT has seen a thread wait. */
    private static final long WAITS_REHEARSED = 16;
    private static final long WAITING_RATE = 2000;

    private final Work work;
    private final Crew crew;
    private final Runner[] runners;
    private final Stopwatch[] watches;

    Trial(Work work) {
        this.work = work;
        crew = new Crew(work.threads());
        runners = new Runner[work.threads()];
        watches = new Stopwatch[work.threads()];
    }

    private static long usedBytes() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory();
    }

    private static String ownTask() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/thread-self")).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void introduceThreads() {
        String[] tasks = new String[runners.length];
        crew.each(i -> tasks[i] = Worker.quote(ownTask()));
        Worker.ask("threads", "\"tasks\":[" + String.join(",", tasks) + "]");
        crew.each(i -> watches[i] = new Stopwatch());
    }

    private void begin(Work what) {
        Arrays.fill(runners, null);
        crew.each(
                i -> {
                    Runner.create(what, runners, i);
                    runners[i].begin();
                });
    }

    private IntConsumer measuring(Work what) {
        long batch = what.number("batch");
        long[] counts = new long[runners.length];
        Arrays.setAll(counts, i -> what.share("count", i));
        Arrivals[] arrivals = new Arrivals[runners.length];
        Arrays.setAll(arrivals, i -> what.isPaced() ? new Arrivals(what, i) : null);
        crew.each(i -> watches[i].latency.clear());
        return i -> watches[i].measure(runners[i], counts[i], batch, arrivals[i]);
    }

    /** Warms up the JIT on similar work with other seeds, until the worker sees it fall idle. */
    private void rehearse() {
        Work small =
                work.with("live", Math.min(work.number("live"), REHEARSAL_LIVE_BYTES))
                        .with("count", work.number("rehearsal"))
                        .with("rehearsing", 1);
        for (long round = 0; Worker.ask("rehearse", ""); round++) {
            begin(small.with("seed", ~work.number("seed") + round));
            crew.each(measuring(small.isPaced() ? small.with("rate", Long.MAX_VALUE) : small));
            if (small.isPaced()) {
                crew.each(
                        measuring(
                                small.with("count", WAITS_REHEARSED * work.threads())
                                        .with("rate", WAITING_RATE * work.threads())));
            }
        }
        if (runners[0] != null) {
            Arrays.fill(runners, null);
            System.gc();
            Finalized.takeSum();
        }
    }

    void run() {
        introduceThreads();
        rehearse();
        begin(work);
        crew.each(i -> runners[i].iterate(work.share("warmup", i)));

        IntConsumer measure = measuring(work);
        Worker.ask("start", "");
        long usedBefore = usedBytes();
        crew.each(measure);
        long usedAfter = usedBytes();
        Worker.ask("stop", "");

        crew.each(i -> runners[i].finish());
        long checksum = Runner.checksumOf(runners);
        Arrays.fill(runners, null);
        checksum += Finalized.takeSum();
        Worker.tell("result", totals(checksum) + ",\"heap_growth_bytes\":" + (usedAfter - usedBefore));
    }

    private String totals(long checksum) {
        StringJoiner mutators = new StringJoiner(",", "[", "]");
        long maxNs = 0;
        for (Stopwatch watch : watches) {
            mutators.add(
                    "{\"start_ns\":" + watch.startNs
                            + ",\"end_ns\":" + watch.endNs
                            + ",\"iterations\":" + watch.iterations
                            + ",\"strings\":" + watch.strings
                            + ",\"objects\":" + watch.objects
                            + ",\"deadline_misses\":" + watch.deadlineMisses
                            + ",\"allocated_bytes\":" + watch.allocatedBytes
                            + "}");
            maxNs = Math.max(maxNs, watch.latency.maxNs);
        }
        return "\"checksum\":" + checksum
                + ",\"mutators\":" + mutators
                + ",\"latency_max_ns\":" + maxNs
                + ",\"latency\":" + buckets(Histogram.bucket(maxNs));
    }

    /** Pairs of a bucket and its count. */
    private String buckets(int last) {
        StringJoiner pairs = new StringJoiner(",", "[", "]");
        for (int bucket = 0; bucket <= last; bucket++) {
            long count = 0;
            for (Stopwatch watch : watches) {
                count += watch.latency.count(bucket);
            }
            if (count > 0) {
                pairs.add("[" + bucket + "," + count + "]");
            }
        }
        return pairs.toString();
    }

    /** Measures the peak live size. The JVM's own objects count, since the heap must hold them. */
    void weigh() {
        introduceThreads();
        begin(work);
        crew.each(i -> runners[i].holdPeak());
        System.gc();
        long bytes = usedBytes();
        Worker.tell("result", "\"live_bytes\":" + bytes);
    }
}
