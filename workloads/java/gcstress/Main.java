package gcstress;

/** The Java twin of the workloads. gcstress-worker-jvm starts it with VERB [KEY=VALUE]... */
public final class Main {
    private Main() {}

    private static String property(String name) {
        return Worker.quote(System.getProperty(name, ""));
    }

    public static void main(String[] arguments) {
        // A mutator that died alone would leave the others waiting.
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> {
                    try {
                        failure.printStackTrace();
                    } finally {
                        Runtime.getRuntime().halt(1);
                    }
                });
        Worker.listen();
        Worker.ask(
                "hello",
                "\"name\":" + property("java.vm.name")
                        + ",\"version\":" + property("java.runtime.version")
                        + ",\"vendor\":" + property("java.vm.vendor"));
        if (arguments[0].equals("run")) {
            new Trial(Work.parse(arguments, 1)).run();
        } else if (arguments[0].equals("weigh")) {
            new Trial(Work.parse(arguments, 1)).weigh();
        }
        System.exit(0);
    }
}
