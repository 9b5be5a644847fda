package gcstress;

/** This implements pool=containers for one variable, whose dead structure is emptied and reused. */
final class Pooled<T> extends Structure<T> {
    private final Plain<T> kind;
    private T spare;
    private boolean reusing; // whether the last create() reused the spare

    Pooled(Plain<T> kind) {
        this.kind = kind;
    }

    @Override
    Structure<T> forAnotherVariable() {
        return new Pooled<>(kind);
    }

    @Override
    long keptBytes(long items) {
        return kind.keptBytes(items);
    }

    @Override
    T create(Runner self, int items) {
        reusing = spare != null;
        T structure = reusing ? spare : kind.create(self, items);
        spare = null;
        return structure;
    }

    @Override
    void fill(Runner self, T into, int items) {
        if (reusing) {
            kind.refill(self, into, items);
        } else {
            kind.fill(self, into, items);
        }
    }

    @Override
    void sample(Runner self, T structure) {
        kind.sample(self, structure);
    }

    @Override
    void digest(Runner self, T structure) {
        kind.digest(self, structure);
    }

    @Override
    void retire(Runner self, T dead) {
        if (dead != null) {
            kind.sample(self, dead);
            kind.clear(dead);
            spare = dead;
        }
    }
}
