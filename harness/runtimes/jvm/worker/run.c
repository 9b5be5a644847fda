/* One trial, from the JVM's command line to the answer. */
#include <errno.h>
#include <inttypes.h>
#include <sched.h>

#include "harness/runtimes/jvm/worker/files.h"
#include "harness/runtimes/jvm/worker/meter.h"
#include "harness/runtimes/jvm/worker/rehearsal.h"
#include "harness/runtimes/jvm/worker/verbs.h"
#include "harness/runtimes/worker/jvm_flags.h"
#include "platforms/probes/binding.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/readings.h"
#include "platforms/probes/turn.h"
#include "results/base/json_text.h"
#include "results/events/pauses.h"

enum { SAMPLE_PERIOD_MS = 10, MIB = 1024 * 1024 };
#define MASK_SETS (BINDING_MAX_CPUS / CPU_SETSIZE)

typedef struct {
    const JvmRequest *request;
    json_t *size;
    Launch *launch;
    int log;
    Twin *twin;
    pid_t process;    /* the JVM's, which under a wrapper script is not our child */
    GArray *mutators; /* pid_t */
    Rehearsal rehearsal;
    unsigned rehearsals;
    Meter *meter;
    Interval watched; /* from our word to start until the twin's that it has stopped */
    json_t *result;
} Trial;

/* Before the JVM starts */

static void refuse_what_cannot_run(const JvmRequest *request) {
    if (keys_number(request->words, "verify"))
        reply_status("skipped", "--verify checks built-in collectors only (for HotSpot's own "
                                "checks, add :flags=-XX:+UnlockDiagnosticVMOptions "
                                "-XX:+VerifyAfterGC)");
    if (keys_number(request->words, "stress"))
        reply_status("skipped", "--stress can't make a JVM collect after a number of bytes");
    g_auto(GStrv) settings = keys_all(request->words, "env");
    for (char **setting = settings; *setting; setting++)
        if (g_regex_match_simple("^\\w*JAVA_(TOOL_)?OPTIONS=", *setting, G_REGEX_RAW, 0))
            reply_status("skipped", "a workload's JVM takes its flags from :flags= alone");
    uint64_t needed_bytes = keys_number(request->words, "heap_min"), available_bytes = UINT64_MAX;
    reading_available_bytes(&available_bytes);
    if (needed_bytes > available_bytes)
        reply_status("skipped", "it needs %" PRIu64 "M of memory, and %" PRIu64 "M is available",
                     needed_bytes / MIB, available_bytes / MIB);
}

/* A heap that grows would be touched as it does, inside the pauses. */
static void add_heap_flags(Launch *launch, char *const *words) {
    if (jvm_flags_add_memory(launch->flags, words) && keys_number(words, "pretouch"))
        launch_add_flags(launch, "-XX:+AlwaysPreTouch");
}

/* The JVM is told how many CPUs it has, since a pinned thread that asks sees only one, and an
 * unpinned trial's collector must not spread over the machine. */
static void confine(Launch *launch, const JvmRequest *request) {
    g_autoptr(GArray) spares = keys_cpus(request->words, "spare_cpus");
    launch->cpus = keys_cpus(request->words, "cpus");
    g_array_append_vals(launch->cpus, spares->data, spares->len);
    cpu_set_t mask[MASK_SETS];
    CPU_ZERO_S(sizeof mask, mask);
    for (guint i = 0; i < launch->cpus->len; i++)
        CPU_SET_S(g_array_index(launch->cpus, unsigned, i), sizeof mask, mask);
    if (launch->cpus->len == 0 && sched_getaffinity(0, sizeof mask, mask) != 0)
        reply_status("crash", "the trial's CPUs could not be read: %s", g_strerror(errno));
    uint64_t wanted =
        keys_number(request->words, "threads") + keys_number(request->words, "spares");
    arguments_add(launch->flags, "-XX:ActiveProcessorCount=%" PRIu64,
                  MIN(wanted, (uint64_t)CPU_COUNT_S(sizeof mask, mask)));
}

static void prepare(Trial *trial) {
    const JvmRequest *request = trial->request;
    Launch *launch = trial->launch = launch_new(request, "run");
    refuse_what_cannot_run(request);
    trial->size = jvm_request_ask_c_worker(request, "size");
    trial->log = files_open_log();
    launch_add_flags(launch, request->collector->flags);
    launch_add_flags(launch, request->collector->log_flags);
    add_heap_flags(launch, request->words);
    confine(launch, request);
    launch_add_work(launch, request, trial->size);
    trial->rehearsal = rehearsal_plan(request, trial->size);
    arguments_add(launch->arguments, "rehearsal=%" PRIu64, trial->rehearsal.count);
}

/* While it runs */

static void pin_mutators(Trial *trial) {
    g_autoptr(json_t) event = twin_await(trial->twin, "threads", -1);
    g_autoptr(GArray) cpus = keys_cpus(trial->request->words, "cpus");
    const json_t *tasks = json_object_get(event, "tasks");
    trial->mutators = g_array_new(FALSE, FALSE, sizeof(pid_t));
    for (guint i = 0; i < json_array_size(tasks); i++) {
        g_auto(GStrv) parts = g_strsplit(json_string_value(json_array_get(tasks, i)), "/task/", 2);
        trial->process = (pid_t)g_ascii_strtoll(parts[0], NULL, 10);
        pid_t id = (pid_t)g_ascii_strtoll(parts[1], NULL, 10);
        g_array_append_val(trial->mutators, id);
        if (i >= cpus->len)
            continue;
        unsigned cpu = g_array_index(cpus, unsigned, i);
        cpu_set_t mask[MASK_SETS];
        CPU_ZERO_S(sizeof mask, mask);
        CPU_SET_S(cpu, sizeof mask, mask);
        if (sched_setaffinity(id, sizeof mask, mask) != 0)
            reply_status("crash", "a thread could not be pinned to CPU %u: %s", cpu,
                         g_strerror(errno));
    }
    twin_answer(trial->twin, true);
}

static void measure(Trial *trial) {
    json_decref(twin_await(trial->twin, "start", -1));
    trial->meter = meter_start(trial->request, trial->process, trial->mutators);
    turn_await_rivals();
    trial->watched.start_ns = (gint64)clock_now_ns();
    twin_answer(trial->twin, true);
    json_t *stopped;
    while (!(stopped = twin_await(trial->twin, "stop", SAMPLE_PERIOD_MS)))
        meter_sample(trial->meter);
    turn_await_rivals();
    meter_stop(trial->meter);
    trial->watched.end_ns = (gint64)clock_now_ns();
    json_decref(stopped);
    twin_answer(trial->twin, true);
}

/* The log of a JVM that fails is the one most wanted. */
static void keep_log(void *data) {
    const Trial *trial = data;
    if (keys_text(trial->request->words, "dir") && keys_number(trial->request->words, "verbose-gc"))
        files_keep_log(keys_text(trial->request->words, "dir"), trial->log);
}

/* Afterwards */

static json_int_t of_mutator(const Trial *trial, size_t index, const char *key) {
    const json_t *mutator = json_array_get(json_object_get(trial->result, "mutators"), index);
    return json_integer_value(json_object_get(mutator, key));
}

static json_int_t sum_of(const Trial *trial, const char *key) {
    json_int_t sum = 0;
    for (guint i = 0; i < trial->mutators->len; i++)
        sum += of_mutator(trial, i, key);
    return sum;
}

static Interval measured_interval(const Trial *trial) {
    Interval interval = {G_MAXINT64, G_MININT64};
    for (guint i = 0; i < trial->mutators->len; i++) {
        interval.start_ns = MIN(interval.start_ns, of_mutator(trial, i, "start_ns"));
        interval.end_ns = MAX(interval.end_ns, of_mutator(trial, i, "end_ns"));
    }
    if (interval.start_ns < trial->watched.start_ns || interval.end_ns > trial->watched.end_ns)
        reply_crash("this JVM's System.nanoTime() is not CLOCK_MONOTONIC");
    return interval;
}

static void put_work(const Trial *trial, Interval interval, json_t *answer) {
    static const Field *const counts[] = {FIELD(iterations), FIELD(strings), FIELD(objects)};
    json_object_set_new(answer, "checksum",
                        json_sprintf("%016" PRIx64, member_count(trial->result, "checksum")));
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        put_count(answer, counts[i], (uint64_t)sum_of(trial, counts[i]->name));
    put_seconds(answer, FIELD(wall_s), (uint64_t)(interval.end_ns - interval.start_ns));
    put_count(answer, FIELD(latency_batch), member_count(trial->size, "latency_batch"));
    json_object_set_new(answer, "latency_max_us",
                        json_real((double)member_count(trial->result, "latency_max_ns") / 1e3));
    if (keys_text(trial->request->words, "deadline"))
        put_count(answer, FIELD(deadline_misses), (uint64_t)sum_of(trial, "deadline_misses"));
}

/* Logs give heap sizes in whole megabytes, and a concurrent cycle's include what was allocated
 * during it. What was allocated and is no longer there serves for every collector alike. */
static void put_bytes(const Trial *trial, const Events *events, json_t *answer) {
    json_int_t allocated = sum_of(trial, "allocated_bytes");
    if (allocated < 0) {
        record_put_null(answer, FIELD(allocated_bytes),
                        "this JVM does not count what threads allocate");
        record_put_null(answer, FIELD(collected_bytes),
                        "this JVM does not count what threads allocate");
        return;
    }
    json_int_t growth = json_integer_value(json_object_get(trial->result, "heap_growth_bytes"));
    bool collected = events->pauses->len > 0 || events->trace->len > 0;
    put_count(answer, FIELD(allocated_bytes), (uint64_t)allocated);
    put_count(answer, FIELD(collected_bytes), collected ? (uint64_t)MAX(0, allocated - growth) : 0);
}

static json_t *describe_flags(const Launch *launch) {
    json_t *flags = json_array();
    for (guint i = 0; i < launch->flags->len; i++)
        json_array_append_new(flags, json_from_text(launch->flags->pdata[i]));
    return flags;
}

static void put_jvm(const Trial *trial, json_t *answer) {
    const Launch *launch = trial->launch;
    json_t *jvm = trial->twin->hello, *settings = trial->twin->settings;
    json_t *version = json_sprintf("%s %s", member_text(jvm, "name"), member_text(jvm, "version"));
    json_object_update_new(jvm,
                           json_pack("{s:o, s:O, s:o}", "flags", describe_flags(launch), "settings",
                                     settings, "ignored_variables", launch_ignored_variables()));
    json_object_update_new(
        answer, json_pack("{s:O, s:{s:o, s:o}, s:{s:o, s:o, s:s}}", "jvm", jvm, "library", "path",
                          json_from_text(launch->java), "version", version, "gc_options", "java",
                          json_from_text(launch->java), "flags",
                          json_from_text(keys_text(trial->request->words, "gc.flags")), "jit",
                          trial->rehearsal.wanted ? "warm" : "cold"));
    if (json_is_integer(json_object_get(settings, "MaxHeapSize")))
        put_count(answer, FIELD(heap_bytes), member_count(settings, "MaxHeapSize"));
    else if (keys_number(trial->request->words, "heap_default"))
        record_put_null(answer, FIELD(heap_bytes),
                        "the JVM chose its heap, and does not say how large");
}

static _Noreturn void conclude(const Trial *trial) {
    bool concurrent = trial->request->collector->concurrent;
    json_t *answer =
        json_pack("{s:s, s:b, s:b, s:{s:i}}", "status", "ok", "pauses_observed", true,
                  "mmu_upper_bound", concurrent, "gc_stats", "jit_rounds", (int)trial->rehearsals);
    Interval interval = measured_interval(trial);
    Events events = events_read(files_read_log(trial->log), interval, answer);
    put_work(trial, interval, answer);
    put_bytes(trial, &events, answer);
    put_jvm(trial, answer);
    meter_put(trial->meter, answer);
    if (!concurrent)
        put_seconds(answer, FIELD(gc_work_s), (uint64_t)pauses_covered_ns(events.pauses));
    record_put_null(answer, FIELD(verifications), "only built-in collectors can be verified");
    const char *dir = keys_text(trial->request->words, "dir");
    if (dir)
        files_write(dir, &events, interval, meter_samples(trial->meter),
                    json_object_get(trial->result, "latency"));
    reply(answer);
}

void answer_run(const JvmRequest *request) {
    Trial trial = {.request = request};
    prepare(&trial);
    trial.twin = twin_start(trial.launch, trial.log);
    trial.twin->on_end = keep_log;
    trial.twin->on_end_data = &trial;
    pin_mutators(&trial);
    trial.rehearsals =
        rehearsal_conduct(trial.rehearsal, trial.twin, trial.process, trial.mutators);
    measure(&trial);
    trial.result = twin_await(trial.twin, "result", -1);
    twin_join(trial.twin);
    conclude(&trial);
}
