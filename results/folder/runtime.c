#include "results/folder/runtime.h"

#include <glib.h>

static const Runtime RUNTIMES[] = {
    {"c", .shows_all_threads = true, .traces_to_the_end = true},
    {"jvm", .traces_each_collection = true, .traces_to_the_end = true, .heading = "Java beside C",
     .note = "A Java string is two objects and 64 bytes (more without compressed pointers); in C "
             "it is one "
             "object of 32. So much of any lead, C's in time and memory or Java's in GCR, is "
             "layout and not "
             "the collector. A heap of 3x is three times each runtime's own live size, a JVM's RSS "
             "includes "
             "the JVM itself, and each runtime has its own LBO baseline.",
     .caption = "Java's strings are twice the size of C's."},
};

static const Runtime OTHER = {
    .heading = "Several runtimes",
    .note = "Runtimes lay out their objects differently, so some of any lead is layout and not the "
            "collector. Each runtime has its own LBO baseline.",
    .caption = "Runtimes differ in the sizes of their objects."};

const Runtime *runtime_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(RUNTIMES); i++)
        if (g_strcmp0(RUNTIMES[i].name, name) == 0)
            return &RUNTIMES[i];
    return &OTHER;
}
