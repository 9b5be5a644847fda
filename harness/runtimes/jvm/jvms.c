#include "harness/runtimes/jvm/jvms.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/process.h"

/* Logging is paid for inside the pauses, so it asks for no more than the importer reads. */
#define XLOG(tags)                                                                                 \
    "-Xlog:gc,gc+init," tags ":file=" LOG_FILE ":uptime,timenanos,level,tags:filecount=0"
#define VERBOSE_GC "-Xverbosegclog:" LOG_FILE

/* Compiler threads are kept, since a thread that ends takes its counts with it. */
const Flavour HOTSPOT = {
    .name = "HotSpot",
    .library = "lib/server/libjvm.so",
    .where = "package default-jdk-headless",
    .flags = "-XX:-UsePerfData -XX:-UseDynamicNumberOfCompilerThreads -XX:+PrintFlagsFinal "
             "-XX:-CreateCoredumpOnCrash",
    .log_flags = XLOG("gc+heap,gc+phases,gc+stats"),
    .weighing_flags = "-XX:+UseSerialGC -XX:MarkSweepDeadRatio=0 -XX:-DisableExplicitGC "
                      "-XX:TLABSize=4k -XX:-ResizeTLAB",
};

const Flavour OPENJ9 = {
    .name = "OpenJ9",
    .library = "lib/default/libj9vm29.so",
    .where = "IBM Semeru is one",
    .flags = "-Xdump:none",
    .log_flags = VERBOSE_GC,
    .weighing_flags = "-Xgcpolicy:optthruput -Xcompactexplicitgc -XX:-DisableExplicitGC",
};

/* Before Java 15, ZGC and Shenandoah are experimental. */
#define UNLOCK "-XX:+UnlockExperimentalVMOptions "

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

const Collector *jvm_collector(const char *name) {
    for (const Collector *each = COLLECTORS; each->name; each++)
        if (g_strcmp0(each->name, name) == 0)
            return each;
    return NULL;
}

ThreadRole thread_role(const char *name) {
    /* HotSpot's pauses run on its "VM Thread". */
    static const char collector[] =
        "^(VM Thread|(Par)?GC |G1 |Shenandoah|RuntimeWorker|"
        "[ZX](Worker|Driver|Director|Stat|Uncommitter|Unmapper)|StringDedup|Safepoint Clean)";
    if (g_regex_match_simple("Compiler|^JIT Comp|^JVMCI", name, G_REGEX_RAW, 0))
        return THREAD_COMPILER;
    return g_regex_match_simple(collector, name, G_REGEX_RAW, 0) ? THREAD_COLLECTOR : THREAD_OTHER;
}

/* Links are left, since a version manager's shim goes by the name that it is called by. */
char *jvm_find(const char *named) {
    const char *home = g_getenv("JAVA_HOME");
    if (!named)
        named = home && *home ? home : "java";
    bool is_home = strchr(named, '/') && g_file_test(named, G_FILE_TEST_IS_DIR);
    g_autofree char *program = g_build_filename(named, is_home ? "bin/java" : NULL, NULL);
    return g_find_program_in_path(program);
}

char *jvm_library(const char *java, const Flavour *flavour) {
    g_autofree char *real = realpath(java, NULL);
    g_autofree char *bin = g_path_get_dirname(real ? real : java);
    g_autofree char *path = g_build_filename(bin, "..", flavour->library, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_canonicalize_filename(path, NULL) : NULL;
}

/* OpenJ9 has a libjvm.so in HotSpot's place too, so it is looked for first. */
const Flavour *jvm_flavour(const char *java) {
    g_autofree char *openj9 = jvm_library(java, &OPENJ9), *hotspot = jvm_library(java, &HOTSPOT);
    return openj9 ? &OPENJ9 : hotspot ? &HOTSPOT : NULL;
}

char *jvm_why_too_old(const char *java) {
    enum { OLDEST_JAVA = 11, VERSION_TIMEOUT_S = 30 };
    g_auto(Process) process = {0};
    if (!process_run((const char *[]){java, "-version", NULL}, VERSION_TIMEOUT_S, &process, NULL))
        return NULL;
    /* Java 8 calls itself "1.8.0_392", and Java 9 "9.0.4". */
    g_auto(GStrv) parts =
        g_regex_split_simple(" version \"(?:1\\.)?(\\d+)", process.err->str, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 2 || g_ascii_strtoull(parts[1], NULL, 10) >= OLDEST_JAVA)
        return NULL;
    return g_strdup_printf("%s is Java %s, and gcstress needs Java %d or later to run it (import "
                           "reads its logs)",
                           java, parts[1], OLDEST_JAVA);
}

char *jvm_error_file_flag(const char *dir) {
    g_autoptr(GString) folder = g_string_new(dir);
    g_string_replace(folder, "%", "%%", 0);
    return g_strdup_printf("-XX:ErrorFile=%s/hs_err_pid%%p.log", folder->str);
}

const Flavour *jvm_usual_flavour(void) {
    g_autofree char *java = jvm_find(NULL);
    return java && jvm_flavour(java) == &OPENJ9 ? &OPENJ9 : &HOTSPOT;
}
