package gcstress;

/** The sizes that C objects have. They decide how much is kept alive, so the work is the same. */
final class Logical {
    static final int WORD_BYTES = 8;
    static final long STRING_BYTES = shape(0, Text.LENGTH);

    private Logical() {}

    static long shape(long slots, long bytes) {
        return WORD_BYTES * (1 + slots + (bytes + WORD_BYTES - 1) / WORD_BYTES);
    }
}
