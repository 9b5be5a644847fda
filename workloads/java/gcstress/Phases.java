package gcstress;

import java.util.Arrays;

/** A trace's phases, scaled for one thread, and a cursor that goes round them. */
final class Phases extends Padded {
    static final long WHOLE_SCALE = 1_000_000;
    /** The numbers of a phase, as in workloads/core/phases.h. From FLIGHT on they are sizes. */
    private static final int TICKS = 0, ALLOCATED = 1, KEPT = 2, FLIGHT = 3, SPAN = 4;

    private static final int FIRST_LIVE = 5, LAST_LIVE = 6, NUMBERS = 7;
    private static final int STEPS = 4096;

    private final long[] numbers;
    private int first;
    private long tick;

    /** Sizes are capped at `mostBytes`. */
    Phases(Work work, long sharers, long mostBytes) {
        String[] words = work.text("workload.trace").split("\\D");
        numbers = Arrays.stream(words).mapToLong(Long::parseLong).toArray();
        for (int i = 0; i < numbers.length; i++) {
            long scale = work.number(i % NUMBERS == TICKS ? "workload.time" : "workload.size");
            numbers[i] = (numbers[i] * scale + WHOLE_SCALE / 2) / WHOLE_SCALE;
            if (i % NUMBERS >= FLIGHT) {
                numbers[i] = Math.min(numbers[i] * 1024 / sharers, mostBytes);
            }
        }
    }

    private long ticks() {
        return Math.max(numbers[first + TICKS], 1);
    }

    long tickBytes() {
        return numbers[first + ALLOCATED];
    }

    long keptBytes() {
        return numbers[first + KEPT];
    }

    long flightBytes() {
        return numbers[first + FLIGHT];
    }

    long spanBytes() {
        return numbers[first + SPAN];
    }

    long liveBytes() {
        long step = tick * STEPS / ticks();
        long firstBytes = numbers[first + FIRST_LIVE], lastBytes = numbers[first + LAST_LIVE];
        return (firstBytes * (STEPS - step) + lastBytes * step) / STEPS;
    }

    private long most(int place) {
        long most = 0;
        for (int i = place; i < numbers.length; i += NUMBERS) {
            most = Math.max(most, numbers[i]);
        }
        return most;
    }

    long mostFlightBytes() {
        return most(FLIGHT);
    }

    long mostLiveBytes() {
        return Math.max(most(FIRST_LIVE), most(LAST_LIVE));
    }

    void advance(long by) {
        for (tick += by; tick >= ticks(); first = (first + NUMBERS) % numbers.length) {
            tick -= ticks();
        }
    }
}
