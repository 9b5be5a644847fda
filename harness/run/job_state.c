#include "harness/run/job_state.h"

#include <math.h>

#include "results/analysis/pairing.h"

bool job_is_automatic(const Job *job) {
    return job->reps == REPS_AUTO && !job->skip_reason;
}

static const Field *ranked_by(const Job *job) {
    const OptionValue *chosen = section_value(job->point.section, OPTION_METRIC);
    if (chosen && !metric_is_overhead(chosen->metric))
        return chosen->metric;
    return PACE_METRICS[job->point.searches_rate ? PACE_HIGHEST
                        : job->point.rate        ? PACE_FIXED
                                                 : PACE_FULL];
}

/* Rivals average over the same rounds with the same weights, so their noise cancels in the ratio.
 */
void job_state_expect(JobState *state, double wall_s) {
    const double weight = 0.4;
    if (wall_s > 0)
        state->length_s += (wall_s - state->length_s) * (state->length_s > 0 ? weight : 1);
}

static void note_trial(JobState *state, const Trial *trial) {
    if (trial_status(trial) != TRIAL_OK) {
        state->has_failed = true;
        return;
    }
    g_ptr_array_add(state->ok, (gpointer)trial);
    job_state_expect(state, trial_number(trial, FIELD(wall_s)));
}

static void job_state_free(JobState *state) {
    g_ptr_array_unref(state->ok);
    g_array_unref(state->values);
    g_free(state);
}

GHashTable *job_states_new(Launcher *launcher, const Plan *plan) {
    GHashTable *states = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)job_state_free);
    for (guint i = 0; i < plan->jobs->len; i++) {
        const Job *job = plan->jobs->pdata[i];
        JobState *state = g_new(JobState, 1);
        *state = (JobState){.job = job,
                            .ok = g_ptr_array_new(),
                            .values = g_array_new(FALSE, FALSE, sizeof(double))};
        for (guint rep = 1; rep <= job_least_trials(job); rep++)
            state->expected += !launcher_find(launcher, job, rep);
        progress_expect(&launcher->progress, state->expected,
                        state->expected * job_trial_estimate_s(job));
        g_hash_table_insert(states, GUINT_TO_POINTER(job->number), state);
    }
    const GPtrArray *earlier = launcher_folder(launcher)->trials;
    for (guint i = 0; i < earlier->len; i++) {
        JobState *state =
            g_hash_table_lookup(states, GUINT_TO_POINTER(trial_job_number(earlier->pdata[i])));
        if (state)
            note_trial(state, earlier->pdata[i]);
    }
    return states;
}

bool job_state_record(JobState *state, Launcher *launcher, json_t *record, GError **error) {
    if (!launcher_record(launcher, state->job, record, error))
        return false;
    const char *id = member_text(record, "id");
    note_trial(state, folder_find_trial(launcher_folder(launcher), id));
    double estimate_s = job_trial_estimate_s(state->job);
    if (state->expected > 0 && !trial_id_is_extra(id))
        state->expected--;
    else
        progress_expect(&launcher->progress, 1, estimate_s);
    progress_advance(&launcher->progress, 1, estimate_s);
    return true;
}

void job_state_finish(JobState *state, Launcher *launcher) {
    state->is_finished = true;
    progress_cancel(&launcher->progress, state->expected,
                    state->expected * job_trial_estimate_s(state->job));
    state->expected = 0;
}

/* A configuration with a failed trial is in no ranking, so precision would buy nothing. */
bool job_state_close_round(JobState *state, const Trial *trial, guint rep) {
    const Job *job = state->job;
    if (trial_status(trial) == TRIAL_SKIPPED || job->skip_reason)
        return true;
    if (!job_is_automatic(job))
        return rep >= job->reps;
    double value = trial_number(trial, ranked_by(job));
    g_array_append_val(state->values, value);
    return trial_status(trial) != TRIAL_OK || isnan(value);
}

bool job_state_is_precise(const JobState *state, const JobState *baseline) {
    if (!baseline)
        return stats_is_precise(&g_array_index(state->values, double, 0), state->values->len,
                                STATS_MEDIAN_PRECISION);
    g_autoptr(Sample) own = sample_new(state->ok, ranked_by(state->job), NULL);
    g_autoptr(Sample) other = sample_new(baseline->ok, ranked_by(state->job), NULL);
    g_autoptr(GArray) ratios = sample_ratios(own, other);
    return stats_is_precise(&g_array_index(ratios, double, 0), ratios->len, STATS_RATIO_PRECISION);
}
