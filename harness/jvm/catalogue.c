#include "harness/jvm/catalogue.h"

/* Compiler threads are kept, since a thread that ends takes its counts with it. */
const Flavour HOTSPOT = {
    .name = "HotSpot",
    .library = "lib/server/libjvm.so",
    .where = "package default-jdk-headless",
    .flags = "-XX:-UsePerfData -XX:-UseDynamicNumberOfCompilerThreads -XX:+PrintFlagsFinal "
             "-XX:-CreateCoredumpOnCrash",
    .weighing_flags = "-XX:+UseSerialGC -XX:MarkSweepDeadRatio=0 -XX:-DisableExplicitGC "
                      "-XX:TLABSize=4k -XX:-ResizeTLAB",
};

const Flavour OPENJ9 = {
    .name = "OpenJ9",
    .library = "lib/default/libj9vm29.so",
    .where = "IBM Semeru is one",
    .flags = "-Xdump:none",
    .weighing_flags = "-Xgcpolicy:optthruput -Xcompactexplicitgc -XX:-DisableExplicitGC",
};

/* Before Java 15, ZGC and Shenandoah are experimental. */
#define UNLOCK "-XX:+UnlockExperimentalVMOptions "
/* Logging is paid for inside the pauses, so it asks for no more than the importer reads. */
#define XLOG(tags)                                                                                 \
    "-Xlog:gc,gc+init," tags ":file=" LOG_FILE ":uptime,timenanos,level,tags:filecount=0"
#define VERBOSE_GC "-Xverbosegclog:" LOG_FILE

const Collector COLLECTORS[] = {
    {"jvm-serial", &HOTSPOT, "HotSpot's generational collector, on one thread", "-XX:+UseSerialGC",
     XLOG("gc+heap"), "", false},
    {"jvm-parallel", &HOTSPOT, "HotSpot's generational collector, on all the trial's CPUs",
     "-XX:+UseParallelGC", XLOG("gc+heap"), "", false},
    {"jvm-g1", &HOTSPOT, "HotSpot's G1: regions, with concurrent marking", "-XX:+UseG1GC",
     XLOG("gc+heap"), "", true},
    {"jvm-zgc", &HOTSPOT, "HotSpot's ZGC: concurrent marking and relocation", UNLOCK "-XX:+UseZGC",
     XLOG("gc+heap,gc+phases"), "-XX:-UseCompressedOops", true},
    {"jvm-shenandoah", &HOTSPOT, "HotSpot's Shenandoah: concurrent marking and evacuation",
     UNLOCK "-XX:+UseShenandoahGC", XLOG("gc+stats"), "", true},
    {"jvm-gencon", &OPENJ9, "OpenJ9's generational collector, with concurrent marking",
     "-Xgcpolicy:gencon", VERBOSE_GC, "", true},
    {"jvm-balanced", &OPENJ9, "OpenJ9's region-based collector", "-Xgcpolicy:balanced", VERBOSE_GC,
     "", true},
    /* It sums its pauses, by default over a second: too long to tell which were in the interval. */
    {"jvm-metronome", &OPENJ9, "OpenJ9's incremental real-time collector", "-Xgcpolicy:metronome",
     VERBOSE_GC " -Xgc:verboseGCCycleTime=20", "", true},
    {0},
};

ThreadRole thread_role(const char *name) {
    /* HotSpot's pauses run on its "VM Thread". */
    static const char collector[] =
        "^(VM Thread|GC |G1 |Shenandoah|RuntimeWorker|"
        "[ZX](Worker|Driver|Director|Stat|Uncommitter|Unmapper)|StringDedup|Safepoint Clean)";
    if (g_regex_match_simple("Compiler|^JIT Comp|^JVMCI", name, G_REGEX_RAW, 0))
        return THREAD_COMPILER;
    return g_regex_match_simple(collector, name, G_REGEX_RAW, 0) ? THREAD_COLLECTOR : THREAD_OTHER;
}
