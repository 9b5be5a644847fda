package gcstress;

import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;

/** The mutator threads, which take steps together while the main thread waits. */
final class Crew {
    private final Phaser barrier;
    private IntConsumer step; // handed over by the barrier

    Crew(int threads) {
        barrier = new Phaser(threads + 1);
        for (int i = 0; i < threads; i++) {
            int index = i;
            new Thread(() -> serve(index), "mutator-" + index).start();
        }
    }

    private void serve(int index) {
        while (true) {
            barrier.arriveAndAwaitAdvance();
            step.accept(index);
            barrier.arriveAndAwaitAdvance();
        }
    }

    /** Runs the step on every thread, with its index, and returns when all are done. */
    void each(IntConsumer next) {
        step = next;
        barrier.arriveAndAwaitAdvance();
        barrier.arriveAndAwaitAdvance();
    }
}
