package gcstress;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/** The buckets of harness/worker/histogram.h, kept outside the heap under test. */
final class Histogram extends Padded {
    private static final int PRECISION_BITS = 7;
    private static final int BUCKETS = (Long.SIZE - PRECISION_BITS + 1) << PRECISION_BITS;

    private final LongBuffer counts =
            ByteBuffer.allocateDirect(BUCKETS * Long.BYTES)
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer();
    long maxNs;

    static int bucket(long ns) {
        int shift = 63 - PRECISION_BITS - Long.numberOfLeadingZeros(ns | 1 << PRECISION_BITS);
        return (shift << PRECISION_BITS) + (int) (ns >>> shift);
    }

    void add(long ns) {
        int bucket = bucket(ns);
        counts.put(bucket, counts.get(bucket) + 1);
        maxNs = Math.max(maxNs, ns);
    }

    long count(int bucket) {
        return counts.get(bucket);
    }

    void clear() {
        for (int bucket = bucket(maxNs); bucket >= 0; bucket--) {
            counts.put(bucket, 0);
        }
        maxNs = 0;
    }
}
