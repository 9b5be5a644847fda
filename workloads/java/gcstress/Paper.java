package gcstress;

/** Table 1 of the comparison paper. */
final class Paper<T> extends StructureRunner {
    private static final int INNER_ROUNDS = 10;

    private final Structure<T> kind;
    private final int items, sollItems;
    private final long pairs;
    private final boolean randomDeaths;
    private T boll, soll, bosl, sosl;
    private Ring<T> kept; // null without --live

    Paper(Work work, Structure<T> kind) {
        super(work);
        this.kind = kind;
        items = (int) work.number("items");
        sollItems = (int) work.number("workload.soll-items");
        randomDeaths = work.randomDeaths();
        long pairBytes = kind.keptBytes(items) + kind.keptBytes(sollItems) + Logical.WORD_BYTES;
        pairs = work.number("live") > 0 ? Ring.lengthFor(work.liveShare(), pairBytes) : 0;
    }

    private void makeLongLived(boolean atRandom) {
        kind.retire(this, boll, items);
        kind.retire(this, soll, sollItems);
        boll = null;
        soll = null;
        T big = kind.create(this, items);
        T small = kind.create(this, sollItems);
        kind.fill(this, big, items);
        kind.fill(this, small, sollItems);
        if (kept == null) {
            boll = big;
            soll = small;
            return;
        }
        if (atRandom) {
            kept.aimAtRandom(this, 2);
        }
        kind.retire(this, kept.replace(big), items);
        kind.retire(this, kept.replace(small), sollItems);
    }

    /** In locals, like C's roots: a store into this old object would take a write barrier. */
    private void makeShortLived() {
        T small = sosl;
        T big = bosl;
        sosl = null;
        bosl = null;
        for (int round = 0; round < INNER_ROUNDS; round++) {
            kind.retire(this, small, 1);
            kind.retire(this, big, items);
            small = kind.create(this, 1);
            big = kind.create(this, items);
            kind.fill(this, small, 1);
            kind.fill(this, big, items);
        }
        sosl = small;
        bosl = big;
    }

    @Override
    void make(long iterations) {
        for (long i = 0; i < iterations; i++) {
            makeLongLived(randomDeaths);
            makeShortLived();
        }
    }

    @Override
    void begin() {
        if (pairs > 0) {
            kept = new Ring<>(this, 2 * pairs);
        }
        for (long i = 0; i < pairs; i++) {
            makeLongLived(false);
        }
    }

    @Override
    void finish() {
        kind.digestIfAny(this, boll);
        kind.digestIfAny(this, soll);
        kind.digestIfAny(this, bosl);
        kind.digestIfAny(this, sosl);
        kind.digestAll(this, kept);
    }

    @Override
    void holdPeak() {
        boll = kind.filled(this, items);
        soll = kind.filled(this, sollItems);
        bosl = kind.filled(this, items);
        sosl = kind.filled(this, 1);
    }
}
