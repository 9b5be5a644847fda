#include "harness/run/rounds.h"

#include "harness/base/command_line.h"
#include "harness/plan/groups.h"
#include "harness/run/group_round.h"
#include "results/analysis/gate.h"

enum { BUDGET_PER_JOB_S = 30 };

typedef struct {
    Launcher *launcher;
    const Plan *plan;
    const Section *run;
    GHashTable *states; /* JobState by the job's number */
    double budget_s;
    guint spare_trials; /* how many --reps auto may add before the plan's limit */
    guint imprecise;    /* jobs that the budget or the limit cut short */
} Rounds;

double rounds_budget_s(const Plan *plan, const Request *request) {
    guint automatic = 0;
    for (guint i = 0; i < plan->jobs->len; i++)
        automatic += job_is_automatic(plan->jobs->pdata[i]);
    const OptionValue *given = section_value(request_run(request), OPTION_BUDGET);
    return given && automatic ? given->seconds : (double)automatic * BUDGET_PER_JOB_S;
}

double rounds_estimate_s(const Plan *plan) {
    double seconds = plan_reference_estimate_s(plan);
    for (guint i = 0; i < plan->jobs->len; i++) {
        /* Most groups spend a round on sizing their turns. */
        const Job *job = plan->jobs->pdata[i];
        seconds += (job_least_trials(job) + job->takes_turns) * job_trial_estimate_s(job);
    }
    return seconds;
}

double rounds_longest_s(const Plan *plan, const Request *request) {
    return MAX(rounds_estimate_s(plan), rounds_budget_s(plan, request));
}

char *rounds_describe(const Plan *plan, const Request *request, double estimate_s) {
    double budget_s = rounds_budget_s(plan, request);
    g_autofree char *least = value_format_duration(estimate_s);
    g_autofree char *most = value_format_duration(budget_s);
    bool has_commands = false;
    for (guint i = 0; i < plan->jobs->len; i++)
        has_commands |= point_is_command(&((const Job *)plan->jobs->pdata[i])->point);
    return g_strdup_printf("%u configuration%s, %s%u trial%s, about %s%s%s%s", plan->jobs->len,
                           plan->jobs->len == 1 ? "" : "s", budget_s > 0 ? "at least " : "",
                           plan->trials, plan->trials == 1 ? "" : "s", least,
                           budget_s > estimate_s ? " to " : "", budget_s > estimate_s ? most : "",
                           has_commands ? " if a command takes 1 s" : "");
}

static JobState *state_at(const Rounds *rounds, const GPtrArray *group, guint index) {
    const Job *job = group->pdata[index];
    return g_hash_table_lookup(rounds->states, GUINT_TO_POINTER(job->number));
}

/* The first job of the group that works. NULL unless it has a rival that works too. */
static JobState *baseline_of(const Rounds *rounds, const GPtrArray *group) {
    JobState *baseline = NULL;
    for (guint i = 0; i < group->len; i++) {
        JobState *state = state_at(rounds, group, i);
        if (baseline && !state->has_failed)
            return baseline;
        baseline = state->has_failed ? baseline : state;
    }
    return NULL;
}

static bool may_add_trial(Rounds *rounds, const Job *job, guint rep) {
    if (rep <= job_least_trials(job))
        return true;
    return rounds->spare_trials > 0 &&
           progress_elapsed_s(&rounds->launcher->progress) < rounds->budget_s;
}

/* The unfinished jobs of the group that have no trial of this round yet, and may have one. */
static GPtrArray *find_waiting(Rounds *rounds, const GPtrArray *group, guint rep) {
    GPtrArray *waiting = g_ptr_array_new();
    for (guint i = 0; i < group->len; i++) {
        JobState *state = state_at(rounds, group, i);
        if (state->is_finished)
            continue;
        bool has_run = launcher_find(rounds->launcher, state->job, rep) != NULL;
        if (!has_run && !may_add_trial(rounds, state->job, rep)) {
            rounds->imprecise++;
            job_state_finish(state, rounds->launcher);
            continue;
        }
        if (rep > job_least_trials(state->job) && rounds->spare_trials > 0)
            rounds->spare_trials--;
        if (!has_run)
            g_ptr_array_add(waiting, state);
    }
    return waiting;
}

static bool is_gate(const Rounds *rounds) {
    return rounds->run->settings[OPTION_FAIL_ABOVE] != NULL;
}

/* Under --reps auto, a job that takes turns ends when its ratio to the baseline is precise, and the
 * baseline ends with the last of them. What a resumed run had gone on from was not precise. */
static void close_round(Rounds *rounds, const GPtrArray *group, guint rep) {
    JobState *baseline = baseline_of(rounds, group);
    guint unfinished = 0;
    for (guint i = group->len; i-- > 0;) {
        JobState *state = state_at(rounds, group, i);
        if (state->is_finished)
            continue;
        const Job *job = state->job;
        bool is_done = job_state_close_round(state, launcher_find(rounds->launcher, job, rep), rep);
        if (!is_done && job_is_automatic(job) && !is_gate(rounds) && rep >= job_least_trials(job) &&
            !launcher_find(rounds->launcher, job, rep + 1))
            is_done = state == baseline ? unfinished == 0 : job_state_is_precise(state, baseline);
        if (is_done)
            job_state_finish(state, rounds->launcher);
        unfinished += !is_done;
    }
}

static void keep_open(GHashTable *open, const Configuration *configuration) {
    for (guint i = 0; i < configuration->trials->len; i++)
        g_hash_table_add(open, GUINT_TO_POINTER(trial_job_number(configuration->trials->pdata[i])));
}

/* Ends each job that is in no comparison which the gate has yet to decide. */
static void close_gate_round(Rounds *rounds, guint rep) {
    for (guint i = 0; i < rounds->plan->jobs->len; i++)
        if (launcher_find(rounds->launcher, rounds->plan->jobs->pdata[i], rep + 1))
            return;
    g_autoptr(Summary) summary =
        rounds_summarize(rounds->launcher->recorded, rounds->plan, rounds->run);
    g_autoptr(Gate) gate =
        gate_new(summary, section_value(rounds->run, OPTION_FAIL_ABOVE)->percent);
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < gate->checks->len; i++) {
        const GateCheck *check = &g_array_index(gate->checks, GateCheck, i);
        if (check->outcome == GATE_INCONCLUSIVE) {
            keep_open(open, check->configuration);
            keep_open(open, check->baseline);
        }
    }
    for (guint i = 0; i < rounds->plan->jobs->len; i++) {
        JobState *state = state_at(rounds, rounds->plan->jobs, i);
        if (job_is_automatic(state->job) && rep >= job_least_trials(state->job) &&
            !g_hash_table_contains(open, GUINT_TO_POINTER(state->job->number)))
            job_state_finish(state, rounds->launcher);
    }
}

Summary *rounds_summarize(const Results *results, const Plan *plan, const Section *run) {
    Summary *summary = summary_new(results, plan->baseline);
    const OptionValue *metric = section_value(run, OPTION_METRIC);
    summary_rank_by(summary, metric ? metric->metric : NULL);
    return summary;
}

static bool is_finished(const Rounds *rounds, const GPtrArray *group) {
    for (guint i = 0; i < group->len; i++)
        if (!state_at(rounds, group, i)->is_finished)
            return false;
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
    Rounds rounds = {.launcher = launcher,
                     .plan = plan,
                     .run = request_run(request),
                     .budget_s = rounds_budget_s(plan, request),
                     .spare_trials = MAX_TRIALS - plan->trials};
    progress_start(&launcher->progress, "trials");
    progress_expect(&launcher->progress, 0, plan_reference_estimate_s(plan));
    launcher->progress.budget_s = rounds.budget_s;

    g_autoptr(GHashTable) states = job_states_new(launcher, plan);
    rounds.states = states;
    g_autoptr(GPtrArray) active = groups_of(plan->jobs, plan->baseline);
    uint64_t seed = section_number(request_run(request), OPTION_SEED);
    g_autoptr(GRand) random =
        g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32)}, 2);

    for (guint rep = 1; active->len > 0; rep++) {
        shuffle(active, random);
        for (guint i = 0; i < active->len; i++) {
            const GPtrArray *group = active->pdata[i];
            g_autoptr(GPtrArray) waiting = find_waiting(&rounds, group, rep);
            if (!group_round_run(launcher, waiting, baseline_of(&rounds, group), rep, error))
                return false;
            close_round(&rounds, group, rep);
        }
        if (is_gate(&rounds))
            close_gate_round(&rounds, rep);
        for (guint i = active->len; i-- > 0;)
            if (is_finished(&rounds, active->pdata[i]))
                g_ptr_array_remove_index_fast(active, i);
    }
    progress_hide(&launcher->progress);
    if (rounds.imprecise > 0 && !is_gate(&rounds))
        command_message("%u of %u configurations were not yet precise when %s", rounds.imprecise,
                        plan->jobs->len,
                        rounds.spare_trials ? "the budget ended; --resume gives them another"
                                            : "the limit of 100,000 trials was reached");
    return true;
}
