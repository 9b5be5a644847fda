package gcstress;

/** Old arrays rewritten to point at young strings. */
final class Mutate extends Runner {
    private static final int FRESH_STRINGS = 100, HOLDER_SLOTS = 8;

    private final int stores;
    private final long holderCount;
    private Ring<String[]> holders;
    private String[] fresh;

    Mutate(Work work) {
        stores = (int) work.number("workload.stores");
        holderCount = Ring.lengthFor(work.liveShare(), StringArrays.KIND.keptBytes(HOLDER_SLOTS));
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++) {
            fresh = StringArrays.KIND.filled(this, FRESH_STRINGS);
            for (int taken = FRESH_STRINGS - stores; taken < FRESH_STRINGS; taken++) {
                String[] holder = holders.get(randomBelow(holderCount));
                int slot = (int) randomBelow(HOLDER_SLOTS);
                String displaced = holder[slot];
                holder[slot] = fresh[taken];
                fresh[taken] = displaced;
            }
            StringArrays.KIND.retire(this, fresh);
            fresh = null;
        }
    }

    @Override
    void begin() {
        holders = new Ring<>(this, holderCount);
        for (long i = 0; i < holderCount; i++) {
            holders.set(i, StringArrays.KIND.filled(this, HOLDER_SLOTS));
        }
    }

    @Override
    void finish() {
        StringArrays.KIND.digestAll(this, holders);
    }

    @Override
    void holdPeak() {
        fresh = StringArrays.KIND.filled(this, FRESH_STRINGS);
    }
}
