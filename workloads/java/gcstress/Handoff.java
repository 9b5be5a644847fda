package gcstress;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/** Threads in a circle: each sends arrays of strings to the next, which drops them. */
final class Handoff extends Runner {
    private static final long LEAST_BACKLOG = 4, WAIT_NS = 20000;
    /** These indices into `progress` are two cache lines from each other and from other objects. */
    private static final int ARRIVED = 16, TAKEN = 32, PROGRESS_LENGTH = 48;

    /** An inbox is the state that a thread shares with the previous thread in the circle. */
    private static final class Inbox extends Padded {
        final Ring<String[]> queue;
        /** Release and acquire pair on each count, and hand over a slot with its message. */
        final AtomicLongArray progress = new AtomicLongArray(PROGRESS_LENGTH);

        Inbox(Ring<String[]> queue) {
            this.queue = queue;
        }

        void deliver(long number, String[] message) {
            queue.set(number % queue.length, message);
            progress.setRelease(ARRIVED, number + 1);
        }

        String[] take(long number) {
            String[] message = queue.get(number % queue.length);
            queue.set(number % queue.length, null);
            progress.setRelease(TAKEN, number + 1);
            return message;
        }

        /** Returns the count, once it has reached `needed`. */
        long await(int which, long needed) {
            long count;
            while ((count = progress.getAcquire(which)) < needed) {
                LockSupport.parkNanos(WAIT_NS);
            }
            return count;
        }
    }

    private final Runner[] all;
    private final int index, messageStrings;
    private final long backlog;
    private Inbox own, next;
    private long step, knownArrived, knownTaken;
    String[] peak;

    Handoff(Work work, Runner[] all, int index) {
        this.all = all;
        this.index = index;
        messageStrings = (int) work.number("workload.strings");
        long messageBytes = StringArrays.KIND.keptBytes(messageStrings) + Logical.WORD_BYTES;
        backlog = Math.max(LEAST_BACKLOG, Ring.lengthFor(work.liveShare(), messageBytes));
    }

    private String[] compose() {
        return StringArrays.KIND.filled(this, messageStrings);
    }

    @Override
    void iterate(long iterations) {
        if (next == null) {
            next = ((Handoff) all[(index + 1) % all.length]).own;
        }
        for (long i = 0; i < iterations; i++, step++) {
            String[] message = compose();
            if (knownTaken <= step - backlog) {
                knownTaken = next.await(TAKEN, step - backlog + 1);
            }
            next.deliver(backlog + step, message);
            if (knownArrived <= step) {
                knownArrived = own.await(ARRIVED, step + 1);
            }
            StringArrays.KIND.retire(this, own.take(step));
        }
    }

    @Override
    void begin() {
        own = new Inbox(new Ring<>(this, 2 * backlog));
        for (long number = 0; number < backlog; number++) {
            own.deliver(number, compose());
        }
    }

    @Override
    void finish() {
        StringArrays.KIND.digestAll(this, own.queue);
    }

    @Override
    void holdPeak() {
        peak = compose();
    }
}
