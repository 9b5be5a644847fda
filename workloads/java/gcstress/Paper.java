package gcstress;

/** Table 1 of the comparison paper. */
final class Paper<T> extends StructureRunner {
    private static final int INNER_ROUNDS = 10;

    private final Structure<T> kind, sollKind, boslKind, soslKind; // the first is the BOLL's
    private final int items, sollItems;
    private final long pairs;
    private final boolean randomDeaths;
    private T boll, soll, bosl, sosl;
    private Ring<T> kept; // null without --live

    Paper(Work work, Structure<T> kind) {
        super(work);
        this.kind = kind;
        sollKind = kind.forAnotherVariable();
        boslKind = kind.forAnotherVariable();
        soslKind = kind.forAnotherVariable();
        items = (int) work.number("items");
        sollItems = (int) work.number("workload.soll-items");
        randomDeaths = work.randomDeaths();
        long pairBytes = kind.keptBytes(items) + kind.keptBytes(sollItems) + Logical.WORD_BYTES;
        pairs = work.number("live") > 0 ? Ring.lengthFor(work.liveShare(), pairBytes) : 0;
    }

    private void makeLongLived(boolean atRandom) {
        kind.retire(this, boll);
        sollKind.retire(this, soll);
        boll = null;
        soll = null;
        T big = kind.create(this, items);
        T small = sollKind.create(this, sollItems);
        kind.fill(this, big, items);
        sollKind.fill(this, small, sollItems);
        if (kept == null) {
            boll = big;
            soll = small;
            return;
        }
        if (atRandom) {
            kept.aimAtRandom(this, 2);
        }
        kind.retire(this, kept.replace(big));
        sollKind.retire(this, kept.replace(small));
    }

    /** Locals stand in for C's roots, since a store into this old object would take a barrier. */
    private void makeShortLived() {
        T small = sosl;
        T big = bosl;
        sosl = null;
        bosl = null;
        for (int round = 0; round < INNER_ROUNDS; round++) {
            soslKind.retire(this, small);
            boslKind.retire(this, big);
            small = soslKind.create(this, 1);
            big = boslKind.create(this, items);
            soslKind.fill(this, small, 1);
            boslKind.fill(this, big, items);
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
