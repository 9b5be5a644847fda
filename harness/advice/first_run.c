#include "harness/advice/first_run.h"

#include "harness/base/command_line.h"
#include "harness/base/scratch.h"
#include "harness/plan/heap_size.h"
#include "harness/plan/manifest.h"
#include "harness/plan/setup.h"
#include "harness/run/launcher.h"

/* Serial in a heap that starts small collects often and completely, which shows the live size. */
static Request *make_request(const Question *question, GError **error) {
    g_auto(Flags) flags = {0};
    question_fill_flags(question, &flags);
    uint64_t least_bytes = 0, most_bytes = 0;
    heap_jvm_default(heap_memory_bytes(), &least_bytes, &most_bytes);
    if (isfinite(question->goals.heap_bytes))
        most_bytes = MAX(most_bytes, (uint64_t)question->goals.heap_bytes);
    flags.text[OPTION_GC] =
        g_strdup(g_str_has_prefix(question->collectors, "node") ? "node" : "jvm-serial,node");
    flags.text[OPTION_HEAP] = g_strdup_printf("8M..%" G_GUINT64_FORMAT, most_bytes);
    return request_new(&flags, error);
}

/* The small heap brings faults that the user's own would not have, so only these are the program's.
 */
static void keep_own_findings(Trace *trace) {
    for (size_t i = json_array_size(trace->findings); i-- > 0;)
        if (!g_str_equal(member_text(json_array_get(trace->findings, i), "id"), "explicit-gc"))
            json_array_remove(trace->findings, i);
}

static Trace *run_until_one_applies(Launcher *launcher, const Plan *plan, GError **error) {
    progress_start(&launcher->progress, "first runs");
    progress_expect(&launcher->progress, 1, 1);
    for (guint i = 0; i < plan->jobs->len; i++) {
        const Job *job = plan->jobs->pdata[i];
        g_autoptr(json_t) record = launcher_run(launcher, job, 1, error);
        if (answer_is(record, "skipped"))
            continue;
        if (record && !answer_is(record, "ok"))
            g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "its first run ended as %s: %s",
                        member_text(record, "status"), member_text(record, "reason"));
        if (!answer_is(record, "ok") || !store_append(launcher->store, record, error))
            return NULL;
        Trace *trace = trace_load_one(launcher->dir, error);
        if (trace)
            keep_own_findings(trace);
        return trace;
    }
    value_error(error,
                "the command runs on neither Java nor Node, and so has no heap to size (for "
                "others, try gcstress run mallocs, or gcstress run --gc go:gogc=100,go:gogc=400)");
    return NULL;
}

Trace *first_run_trace(const Question *question, GError **error) {
    g_autoptr(Request) request = make_request(question, error);
    g_auto(Scratch) scratch = {0};
    Setup setup = {0};
    Trace *trace = NULL;
    if (request && setup_make(&setup, request, PLAN_MEASURE, NULL, error) &&
        scratch_open(&scratch, error)) {
        command_message("running the command once, to find its live size");
        g_autofree char *dir = g_build_filename(scratch.path, "first", NULL);
        g_autoptr(json_t) manifest = manifest_without_plan((char *[]){"advise", NULL}, NULL);
        Store *store = store_create(dir, manifest, error);
        g_autoptr(Launcher) launcher =
            store ? launcher_new(setup.workers, "", store, dir, error) : NULL;
        trace = launcher ? run_until_one_applies(launcher, setup.plan, error) : NULL;
        g_clear_pointer(&store, store_close);
    }
    setup_clear(&setup);
    return trace;
}
