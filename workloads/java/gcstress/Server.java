package gcstress;

/** Requests with short-lived garbage, sessions of middling life, and deep stacks. */
final class Server extends Runner {
    private static final int EVENTS = 8, EVENT_WORDS = 4, REQUESTS_PER_SESSION = 4;
    private static final int LEAST_DEPTH = 8, DEPTHS = 48, REQUESTS_PER_DEEP_ONE = 64, DEEPEST = 512;
    private static final int RESPONSE_WORDS = 64;
    private static final long SESSION_BYTES =
            Logical.shape(EVENTS + 1, 0)
                    + Logical.STRING_BYTES
                    + EVENTS * Parts.blobBytes(EVENT_WORDS * (EVENTS + 1) / 2);

    private static final class Frame {
        final Frame caller;
        final String name;

        Frame(Frame caller, String name) {
            this.caller = caller;
            this.name = name;
        }
    }

    private final long sessionCount;
    /** A session holds its events, and then its user's name. */
    private Ring<Object[]> sessions;

    Frame deepest;
    long[] response;

    Server(Work work) {
        sessionCount = Ring.lengthFor(work.liveShare(), SESSION_BYTES);
    }

    private long[] newEvent(int place) {
        return Parts.blob(this, EVENT_WORDS * (place + 1), nextRandom());
    }

    private Object[] newSession() {
        Object[] session = new Object[EVENTS + 1];
        objects++;
        for (int place = 0; place < EVENTS; place++) {
            session[place] = newEvent(place);
        }
        session[EVENTS] = Parts.string(this);
        return session;
    }

    private void serve() {
        long index = randomBelow(1 + randomBelow(sessionCount));
        if (randomBelow(REQUESTS_PER_SESSION) == 0) {
            Object[] ended = sessions.get(index);
            sessions.set(index, newSession());
            noteString((String) ended[EVENTS]);
        }
        int place = (int) randomBelow(EVENTS);
        Object[] session = sessions.get(index);
        long[] replaced = (long[]) session[place];
        session[place] = newEvent(place);
        response = Parts.blob(this, RESPONSE_WORDS, replaced[0]);
        note(Parts.last(response));
    }

    private void descend(Frame caller, long depth) {
        Frame frame = new Frame(caller, Parts.string(this));
        objects++;
        if (depth > 1) {
            descend(frame, depth - 1);
        } else {
            deepest = frame;
            serve();
        }
        noteString(frame.name);
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++) {
            boolean isDeep = randomBelow(REQUESTS_PER_DEEP_ONE) == 0;
            descend(null, isDeep ? DEEPEST : LEAST_DEPTH + randomBelow(DEPTHS));
        }
    }

    @Override
    void begin() {
        sessions = new Ring<>(this, sessionCount);
        for (long i = 0; i < sessionCount; i++) {
            sessions.set(i, newSession());
        }
    }

    @Override
    void finish() {
        for (long i = 0; i < sessionCount; i++) {
            Object[] session = sessions.get(i);
            for (int place = 0; place < EVENTS; place++) {
                Parts.digest(this, (long[]) session[place]);
            }
            noteString((String) session[EVENTS]);
        }
    }

    @Override
    void holdPeak() {
        descend(null, DEEPEST);
    }
}
