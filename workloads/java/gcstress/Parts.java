package gcstress;

/** What the apps are built from: blobs of words, and payloads, which are small trees of data. */
final class Parts {
    private static final int LEVELS = 4, BLOB_WORDS = 10, TWIGS = 1 << (LEVELS - 1);
    static final long PAYLOAD_BYTES =
            (2 * TWIGS - 1) * Logical.shape(2, 0)
                    + TWIGS * (Logical.STRING_BYTES + blobBytes(BLOB_WORDS));

    /** The lowest nodes hold a string and a blob, and the others two nodes. */
    static final class Payload {
        final Object left, right;

        Payload(Object left, Object right) {
            this.left = left;
            this.right = right;
        }
    }

    private Parts() {}

    static long blobBytes(long words) {
        return Logical.shape(0, words * Logical.WORD_BYTES);
    }

    static long[] blob(Runner self, int words, long first) {
        long[] blob = new long[words];
        for (int i = 0; i < words; i++) {
            blob[i] = first + i;
        }
        self.objects++;
        return blob;
    }

    static long last(long[] blob) {
        return blob[blob.length - 1];
    }

    static void digest(Runner self, long[] blob) {
        self.note(blob[0] * 3 + last(blob));
    }

    static String string(Runner self) {
        self.countStrings(1);
        return Text.from(self.nextRandom(), self.buffer);
    }

    static Payload payload(Runner self) {
        return payload(self, LEVELS);
    }

    private static Payload payload(Runner self, int levels) {
        self.objects++;
        return levels > 1
                ? new Payload(payload(self, levels - 1), payload(self, levels - 1))
                : new Payload(string(self), blob(self, BLOB_WORDS, self.random));
    }

    static void digest(Runner self, Payload node) {
        if (node.left instanceof Payload) {
            digest(self, (Payload) node.left);
            digest(self, (Payload) node.right);
        } else {
            self.noteString((String) node.left);
            digest(self, (long[]) node.right);
        }
    }
}
