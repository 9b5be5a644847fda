package gcstress;

/** An LRU cache with skewed keys, and values of many sizes. */
final class Cache extends Runner {
    private static final int LEAST_VALUE_WORDS = 4, VALUE_DOUBLINGS = 6, MEAN_VALUE_WORDS = 63;
    private static final int LEAST_KEY_BITS = 4, SPARE_KEY_BITS = 5, MOST_TABLE_BITS = 27;
    private static final int REPLY_PARTS = 3, REPLY_PART_WORDS = 4;
    private static final long ENTRY_BYTES = Logical.shape(4, Logical.WORD_BYTES);

    private static final class Entry {
        Entry chain, older, newer;
        long[] value;
        long key;
    }

    private final int tableBits;
    private final long mostBytes;
    private final Entry anchor = new Entry();
    private Entry[] table;
    private long usedBytes, evictions;
    long[][] reply;

    Cache(Work work) {
        mostBytes = work.liveShare();
        long entries = mostBytes / (ENTRY_BYTES + Parts.blobBytes(MEAN_VALUE_WORDS));
        tableBits = Math.min(MOST_TABLE_BITS, 64 - Long.numberOfLeadingZeros(entries | 1));
    }

    private int bucketOf(long key) {
        return (int) (key * GOLDEN >>> (64 - tableBits));
    }

    private static int valueWords(long key) {
        long bits = scramble(key);
        int least = LEAST_VALUE_WORDS << ((bits >>> 32) * VALUE_DOUBLINGS >>> 32);
        return least + ((int) bits & (least - 1));
    }

    private static void unlist(Entry entry) {
        entry.older.newer = entry.newer;
        entry.newer.older = entry.older;
    }

    private void evictOldest() {
        Entry victim = anchor.newer;
        int bucket = bucketOf(victim.key);
        if (table[bucket] == victim) {
            table[bucket] = victim.chain;
        } else {
            Entry holder = table[bucket];
            while (holder.chain != victim) {
                holder = holder.chain;
            }
            holder.chain = victim.chain;
        }
        unlist(victim);
        usedBytes -= ENTRY_BYTES + Parts.blobBytes(valueWords(victim.key));
        evictions++;
        note(victim.key);
    }

    private Entry loadEntry(long key) {
        int words = valueWords(key), bucket = bucketOf(key);
        usedBytes += ENTRY_BYTES + Parts.blobBytes(words);
        while (usedBytes > mostBytes && anchor.newer != anchor) {
            evictOldest();
        }
        long[] value = Parts.blob(this, words, key);
        Entry entry = new Entry();
        entry.key = key;
        entry.value = value;
        entry.chain = table[bucket];
        table[bucket] = entry;
        objects++;
        return entry;
    }

    private long lookUp() {
        long bits = LEAST_KEY_BITS + randomBelow(tableBits + SPARE_KEY_BITS - LEAST_KEY_BITS + 1);
        long key = nextRandom() >>> (64 - bits);
        Entry entry = table[bucketOf(key)];
        while (entry != null && entry.key != key) {
            entry = entry.chain;
        }
        if (entry == null) {
            entry = loadEntry(key);
        } else {
            unlist(entry);
        }
        entry.older = anchor.older;
        entry.newer = anchor;
        anchor.older.newer = entry;
        anchor.older = entry;
        return entry.value[1];
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++) {
            long found = lookUp();
            reply = new long[REPLY_PARTS][];
            objects++;
            for (int part = 0; part < REPLY_PARTS; part++) {
                reply[part] = Parts.blob(this, REPLY_PART_WORDS, found + part);
            }
            note(Parts.last(reply[REPLY_PARTS - 1]));
        }
    }

    @Override
    void begin() {
        table = new Entry[1 << tableBits];
        usedBytes = Logical.shape(table.length, 0);
        anchor.older = anchor.newer = anchor;
        while (evictions == 0) {
            lookUp();
        }
    }

    @Override
    void finish() {
        for (Entry entry = anchor.newer; entry != anchor; entry = entry.newer) {
            Parts.digest(this, entry.value);
        }
    }

    @Override
    void holdPeak() {
        iterate(1);
    }
}
