/* HotSpot reads _JAVA_OPTIONS last, so our flags override those of a wrapper script. */
#include "harness/runtimes/command/worker/manager.h"

#include <math.h>
#include <string.h>

#include "harness/base/environment.h"
#include "harness/runtimes/jvm/jvms.h"
#include "harness/runtimes/worker/jvm_flags.h"
#include "results/base/text.h"

static const Collector *collector_of(char *const *words) {
    return jvm_collector(keys_text(words, "gc"));
}

static GStrv add_flags(char *const *words, const char *flags, GStrv environment) {
    const char *variable =
        collector_of(words)->flavour == &HOTSPOT ? "_JAVA_OPTIONS" : "OPENJ9_JAVA_OPTIONS";
    return environment_append(environment, variable, " ", flags);
}

static char *find_named_java(char *const *words) {
    const char *named = keys_text(words, "gc.java");
    char *java = named ? jvm_find(named) : NULL;
    if (named && !java)
        reply_status("skipped", "%s is neither a program nor a JVM's home folder", named);
    return java;
}

static void check(char *const *words, json_t *answer) {
    g_strfreev(jvm_flags_of_user(words, true));
    g_free(find_named_java(words));
    json_object_set_new(answer, "ignored",
                        json_pack("{s:s}", "gc.jit", "a command warms its own JIT"));
}

/* Launchers look for a JVM in JAVA_HOME or on the PATH. */
static GStrv prefer_java(const char *java, GStrv environment) {
    g_autofree char *real = realpath(java, NULL), *bin = g_path_get_dirname(real ?: java);
    g_autofree char *home = g_path_get_dirname(bin);
    g_autofree char *path = g_strjoin(":", bin, g_environ_getenv(environment, "PATH"), NULL);
    return g_environ_setenv(g_environ_setenv(environment, "PATH", path, TRUE), "JAVA_HOME", home,
                            TRUE);
}

/* HotSpot refuses to have two collectors, so the line that a user copies turns off the command's.
 */
static void turn_off_own_collector(GPtrArray *flags, char *const *words) {
    g_auto(GStrv) command = keys_all(words, "command");
    g_autofree char *text = g_strjoinv(" ", command);
    g_autoptr(GRegex) regex =
        g_regex_new("-XX:\\+(Use(Serial|Parallel|G1|Z|Shenandoah)GC)\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *own =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    if (own && collector_of(words)->flavour == &HOTSPOT && !strstr(collector_of(words)->flags, own))
        arguments_add(flags, "-XX:-%s", own);
}

static GStrv choose(char *const *words, json_t *answer G_GNUC_UNUSED, GStrv environment) {
    g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
    turn_off_own_collector(flags, words);
    arguments_add(flags, "%s", collector_of(words)->flags);
    jvm_flags_add_memory(flags, words);
    g_auto(GStrv) own = jvm_flags_of_user(words, true);
    if (*own)
        g_ptr_array_add(flags, text_shell_words((const char *const *)own));
    g_autofree char *text = text_join(flags, " "), *java = find_named_java(words);
    return add_flags(words, text, java ? prefer_java(java, environment) : environment);
}

/* A script's own choice of collector is turned off, since HotSpot refuses to have two. */
static GStrv log_to(char *const *words, const char *folder, GStrv environment) {
    const Collector *collector = collector_of(words);
    g_autofree char *flags =
        collector->flavour == &HOTSPOT
            ? g_strdup_printf(
                  "-XX:+UnlockExperimentalVMOptions -XX:-UseSerialGC -XX:-UseParallelGC "
                  "-XX:-UseG1GC -XX:-UseZGC %s "
                  "-XX:+DisplayVMOutputToStderr -XX:ErrorFile=%s/hs_err_pid%%p.log "
                  "-Xlog:gc*,safepoint:file=%s/gc-%%p.log:uptime,timenanos,level,tags:filecount=0",
                  collector->flags, folder, folder)
            : g_strdup_printf("-Xverbosegclog:%s/gc-%%pid.log", folder);
    return add_flags(words, flags, environment);
}

static bool runs_named_java(char *const *words, const Evidence *evidence) {
    g_autofree char *java = find_named_java(words), *real = java ? realpath(java, NULL) : NULL;
    g_autofree char *bin = real ? g_path_get_dirname(real) : NULL;
    return !bin || !strstr(evidence->path, "/bin/java") || g_str_has_prefix(evidence->path, bin);
}

/* A JVM rounds its heap up, to its regions and to a least size. */
static bool has_our_heap(char *const *words, const JvmRun *run) {
    const double least_rounding_bytes = 8 << 20, rounding_share = 0.1;
    double bytes = (double)keys_heap_bytes(words);
    return bytes == 0 || !(fabs(run->heap_max_bytes - bytes) >
                           fmax(least_rounding_bytes, rounding_share * bytes));
}

static char *disprove(char *const *words, const Evidence *evidence, json_t *answer G_GNUC_UNUSED) {
    const char *wanted = collector_of(words)->name + strlen("jvm-");
    if (!evidence->run)
        return g_strdup_printf("%s started no %s JVM", evidence->path,
                               collector_of(words)->flavour->name);
    if (!evidence->run->collector || !g_str_has_prefix(evidence->run->collector, wanted))
        return g_strdup_printf("its JVM used the collector %s",
                               evidence->run->collector ?: "that it did not name");
    g_autofree char *heap = text_quantity(evidence->run->heap_max_bytes, UNIT_BYTES);
    if (!has_our_heap(words, evidence->run))
        return g_strdup_printf("its JVM had a heap of %s, and not the one that was asked for",
                               heap);
    return runs_named_java(words, evidence)
               ? NULL
               : g_strdup_printf("it ran %s, and not the JVM that was named", evidence->path);
}

const Manager JVM_MANAGER = {
    .check = check,
    .choose = choose,
    .log = log_to,
    .disprove = disprove,
    .refusal = "^Unrecognized (VM )?option|Multiple garbage collectors|^Option -XX:\\S+ not "
               "supported|^Improperly specified VM option",
    .out_of_memory = "^(Exception in thread .*|Terminating due to |Caused by: |Exception: "
                     ")?java.lang.(" JVM_OUT_OF_MEMORY ")|^(" JVM_OUT_OF_MEMORY ")",
    .own_lines = "^Picked up _JAVA_OPTIONS: ",
    .takes_turn_clock = true,
};
