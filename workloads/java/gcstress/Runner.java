package gcstress;

/**
 * One thread's part of a workload. Each subclass mirrors the C file of its name, and draws the same
 * random numbers in the same order.
 *
 * <p>Every structure is stored where it outlives the method that made it, so that escape analysis
 * can't remove an allocation.
 */
abstract class Runner extends Padded {
    static final long GOLDEN = 0x9e3779b97f4a7c15L;

    final byte[] buffer = Text.newBuffer();
    long random, habitRandom, checksum, strings;
    /** Objects are counted as in C, so a string is one object. */
    long objects;
    /** A part of the checksum that is summed over the threads, so that order does not matter. */
    long unordered;

    /** Builds the live set. All threads finish one step before any starts the next. */
    abstract void begin();

    abstract void iterate(long iterations);

    /** Adds all that is still alive to the checksum. */
    abstract void finish();

    /** After begin(), this builds and keeps the largest live set that any iteration has. */
    abstract void holdPeak();

    /** Makes a runner and enters it in `all`, which has a place for each thread. */
    static void create(Work work, Runner[] all, int index) {
        all[index] = named(work, all, index);
        all[index].random = scramble(scramble(work.number("seed")) + (index + 1) * GOLDEN);
        all[index].habitRandom = scramble(all[index].random);
    }

    private static Runner named(Work work, Runner[] all, int index) {
        switch (work.text("workload")) {
            case "paper":
                return new Paper<>(work, Structure.of(work));
            case "bosl":
                return new SingleClass<>(work, Structure.of(work), work.number("items"), false);
            case "boll":
                return new SingleClass<>(work, Structure.of(work), work.number("items"), true);
            case "sosl":
                return new SingleClass<>(work, Structure.of(work), 1, false);
            case "soll":
                return new SingleClass<>(work, Structure.of(work), 1, true);
            case "gcbench":
                return new GcBench(work);
            case "handoff":
                return new Handoff(work, all, index);
            case "mutate":
                return new Mutate(work);
            case "fragment":
                return new Fragment(work);
            case "large":
                return new Large(work);
            case "cache":
                return new Cache(work);
            case "splay":
                return new Splay(work);
            case "queue":
                return new MessageQueue(work);
            case "server":
                return new Server(work);
            case "graph":
                return new Graph(work, all, index);
            case "buffers":
                return new Buffers(work);
            case "replay":
                return new Replay(work, index);
            default:
                throw new IllegalArgumentException("no twin of " + work.text("workload"));
        }
    }

    static long checksumOf(Runner[] all) {
        long checksum = 0, unordered = 0;
        for (Runner runner : all) {
            checksum = scramble(checksum ^ runner.checksum);
            unordered += runner.unordered;
        }
        return checksum + unordered;
    }

    static long scramble(long value) {
        value = (value ^ value >>> 30) * 0xbf58476d1ce4e5b9L;
        value = (value ^ value >>> 27) * 0x94d049bb133111ebL;
        return value ^ value >>> 31;
    }

    /** The generator's next state, for loops that keep it in a register. */
    static long after(long random) {
        return random * 6364136223846793005L + 1442695040888963407L;
    }

    final long nextRandom() {
        random = after(random);
        return random;
    }

    final long randomBelow(long bound) {
        return (nextRandom() >>> 32) * bound >>> 32;
    }

    static long added(long checksum, long value) {
        return (Long.rotateLeft(checksum, 5) ^ value) * GOLDEN;
    }

    final void note(long value) {
        checksum = added(checksum, value);
    }

    final void noteString(String string) {
        note(Text.hash(string, buffer));
    }

    final void countStrings(long count) {
        strings += count;
        objects += count;
    }
}
