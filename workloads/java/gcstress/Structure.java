package gcstress;

/** What the three structures have in common. A JVM loads only one, so calls to it are inlined. */
abstract class Structure<T> {
    static Structure<?> of(Work work) {
        if (work.number("workload.finalizable") > 0) {
            return new Finalized<>(plain(work), work.number("workload.finalizable"));
        }
        return work.text("workload.pool").equals("off") ? plain(work) : new Pooled<>(plain(work));
    }

    private static Plain<?> plain(Work work) {
        switch (work.text("structure")) {
            case "treemap":
                return TreeMaps.KIND;
            case "list":
                return Lists.KIND;
            case "array":
                return StringArrays.KIND;
            default:
                throw new IllegalArgumentException("no twin of " + work.text("structure"));
        }
    }

    /** A plain structure is one that is neither pooled nor finalizable. */
    abstract static class Plain<T> extends Structure<T> {
        /** Empties the structure, so that a pool can reuse it. */
        abstract void clear(T structure);

        /** Fills one that has been emptied. */
        void refill(Runner self, T into, int items) {
            fill(self, into, items);
        }
    }

    /** Returns the structure's logical size once it is filled. */
    abstract long keptBytes(long items);

    /** Returns an empty structure that will be filled with this many items. */
    abstract T create(Runner self, int items);

    abstract void fill(Runner self, T into, int items);

    /** Adds its size and one of its strings to the checksum. */
    abstract void sample(Runner self, T structure);

    /** Adds the structure's size and all of its strings to the checksum. */
    abstract void digest(Runner self, T structure);

    Structure<T> forAnotherVariable() {
        return this;
    }

    final T filled(Runner self, int items) {
        T structure = create(self, items);
        fill(self, structure, items);
        return structure;
    }

    /** The caller is about to drop the last reference, which may be null. */
    void retire(Runner self, T dead) {
        if (dead != null) {
            sample(self, dead);
        }
    }

    final void digestIfAny(Runner self, T structure) {
        if (structure != null) {
            digest(self, structure);
        }
    }

    final void digestAll(Runner self, Ring<T> ring) {
        for (long i = 0; ring != null && i < ring.length; i++) {
            digestIfAny(self, ring.get(i));
        }
    }
}
