package gcstress;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The line to gcstress-worker-jvm: see harness/jvm/twin.h. */
final class Worker {
    private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);

    private Worker() {}

    /** One write, so that the JVM's own output can't come between its parts. */
    static void tell(String event, String members) {
        String line = "\ngcstress " + event + " {" + members + "}\n";
        try {
            OUT.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the worker's yes or no. */
    static boolean reply() {
        try {
            int reply = System.in.read();
            if (reply < 0) {
                throw new IOException("the worker has gone");
            }
            return reply == 'y';
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean ask(String event, String members) {
        tell(event, members);
        return reply();
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            quoted.append(c < ' ' || c == '"' || c == '\\' ? '?' : c);
        }
        return quoted.append('"').toString();
    }
}
