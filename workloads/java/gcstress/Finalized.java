package gcstress;

import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicLong;

/**
 * This implements finalizable=PERCENT. An array can't have a finalizer, so each chosen structure is
 * wrapped in a small object that has one. The count of objects leaves the wrappers out.
 */
final class Finalized<T> extends Structure<Object> {
    private static final int PATIENT_ROUNDS = 20;
    private static final AtomicLong SUM = new AtomicLong(), WAITING = new AtomicLong();
    private static final ThreadLocal<Runner> READER = ThreadLocal.withInitial(Reader::new);

    /** Takes a sample's checksum on a finalizer thread. */
    private static final class Reader extends Runner {
        @Override
        void begin() {}

        @Override
        void iterate(long iterations) {}

        @Override
        void finish() {}

        @Override
        void holdPeak() {}
    }

    private static final class Holder<T> {
        final Structure<T> kind;
        final T structure;

        Holder(Structure<T> kind, T structure) {
            this.kind = kind;
            this.structure = structure;
            WAITING.incrementAndGet();
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"}) // finalizers are what is being measured
        protected void finalize() {
            Runner reader = READER.get();
            reader.checksum = 0;
            kind.sample(reader, structure);
            SUM.addAndGet(Runner.scramble(reader.checksum + 1));
            WAITING.decrementAndGet();
        }
    }

    private final Structure<T> kind;
    private final long percent;

    Finalized(Structure<T> kind, long percent) {
        this.kind = kind;
        this.percent = percent;
    }

    /** Runs the remaining finalizers and returns their sum. No structure may be reachable. */
    @SuppressWarnings("removal")
    static long takeSum() {
        for (int round = 0; round < PATIENT_ROUNDS && WAITING.get() > 0; round++) {
            System.gc();
            System.runFinalization();
        }
        return SUM.getAndSet(0);
    }

    @SuppressWarnings("unchecked") // create() makes nothing else
    private T unwrap(Object held) {
        return held instanceof Holder ? ((Holder<T>) held).structure : (T) held;
    }

    @Override
    long keptBytes(long items) {
        return kind.keptBytes(items);
    }

    @Override
    Object create(Runner self, int items) {
        T structure = kind.create(self, items);
        self.habitRandom = Runner.after(self.habitRandom);
        boolean chosen = (self.habitRandom >>> 32) * 100 >>> 32 < percent;
        return chosen ? new Holder<>(kind, structure) : structure;
    }

    @Override
    void fill(Runner self, Object into, int items) {
        kind.fill(self, unwrap(into), items);
        Reference.reachabilityFence(into);
    }

    @Override
    void sample(Runner self, Object structure) {
        kind.sample(self, unwrap(structure));
    }

    @Override
    void digest(Runner self, Object structure) {
        kind.digest(self, unwrap(structure));
    }
}
