package gcstress;

import java.util.TreeMap;

/** A TreeMap from string keys to string values. */
final class TreeMaps extends Structure.Plain<TreeMap<String, String>> {
    static final TreeMaps KIND = new TreeMaps();

    @Override
    long keptBytes(long items) {
        return Logical.shape(1, 8) + items * (Logical.shape(5, 1) + 2 * Logical.STRING_BYTES);
    }

    @Override
    TreeMap<String, String> create(Runner self, int items) {
        self.objects++;
        return new TreeMap<>();
    }

    @Override
    void fill(Runner self, TreeMap<String, String> map, int items) {
        long random = self.random;
        byte[] buffer = self.buffer;
        for (int i = 0; i < items; i++) {
            random = Runner.after(random);
            String key = Text.from(random, buffer);
            random = Runner.after(random);
            map.put(key, Text.from(random, buffer));
        }
        self.random = random;
        self.objects += items;
        self.countStrings(2L * items);
    }

    @Override
    void sample(Runner self, TreeMap<String, String> map) {
        self.note(map.size());
        if (!map.isEmpty()) {
            self.noteString(map.firstKey());
        }
    }

    @Override
    void digest(Runner self, TreeMap<String, String> map) {
        self.note(map.size());
        // This avoids entrySet(), which would leave a view object in every map of a full heap.
        map.forEach(
                (key, value) -> {
                    self.noteString(key);
                    self.noteString(value);
                });
    }

    @Override
    void clear(TreeMap<String, String> map) {
        map.clear();
    }
}
