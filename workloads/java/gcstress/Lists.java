package gcstress;

import java.util.ArrayList;

/** An ArrayList of strings: room for ten at first, and half as many again when full. */
final class Lists extends Structure.Plain<ArrayList<String>> {
    static final Lists KIND = new Lists();
    private static final int FIRST_CAPACITY = 10;

    @Override
    long keptBytes(long items) {
        long capacity = FIRST_CAPACITY;
        while (capacity < items) {
            capacity += capacity / 2;
        }
        return Logical.shape(1, 8) + Logical.shape(capacity, 0) + items * Logical.STRING_BYTES;
    }

    @Override
    ArrayList<String> create(Runner self, int items) {
        self.objects += 2;
        return new ArrayList<>(FIRST_CAPACITY);
    }

    @Override
    void refill(Runner self, ArrayList<String> list, int items) {
        long random = self.random;
        byte[] buffer = self.buffer;
        for (int i = 0; i < items; i++) {
            random = Runner.after(random);
            list.add(Text.from(random, buffer));
        }
        self.random = random;
        self.countStrings(items);
    }

    @Override
    void fill(Runner self, ArrayList<String> list, int items) {
        refill(self, list, items);
        for (int capacity = FIRST_CAPACITY; capacity < items; capacity += capacity >> 1) {
            self.objects++;
        }
    }

    @Override
    void sample(Runner self, ArrayList<String> list) {
        self.note(list.size());
        if (!list.isEmpty()) {
            self.noteString(list.get(list.size() - 1));
        }
    }

    @Override
    void digest(Runner self, ArrayList<String> list) {
        self.note(list.size());
        for (String string : list) {
            self.noteString(string);
        }
    }

    @Override
    void clear(ArrayList<String> list) {
        list.clear();
    }
}
