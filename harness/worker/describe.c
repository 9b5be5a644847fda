#include "harness/worker/describe.h"

#include "gc/collector.h"
#include "gc/family.h"
#include "harness/worker/json.h"
#include "harness/worker/request.h"
#include "workloads/catalog.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* Keeps every size that is derived from it inside 63 bits. */
#define MAX_LIVE_BYTES (UINT64_C(1) << 39)
/* Workloads state their time under the fastest collector. */
#define TYPICAL_OVER_FASTEST 4.0
/* glibc's headers and rounding add from 17% to 57% to the workloads' objects. Other mallocs take
 * less, but glibc runs all work once, for its checksum. */
#define MALLOC_OVER_LOGICAL 1.6
/* Buffers that threads leave part full, and workloads whose sizes are random. */
#define NOGC_HEADROOM 1.02
#define NOGC_BYTES_PER_THREAD ((double)GC_MIB)

static void describe_values(const gc_option *option) {
    if (gc_option_is_text(option->type)) {
        json_text("default", option->preset_text);
    } else if (option->type == GC_OPTION_CHOICE) {
        json_text("default", option->choices[option->preset]);
        json_open("choices", '[');
        for (const char *const *choice = option->choices; *choice; choice++)
            json_text(NULL, *choice);
        json_close(']');
    } else if (gc_option_is_decimal(option->type)) {
        fprintf(json_raw("default"), "\"%g\"", (double)option->preset / GC_WHOLE_SHARE);
        json_real("min", (double)option->min / GC_WHOLE_SHARE);
        json_real("max", (double)option->max / GC_WHOLE_SHARE);
    } else {
        if (option->automatic)
            json_text("default", NULL);
        else if (option->type == GC_OPTION_TIME)
            fprintf(json_raw("default"), "\"%gms\"", (double)option->preset / 1e6);
        else
            fprintf(json_raw("default"), "\"%" PRIu64 "\"", option->preset);
        json_count("min", option->min);
        json_count("max", option->max);
    }
}

static void describe_options(const gc_option *options) {
    static const char *const types[] = {
        [GC_OPTION_SIZE] = "size",   [GC_OPTION_COUNT] = "count",   [GC_OPTION_TIME] = "time",
        [GC_OPTION_SHARE] = "share", [GC_OPTION_CHOICE] = "choice", [GC_OPTION_PATH] = "path",
        [GC_OPTION_TEXT] = "text",   [GC_OPTION_FACTOR] = "factor", [GC_OPTION_TRACE] = "trace"};
    json_open("options", '[');
    for (const gc_option *option = options; option && option->name; option++) {
        json_open(NULL, '{');
        json_text("name", option->name);
        json_text("type", types[option->type]);
        json_text("help", option->help);
        json_bool("required", option->required);
        describe_values(option);
        json_close('}');
    }
    json_close(']');
}

static void describe_collector(const gc_collector *collector) {
    static const char *const kinds[] = {[GC_TRACING] = "tracing",
                                        [GC_COUNTING] = "counting",
                                        [GC_SCOPED] = "region",
                                        [GC_MANUAL] = "malloc",
                                        [GC_NEVER_RECLAIMS] = "none"};
    json_open(NULL, '{');
    json_text("name", collector->name);
    json_text("kind", kinds[collector->reclamation]);
    json_bool("bounded", gc_is_bounded(collector));
    json_bool("real_time", collector->real_time);
    json_text("help", collector->help);
    describe_options(collector->options);
    json_close('}');
}

static void describe_workload(const workload *described) {
    json_open(NULL, '{');
    json_text("name", described->name);
    json_count("version", described->version);
    json_text("help", described->help);
    json_open("structures", '[');
    for (size_t i = 0; described->has_structures && i < STRUCTURE_KINDS; i++)
        json_text(NULL, structure_names[i]);
    json_close(']');
    describe_options(described->options);
    json_close('}');
}

/* Several families have gen's code. Each collector is offered by the one that its defaults use. */
static bool is_at_home(const gc_collector *collector) {
    gc_config config = {.collector = collector};
    gc_settings_reset(config.options, collector->options);
    gc_configure(&config);
    return !config.family || strcmp(config.family, gc_family_name) == 0;
}

void answer_describe(void) {
    answer_begin();
    json_count("protocol", 1);
    json_text("runtime", "c");
    json_bool("takes_turns", true);
    json_text("build", COMPILER " " GCSTRESS_CFLAGS);
    json_open("collectors", '[');
    for (const gc_collector *const *each = gc_family_collectors; *each; each++)
        if (is_at_home(*each))
            describe_collector(*each);
    json_close(']');
    json_open("workloads", '[');
    for (const workload *const *each = workloads; *each; each++)
        describe_workload(*each);
    json_close(']');
    answer_end();
}

/* A member of `ignored`, unless the reason is null. */
static void json_ignored(const char *prefix, const char *name, const char *reason) {
    char key[NAME_MAX];
    snprintf(key, sizeof key, "%s%s", prefix, name);
    if (reason)
        json_text(key, reason);
}

static void describe_ignored_by_collector(const gc_config *config) {
    const gc_collector *collector = config->collector;
    json_open("ignored", '{');
    for (unsigned i = 0; collector->why_ignored && collector->options[i].name; i++)
        json_ignored("gc.", collector->options[i].name, collector->why_ignored(config, i));
    if (!gc_collects(collector))
        json_text("stress", "no chosen collector has collections to force");
    /* A library may start threads of its own. */
    if (!gc_collects(collector) && !collector->load)
        json_text("spares", "no chosen collector has work for spare CPUs");
    if (collector->outside && !collector->checks_itself)
        json_text("verify", "only built-in collectors can be verified");
    if (collector->outside && !collector->pretouch)
        json_text("pretouch", "no chosen collector has a heap to touch");
    json_close('}');
}

void answer_check(const gc_config *config, const char *worker_path, gc_library library) {
    answer_begin();
    json_text("status", "ok");
    if (config->family) {
        json_open("files", '{');
        json_text(config->family, worker_path);
        json_close('}');
    }
    if (library.path)
        json_library(library);
    describe_ignored_by_collector(config);
    answer_end();
}

static void describe_ignored_by_work(const work *w) {
    const workload *chosen = w->workload;
    json_open("ignored", '{');
    for (unsigned i = 0; chosen->why_ignored && chosen->options[i].name; i++)
        json_ignored("workload.", chosen->options[i].name, chosen->why_ignored(w, i));
    if (chosen->ignores_items)
        json_text("items", "no chosen workload has big structures");
    json_close('}');
}

work_totals total_work(const work *w) {
    if (w->workload->refusal && w->workload->refusal(w))
        answer_status("refused", "%s", w->workload->refusal(w));
    if (w->items > WORK_MAX_ITEMS)
        answer_status("skipped", "a structure holds at most %" PRIu64 " items", WORK_MAX_ITEMS);
    if (work_live_share(w) > MAX_LIVE_BYTES)
        answer_status("skipped", "a thread's live set is at most 512G");
    work_size size = w->workload->size(w);
    double threads = w->threads;
    double iterations = ((double)w->count + (double)w->warmup) * (w->weak ? threads : 1);
    double objects =
        threads * (double)size.setup_objects + iterations * (double)size.iteration_objects;
    double live_bytes = threads * (double)size.peak_live_bytes;
    double bytes = threads * (double)size.setup_bytes + iterations * (double)size.iteration_bytes;
    double overhead = w->workload->malloc_overhead;
    return (work_totals){
        .peak_live_bytes = live_bytes,
        .bytes = bytes,
        .malloc_bytes = live_bytes * (overhead > 0 ? overhead : MALLOC_OVER_LOGICAL),
        .unreclaimed_bytes = bytes * NOGC_HEADROOM + threads * NOGC_BYTES_PER_THREAD,
        .objects = objects,
        .seconds = objects / (double)size.iteration_objects * (double)size.iteration_ns / 1e9 *
                   TYPICAL_OVER_FASTEST,
    };
}

static void json_rounded(const char *key, double count) {
    json_count(key, count < (double)(INT64_MAX / 2) ? (uint64_t)count : INT64_MAX / 2);
}

void answer_size(const work *w) {
    work_totals totals = total_work(w);
    answer_begin();
    json_text("status", "ok");
    json_count("count", w->count);
    json_count("live_bytes", w->live_bytes);
    json_count("warmup", w->warmup);
    if (w->workload->natural_rate)
        json_count("rate", w->workload->natural_rate);
    json_count("latency_batch", work_batch(w));
    json_count("iteration_ns", w->workload->size(w).iteration_ns);
    json_settings("workload_options", w->workload->options, w->options);
    json_rounded("peak_live_bytes", totals.peak_live_bytes);
    json_rounded("total_bytes", totals.bytes);
    json_rounded("total_objects", totals.objects);
    json_real("nominal_s", totals.seconds);
    json_open("memory_bytes", '{');
    json_rounded("malloc", totals.malloc_bytes);
    json_rounded("none", totals.unreclaimed_bytes);
    json_close('}');
    describe_ignored_by_work(w);
    answer_end();
}
