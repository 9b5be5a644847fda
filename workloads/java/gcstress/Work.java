package gcstress;

import java.util.HashMap;
import java.util.Map;

/** What to run: KEY=VALUE words in which the worker has filled in every default. */
final class Work {
    private final Map<String, String> words;

    private Work(Map<String, String> words) {
        this.words = words;
    }

    static Work parse(String[] arguments, int first) {
        Map<String, String> words = new HashMap<>();
        for (int i = first; i < arguments.length; i++) {
            int equals = arguments[i].indexOf('=');
            words.put(arguments[i].substring(0, equals), arguments[i].substring(equals + 1));
        }
        return new Work(words);
    }

    Work with(String key, long value) {
        Work changed = new Work(new HashMap<>(words));
        changed.words.put(key, Long.toUnsignedString(value));
        return changed;
    }

    String text(String key) {
        return words.get(key);
    }

    long number(String key) {
        return Long.parseUnsignedLong(text(key));
    }

    boolean isPaced() {
        return text("rate") != null;
    }

    boolean randomDeaths() {
        return "random".equals(text("workload.deaths"));
    }

    int threads() {
        return (int) number("threads");
    }

    /** One thread's part of a count or size. */
    long share(String key, int index) {
        long amount = number(key);
        if (text("scaling").equals("weak")) {
            return amount;
        }
        return amount / threads() + (index < amount % threads() ? 1 : 0);
    }

    /** Every thread gets the same part of the live size. */
    long liveShare() {
        return share("live", threads() - 1);
    }
}
