package gcstress;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** This is the channel to gcstress-worker-jvm: see harness/runtimes/jvm/worker/twin.h. */
final class Worker {
    private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final BlockingQueue<Boolean> REPLIES = new LinkedBlockingQueue<>();

    private Worker() {}

    /** A message is sent in one write, so that the JVM's own output can't split it. */
    static void tell(String event, String members) {
        String line = "\ngcstress " + event + " {" + members + "}\n";
        try {
            OUT.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A separate thread listens, so that the JVM ends with the worker even under a wrapper. */
    static void listen() {
        Thread listener = new Thread(Worker::passOnReplies, "listener");
        listener.setDaemon(true);
        listener.start();
    }

    private static void passOnReplies() {
        try {
            for (int reply = System.in.read(); reply != 'q'; reply = System.in.read()) {
                if (reply < 0) {
                    throw new IOException("the worker has gone");
                }
                REPLIES.add(reply == 'y');
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the worker's yes or no. */
    static boolean ask(String event, String members) {
        tell(event, members);
        try {
            return REPLIES.take();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            quoted.append(c < ' ' || c == '"' || c == '\\' ? '?' : c);
        }
        return quoted.append('"').toString();
    }
}
