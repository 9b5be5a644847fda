/**
 * A program to record: `Churn ROUNDS [gc]`. Each round makes a megabyte, of which a tenth lives for
 * 40 rounds. It prints its process id, and last the JVM's own count of collections.
 */
public final class Churn {
    static byte[] newest;

    public static void main(String[] arguments) throws InterruptedException {
        System.out.println("pid " + ProcessHandle.current().pid());
        var collectors = java.lang.management.ManagementFactory.getGarbageCollectorMXBeans();
        byte[][] kept = new byte[4000][];
        for (long i = 0; i < Long.parseLong(arguments[0]) * 1000; i++) {
            newest = new byte[1024];
            if (i % 10 == 0) {
                kept[(int) (i / 10 % kept.length)] = newest;
            }
            if (i % 2000 == 0) {
                Thread.sleep(1);
            }
        }
        if (arguments.length > 1) {
            System.gc();
        }
        long count = 0;
        for (var collector : collectors) {
            count += collector.getCollectionCount();
        }
        System.out.println("collections " + count);
    }
}
