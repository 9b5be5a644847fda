package gcstress;

/** A long table of references, in chunks, with a cursor that goes round it. */
final class Ring<T> extends Padded {
    private static final int CHUNK_BITS = 8, CHUNK_SLOTS = 1 << CHUNK_BITS;

    final long length;
    private final Object[][] spine;
    private long cursor;

    Ring(Runner self, long length) {
        this.length = length;
        spine = new Object[Math.toIntExact((length + CHUNK_SLOTS - 1) / CHUNK_SLOTS)][];
        for (int i = 0; i < spine.length; i++) {
            spine[i] = new Object[(int) Math.min(CHUNK_SLOTS, length - (long) i * CHUNK_SLOTS)];
        }
        self.objects += 1 + spine.length;
    }

    /** Returns how many entries of this logical size fit in `bytes` with their slots, or 1. */
    static long lengthFor(long bytes, long entryBytes) {
        return Math.max(1, bytes / (entryBytes + Logical.WORD_BYTES));
    }

    @SuppressWarnings("unchecked") // only set() stores
    T get(long index) {
        return (T) spine[(int) (index >>> CHUNK_BITS)][(int) index & (CHUNK_SLOTS - 1)];
    }

    void set(long index, T value) {
        spine[(int) (index >>> CHUNK_BITS)][(int) index & (CHUNK_SLOTS - 1)] = value;
    }

    long after(long index) {
        return index + 1 == length ? 0 : index + 1;
    }

    /** Moves the cursor to a random group of entries. The length is a multiple of `group`. */
    void aimAtRandom(Runner self, int group) {
        cursor = group * self.randomBelow(length / group);
    }

    /** Puts a value at the cursor, which moves on, and returns what was there. */
    T replace(T value) {
        T replaced = get(cursor);
        set(cursor, value);
        cursor = after(cursor);
        return replaced;
    }
}
