#include "plots/charts/runtimes.h"

#include <string.h>

const char RUNTIMES_NOTE[] =
    "A Java string is two objects and 64 bytes (more without compressed pointers); in C it is one "
    "object of 32. So much of any lead, C's in time and memory or Java's in GCR, is layout and not "
    "the collector. A heap of 3x is three times each runtime's own live size, a JVM's RSS includes "
    "the JVM itself, and each runtime has its own LBO baseline.";

const char RUNTIMES_CAPTION[] = "Java's strings are twice the size of C's.";

const char MODELS_NOTE[] =
    "A collector whose name ends in -model is gcstress's own C code, set up like the design that "
    "papers describe for that product. It shares no code with the product, and its figures say "
    "nothing of the product's speed.";

const char MODELS_CAPTION[] = "A -model is our model of a design, not that product.";

bool collector_is_model(const char *gc) {
    g_autofree char *name = g_strndup(gc, strcspn(gc, ":"));
    return g_str_has_suffix(name, "-model");
}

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
