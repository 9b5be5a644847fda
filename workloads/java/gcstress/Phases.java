package gcstress;

import java.util.Arrays;

/** A trace's phases, scaled for one thread, and a cursor that goes round them. */
final class Phases extends Padded {
    static final long WHOLE_SCALE = 1_000_000;
    private static final int NUMBERS = 7, RATES = 3, STEPS = 4096;

    private final long[] numbers;
    private int first;
    private long tick;

    /** No size is above `mostBytes`. */
    Phases(Work work, long sharers, long mostBytes) {
        String[] words = work.text("workload.trace").split("\\D");
        numbers = Arrays.stream(words).mapToLong(Long::parseLong).toArray();
        for (int i = 0; i < numbers.length; i++) {
            long scale = work.number(i % NUMBERS == 0 ? "workload.time" : "workload.size");
            numbers[i] = (numbers[i] * scale + WHOLE_SCALE / 2) / WHOLE_SCALE;
            if (i % NUMBERS >= RATES) {
                numbers[i] = Math.min(numbers[i] * 1024 / sharers, mostBytes);
            }
        }
    }

    private long ticks() {
        return Math.max(numbers[first], 1);
    }

    long tickBytes() {
        return numbers[first + 1];
    }

    long keptBytes() {
        return numbers[first + 2];
    }

    long flightBytes() {
        return numbers[first + 3];
    }

    long spanBytes() {
        return numbers[first + 4];
    }

    long liveBytes() {
        long step = tick * STEPS / ticks();
        return (numbers[first + 5] * (STEPS - step) + numbers[first + 6] * step) / STEPS;
    }

    private long most(int place) {
        long most = 0;
        for (int i = place; i < numbers.length; i += NUMBERS) {
            most = Math.max(most, numbers[i]);
        }
        return most;
    }

    long mostFlightBytes() {
        return most(3);
    }

    long mostLiveBytes() {
        return Math.max(most(5), most(6));
    }

    void advance(long by) {
        for (tick += by; tick >= ticks(); first = (first + NUMBERS) % numbers.length) {
            tick -= ticks();
        }
    }
}
