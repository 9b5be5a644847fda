#include "results/folder/fields.h"

#include <string.h>

#define TRIAL(name, unit, title, help)                                                             \
    { name, ROLE_TRIAL, unit, BETTER_NEITHER, KEY_NONE, FALSE, title, help }
#define WORK(name, unit, key, title, help)                                                         \
    { name, ROLE_WORK, unit, BETTER_NEITHER, key, FALSE, title, help }
#define CONTENDER(name, unit, key, title, help)                                                    \
    { name, ROLE_CONTENDER, unit, BETTER_NEITHER, key, FALSE, title, help }
#define MEASURE(name, unit, better, title, help)                                                   \
    { name, ROLE_MEASURE, unit, BETTER_##better, KEY_NONE, FALSE, title, help }
#define GC_TIMED(name, unit, better, title, help)                                                  \
    { name, ROLE_MEASURE, unit, BETTER_##better, KEY_NONE, TRUE, title, help }

const Field FIELDS[] = {
    TRIAL("id", UNIT_TEXT, "trial", "Names the trial and its folder under `trials/`"),
    TRIAL("status", UNIT_TEXT, "status", "`ok`, `oom`, `timeout`, `crash`, `invalid` or `skipped`"),
    TRIAL("reason", UNIT_TEXT, "reason", "Why the status is not `ok`"),
    TRIAL("rep", UNIT_COUNT, "repetition", "Which repetition of its configuration this is"),
    TRIAL("seed", UNIT_COUNT, "seed", "Seed of the workload's random numbers"),
    TRIAL("node", UNIT_TEXT, "node", "The host or Slurm node that ran it; null outside a fleet"),

    WORK("workload", UNIT_TEXT, KEY_REQUEST, "workload", "As written, with its options"),
    WORK("workload_version", UNIT_COUNT, KEY_REQUEST, "version",
         "Rises when what the workload does changes"),
    WORK("workload_options", UNIT_JSON, KEY_NONE, "workload options", "With defaults filled in"),
    WORK("structure", UNIT_TEXT, KEY_REQUEST, "structure", "Null where the workload has none"),
    WORK("threads", UNIT_COUNT, KEY_LOCAL, "threads", "Mutator threads"),
    WORK("threads_spec", UNIT_TEXT, KEY_REQUEST, "threads asked for",
         "The request: a number, `cores` or `all`"),
    WORK("scaling", UNIT_TEXT, KEY_REQUEST, "scaling",
         "`strong`: `count` and `live_bytes` are totals; `weak`: they are per thread"),
    WORK("count", UNIT_COUNT, KEY_REQUEST, "count", "Iterations asked for"),
    WORK("items", UNIT_COUNT, KEY_REQUEST, "items", "Items in a big structure"),
    WORK("live_bytes", UNIT_BYTES, KEY_REQUEST, "live", "Logical size of the long-lived set"),
    WORK("warmup", UNIT_COUNT, KEY_LOCAL, "warm-up", "Iterations before the measured interval"),
    WORK("pretouch", UNIT_FLAG, KEY_LOCAL, "pretouch",
         "Whether fixed heaps are touched in advance"),
    WORK("pin", UNIT_TEXT, KEY_REQUEST, "pin", "How threads were placed on CPUs"),
    WORK("gc_cpus", UNIT_COUNT, KEY_LOCAL, "GC CPUs", "Spare CPUs for the collector"),
    WORK("gc_cpus_spec", UNIT_TEXT, KEY_REQUEST, "GC CPUs asked for",
         "The request: a number or `all`"),
    WORK("rate", UNIT_NUMBER, KEY_REQUEST, "rate",
         "Iterations a second; null for full speed, and in a search for the highest"),
    WORK("deadline_ms", UNIT_MS, KEY_REQUEST, "deadline",
         "The time from its intended start within which an iteration is to end"),
    WORK("percentile", UNIT_NUMBER, KEY_REQUEST, "percentile",
         "In a search for the highest rate: how many of 100 must meet the deadline"),
    WORK("source", UNIT_TEXT, KEY_LOCAL, "source",
         "The name of the log that was imported, or the program that was recorded"),

    CONTENDER("gc", UNIT_TEXT, KEY_REQUEST, "collector", "As written, with its options"),
    CONTENDER("gc_options", UNIT_JSON, KEY_NONE, "collector options", "With defaults filled in"),
    CONTENDER("gc_kind", UNIT_TEXT, KEY_NONE, "kind",
              "`tracing`, `counting`, `region`, `malloc` or `none`"),
    CONTENDER("runtime", UNIT_TEXT, KEY_NONE, "runtime", "The worker's runtime, such as `c`"),
    CONTENDER("library", UNIT_JSON, KEY_NONE, "library",
              "`path` and `version` of the outside library that was measured"),
    CONTENDER("heap_spec", UNIT_TEXT, KEY_REQUEST, "heap",
              "The request, such as `64M` or `3x`; null for an unbounded collector"),
    CONTENDER("heap_bytes", UNIT_BYTES, KEY_NONE, "heap limit",
              "The limit that `heap_spec` came to; null for an unbounded collector"),
    CONTENDER("peak_live_bytes", UNIT_BYTES, KEY_NONE, "peak live size",
              "What a `heap_spec` such as `3x` multiplies: logical for C, measured for a JVM"),
    CONTENDER("promised_window_ms", UNIT_MS, KEY_NONE, "promised window",
              "The window of a real-time collector's promise"),
    CONTENDER("promised_utilization", UNIT_SHARE, KEY_NONE, "promised utilisation",
              "The MMU that it promises for that window"),
    CONTENDER("verify", UNIT_FLAG, KEY_REQUEST, "verify",
              "Whether the heap was checked after each collection"),
    CONTENDER("stress", UNIT_BYTES, KEY_REQUEST, "stress",
              "Allocation between forced collections; 0 for none"),

    MEASURE("wall_s", UNIT_S, LOWER, "wall time", "Length of the measured interval"),
    MEASURE("cpu_s", UNIT_S, LOWER, "CPU time", "CPU time of all threads"),
    MEASURE("ns_per_object", UNIT_NS, LOWER, "time per object", "`wall_s` over `objects`"),
    MEASURE("peak_rss_bytes", UNIT_BYTES, LOWER, "peak RSS",
            "Most resident memory in the measured interval"),
    MEASURE("min_heap_bytes", UNIT_BYTES, LOWER, "minimum heap",
            "Smallest heap that works; from `minheap` only"),
    MEASURE("max_rate", UNIT_NUMBER, HIGHER, "highest rate",
            "The highest `rate` that meets `percentile`; from `--rate max` only"),
    MEASURE("iterations", UNIT_COUNT, NEITHER, "iterations", "Iterations done by all threads"),
    MEASURE("strings", UNIT_COUNT, NEITHER, "strings", "Strings made"),
    MEASURE("objects", UNIT_COUNT, NEITHER, "objects", "Objects allocated"),
    MEASURE("allocated_bytes", UNIT_BYTES, LOWER, "allocated",
            "Allocated, in the collector's physical sizes"),
    MEASURE("collected_bytes", UNIT_BYTES, NEITHER, "collected",
            "Reclaimed, in the collector's physical sizes"),
    MEASURE("collections", UNIT_COUNT, LOWER, "collections", "Finished cycles, minor ones too"),
    GC_TIMED("gc_time_s", UNIT_S, LOWER, "GC time",
             "Time in which at least one mutator is paused or stalled; for malloc, time releasing"),
    MEASURE("gc_work_s", UNIT_S, LOWER, "GC work", "Pauses plus collector work outside them"),
    MEASURE("stw_wall_s", UNIT_S, LOWER, "stop-the-world time", "Time in all-thread pauses"),
    MEASURE("stw_cpu_s", UNIT_S, LOWER, "stop-the-world CPU time", "CPU time in all-thread pauses"),
    MEASURE("pauses", UNIT_COUNT, LOWER, "pauses", "Number of pauses, without stalls"),
    MEASURE("pause_total_ms", UNIT_MS, LOWER, "total pause", "Sum of the pauses"),
    MEASURE("pause_p50_ms", UNIT_MS, LOWER, "median pause", "Median pause"),
    MEASURE("pause_p99_ms", UNIT_MS, LOWER, "p99 pause", "99th percentile of the pauses"),
    MEASURE("pause_max_ms", UNIT_MS, LOWER, "longest pause", "Longest pause"),
    MEASURE("stalls", UNIT_COUNT, LOWER, "stalls", "Times that one thread waited for memory"),
    MEASURE("stall_total_ms", UNIT_MS, LOWER, "total stall", "Sum of the stalls"),
    MEASURE("mmu_10ms", UNIT_SHARE, HIGHER, "MMU at 10 ms",
            "Least unpaused share of any 10 ms, for the worst thread"),
    MEASURE("mmu_40ms", UNIT_SHARE, HIGHER, "MMU at 40 ms", "The same for 40 ms, a video's frame"),
    MEASURE("promised_mmu", UNIT_SHARE, HIGHER, "MMU at the promised window",
            "The same for `promised_window_ms`"),
    MEASURE("fallbacks", UNIT_COUNT, LOWER, "fallbacks",
            "Pauses in which a real-time collector finished a cycle, for lack of memory"),
    MEASURE("cycle_time_s", UNIT_S, LOWER, "time of a cycle",
            "The sum of the pauses in one of its cycles, on average"),
    MEASURE("cycle_live_bytes", UNIT_BYTES, LOWER, "live in a cycle",
            "The most that one of its cycles found alive, in physical sizes"),
    MEASURE("predicted_heap_bytes", UNIT_BYTES, LOWER, "predicted heap",
            "`cycle_live_bytes`, and what is allocated during a cycle at the promised utilisation"),
    MEASURE("latency_batch", UNIT_COUNT, NEITHER, "latency batch",
            "Iterations in one latency sample"),
    MEASURE("latency_p50_us", UNIT_US, LOWER, "median latency", "Median latency sample"),
    MEASURE("latency_p99_us", UNIT_US, LOWER, "p99 latency", "99th percentile of the samples"),
    MEASURE("latency_p999_us", UNIT_US, LOWER, "p99.9 latency", "99.9th percentile of the samples"),
    MEASURE("latency_max_us", UNIT_US, LOWER, "longest latency", "Longest sample"),
    MEASURE("deadline_misses", UNIT_COUNT, LOWER, "deadlines missed",
            "Iterations that ended after `deadline_ms`"),
    MEASURE("deadline_miss_share", UNIT_SHARE, LOWER, "share of deadlines missed",
            "`deadline_misses` over `iterations`"),
    GC_TIMED("gcr", UNIT_NUMBER, HIGHER, "GCR", "KB collected × `iterations` / `gc_time_s`"),
    GC_TIMED("gcr_per_iteration", UNIT_NUMBER, HIGHER, "GCR per iteration",
             "KB collected / `gc_time_s` / `iterations`"),
    GC_TIMED("reclaim_kb_per_s", UNIT_NUMBER, HIGHER, "KB reclaimed per GC second",
             "KB collected / `gc_time_s`"),
    MEASURE("ipc", UNIT_NUMBER, HIGHER, "IPC", "Instructions per cycle, over all threads"),
    MEASURE("run_delay_s", UNIT_S, LOWER, "run delay",
            "Time that mutators were runnable without a CPU, summed"),
    MEASURE("steal_s", UNIT_S, LOWER, "steal time",
            "Time that the hypervisor took from the mutators' CPUs, summed"),
    MEASURE("verifications", UNIT_COUNT, NEITHER, "verifications", "Checks made by `--verify`"),
    MEASURE("huge_page_bytes", UNIT_BYTES, NEITHER, "in huge pages",
            "Memory in huge pages, transparent or reserved, as the measured interval ended"),

    TRIAL("checksum", UNIT_TEXT, "checksum", "Of the work's results, in hex"),
    TRIAL("gc_time_estimated", UNIT_FLAG, "GC time estimated",
          "Whether `gc_time_s`, and so GCR, comes from a sample"),
    TRIAL("pauses_observed", UNIT_FLAG, "pauses observed",
          "False for malloc, which has no pause measures"),
    TRIAL("mmu_upper_bound", UNIT_FLAG, "MMU is an upper bound",
          "Whether collector threads may have taken the mutators' CPUs outside pauses"),
    TRIAL("cpus", UNIT_JSON, "CPUs", "For each mutator, the CPUs it was seen on"),
    TRIAL("cpus_available", UNIT_COUNT, "CPUs available", "How many CPUs the trial could use"),
    TRIAL("counters", UNIT_JSON, "counters",
          "For each event: `mutator`, `collector`, `total`, and the share of time it was counted"),
    TRIAL("counters_by_thread", UNIT_JSON, "counters by thread", "The counts of each thread"),
    TRIAL("per_object", UNIT_JSON, "counts per object", "For each event, `total` over `objects`"),
    TRIAL("gc_stats", UNIT_JSON, "statistics", "The collector's or allocator's own statistics"),
    TRIAL("tenuring_bytes", UNIT_JSON, "tenuring distribution",
          "The bytes that survived their first minor collection, their second, and so on to 15 or "
          "more"),
    TRIAL("survival", UNIT_JSON, "survival curve",
          "For ages from `age_bytes` up to twice that: how often a sampled byte was `observed`, "
          "and found `alive`"),
    TRIAL("jvm", UNIT_JSON, "JVM", "A JVM's name, version, flags and threads"),
    TRIAL("log", UNIT_JSON, "log", "An imported log's format, files, dates and unread lines"),
    TRIAL("recording", UNIT_JSON, "recording",
          "A recorded program's command and sampling, and what the recorder itself used"),
    TRIAL("flags", UNIT_JSON, "flags",
          "Any of `few-collections`, `disturbed`, `oversubscribed` and `promise-missed`; for a "
          "log, of "
          "`unread-pauses`, `gap` and `summed-pauses`"),
    TRIAL("null_reasons", UNIT_JSON, "reasons", "For each null measure, why"),
};

const size_t FIELD_COUNT = G_N_ELEMENTS(FIELDS);

/* Metrics that no record holds under their own name. */
static const Field PER_OBJECT =
    MEASURE("per_object.EVENT", UNIT_NUMBER, LOWER, "events per object", NULL);
static const Field COUNTER = MEASURE("counters.EVENT.PART", UNIT_COUNT, LOWER, "events", NULL);
static const Field STATISTIC = MEASURE("gc_stats.NAME", UNIT_COUNT, NEITHER, "statistic", NULL);
static const Field STATISTIC_BYTES =
    MEASURE("gc_stats.NAME_bytes", UNIT_BYTES, NEITHER, "statistic", NULL);
static const Field OVERHEADS[] = {
    MEASURE("lbo_wall", UNIT_NUMBER, LOWER, "LBO of wall time", NULL),
    MEASURE("lbo_cpu", UNIT_NUMBER, LOWER, "LBO of CPU time", NULL),
    MEASURE("lbo_cycles", UNIT_NUMBER, LOWER, "LBO of cycles", NULL),
};

static gpointer index_fields(gpointer unused G_GNUC_UNUSED) {
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        g_hash_table_insert(by_name, (gpointer)FIELDS[i].name, (gpointer)&FIELDS[i]);
    return by_name;
}

const Field *field_find(const char *name) {
    static GOnce once = G_ONCE_INIT;
    return g_hash_table_lookup(g_once(&once, index_fields, NULL), name);
}

gboolean field_is_setting(const Field *field) {
    return field->role == ROLE_WORK || field->role == ROLE_CONTENDER;
}

gboolean field_is_number(const Field *field) {
    return field->unit >= UNIT_COUNT;
}

const Field *metric_find(const char *metric) {
    const Field *field = field_find(metric);
    if (field)
        return field->role == ROLE_MEASURE ? field : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(OVERHEADS); i++)
        if (strcmp(metric, OVERHEADS[i].name) == 0)
            return &OVERHEADS[i];
    if (g_pattern_match_simple("gc_stats.?*", metric))
        return g_str_has_suffix(metric, "_bytes") ? &STATISTIC_BYTES : &STATISTIC;
    if (g_pattern_match_simple("per_object.?*", metric))
        return &PER_OBJECT;
    if (g_pattern_match_simple("counters.?*.mutator", metric) ||
        g_pattern_match_simple("counters.?*.collector", metric) ||
        g_pattern_match_simple("counters.?*.total", metric))
        return &COUNTER;
    return NULL;
}

const char **metric_names(void) {
    const char **names = g_new0(const char *, FIELD_COUNT + G_N_ELEMENTS(OVERHEADS) + 1);
    size_t count = 0;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (FIELDS[i].role == ROLE_MEASURE)
            names[count++] = FIELDS[i].name;
    for (size_t i = 0; i < G_N_ELEMENTS(OVERHEADS); i++)
        names[count++] = OVERHEADS[i].name;
    return names;
}
