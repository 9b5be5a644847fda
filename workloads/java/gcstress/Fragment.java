package gcstress;

/** Phases that shift the object size and leave sparse survivors. */
final class Fragment extends Runner {
    private static final int CHAIN_BYTES = 32768, ONE_SURVIVOR_IN = 16, SURVIVOR_PHASES = 4;
    private static final int[] LINK_BYTES = {32, 208, 48, 416, 96, 880};
    private static final long LIVE_BYTES_PER_CHAIN =
            CHAIN_BYTES + SURVIVOR_PHASES * CHAIN_BYTES / ONE_SURVIVOR_IN;

    /** A link is two objects, since no Java object holds both a reference and an inline array. */
    private static final class Link {
        final long[] words;
        Link next;

        Link(long[] words, Link next) {
            this.words = words;
            this.next = next;
        }
    }

    private final long chainsPerPhase;
    private Ring<Link> recent, survivors;
    private long step;

    Fragment(Work work) {
        chainsPerPhase = Ring.lengthFor(work.liveShare(), LIVE_BYTES_PER_CHAIN);
    }

    private Link buildChain(int linkBytes) {
        int wordCount = (int) (linkBytes - Logical.shape(1, 0)) / Logical.WORD_BYTES;
        int links = CHAIN_BYTES / linkBytes;
        Link chain = null;
        for (int i = 0; i < links; i++) {
            long[] words = new long[wordCount];
            long label = nextRandom();
            for (int word = 0; word < words.length; word++) {
                words[word] = label + word;
            }
            chain = new Link(words, chain);
        }
        objects += links;
        return chain;
    }

    private void noteChain(Link chain) {
        for (Link link = chain; link != null; link = link.next) {
            note(link.words[0] + link.words[link.words.length - 1]);
        }
    }

    /** Returns the survivors. */
    private Link thin(Link chain) {
        Link kept = null;
        int index = (int) randomBelow(ONE_SURVIVOR_IN);
        for (Link link = chain, next; link != null; link = next, index++) {
            next = link.next;
            if (index % ONE_SURVIVOR_IN == 0) {
                link.next = kept;
                kept = link;
            }
        }
        return kept;
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++, step++) {
            int linkBytes = LINK_BYTES[(int) (step / chainsPerPhase % LINK_BYTES.length)];
            Link aged = recent.replace(buildChain(linkBytes));
            if (aged != null) {
                noteChain(survivors.replace(thin(aged)));
            }
        }
    }

    @Override
    void begin() {
        recent = new Ring<>(this, chainsPerPhase);
        survivors = new Ring<>(this, SURVIVOR_PHASES * chainsPerPhase);
        iterate((1 + SURVIVOR_PHASES) * chainsPerPhase);
    }

    private void digest(Ring<Link> chains) {
        for (long i = 0; i < chains.length; i++) {
            noteChain(chains.get(i));
        }
    }

    @Override
    void finish() {
        digest(recent);
        digest(survivors);
    }

    /** The peak is at the end of the first phase, whose small links have the most header bytes. */
    @Override
    void holdPeak() {
        iterate((LINK_BYTES.length + 1) * chainsPerPhase - step);
    }
}
