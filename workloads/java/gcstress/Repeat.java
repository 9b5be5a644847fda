package gcstress;

import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Runs a program that does one job again and again in one JVM, for `gcstress record`.
 *
 * <pre>Repeat TIMES CLASS METHOD [ARGUMENT]...</pre>
 *
 * The method is static and takes a String[]. One that returns a status other than 0 ends the run.
 */
public final class Repeat {
    private Repeat() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Method job = Class.forName(arguments[1]).getMethod(arguments[2], String[].class);
        for (long left = Long.parseLong(arguments[0]); left > 0; left--) {
            Object status = job.invoke(null, (Object) Arrays.copyOfRange(arguments, 3, arguments.length));
            if (status instanceof Integer && (Integer) status != 0) {
                System.exit((Integer) status);
            }
        }
    }
}
