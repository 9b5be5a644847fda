package gcstress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Makes and hashes strings as workloads/core/text.h does. The two deprecated methods are the only
 * ones that copy Latin-1 bytes with no charset lookup and no temporary object.
 */
@SuppressWarnings("deprecation")
final class Text {
    static final int LENGTH = 17;

    private static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long PREFIX = 0x302d676e69727473L; // "string-0"
    private static final int POINT = 54;
    private static final long FRACTION = (1L << POINT) - 1;
    /** The characters start here in a buffer, to avoid false sharing: see Padded. */
    private static final int START = 128;
    /** The table's size is a power of two, so that a mask replaces the bounds check. */
    private static final int TRIPLE_SLOTS = 1024;

    private static final int[] TRIPLES = new int[TRIPLE_SLOTS];

    static {
        for (int n = 0; n < 1000; n++) {
            TRIPLES[n] = ('0' + n / 100) | ('0' + n / 10 % 10) << 8 | ('0' + n % 10) << 16;
        }
    }

    private Text() {}

    static byte[] newBuffer() {
        return new byte[START + 3 * Long.BYTES];
    }

    private static long triple(long scaled) {
        return TRIPLES[(int) (scaled >>> POINT) & (TRIPLE_SLOTS - 1)];
    }

    static String from(long random, byte[] buffer) {
        long first = (random >>> (Long.SIZE - POINT)) * 10;
        long second = (first & FRACTION) * 1000;
        long third = (second & FRACTION) * 1000;
        long last = triple((third & FRACTION) * 1000);
        WORDS.set(buffer, START, PREFIX + (first >>> POINT << 56));
        WORDS.set(buffer, START + 8, triple(second) | triple(third) << 24 | last << 48);
        buffer[START + 16] = (byte) (last >>> 16);
        return new String(buffer, 0, START, LENGTH);
    }

    static long hash(String string, byte[] buffer) {
        string.getBytes(0, LENGTH, buffer, START);
        return (long) WORDS.get(buffer, START)
                + (long) WORDS.get(buffer, START + 8) * 31
                + buffer[START + 16] * 961L;
    }
}
