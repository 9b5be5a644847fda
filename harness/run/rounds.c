#include "harness/run/rounds.h"

#include "harness/base/command_line.h"
#include "harness/run/rate_search.h"
#include "results/base/stats.h"
#include "results/folder/record.h"

enum { BUDGET_PER_JOB_S = 30 };

/* A job and how it has fared. */
typedef struct {
    const Job *job;
    GArray *values; /* of its ok trials, for REPS_AUTO: see ranked_by() */
    guint expected; /* trials that the progress bar still counts on */
    bool finished;
} JobState;

typedef struct {
    Launcher *launcher;
    double budget_s;
    guint spare_trials; /* how many --reps auto may add before the plan's limit */
    guint imprecise;    /* jobs that the budget or the limit cut short */
} Rounds;

static bool is_automatic(const Job *job) {
    return job->reps == REPS_AUTO && !job->skip_reason;
}

static const Field *ranked_by(const Job *job) {
    return PACE_METRICS[job->point.searches_rate ? PACE_HIGHEST
                        : job->point.rate        ? PACE_FIXED
                                                 : PACE_FULL];
}

double rounds_budget_s(const Plan *plan, const Request *request) {
    guint automatic = 0;
    for (guint i = 0; i < plan->jobs->len; i++)
        automatic += is_automatic(plan->jobs->pdata[i]);
    const OptionValue *given = section_value(request_run(request), OPTION_BUDGET);
    return given && automatic ? given->seconds : (double)automatic * BUDGET_PER_JOB_S;
}

double rounds_estimate_s(const Plan *plan) {
    double seconds = plan_reference_estimate_s(plan);
    for (guint i = 0; i < plan->jobs->len; i++)
        seconds +=
            job_least_trials(plan->jobs->pdata[i]) * job_trial_estimate_s(plan->jobs->pdata[i]);
    return seconds;
}

char *rounds_describe(const Plan *plan, const Request *request, double estimate_s) {
    double budget_s = rounds_budget_s(plan, request);
    g_autofree char *least = value_format_duration(estimate_s);
    g_autofree char *most = value_format_duration(budget_s);
    return g_strdup_printf("%u configuration%s, %s%u trial%s, about %s%s%s", plan->jobs->len,
                           plan->jobs->len == 1 ? "" : "s", budget_s > 0 ? "at least " : "",
                           plan->trials, plan->trials == 1 ? "" : "s", least,
                           budget_s > estimate_s ? " to " : "", budget_s > estimate_s ? most : "");
}

static JobState *job_state_new(Launcher *launcher, const Job *job) {
    JobState *state = g_new0(JobState, 1);
    state->job = job;
    state->values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint rep = 1; rep <= job_least_trials(job); rep++)
        state->expected += !launcher_earlier(launcher, job, rep);
    progress_expect(&launcher->progress, state->expected,
                    state->expected * job_trial_estimate_s(job));
    return state;
}

static void job_state_free(gpointer data) {
    JobState *state = data;
    g_array_unref(state->values);
    g_free(state);
}

static void finish(Rounds *rounds, JobState *state) {
    state->finished = true;
    progress_cancel(&rounds->launcher->progress, state->expected,
                    state->expected * job_trial_estimate_s(state->job));
}

/* A configuration with a failed trial is in no ranking, so precision would buy nothing. */
static bool is_complete(JobState *state, guint rep, Status status, double value) {
    if (status == TRIAL_SKIPPED || state->job->skip_reason)
        return true;
    if (!is_automatic(state->job))
        return rep >= state->job->reps;
    if (status != TRIAL_OK || !(value > 0))
        return true;
    g_array_append_val(state->values, value);
    return stats_is_precise(&g_array_index(state->values, double, 0), state->values->len);
}

static bool may_add_trial(Rounds *rounds, const Job *job, guint rep) {
    if (rep <= job_least_trials(job))
        return true;
    return rounds->spare_trials > 0 &&
           progress_elapsed_s(&rounds->launcher->progress) < rounds->budget_s;
}

static bool take_turn(Rounds *rounds, JobState *state, guint rep, GError **error) {
    Launcher *launcher = rounds->launcher;
    const Job *job = state->job;
    const Trial *earlier = launcher_earlier(launcher, job, rep);
    if (!earlier && !may_add_trial(rounds, job, rep)) {
        rounds->imprecise++;
        finish(rounds, state);
        return true;
    }
    if (rep > job_least_trials(job) && rounds->spare_trials > 0)
        rounds->spare_trials--;

    g_autoptr(json_t) record = NULL;
    if (!earlier) {
        record =
            (job->point.searches_rate ? rate_search_run : launcher_run)(launcher, job, rep, error);
        if (!record || !launcher_record(launcher, job, record, error))
            return false;
        if (state->expected > 0)
            state->expected--;
        else
            progress_expect(&launcher->progress, 1, job_trial_estimate_s(job));
        progress_advance(&launcher->progress, 1, job_trial_estimate_s(job));
    }
    Status status = earlier ? trial_status(earlier) : record_status(record);
    double value =
        earlier ? trial_number(earlier, ranked_by(job)) : record_number(record, ranked_by(job));
    if (is_complete(state, rep, status, value))
        finish(rounds, state);
    return true;
}

static void shuffle(GPtrArray *items, GRand *random) {
    for (guint left = items->len; left > 1; left--) {
        gint32 pick = g_rand_int_range(random, 0, (gint32)left);
        gpointer last = items->pdata[left - 1];
        items->pdata[left - 1] = items->pdata[pick];
        items->pdata[pick] = last;
    }
}

/* A resumed run replays the rounds from the first, so it keeps the order of an unbroken one. */
bool rounds_run(Launcher *launcher, const Plan *plan, const Request *request,
                void *data G_GNUC_UNUSED, GError **error) {
    Rounds rounds = {launcher, rounds_budget_s(plan, request), MAX_TRIALS - plan->trials, 0};
    progress_start(&launcher->progress, "trials");
    progress_expect(&launcher->progress, 0, plan_reference_estimate_s(plan));
    launcher->progress.budget_s = rounds.budget_s;

    g_autoptr(GPtrArray) active = g_ptr_array_new_with_free_func(job_state_free);
    for (guint i = 0; i < plan->jobs->len; i++)
        g_ptr_array_add(active, job_state_new(launcher, plan->jobs->pdata[i]));
    uint64_t seed = section_number(request_run(request), OPTION_SEED);
    g_autoptr(GRand) random =
        g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32)}, 2);

    for (guint rep = 1; active->len > 0; rep++) {
        shuffle(active, random);
        for (guint i = 0; i < active->len; i++)
            if (!take_turn(&rounds, active->pdata[i], rep, error))
                return false;
        for (guint i = active->len; i-- > 0;)
            if (((JobState *)active->pdata[i])->finished)
                g_ptr_array_remove_index_fast(active, i);
    }
    progress_hide(&launcher->progress);
    if (rounds.imprecise > 0)
        command_message("%u of %u configurations were not within 2%% when %s", rounds.imprecise,
                        plan->jobs->len,
                        rounds.spare_trials ? "the budget ended; --resume gives them another"
                                            : "the limit of 100,000 trials was reached");
    return true;
}
