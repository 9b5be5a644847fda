/* Node takes its flags from NODE_OPTIONS. That does not allow --trace-gc, so a script of ours turns
 * it on, and the library of platforms/node_log/ keeps its lines out of the program's output. */
#include "harness/runtimes/command/worker/manager.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "harness/base/environment.h"
#include "platforms/node_log/node_log.h"

#define SCRIPT "gcstress-trace-gc.cjs"

static GStrv choose(char *const *words, json_t *answer G_GNUC_UNUSED, GStrv environment) {
    const uint64_t mib = 1 << 20;
    if (keys_number(words, "heap_max") && !keys_number(words, "heap_default")) {
        g_autofree char *flag = g_strdup_printf("--max-old-space-size=%" PRIu64,
                                                (keys_number(words, "heap_max") + mib - 1) / mib);
        environment = environment_append(environment, "NODE_OPTIONS", " ", flag);
    }
    const char *flags = keys_text(words, "gc.flags");
    return flags ? environment_append(environment, "NODE_OPTIONS", " ", flags) : environment;
}

/* Neither variable can quote every path, so the files are named through a descriptor. */
static GStrv log_to(char *const *words G_GNUC_UNUSED, const char *folder, GStrv environment) {
    g_autofree char *beside = path_beside_worker(".");
    g_autofree char *own =
        g_strdup_printf("/proc/%d/fd/%d", getpid(), open(beside, O_PATH | O_CLOEXEC));
    g_autofree char *library = g_build_filename(own, NODE_LOG_LIBRARY, NULL);
    g_autofree char *flag = g_strdup_printf("--require %s/" SCRIPT, own);
    environment = environment_append(environment, "LD_PRELOAD", " ", library);
    environment = environment_append(environment, "NODE_OPTIONS", " ", flag);
    return g_environ_setenv(environment, NODE_LOG_VARIABLE, folder, TRUE);
}

static char *disprove(char *const *words G_GNUC_UNUSED, const Evidence *evidence,
                      json_t *answer G_GNUC_UNUSED) {
    return evidence->has_log
               ? NULL
               : g_strdup_printf("%s started no Node, or one that is statically linked",
                                 evidence->path);
}

const Manager NODE_MANAGER = {
    .choose = choose,
    .log = log_to,
    .disprove = disprove,
    .refusal = "is not allowed in NODE_OPTIONS",
    .out_of_memory =
        "JavaScript heap out of memory|^# Fatal (javascript OOM|JavaScript out of memory)",
    .takes_turn_clock = true,
};
