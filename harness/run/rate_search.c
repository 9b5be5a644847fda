/* It bisects the time between arrivals, in picoseconds. A rate above the full speed counts as
 * failed without a trial: a short one could end before its growing queue reached the deadline. */
#include "harness/run/rate_search.h"

#include <math.h>

#include "harness/run/bisection.h"
#include "results/folder/record.h"

#define PS_PER_S 1e12
/* A trial's length grows with the time between arrivals. */
enum { MOST_SLOWDOWN = 16 };

static uint64_t rate_of(uint64_t period_ps) {
    return (uint64_t)fmax(1, floor(PS_PER_S / (double)period_ps));
}

static bool meets_goal(const json_t *record) {
    const double rounding = 1e-6;
    double allowed = record_number(record, FIELD(iterations)) *
                     (100 - record_number(record, FIELD(percentile))) / 100;
    return record_number(record, FIELD(deadline_misses)) <= allowed + rounding;
}

static json_t *run_at(Launcher *launcher, const Job *job, guint rep, uint64_t rate,
                      GError **error) {
    Job probe = *job;
    probe.point.rate = rate;
    return launcher_run(launcher, &probe, rep, error);
}

static void conclude(json_t *record, json_t *history, uint64_t rate, bool found) {
    json_object_set(record, "rate_search", history);
    g_autofree char *reason =
        g_strdup_printf("no rate met the goal, down to 1/%d of the full speed", MOST_SLOWDOWN);
    if (found)
        record_put_number(record, FIELD(max_rate), (double)rate);
    else
        record_put_null(record, FIELD(max_rate), reason);
}

json_t *rate_search_run(Launcher *launcher, const Job *job, guint rep, GError **error) {
    g_autoptr(json_t) record = run_at(launcher, job, rep, 0, error);
    if (!answer_is(record, "ok"))
        return g_steal_pointer(&record);
    uint64_t fastest_ps = (uint64_t)(PS_PER_S * record_number(record, FIELD(wall_s)) /
                                     record_number(record, FIELD(count)));
    g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    g_array_append_val(probes, ((Probe){MAX(fastest_ps, BISECTION_LEAST), false}));
    g_autoptr(json_t) history = json_array();
    uint64_t rate = 0;
    bool found = false;
    while (!found) {
        uint64_t next_ps = bisection_next(probes, fastest_ps, MOST_SLOWDOWN * fastest_ps);
        uint64_t period_ps = next_ps > fastest_ps ? next_ps : bisection_best(probes);
        if (!period_ps)
            break;
        rate = rate_of(period_ps);
        json_decref(record);
        record = run_at(launcher, job, rep, rate, error);
        if (!answer_is(record, "ok"))
            return g_steal_pointer(&record);
        bool met = meets_goal(record);
        g_array_append_val(probes, ((Probe){period_ps, met}));
        json_array_append_new(
            history, json_pack("{s:I, s:O, s:b}", "rate", (json_int_t)rate, "deadline_misses",
                               json_object_get(record, "deadline_misses"), "met", met));
        found = met && period_ps != next_ps;
    }
    conclude(record, history, rate, found);
    return g_steal_pointer(&record);
}
