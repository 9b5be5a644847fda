package gcstress;

/** The workload `queue`: a linked queue of messages, beside a large heap that never changes. */
final class MessageQueue extends Runner {
    private static final int LEAST_MESSAGE_WORDS = 2, MESSAGE_SIZES = 9, MEAN_MESSAGE_WORDS = 6;

    private static final class Link {
        final long[] message;
        Link next;

        Link(long[] message) {
            this.message = message;
        }
    }

    private final long length, payloads;
    private Ring<Parts.Payload> ballast;
    private Link head, tail;

    MessageQueue(Work work) {
        length = work.number("workload.length");
        long queueBytes = (length + 2) * (Logical.shape(2, 0) + Parts.blobBytes(MEAN_MESSAGE_WORDS));
        payloads = Ring.lengthFor(Math.max(0, work.liveShare() - queueBytes), Parts.PAYLOAD_BYTES);
    }

    private Link newLink() {
        int words = LEAST_MESSAGE_WORDS + (int) randomBelow(MESSAGE_SIZES);
        objects++;
        return new Link(Parts.blob(this, words, random));
    }

    private void add() {
        tail.next = newLink();
        tail = tail.next;
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++) {
            add();
            head = head.next;
            note(Parts.last(head.message));
        }
    }

    @Override
    void begin() {
        ballast = new Ring<>(this, payloads);
        for (long i = 0; i < payloads; i++) {
            ballast.set(i, Parts.payload(this));
        }
        head = tail = newLink();
        for (long i = 0; i < length; i++) {
            add();
        }
    }

    @Override
    void finish() {
        for (long i = 0; i < payloads; i++) {
            Parts.digest(this, ballast.get(i));
        }
        for (Link link = head; link != null; link = link.next) {
            Parts.digest(this, link.message);
        }
    }

    @Override
    void holdPeak() {
        add();
    }
}
