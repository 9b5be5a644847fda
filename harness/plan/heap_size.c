#include "harness/plan/heap_size.h"

#include <unistd.h>

#include "harness/base/command_line.h"
#include "platforms/probes/cgroup.h"

#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

uint64_t heap_memory_bytes(void) {
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    cgroup_memory limits;
    return cgroup_read_memory("", &limits) ? MIN(bytes, limits.limit_bytes) : bytes;
}

/* 1/64 to 1/4 of memory. HotSpot looks at no more than 128G of it, stops where compressed pointers
 * would, gives a small machine's heap up to half, and rounds up to 2M. */
void heap_jvm_default(uint64_t memory_bytes, uint64_t *min_bytes, uint64_t *max_bytes) {
    const uint64_t small_heap = 126 * MIB, compressible = 30 * GIB, least = 8 * MIB, unit = 2 * MIB;
    uint64_t memory = MIN(memory_bytes, 128 * GIB);
    uint64_t most = CLAMP(memory / 4, MIN(memory / 2, small_heap), compressible);
    *max_bytes = (most + unit - 1) / unit * unit;
    *min_bytes = MIN(*max_bytes, (MAX(least, memory / 64) + unit - 1) / unit * unit);
}

bool heap_live_is_measured(const Job *job) {
    return json_is_true(json_object_get(job->point.worker->description, "weighs"));
}

/* Counts make no difference to the live size, so they are left out. */
static GPtrArray *weighing_arguments(const MatrixPoint *point) {
    Section section = *point->section;
    section.settings[OPTION_WARMUP] = NULL;
    MatrixPoint uncounted = *point;
    uncounted.section = &section;
    uncounted.values[AXIS_count] = (AxisValue){0};
    return point_work_arguments(&uncounted);
}

/* Collectors that name the same layout share a measurement. */
static char *weighing_key(const Job *job, const GPtrArray *work) {
    const char *layout = member_text(job->check, "layout");
    GString *key = g_string_new(*layout ? layout : job->point.gc->text);
    for (guint i = 0; i < work->len; i++)
        g_string_append_printf(key, " %s", (const char *)work->pdata[i]);
    return g_string_free(key, FALSE);
}

json_t *heap_measure_live(const Job *job, json_t *known, bool may_run, GError **error) {
    const Choice *gc = job->point.gc;
    g_autoptr(GPtrArray) arguments = weighing_arguments(&job->point);
    g_autofree char *key = weighing_key(job, arguments);
    if (json_object_get(known, key))
        return json_incref(json_object_get(known, key));
    if (!may_run)
        return json_pack("{s:s}", "status", "ok");

    if (json_object_size(known) == 0)
        command_message("measuring live sizes under %s, to size its heaps", gc->offer->name);
    arguments_extend(arguments, gc->arguments);
    g_autoptr(json_t) answer =
        worker_ask(job->point.worker, "weigh", arguments, job_default_timeout_s(job), error);
    if (!answer)
        return NULL;
    if (answer_is(answer, "oom"))
        json_object_update_new(answer,
                               answer_new("skipped", "the live set does not fit in memory"));
    if (answer_is(answer, "skipped") || member_count(answer, "peak_live_bytes") > 0) {
        json_object_set(known, key, answer);
        return g_steal_pointer(&answer);
    }
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                "cannot measure the live size of %s under %s (--heap with a size needs none): %s",
                job->point.workload->text, gc->text, member_text(answer, "reason"));
    return NULL;
}
