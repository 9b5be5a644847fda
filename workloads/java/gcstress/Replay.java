package gcstress;

/** Follows a trace. With compressed pointers, its objects have the sizes of C's. */
final class Replay extends Runner {
    private static final int CHAIN_NODES = 8, NODE_BYTES = 24, ARRAY_HEADER_BYTES = 16;
    private static final long NS_PER_TICK = 1_000_000, WHOLE = 1024;
    private static final long REHEARSAL_BYTES = 256 << 10;

    private static final class Node {
        final Node next;
        final long[] data;

        Node(Node next, long[] data) {
            this.next = next;
            this.data = data;
        }
    }

    private static final class Queue extends Padded {
        Ring<Node> chains;
        long oldest, count, owedBytes;
    }

    private final Phases trace;
    private final Queue flight = new Queue(), old = new Queue();
    private final boolean atRandom, rehearsing;
    private final int dataWords;
    private final long unit, stride, warmup, collectAt;
    private long owedBytes, done;
    private Node newest;

    Replay(Work work, int index) {
        boolean weak = work.text("scaling").equals("weak");
        long pairBytes = 2 * work.number("workload.object") / 8 * 8;
        rehearsing = work.text("rehearsing") != null;
        atRandom = work.randomDeaths();
        dataWords = (int) (pairBytes - NODE_BYTES - ARRAY_HEADER_BYTES) / 8;
        unit = CHAIN_NODES * pairBytes;
        stride = weak ? 1 : work.threads();
        warmup = rehearsing ? 0 : work.share("warmup", index);
        boolean collects = work.text("workload.collect").equals("on") && index == 0 && !rehearsing;
        collectAt = collects ? warmup + work.share("count", 0) / 2 : -1;
        trace = new Phases(work, stride, rehearsing ? REHEARSAL_BYTES : Long.MAX_VALUE);
        long fromTick = work.number("workload.from") / NS_PER_TICK;
        trace.advance(fromTick * work.number("workload.time") / Phases.WHOLE_SCALE);
        trace.advance(weak ? 0 : index);
    }

    private Node makeChain() {
        long label = nextRandom();
        Node chain = null;
        for (int i = 0; i < CHAIN_NODES; i++) {
            long[] data = new long[dataWords];
            data[0] = label + i;
            chain = new Node(chain, data);
        }
        objects += 2 * CHAIN_NODES;
        newest = chain;
        return chain;
    }

    private void trim(Queue queue, long length, boolean randomly) {
        for (; queue.count > length; queue.count--) {
            Node dead = queue.chains.get(queue.oldest);
            if (randomly) {
                long other = (queue.oldest + randomBelow(queue.count)) % queue.chains.length;
                Node spared = dead;
                dead = queue.chains.get(other);
                queue.chains.set(other, spared);
            }
            queue.chains.set(queue.oldest, null);
            queue.oldest = queue.chains.after(queue.oldest);
            note(dead.data[0]);
        }
    }

    private void addChain(Queue queue, long length, boolean randomly) {
        queue.chains.replace(makeChain());
        queue.count++;
        trim(queue, length, randomly);
    }

    private long takeChains(Queue queue, long moreBytes) {
        long bytes = queue.owedBytes + moreBytes;
        queue.owedBytes = bytes % unit;
        return bytes / unit;
    }

    private void playTick() {
        long oldLength = trace.liveBytes() / unit, flightLength = trace.flightBytes() / unit;
        trim(old, oldLength, atRandom);
        trim(flight, flightLength, false);

        owedBytes += trace.tickBytes();
        long all = owedBytes / unit;
        owedBytes %= unit;
        long aging = takeChains(old, trace.keptBytes());
        aging = Math.min(all, Math.max(aging, oldLength - old.count));
        long part = Math.min(WHOLE, 2 * trace.flightBytes() * WHOLE / (trace.spanBytes() + 1));
        long young = all - aging;
        long flying = Math.min(young, takeChains(flight, trace.tickBytes() * part / WHOLE));
        for (long i = 0, oldDue = 0, flyingDue = 0; i < all; i++) {
            if ((oldDue += aging) >= all) {
                oldDue -= all;
                addChain(old, oldLength, atRandom);
            } else if ((flyingDue += flying) >= young) {
                flyingDue -= young;
                addChain(flight, flightLength, false);
            } else {
                note(makeChain().data[0]);
            }
        }
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++, done++) {
            if (done == collectAt) {
                System.gc();
            }
            playTick();
            trace.advance(done >= warmup ? stride : 0);
        }
    }

    private void fill(Queue queue, long bytes) {
        while (queue.count < bytes / unit) {
            addChain(queue, bytes / unit, false);
        }
    }

    @Override
    void begin() {
        old.chains = new Ring<>(this, trace.mostLiveBytes() / unit + 1);
        flight.chains = new Ring<>(this, trace.mostFlightBytes() / unit + 1);
        fill(old, trace.liveBytes());
        if (!rehearsing) {
            System.gc();
        }
        fill(flight, trace.flightBytes());
    }

    private void digest(Ring<Node> chains) {
        for (long i = 0; i < chains.length; i++) {
            for (Node node = chains.get(i); node != null; node = node.next) {
                note(node.data[0]);
            }
        }
    }

    @Override
    void finish() {
        digest(old.chains);
        digest(flight.chains);
    }

    @Override
    void holdPeak() {
        fill(old, trace.mostLiveBytes());
        fill(flight, trace.mostFlightBytes());
    }
}
