#include "results/import/diagnosis/remedies.h"

#include "results/import/diagnosis/causes.h"
#include "results/import/diagnosis/finding.h"

/* `setups` lists the collectors and runtimes that a row is for, and the first row that fits is
 * taken. In the flags, the words in capitals such as HEAP are sizes in megabytes. */
typedef struct {
    Fault fault;
    const char *setups;
    const char *flags, *advice;
} Remedy;

static const Remedy REMEDIES[] = {
    {FAULT_LEAK, "go", NULL,
     "No setting cures a leak. Take two heap profiles some time apart, and compare them with "
     "go tool pprof -diff_base."},
    {FAULT_LEAK, "v8", "--heapsnapshot-signal=SIGUSR2",
     "No setting cures a leak. Send the signal twice, some time apart, and compare the snapshots."},
    {FAULT_LEAK, "hotspot", "-XX:+HeapDumpOnOutOfMemoryError",
     "No setting cures a leak, and a larger heap only delays the end. Run jcmd PID "
     "GC.class_histogram twice, some time apart, to see which classes grow."},
    {FAULT_LEAK, "", NULL,
     "No setting cures a leak, and a larger heap only delays the end. Compare two heap dumps."},

    {FAULT_HEAP_TOO_SMALL, "go", "GOGC=100 GOMEMLIMIT=HEAPMiB",
     "Raise GOMEMLIMIT (Go 1.19 and later), or GOGC if it was lowered."},
    {FAULT_HEAP_TOO_SMALL, "v8", "--max-old-space-size=HEAP",
     "Give the old space about three times the live size."},
    {FAULT_HEAP_TOO_SMALL, "", "-XmxHEAPm", "Give the heap about three times the live size."},

    {FAULT_EXPLICIT_GC, "tool", NULL,
     "A tool such as jcmd, jmap or an agent asks for these, and no flag stops that. Run it less "
     "often, or pass -all to GC.class_histogram and GC.heap_dump."},
    {FAULT_EXPLICIT_GC, "go", NULL, "Remove the calls of runtime.GC and debug.FreeOSMemory."},
    {FAULT_EXPLICIT_GC, "v8", NULL, "Remove the calls of gc(), and with them --expose-gc."},
    {FAULT_EXPLICIT_GC, "j9", "-Xdisableexplicitgc",
     "Remove the calls of System.gc(), or ignore them."},
    {FAULT_EXPLICIT_GC, "g1 cms", "-XX:+ExplicitGCInvokesConcurrent",
     "Remove the calls of System.gc(), or make them start a concurrent cycle. If they do that "
     "already, -XX:+DisableExplicitGC ignores them."},
    {FAULT_EXPLICIT_GC, "hotspot", "-XX:+DisableExplicitGC",
     "Remove the calls of System.gc(), or ignore them. Direct buffers rely on that call when they "
     "reach their limit, so watch their memory afterwards."},

    {FAULT_METASPACE, "jdk7", "-XX:PermSize=256m -XX:MaxPermSize=256m",
     "Give the permanent generation more room from the start."},
    {FAULT_METASPACE, "hotspot", "-XX:MetaspaceSize=256m",
     "Set the first threshold above what the classes need, and raise -XX:MaxMetaspaceSize if it is "
     "set. If these collections go on long after start-up, the program keeps loading classes."},

    {FAULT_HUMONGOUS, "largest-region", NULL,
     "The regions are as large as G1 makes them, so allocate smaller arrays or reuse them."},
    {FAULT_HUMONGOUS, "", "-XX:G1HeapRegionSize=REGIONm",
     "An object of half a region or more is humongous. Use larger regions, or smaller arrays."},

    {FAULT_CONCURRENT_FAILURE, "g1", "-XmxHEAPm -XX:G1ReservePercent=20",
     "Give G1 more room, and make it start marking earlier. More -XX:ConcGCThreads also help it to "
     "finish in time."},
    {FAULT_CONCURRENT_FAILURE, "cms",
     "-XX:CMSInitiatingOccupancyFraction=60 -XX:+UseCMSInitiatingOccupancyOnly",
     "Start the cycles earlier. CMS does not compact, so failed promotions may need a larger "
     "heap."},
    {FAULT_CONCURRENT_FAILURE, "zgc-single-21", "-XmxHEAPm -XX:+ZGenerational",
     "Give ZGC more room to allocate in during a cycle, and use its generational mode."},
    {FAULT_CONCURRENT_FAILURE, "zgc zgc-generational shenandoah", "-XmxHEAPm",
     "Give the collector more room to allocate in during a cycle. If CPUs are idle, more "
     "-XX:ConcGCThreads shorten the cycles."},
    {FAULT_CONCURRENT_FAILURE, "jrockit", "-XmxHEAPm",
     "Give the collector more room to allocate in during a cycle."},
    {FAULT_CONCURRENT_FAILURE, "", "-XmxHEAPm",
     "The old generation had no room for the survivors of a young collection, so enlarge it."},

    {FAULT_PREMATURE_PROMOTION, "v8", "--max-semi-space-size=SEMI",
     "Enlarge the young generation, so that objects have time to die in it."},
    {FAULT_PREMATURE_PROMOTION, "g1", "-XmxHEAPm " REMEDY_PAUSE_GOAL,
     "G1 sizes its young generation from the heap and the pause goal, so raise either. Remove "
     "-Xmn and a low -XX:MaxTenuringThreshold if they are set."},
    {FAULT_PREMATURE_PROMOTION, "serial parallel parnew cms",
     "-XmxGROWNm -XmnYOUNGm -XX:SurvivorRatio=4",
     "Enlarge the young generation and its survivor spaces, so that objects have time to die "
     "there."},
    {FAULT_PREMATURE_PROMOTION, "gencon", "-XmxGROWNm -XmnYOUNGm",
     "Enlarge the nursery, so that objects have time to die in it."},
    {FAULT_PREMATURE_PROMOTION, "", "-XmxHEAPm",
     "Enlarge the heap, so that objects have time to die in the young generation."},

    {FAULT_CPU_STARVED, "serial", NULL,
     "Look for a container's CPU limit, busy neighbours, swapping, or a slow disk under the log."},
    {FAULT_CPU_STARVED, "j9", NULL,
     "Look for a container's CPU limit, busy neighbours or swapping. Set -Xgcthreads to no more "
     "than the CPUs that the JVM really gets."},
    {FAULT_CPU_STARVED, "", NULL,
     "Look for a container's CPU limit, busy neighbours, swapping, or a slow disk under the log. "
     "Set -XX:ParallelGCThreads to no more than the CPUs that the JVM really gets."},

    {FAULT_SLOW_SAFEPOINTS, "j9", NULL,
     "Look for threads that wait for a CPU, or that stay in a JNI critical section."},
    {FAULT_SLOW_SAFEPOINTS, "jdk7", "-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50",
     "These flags name the threads that are late. Long counted loops are the usual cause."},
    {FAULT_SLOW_SAFEPOINTS, "jdk8", "-XX:+UseCountedLoopSafepoints",
     "Let long counted loops stop. -XX:+SafepointTimeout with -XX:SafepointTimeoutDelay=50 names "
     "the threads that are late."},
    {FAULT_SLOW_SAFEPOINTS, "serial parallel cms",
     "-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000",
     "Let long counted loops stop, which this collector does not by default. -XX:+SafepointTimeout "
     "with -XX:SafepointTimeoutDelay=50 names the threads that are late."},
    {FAULT_SLOW_SAFEPOINTS, "", "-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50",
     "These flags name the threads that are late. Look for large array copies, for threads that "
     "wait for a CPU, and for -XX:-UseCountedLoopSafepoints."},
};

#define LARGEST_REGION_BYTES (32 * MIB)

static double figure(const json_t *finding, const char *name) {
    const json_t *value = json_object_get(json_object_get(finding, "figures"), name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool is_setup(const char *word, const json_t *finding, const Setup *setup) {
    const char *cause =
        json_string_value(json_object_get(json_object_get(finding, "figures"), "cause"));
    bool is_legacy = g_str_equal(setup->format, "hotspot-legacy");
    if (g_str_equal(word, "tool"))
        return cause_classify(cause) == CAUSE_TOOL;
    if (g_str_equal(word, "jdk7"))
        return is_legacy && (setup->jdk ? setup->jdk <= 7 : cause && *cause == 'P');
    if (g_str_equal(word, "jdk8"))
        return is_legacy || setup->jdk == 9;
    if (g_str_equal(word, "largest-region"))
        return setup->region_bytes >= LARGEST_REGION_BYTES;
    if (g_str_equal(word, "zgc-single-21"))
        return g_strcmp0(setup->collector, "zgc") == 0 && setup->jdk >= 21 && setup->jdk <= 23;
    return g_strcmp0(setup->collector, word) == 0 || g_str_has_prefix(setup->format, word);
}

static bool fits(const Remedy *remedy, const json_t *finding, const Setup *setup) {
    if (g_strcmp0(FAULT_NAMES[remedy->fault].id, json_string_value(json_object_get(finding, "id"))))
        return false;
    g_auto(GStrv) words = g_strsplit(remedy->setups, " ", -1);
    for (char **word = words; *word; word++)
        if (is_setup(*word, finding, setup))
            return true;
    return *words == NULL;
}

/* Rounds up to a number of megabytes that people would type. */
static double round_megabytes(double bytes) {
    double unit = fmax(1, exp2(floor(log2(bytes / MIB)) - 2));
    return ceil(bytes / MIB / unit) * unit;
}

/* Returns NULL if the flags need a size that is unknown. */
static char *fill_in(const char *flags, const json_t *finding, const Setup *setup) {
    double young_bytes = fmax(2 * setup->young_bytes, setup->heap_bytes / 2);
    const struct {
        const char *name;
        double megabytes;
    } sizes[] = {
        {"HEAP", round_megabytes(fmax(3 * figure(finding, "live_bytes"), 1.5 * setup->heap_bytes))},
        {"YOUNG", round_megabytes(young_bytes)},
        {"GROWN", round_megabytes(setup->heap_bytes + young_bytes - fmax(setup->young_bytes, 0))},
        {"REGION", fmin(fmax(4 * setup->region_bytes, 8 * MIB), LARGEST_REGION_BYTES) / MIB},
        {"SEMI", 128}};
    g_autoptr(GString) text = g_string_new(flags);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *number = g_strdup_printf("%.0f", sizes[i].megabytes);
        if (g_string_replace(text, sizes[i].name, number, 0) && !(sizes[i].megabytes > 0))
            return NULL;
    }
    return g_strdup(text->str);
}

void remedy_put(json_t *finding, const Setup *setup) {
    const Remedy *remedy = REMEDIES, *end = REMEDIES + G_N_ELEMENTS(REMEDIES);
    while (remedy < end && !fits(remedy, finding, setup))
        remedy++;
    g_autofree char *flags =
        remedy < end && remedy->flags ? fill_in(remedy->flags, finding, setup) : NULL;
    json_object_update_new(
        finding,
        json_pack("{s:s?, s:s?}", "advice", remedy < end ? remedy->advice : NULL, "flags", flags));
}
