package gcstress;

/** One class of structure alone, as in workloads/classes.c. */
final class SingleClass<T> extends StructureRunner {
    private final Structure<T> kind;
    private final int items;
    private final long keptCount;
    private final boolean longLived, randomDeaths;
    private T newest;
    private Ring<T> kept; // null without --live

    SingleClass(Work work, Structure<T> kind, long items, boolean longLived) {
        super(work);
        this.kind = kind;
        this.items = (int) items;
        keptCount =
                work.number("live") > 0
                        ? Ring.lengthFor(work.liveShare(), kind.keptBytes(items))
                        : 0;
        this.longLived = longLived && keptCount > 0;
        randomDeaths = work.randomDeaths();
    }

    private void makeLongLived(long count) {
        for (long i = 0; i < count; i++) {
            T structure = kind.filled(this, items);
            if (randomDeaths) {
                kept.aimAtRandom(this, 1);
            }
            kind.retire(this, kept.replace(structure));
        }
    }

    /** A local stands in for C's root, since a store into this old object would take a barrier. */
    private void makeShortLived(long count) {
        T structure = newest;
        newest = null;
        for (long i = 0; i < count; i++) {
            kind.retire(this, structure);
            structure = kind.filled(this, items);
        }
        newest = structure;
    }

    @Override
    void make(long iterations) {
        if (longLived) {
            makeLongLived(iterations);
        } else {
            makeShortLived(iterations);
        }
    }

    @Override
    void begin() {
        if (keptCount > 0) {
            kept = new Ring<>(this, keptCount);
        }
        for (long i = 0; i < keptCount; i++) {
            kept.replace(kind.filled(this, items));
        }
    }

    @Override
    void finish() {
        kind.digestIfAny(this, newest);
        kind.digestAll(this, kept);
    }

    @Override
    void holdPeak() {
        newest = kind.filled(this, items);
    }
}
