#include "plots/runtimes.h"

const char RUNTIMES_NOTE[] =
    "A Java string is two objects and 64 bytes (more without compressed pointers); in C it is one "
    "object of 32. So much of any lead, C's in time and memory or Java's in GCR, is layout and not "
    "the collector. A heap of 3x is three times each runtime's own live size, a JVM's RSS includes "
    "the JVM itself, and each runtime has its own LBO baseline.";

const char RUNTIMES_CAPTION[] = "Java's strings are twice the size of C's.";

Runtimes runtime_of(const Configuration *configuration) {
    const char *runtime = trial_text(configuration->settings, "runtime");
    if (!runtime || !configuration->ok->len || !trial_text(configuration->settings, "workload"))
        return 0;
    return g_str_equal(runtime, "c") ? RUNTIME_C : g_str_equal(runtime, "jvm") ? RUNTIME_JVM : 0;
}

bool runtimes_are_mixed(const GPtrArray *configurations) {
    Runtimes seen = 0;
    for (guint i = 0; i < configurations->len; i++)
        seen |= runtime_of(configurations->pdata[i]);
    return seen == RUNTIMES_MIXED;
}
