#include "plots/charts/plot.h"

#include "plots/catalog/ages.h"
#include "plots/catalog/habits.h"
#include "plots/catalog/space_bound.h"
#include "plots/charts/profile.h"
#include "plots/draw/label.h"

/* Panels drawn for one plot. Those that read trials' files, or repeat for each event, get fewer. */
enum { MANY = 42, FEW = 21 };

#define MEDIANS "Medians."
#define GCR_PER_ITERATION "GCR (KB / s / iteration)"
#define PAPER                                                                                      \
    .paper = true, .group = "paper", .along = SETTING_ITERATIONS, .max_panels = FEW,               \
    .metric = "gcr_per_iteration", .y = {.label = GCR_PER_ITERATION, .scale = SCALE_LOG},          \
    .needs = "It needs the paper's experiment: gcstress run paper."
#define BARS                                                                                       \
    .shape = SHAPE_BARS, .along = SETTING_NONE, .reading = "Bars and numbers: medians.",           \
    .max_panels = MANY
#define PROFILES .shape = SHAPE_PROFILES, .along = SETTING_NONE, .max_panels = FEW
#define OVER_COUNTS                                                                                \
    .group = "gcr", .shape = SHAPE_CURVES, .along = SETTING_ITERATIONS, .reading = MEDIANS,        \
    .x = {.label = "Iterations", .scale = SCALE_LINEAR}, .max_panels = FEW,                        \
    .needs =                                                                                       \
        "It needs one piece of work at two or more counts, such as --count 10000:100000:10000."
#define SCALING                                                                                    \
    .group = "scaling", .name = "scaling", .title = "Thread scaling", .shape = SHAPE_CURVES,       \
    .along = SETTING_THREADS, .source = SOURCE_THROUGHPUT, .metric = "wall_s",                     \
    .x = {.label = "Threads", .scale = SCALE_COUNT},                                               \
    .y = {.label = "Iterations per second", .scale = SCALE_LINEAR}, .reading = MEDIANS,            \
    .max_panels = MANY,                                                                            \
    .about = "Strong scaling divides the same work among more threads; weak scaling gives each "   \
             "thread the same work. Perfect scaling is a straight line through the origin.",       \
    .needs = "It needs one piece of work at two or more thread counts, such as --threads 1,2,4."
#define OVER_HEAPS                                                                                 \
    .shape = SHAPE_CURVES, .along = SETTING_HEAP, .max_panels = FEW,                               \
    .needs = "It needs one piece of work at two or more heap sizes, such as --heap 2x,3x,6x."
#define LBO(cost, words)                                                                           \
    OVER_HEAPS, .group = "lbo", .name = "lbo-" cost, .title = "Lower-bound overhead: " words,      \
                .metric = "lbo_" cost, .x = {.label = "Heap limit (MiB)", .scale = SCALE_LOG},     \
                .y = {.label = "LBO of " words, .scale = SCALE_LOG},                               \
                .reading = MEDIANS " Level lines have no heap limit."
#define COUNTERS                                                                                   \
    .group = "counters", .name = "counters", .title = "Counters", .shape = SHAPE_SPLITS,           \
    .along = SETTING_NONE, .source = SOURCE_EVENTS, .max_panels = FEW,                             \
    .y = {.scale = SCALE_LINEAR},                                                                  \
    .reading = "Medians. Filled: the mutator, with all of malloc. Hollow: the collector.",         \
    .about = "Events for each object allocated, which helps to explain a difference in time."
#define IPC                                                                                        \
    .group = "counters", .name = "ipc", .title = "Instructions per cycle", .metric = "ipc",        \
    .shape = SHAPE_BARS, .along = SETTING_NONE, .reading = MEDIANS, .max_panels = FEW,             \
    .y = {.label = "Instructions per cycle", .scale = SCALE_LINEAR}

#define GENERATIONS(file, statistic, words, axis)                                                  \
    BARS, .group = "generations", .name = (file), .title = (words), .compares = true,              \
          .metric = "gc_stats." statistic, .admits = ages_are_recorded,                            \
          .y = {.label = (axis), .scale = SCALE_LINEAR},                                           \
          .needs = "It needs two designs of gen, such as --gc gen,gen:promotion=age."

static bool has_deadline(const Configuration *configuration) {
    return trial_pace(configuration->settings) == PACE_FIXED &&
           trial_json(configuration->settings, "deadline_ms");
}

static bool is_rate_search(const Configuration *configuration) {
    return trial_pace(configuration->settings) == PACE_HIGHEST;
}

const Plot PLOTS[] = {
    {.shape = SHAPE_BARS,
     .along = SETTING_NONE,
     .max_panels = MANY,
     .reading = "Found by bisection, to 2%.",
     .group = "minheap",
     .name = "minheap",
     .title = "Minimum heap",
     .metric = "min_heap_bytes",
     .y = {.label = "Smallest heap that works (MiB)", .scale = SCALE_LINEAR},
     .about = "The smallest heap in which the work finishes."},
    {.shape = SHAPE_CURVES,
     .along = SETTING_NONE,
     .max_panels = FEW,
     .group = "space-bound",
     .name = "space-bound",
     .title = "Heap against promised utilisation",
     .source = SOURCE_SPACE_BOUND,
     .metric = "min_heap_bytes",
     .admits = space_bound_admits,
     .x = {.label = "Promised utilisation", .scale = SCALE_SHARE},
     .y = {.label = "Heap (MiB)", .scale = SCALE_LINEAR},
     .reading =
         "Measured: the smallest with no fallback, to 2%. Predicted: the live size, and what "
         "is allocated during one cycle.",
     .about = "The more time mutators are promised, the longer a cycle lasts and the more they "
              "allocate in it. The prediction leaves out that this outlives the cycle.",
     .needs = "It needs gcstress minheap --keep-promise, with metronome at several utilizations."},
    {BARS, .group = "rate", .name = "max-rate", .title = "Highest rate that meets the deadline",
     .metric = "max_rate", .admits = is_rate_search,
     .y = {.label = "Iterations per second (more is better)", .scale = SCALE_LINEAR},
     .about = "Each repetition is a search of its own, by bisection to 2%.",
     .needs = "It needs --deadline, with --rate max."},
    {BARS, .group = "rate", .name = "deadlines", .title = "Deadlines missed",
     .metric = "deadline_misses", .admits = has_deadline,
     .y = {.label = "Iterations that ended late (less is better)", .scale = SCALE_LINEAR},
     .about = "An iteration is timed from its intended start, so one pause makes many late.",
     .needs = "It needs --deadline and --rate."},
    {.shape = SHAPE_CURVES,
     .along = SETTING_RATE,
     .max_panels = FEW,
     .group = "rate",
     .name = "latency-rate",
     .title = "Latency against rate",
     .metric = "latency_p99_us",
     .x = {.label = "Iterations per second", .scale = SCALE_LINEAR},
     .y = {"p99 latency", SCALE_LOG, "s"},
     .reading = MEDIANS,
     .about = "From each iteration's intended start. Past the rate that a collector can sustain, "
              "latency grows with the length of the run.",
     .needs = "It needs one piece of work at two or more rates, such as --rate 20k,50k,100k."},
    {BARS, .group = "throughput", .name = "throughput", .title = "Throughput",
     .source = SOURCE_THROUGHPUT, .metric = "wall_s",
     .y = {.label = "Iterations per second (more is better)", .scale = SCALE_LINEAR},
     .about = "The same checksummed work under each collector, with all its costs included."},
    {BARS, .group = "rss", .name = "rss", .title = "Peak resident memory",
     .metric = "peak_rss_bytes",
     .y = {.label = "Peak RSS (MiB, less is better)", .scale = SCALE_LINEAR},
     .about = "The most memory that the process held. A fixed heap that is touched in advance "
              "counts in full, however little of it the collector needed."},
    {PROFILES, .group = "latency", .name = "latency", .title = "Latency by percentile",
     .metric = "latency_max_us", .profile = profile_latency, .blank = "there was no sample",
     .in_batches = true, .x = {.label = "Percentile", .scale = SCALE_PERCENTILE},
     .y = {"Latency", SCALE_LOG, "s"},
     .reading = "All repetitions pooled; a curve ends at its longest sample.",
     .about = "Time as the mutator sees it: the one latency measure that is fair to malloc and "
              "collectors alike. Short iterations are timed in batches, and a sample is the time "
              "of a whole batch. The far tail also holds the machine's own scheduling noise."},
    {PROFILES, .group = "pauses", .logs = true, .name = "pauses", .title = "Pauses by percentile",
     .metric = "pauses", .profile = profile_pauses, .stall_profile = profile_stalls,
     .blank = "there was no pause", .x = {.label = "Percentile", .scale = SCALE_PERCENTILE},
     .y = {"Pause", SCALE_LOG, "s"},
     .reading = "All repetitions pooled; a curve ends at its longest pause.",
     .log_reading = "All the JVM runs in a log, pooled.",
     .about = "A curve that reaches further right has more pauses. Allocation stalls, in which one "
              "thread waits for memory, have a dashed curve of their own."},
    {.shape = SHAPE_EVENTS,
     .along = SETTING_NONE,
     .max_panels = FEW,
     .group = "timeline",
     .logs = true,
     .name = "timeline",
     .title = "Pauses over time",
     .metric = "pauses",
     .profile = profile_pause_times,
     .stall_profile = profile_stall_times,
     .blank = "there was no pause",
     .x = {"Time", SCALE_LINEAR, "s"},
     .y = {"Pause", SCALE_LOG, "s"},
     .log_reading =
         "Where a log has several JVM runs, the one with the longest pause. Of pauses that overlap "
         "here, the longest is drawn.",
     .reading = "The repetition with the median wall time. Of pauses that overlap here, the "
                "longest is drawn.",
     .about =
         "When each pause began, and how long it took. Allocation stalls stand on dashed stems."},
    {PROFILES, .group = "mmu", .logs = true, .name = "mmu", .title = "Minimum mutator utilisation",
     .metric = "pause_total_ms", .profile = profile_mmu,
     .blank = "the run's length is unknown, or below the shortest window",
     .x = {"Window length", SCALE_LOG, "s"},
     .y = {.label = "Mutator utilisation", .scale = SCALE_SHARE},
     .log_reading = "The worst of a log's JVM runs at each window. Lines: MMU. Dotted: BMU.",
     .reading = "The worst repetition at each window. Lines: MMU. Dotted: BMU.",
     .about = "MMU is the least share of any window that pauses and stalls leave to the worst "
              "thread; BMU is the least over that window and all longer ones. Collector work "
              "outside pauses, such as lazy sweeping, is not subtracted: for a concurrent "
              "collector that shares the mutators' CPUs, the curve is an upper bound."},
    {PROFILES, .group = "heap", .logs = true, .name = "heap", .title = "Memory over time",
     .metric = "wall_s", .profile = profile_heap, .blank = "no heap size was recorded",
     .x = {"Time", SCALE_LINEAR, "s"}, .y = {.label = "Memory (MiB)", .scale = SCALE_LINEAR},
     .log_reading = "Highs as a line, lows dotted. Where a log has several JVM runs, the one with "
                    "the longest pause.",
     .reading = "The repetition with the median wall time: highs as a line, lows dotted.",
     .about = "Heap in use before and after each collection; for malloc, which has no such "
              "figure, resident memory."},
    {SCALING},
    {OVER_COUNTS, .name = "gcr", .title = "Garbage collection rate", .source = SOURCE_MEASURED,
     .metric = "gcr", .y = {.label = "GCR (KB × iterations / s)", .scale = SCALE_LOG},
     .about = "GCR is KB collected × iterations / seconds of GC time. It grows with the count by "
              "definition, so compare collectors at one count. It "
              "flatters a collector that works outside pauses or has fat objects: read it beside "
              "LBO, in the tables."},
    {OVER_COUNTS, .name = "gcr-estimated", .title = "Garbage collection rate, estimated",
     .source = SOURCE_ESTIMATED, .metric = "gcr",
     .y = {.label = "Estimated GCR", .scale = SCALE_LOG},
     .about = "malloc has no pauses to time, so its time releasing is estimated from a sample. "
              "Compare these with each other only."},
    {OVER_COUNTS, .name = "gcr-per-iteration", .title = "Garbage collection rate per iteration",
     .source = SOURCE_MEASURED, .metric = "gcr_per_iteration",
     .y = {.label = GCR_PER_ITERATION, .scale = SCALE_LOG},
     .about = "KB collected / seconds of GC time / iterations: the same measurements, divided by "
              "the count where GCR multiplies by it."},
    {OVER_HEAPS, .group = "time-space", .name = "time-space", .title = "Time against space",
     .metric = "wall_s", .x_metric = "peak_rss_bytes",
     .x = {.label = "Peak RSS (MiB)", .scale = SCALE_LOG}, .y = {"Wall time", SCALE_LOG, "s"},
     .reading = MEDIANS " A point for each heap size that works.",
     .about = "Nearer the lower left corner is better. A collector with no heap limit is a single "
              "point."},
    {LBO("wall", "wall time"), .about =
                                   "Total cost over the least cost outside pauses that any "
                                   "collector of the same runtime had for the same "
                                   "work. The true overhead of managing memory is at least this."},
    {LBO("cpu", "CPU time")},
    {LBO("cycles", "cycles")},
    {PROFILES, .group = "survival", .name = "survival", .title = "Survival curve",
     .metric = "wall_s", .profile = ages_survival, .admits = ages_are_sampled,
     .blank = "too few objects were sampled",
     .x = {.label = "Age, in bytes that the same thread has allocated since", .scale = SCALE_LOG},
     .y = {.label = "Share of bytes still alive", .scale = SCALE_SHARE},
     .reading =
         "All repetitions pooled; a point for each doubling of age that has 100 samples in each.",
     .about = "From a sample of the first thread's bytes, as collections found them. Ages beyond "
              "the nursery's size are seen only by major collections. A minor collection takes "
              "all old objects for alive, and so all that they hold.",
     .needs = "It needs gen, or one of its models."},
    {PROFILES, .group = "generations", .name = "tenuring", .title = "Tenuring distribution",
     .metric = "wall_s", .profile = ages_tenuring, .admits = ages_exceed_one,
     .blank = "nothing survived",
     .x = {.label = "Minor collections survived", .scale = SCALE_COUNT},
     .y = {.label = "Percent of the bytes allocated", .scale = SCALE_LINEAR},
     .reading = "All repetitions pooled. Each survival is a copy.",
     .about = "A curve that stays level shows objects that are copied again and again, and are "
              "promoted all the same.",
     .needs = "It needs a design that keeps survivors young, such as --gc gen:promotion=age."},
    {GENERATIONS("copied", "copied_bytes", "Bytes copied by minor collections", "Copied (MiB)")},
    {GENERATIONS("promoted", "promoted_bytes", "Bytes promoted", "Promoted (MiB)")},
    {GENERATIONS("remembered", "remembered_slots", "Remembered slots",
                 "Slots traced from the remembered set"),
     .about = "A log of slots or an entry table names each slot. Cards and objects name many more "
              "than were stored to."},
    {.group = "habits",
     .name = "habits",
     .title = "What pooling, finalizers and explicit collections cost",
     .shape = SHAPE_RATIOS,
     .along = SETTING_NONE,
     .source = SOURCE_HABIT,
     .metric = "wall_s",
     .max_panels = MANY,
     .y = {.label = "Wall time over that of the plain workload", .scale = SCALE_LOG},
     .reading = "Ratios of medians.",
     .about = "Each collector against itself. A ratio whose interval holds 1 is a tie.",
     .needs =
         "It needs a workload with and without a habit, such as --workload paper,paper:pool=all."},
    {COUNTERS},
    {IPC, .source = SOURCE_IPC},
    {PAPER, .name = "paper", .title = "GCR against iterations", .shape = SHAPE_CURVES,
     .source = SOURCE_MEASURED, .x = {.label = "Iterations", .scale = SCALE_LINEAR},
     .reading = MEDIANS,
     .about = "The paper's Figures 1 to 6, for the collectors measured here. A steady collector "
              "falls as 1 / iterations on this scale."},
    {PAPER, .name = "paper-averages", .title = "Average GCR, measured and published",
     .shape = SHAPE_DOTS, .source = SOURCE_AVERAGE,
     .reading = "Means over the ten counts. Grey: as published by Iqbal, Khan "
                "and Memon (2012), on their machines."},

    {.comparison = true,
     .group = "ratios",
     .logs = true,
     .name = "ratios",
     .title = "Ratios",
     .shape = SHAPE_RATIOS,
     .along = SETTING_NONE,
     .source = SOURCE_RATIO,
     .max_panels = MANY,
     .y = {.scale = SCALE_LOG},
     .reading = "Ratios of medians.",
     .about = "A ratio whose interval holds 1 is a tie."},
    {.comparison = true,
     BARS,
     .group = "machines",
     .logs = true,
     .name = "machines",
     .title = "Side by side",
     .y = {.scale = SCALE_LINEAR},
     .about = "The same request in each folder, for each collector and workload."},
    {.comparison = true,
     PROFILES,
     .group = "pauses",
     .logs = true,
     .name = "pauses",
     .title = "Pauses by percentile",
     .metric = "pauses",
     .profile = profile_pauses,
     .blank = "there was no pause",
     .x = {.label = "Percentile", .scale = SCALE_PERCENTILE},
     .y = {"Pause", SCALE_LOG, "s"},
     .reading = "All repetitions pooled."},
    {.comparison = true,
     PROFILES,
     .group = "pauses",
     .logs = true,
     .name = "stalls",
     .title = "Allocation stalls by percentile",
     .metric = "stalls",
     .profile = profile_stalls,
     .blank = "there was no stall",
     .x = {.label = "Percentile", .scale = SCALE_PERCENTILE},
     .y = {"Stall", SCALE_LOG, "s"},
     .reading = "All repetitions pooled."},
    {.comparison = true, SCALING},
    {.comparison = true, COUNTERS},
    {.comparison = true, IPC},
};

const size_t PLOT_COUNT = G_N_ELEMENTS(PLOTS);

const char **plot_groups(bool comparison) {
    GPtrArray *groups = g_ptr_array_new();
    for (size_t i = 0; i < PLOT_COUNT; i++)
        if (PLOTS[i].comparison == comparison)
            text_add_once(groups, PLOTS[i].group);
    g_ptr_array_add(groups, NULL);
    return (const char **)g_ptr_array_free(groups, FALSE);
}
