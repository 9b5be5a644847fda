package gcstress;

import java.util.Arrays;

/** A fixed array of strings. */
final class StringArrays extends Structure.Plain<String[]> {
    static final StringArrays KIND = new StringArrays();

    @Override
    long keptBytes(long items) {
        return Logical.shape(items, 0) + items * Logical.STRING_BYTES;
    }

    @Override
    String[] create(Runner self, int items) {
        self.objects++;
        return new String[items];
    }

    @Override
    void fill(Runner self, String[] array, int items) {
        long random = self.random;
        byte[] buffer = self.buffer;
        for (int i = 0; i < items; i++) {
            random = Runner.after(random);
            array[i] = Text.from(random, buffer);
        }
        self.random = random;
        self.countStrings(items);
    }

    @Override
    void sample(Runner self, String[] array) {
        self.note(array.length);
        if (array.length > 0) {
            self.noteString(array[array.length - 1]);
        }
    }

    @Override
    void digest(Runner self, String[] array) {
        self.note(array.length);
        for (String string : array) {
            self.noteString(string);
        }
    }

    @Override
    void clear(String[] array) {
        Arrays.fill(array, null);
    }
}
