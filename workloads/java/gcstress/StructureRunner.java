package gcstress;

/** A workload that makes structures, and may ask for collections as it does. */
abstract class StructureRunner extends Runner {
    private final long period;
    private long sinceCollection;

    StructureRunner(Work work) {
        period = work.number("workload.collect-every");
    }

    abstract void make(long iterations);

    @Override
    final void iterate(long iterations) {
        while (period > 0 && iterations >= period - sinceCollection) {
            make(period - sinceCollection);
            iterations -= period - sinceCollection;
            sinceCollection = 0;
            System.gc();
        }
        make(iterations);
        sinceCollection += iterations;
    }
}
