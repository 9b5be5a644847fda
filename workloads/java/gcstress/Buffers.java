package gcstress;

/** Buffers of 16 bytes to 1M, mixed. */
final class Buffers extends Runner {
    private static final int LEAST_WORDS = 2, DOUBLINGS = 16, MEAN_BYTES_PER_DOUBLING = 12;
    private static final int LARGEST_FRACTION = 8, STRIDE_WORDS = 8;

    private final int doublings;
    private final long places, mostBytes;
    private Ring<long[]> kept;
    private long keptBytes;
    long[] newest;

    Buffers(Work work) {
        int count = DOUBLINGS;
        while (count > 1
                && LEAST_WORDS * Logical.WORD_BYTES << count > work.liveShare() / LARGEST_FRACTION) {
            count--;
        }
        doublings = count;
        long meanBytes = Parts.blobBytes(0) + MEAN_BYTES_PER_DOUBLING * (doublings + 1);
        places = Ring.lengthFor(work.liveShare(), meanBytes);
        mostBytes = places * meanBytes;
    }

    private long[] newBuffer() {
        long bits = nextRandom() | 1L << (64 - doublings);
        int least = LEAST_WORDS << Long.numberOfLeadingZeros(bits);
        long[] words = new long[least + (int) randomBelow(least)];
        for (int word = 0; word < words.length; word += STRIDE_WORDS) {
            words[word] = bits + word;
        }
        objects++;
        newest = words;
        return words;
    }

    private void retire(long[] words) {
        note(words[0] + (long) words.length * Logical.WORD_BYTES);
    }

    private void replace(long place, long[] words) {
        long[] dead = kept.get(place);
        kept.set(place, words);
        if (dead != null) {
            keptBytes -= Parts.blobBytes(dead.length);
            retire(dead);
        }
    }

    private void keepOne(long place) {
        long[] words = newBuffer();
        keptBytes += Parts.blobBytes(words.length);
        replace(place, words);
        while (keptBytes > mostBytes) {
            replace(randomBelow(places), null);
        }
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++) {
            retire(newBuffer());
            keepOne(randomBelow(places));
        }
    }

    @Override
    void begin() {
        kept = new Ring<>(this, places);
        for (long place = 0; place < places; place++) {
            keepOne(place);
        }
    }

    @Override
    void finish() {
        for (long place = 0; place < places; place++) {
            long[] words = kept.get(place);
            for (int word = 0; words != null && word < words.length; word += STRIDE_WORDS) {
                note(words[word]);
            }
        }
    }

    /** The kept buffers can grow to their limit, and one of the largest size comes on top. */
    @Override
    void holdPeak() {
        long words = (mostBytes - keptBytes) / Logical.WORD_BYTES + (LEAST_WORDS << doublings);
        newest = new long[Math.toIntExact(words)];
    }
}
