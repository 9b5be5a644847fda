#include "harness/run/together.h"

#include <math.h>

#include "harness/base/turns.h"
#include "results/folder/record.h"

#define CLOCK_LIBRARY "gcstress-turn-clock.so"
#define FLAG_UNEVEN "uneven-turns"
/* A trial is uneven if more than this share of it came after a rival had ended. */
#define UNEVEN_SHARE 0.15
/* Refilling a cache of 1M takes about 0.25 ms, which is 3% of this. */
#define SHORT_TURN_S 0.008

/* Stopping a thread switches it out, and it may be continued on another CPU. */
static void drop_switch_counts(json_t *counters) {
    record_drop_count(counters, "context-switches", "taking turns adds to this count");
    record_drop_count(counters, "cpu-migrations", "taking turns adds to this count");
}

/* Adds what the driver knows to a worker's answer, and takes out what the turns have spoilt. */
static json_t *amend_answer(const Contender *contender, const char *group) {
    const double tolerance_s = 0.001;
    g_autoptr(json_t) answer = worker_answer(&contender->process, "run", contender->timeout_s);
    if (!answer_is(answer, "ok"))
        return g_steal_pointer(&answer);
    double wall_s = record_number(answer, FIELD(wall_s));
    if (wall_s > contender->own_s + tolerance_s)
        return answer_new("crash",
                          "its clock did not stand still between its turns: it measured %.3f s, "
                          "and its turns came to %.3f s (try --no-turns)",
                          wall_s, contender->own_s);
    record_put(answer, FIELD(turn_group), json_string(group));
    record_put_number(answer, FIELD(turns), contender->turns);
    record_put_null(answer, FIELD(steal_s),
                    "the kernel does not say in whose turn time was stolen");
    record_put_null(answer, FIELD(latency_p999_us),
                    "about one sample in a thousand holds a change of turns; use --no-turns");
    drop_switch_counts(record_get(answer, FIELD(counters)));
    json_t *threads = record_get(answer, FIELD(counters_by_thread));
    for (size_t i = 0; i < json_array_size(threads); i++)
        drop_switch_counts(json_array_get(threads, i));
    return g_steal_pointer(&answer);
}

static void add_flag(json_t *record, const char *flag) {
    json_array_append_new(record_get(record, FIELD(flags)), json_string(flag));
}

bool together_was_uneven(const json_t *record) {
    const json_t *flags = record_get(record, FIELD(flags));
    for (size_t i = 0; i < json_array_size(flags); i++)
        if (g_str_equal(json_string_value(json_array_get(flags, i)), FLAG_UNEVEN))
            return true;
    return false;
}

static void flag_uneven(Entrant *entrants, const Contender *contenders, guint count) {
    double shared_cycles = INFINITY;
    for (guint i = 0; i < count; i++)
        if (answer_is(entrants[i].record, "ok"))
            shared_cycles = fmin(shared_cycles, contenders[i].cycles + 1);
    for (guint i = 0; i < count; i++)
        if (answer_is(entrants[i].record, "ok") &&
            shared_cycles < contenders[i].cycles * (1 - UNEVEN_SHARE))
            add_flag(entrants[i].record, FLAG_UNEVEN);
}

/* Where a contender's memory fits the last-level cache alone but not beside its rivals', each of
 * its turns may start by fetching all of it again. The first few megabytes are the worker's own. In
 * a short turn, even refilling a core's own cache takes a share that matters. */
static void flag_shared_cache(Entrant *entrants, guint count) {
    const double least_bytes = 6 << 20, cache_bytes = (double)entrants[0].job->cache_bytes;
    double total_bytes = 0;
    for (guint i = 0; i < count; i++)
        total_bytes += fmax(record_number(entrants[i].record, FIELD(peak_rss_bytes)), 0);
    for (guint i = 0; i < count; i++) {
        json_t *record = entrants[i].record;
        double own_bytes = record_number(record, FIELD(peak_rss_bytes));
        double turns = record_number(record, FIELD(turns));
        if ((total_bytes > cache_bytes && own_bytes > least_bytes && own_bytes <= cache_bytes) ||
            (turns > 1 && record_number(record, FIELD(wall_s)) / turns < SHORT_TURN_S))
            add_flag(record, "shared-cache");
    }
}

/* A turn holds enough samples of latency that changes of turns stay above the 99th percentile. */
static double shortest_turn_s(const Entrant *entrant) {
    const double least_s = 0.004, most_s = 0.010, samples_per_turn = 250;
    const Job *job = entrant->job;
    double samples = (double)member_count(job->size, "count") / job->point.threads /
                     (double)MAX(member_count(job->size, "latency_batch"), 1);
    return CLAMP(entrant->expected_s / samples * samples_per_turn, least_s, most_s);
}

static bool prepare(Launcher *launcher, const Entrant *entrant, Contender *contender,
                    GError **error) {
    const Job *job = entrant->job;
    g_autoptr(GPtrArray) arguments = launcher_prepare(launcher, job, entrant->id, error);
    *contender = (Contender){.argv = worker_command(job->point.worker, "run", arguments),
                             .environment = job_environment(job),
                             .small_pages = job_has_pages(job, "off"),
                             .expected_s = entrant->expected_s,
                             .shortest_turn_s = shortest_turn_s(entrant),
                             .timeout_s = job_timeout_s(job),
                             .cooperates = true};
    return arguments != NULL;
}

static bool run_contenders(Launcher *launcher, Entrant *entrants, Contender *contenders,
                           guint count, guint rep, GError **error) {
    for (guint i = 0; i < count; i++)
        if (!prepare(launcher, &entrants[i], &contenders[i], error))
            return false;
    g_autofree char *title = job_title(entrants[0].job);
    g_autofree char *activity = g_strdup_printf("%u in turns: %s", count, title);
    progress_show(&launcher->progress, activity);
    g_autofree char *clock = g_build_filename(launcher->workers->folder, CLOCK_LIBRARY, NULL);
    /* Whoever is first meets a drift in the noise first, so that place goes round. */
    if (!turns_run(contenders, count, rep % count, clock, error))
        return false;
    for (guint i = 0; i < count; i++) {
        g_autoptr(json_t) answer = amend_answer(&contenders[i], entrants[0].id);
        entrants[i].record =
            launcher_complete(launcher, entrants[i].job, rep, entrants[i].id, answer, error);
        if (!entrants[i].record)
            return false;
    }
    flag_uneven(entrants, contenders, count);
    flag_shared_cache(entrants, count);
    return true;
}

bool together_run(Launcher *launcher, Entrant *entrants, guint count, guint rep, GError **error) {
    g_autofree Contender *contenders = g_new0(Contender, count);
    bool ran = run_contenders(launcher, entrants, contenders, count, rep, error);
    for (guint i = 0; i < count; i++) {
        g_strfreev(contenders[i].argv);
        g_strfreev(contenders[i].environment);
        process_clear(&contenders[i].process);
    }
    return ran;
}
