import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;

/** Runs for some seconds with one fault planted, or none: Planted SCENARIO SECONDS. */
public final class Planted {
    private static final int KB_PER_MB = 1024;

    private record Node(Node next, byte[] bytes) {}

    /** Its bytes are loaded again and again, to fill the metaspace. */
    public static final class Loaded {}

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    private static final ArrayDeque<Node> KEPT = new ArrayDeque<>();
    private static final ArrayDeque<Node> AGING = new ArrayDeque<>();
    private static volatile Object sink;
    private static volatile long total;

    private Planted() {}

    /** Makes a kilobyte out of several objects, so that tracing it takes some time. */
    private static Node kilobyte() {
        Node node = null;
        for (int i = 0; i < 8; i++) {
            node = new Node(node, new byte[88]);
        }
        return node;
    }

    private static void garbage(int kilobytes) {
        for (int i = 0; i < kilobytes; i++) {
            sink = kilobyte();
        }
    }

    private static void keepUpTo(double megabytes) {
        while (KEPT.size() < megabytes * KB_PER_MB) {
            KEPT.add(kilobyte());
        }
    }

    /** Allocates objects that live until so many megabytes have come after them. */
    private static void age(int kilobytes, int megabytes) {
        for (int i = 0; i < kilobytes; i++) {
            AGING.add(kilobyte());
            while (AGING.size() > megabytes * KB_PER_MB) {
                AGING.poll();
            }
        }
    }

    /** Runs a counted loop, in which compiled code may have no safepoint. */
    private static void spin() {
        for (int rounds = 1000; ; rounds = Math.min(rounds + rounds / 8, 100_000_000)) {
            total += sum(rounds);
        }
    }

    private static long sum(int rounds) {
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum = sum * 31 + i;
        }
        return sum;
    }

    /** Does a millisecond's work. `progress` goes from 0 to 1. */
    private static void step(String scenario, long tick, double progress, byte[] code) {
        garbage(100);
        switch (scenario) {
            case "steady", "slow-safepoints" -> keepUpTo(10);
            case "large-live" -> keepUpTo(60);
            case "bursts" -> garbage(tick % 500 < 100 ? 200 : 0);
            case "dying-old" -> age(3, 2);
            case "cache", "slowing-cache", "leak" -> {
                keepUpTo(scenario.equals("leak") ? 5 + 40 * progress
                        : scenario.equals("cache") ? Math.min(40, 80 * progress)
                        : 40 * (1 - Math.exp(-5 * progress)));
                age(90, 8);
            }
            case "heap-too-small" -> {
                keepUpTo(96);
                age(200, 4);
                garbage(500);
            }
            case "explicit-gc" -> {
                keepUpTo(15);
                if (tick % 500 == 250) {
                    System.gc();
                }
            }
            case "metaspace" -> {
                for (int i = 0; i < 6; i++) {
                    sink = new Loader().define(code);
                }
            }
            case "humongous" -> {
                keepUpTo(40);
                sink = tick % 4 == 0 ? new byte[1_500_000] : null;
            }
            case "concurrent-failure" -> {
                keepUpTo(60);
                age(tick % 150 < 100 ? 0 : 1000, tick % 150 == 0 ? 0 : 42);
                if (tick % 150 == 0) {
                    AGING.clear();
                }
            }
            case "premature-promotion", "cpu-starved" -> age(90, 12);
            default -> throw new IllegalArgumentException(scenario);
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        byte[] code;
        try (InputStream in = Planted.class.getResourceAsStream("Planted$Loaded.class")) {
            code = in.readAllBytes();
        }
        if (arguments[0].equals("slow-safepoints")) {
            Thread spinner = new Thread(Planted::spin);
            spinner.setDaemon(true);
            spinner.start();
        }
        double length = Double.parseDouble(arguments[1]) * 1e9;
        long start = System.nanoTime();
        for (long tick = 0, now = 0; now < length; tick++, now = System.nanoTime() - start) {
            step(arguments[0], tick, now / length, code);
            if (now < tick * 1_000_000) {
                Thread.sleep(1);
            }
        }
    }
}
