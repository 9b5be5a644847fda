/* The worker for JVMs. It is not the process that is measured: it starts that, pins and counts its
 * threads from outside, and reads its log. */
#include <signal.h>
#include <stdio.h>

#include "harness/runtimes/jvm/worker/launch.h"
#include "harness/runtimes/jvm/worker/verbs.h"

/* For estimates: starting a JVM, and warming its JIT. */
#define STARTUP_S 0.2
#define REHEARSAL_S 1.0
/* On the trial's own CPUs, which the JIT and concurrent collectors share. */
#define TIME_OVER_C 2.0

/* The workloads that Runner.java can make. They are listed here so that a plan needs no JVM. */
static const char *const TWINNED_WORKLOADS[] = {
    "paper", "bosl",  "boll",  "sosl",  "soll",   "gcbench", "handoff", "mutate", "fragment",
    "large", "cache", "splay", "queue", "server", "graph",   "buffers", "replay", NULL,
};

static void skip_unless_twinned(const JvmRequest *request) {
    const char *workload = keys_text(request->words, "workload");
    if (workload && !g_strv_contains(TWINNED_WORKLOADS, workload))
        reply_status("skipped", "on a JVM, since the workload %s has no Java twin", workload);
}

static json_t *describe_options(void) {
    json_t *jit =
        keys_describe_option("jit", "choice", "Warm the JIT first (default: unless --warmup 0)");
    json_object_set_new(jit, "choices", json_pack("[s, s]", "warm", "cold"));
    return json_pack(
        "[o, o, o]",
        keys_describe_option("java", "path",
                             "The JVM or its home (default: $JAVA_HOME, or on the PATH)"),
        keys_describe_option("flags", "text", "Further JVM flags, separated by spaces"), jit);
}

static _Noreturn void answer_describe(const JvmRequest *request) {
    json_t *answer = jvm_request_ask_c_worker(request, "describe"), *collectors = json_array();
    const Flavour *usual = jvm_usual_flavour();
    for (const Collector *each = COLLECTORS; each->name; each++)
        json_array_append_new(collectors,
                              json_pack("{s:s, s:s, s:b, s:s?, s:s, s:o}", "name", each->name,
                                        "kind", "tracing", "bounded", true, "group",
                                        each->flavour == usual ? "jvm" : NULL, "help", each->help,
                                        "options", describe_options()));
    json_object_update_new(answer,
                           json_pack("{s:s, s:b, s:b, s:o}", "runtime", "jvm", "weighs", true,
                                     "writes_gc_log", true, "collectors", collectors));
    reply(answer);
}

static _Noreturn void answer_size(const JvmRequest *request) {
    json_t *answer = jvm_request_ask_c_worker(request, "size");
    if (g_strcmp0(keys_text(request->words, "workload.pool"), "all") == 0)
        reply_status("skipped",
                     "on a JVM, since Java can't write over a string or take a TreeMap's "
                     "nodes (pool=containers runs there)");
    double startup_s = STARTUP_S + (member_count(answer, "warmup") > 0 ? REHEARSAL_S : 0);
    json_object_set_new(answer, "startup_s", json_real(startup_s));
    double nominal_s = json_number_value(json_object_get(answer, "nominal_s"));
    json_object_set_new(answer, "nominal_s", json_real(TIME_OVER_C * nominal_s));
    reply(answer);
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const char *verb = argc > 1 ? argv[1] : "";
    JvmRequest request = jvm_request_parse(argv + MIN(argc, 2));
    if (g_str_equal(verb, "describe"))
        answer_describe(&request);
    skip_unless_twinned(&request);
    if (g_str_equal(verb, "size"))
        answer_size(&request);
    if (g_str_equal(verb, "check") && request.collector)
        answer_check(&request);
    if (g_str_equal(verb, "weigh") && request.collector)
        answer_weigh(&request);
    if (g_str_equal(verb, "run") && request.collector)
        answer_run(&request);
    fputs("This is a worker, which gcstress starts. Try: gcstress run --gc jvm\n", stderr);
    return 2;
}
