package gcstress;

import java.lang.reflect.Array;

/** Arrays of 64K to 16M in logical size, of numbers and of strings by turns. */
final class Large extends Runner {
    private static final int MIN_WORDS = (64 << 10) / Logical.WORD_BYTES;
    private static final int DOUBLINGS = 8, STRIDE_WORDS = 512;

    private final long liveBytes;
    private Ring<Object> kept; // of long[] and String[]
    private long oldest, keptBytes, step;

    Large(Work work) {
        liveBytes = work.liveShare();
    }

    private void noteElement(Object array, int index) {
        if (array instanceof String[]) {
            noteString(((String[]) array)[index]);
        } else {
            note(((long[]) array)[index]);
        }
    }

    private void dropOldest() {
        Object array = kept.get(oldest);
        kept.set(oldest, null);
        oldest = kept.after(oldest);
        int words = Array.getLength(array);
        keptBytes -= (long) words * Logical.WORD_BYTES;
        note(words);
        noteElement(array, (words - 1) / STRIDE_WORDS * STRIDE_WORDS);
    }

    private String[] ofStrings(int words) {
        String[] array = new String[words];
        for (int i = 0; i < words; i += STRIDE_WORDS) {
            array[i] = Text.from(nextRandom(), buffer);
            countStrings(1);
        }
        return array;
    }

    private long[] ofNumbers(int words) {
        long[] array = new long[words];
        for (int i = 0; i < words; i += STRIDE_WORDS) {
            array[i] = nextRandom();
        }
        return array;
    }

    /** Returns whether older arrays had to die to make room for the new one. */
    private boolean addArray() {
        int leastWords = MIN_WORDS << randomBelow(DOUBLINGS);
        int words = leastWords + (int) randomBelow(leastWords);
        long bytes = (long) words * Logical.WORD_BYTES;
        boolean full = keptBytes + bytes > liveBytes;
        while (keptBytes > 0 && keptBytes + bytes > liveBytes) {
            dropOldest();
        }
        kept.replace(step++ % 2 == 1 ? ofStrings(words) : ofNumbers(words));
        keptBytes += bytes;
        objects++;
        return full;
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++) {
            addArray();
        }
    }

    @Override
    void begin() {
        kept = new Ring<>(this, liveBytes / (MIN_WORDS * Logical.WORD_BYTES) + 2);
        for (boolean full = false; !full; ) {
            full = addArray();
        }
    }

    @Override
    void finish() {
        for (long i = 0; i < kept.length; i++) {
            Object array = kept.get(i);
            if (array == null) {
                continue;
            }
            int words = Array.getLength(array);
            note(words);
            for (int index = 0; index < words; index += STRIDE_WORDS) {
                noteElement(array, index);
            }
        }
    }

    /** Sizes are random, so this holds the worst case, as in C: a full set of number arrays. */
    @Override
    void holdPeak() {
        kept = new Ring<>(this, Math.max(kept.length - 2, 1 << DOUBLINGS));
        for (long i = 0; i < kept.length; i++) {
            kept.set(i, new long[MIN_WORDS]);
        }
    }
}
