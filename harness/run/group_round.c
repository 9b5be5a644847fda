#include "harness/run/group_round.h"

#include "harness/base/command_line.h"
#include "harness/plan/groups.h"
#include "harness/run/rate_search.h"
#include "harness/run/together.h"
#include "platforms/probes/readings.h"
#include "results/folder/record.h"

static bool run_alone(Launcher *launcher, JobState *state, guint rep, GError **error) {
    const Job *job = state->job;
    g_autoptr(json_t) record =
        (job->point.searches_rate ? rate_search_run : launcher_run)(launcher, job, rep, error);
    return record && job_state_record(state, launcher, record, error);
}

/* A baseline that has had its trial of this round gets a further one. */
static char *unused_id(const Launcher *launcher, const Job *job, guint rep) {
    g_autofree char *first = job_trial_id(job, rep);
    char *id = g_strdup(first);
    for (guint number = 2; folder_find_trial(launcher_folder(launcher), id); number++) {
        g_free(id);
        id = g_strdup_printf("%s-%u", first, number);
    }
    return id;
}

/* Until the lengths of all are known, all get equal turns. Where they then end far apart, that
 * attempt serves only to size the turns of another. A failure is never thrown away. */
static bool run_sized(Launcher *launcher, JobState *const *states, Entrant *entrants, guint count,
                      guint rep, GError **error) {
    bool is_sized = true, was_uneven = false, all_ok = true;
    for (guint i = 0; i < count; i++)
        is_sized &= states[i]->length_s > 0;
    for (guint i = 0; i < count; i++)
        entrants[i].expected_s =
            is_sized ? states[i]->length_s : job_work_estimate_s(states[0]->job);
    if (!together_run(launcher, entrants, count, rep, error))
        return false;
    for (guint i = 0; i < count; i++) {
        was_uneven |= together_was_uneven(entrants[i].record);
        all_ok &= answer_is(entrants[i].record, "ok") &&
                  record_number(entrants[i].record, FIELD(wall_s)) > 0;
    }
    if (is_sized || !was_uneven || !all_ok)
        return true;
    for (guint i = 0; i < count; i++) {
        entrants[i].expected_s = record_number(entrants[i].record, FIELD(wall_s));
        g_clear_pointer(&entrants[i].record, answer_free);
    }
    return together_run(launcher, entrants, count, rep, error);
}

/* The baseline's trial is recorded first, so that no record names a trial that the folder lacks. */
static bool run_together(Launcher *launcher, JobState *const *states, guint count, guint rep,
                         GError **error) {
    g_autofree Entrant *entrants = g_new0(Entrant, count);
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(ids, unused_id(launcher, states[i]->job, rep));
        entrants[i] = (Entrant){.job = states[i]->job, .id = ids->pdata[i]};
    }
    bool ok = run_sized(launcher, states, entrants, count, rep, error);
    for (guint i = 0; i < count; i++) {
        ok = ok && job_state_record(states[i], launcher, entrants[i].record, error);
        json_decref(entrants[i].record);
    }
    return ok;
}

/* How many of the states, whose first is the baseline, take turns next. */
static guint count_next(const GPtrArray *queue) {
    g_autofree const Job **jobs = g_new(const Job *, queue->len);
    for (guint i = 0; i < queue->len; i++)
        jobs[i] = ((const JobState *)queue->pdata[i])->job;
    uint64_t available_bytes = UINT64_MAX;
    reading_available_bytes(&available_bytes);
    return groups_count_fitting(jobs, queue->len, available_bytes);
}

static void say_alone(Launcher *launcher, const JobState *state, guint rep) {
    g_autofree char *title = job_title(state->job);
    if (rep > 1)
        return;
    progress_hide(&launcher->progress);
    command_message("%s runs alone, since it does not fit in memory beside its baseline", title);
}

bool group_round_run(Launcher *launcher, const GPtrArray *waiting, JobState *baseline, guint rep,
                     GError **error) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, baseline);
    for (guint i = 0; baseline && i < waiting->len; i++)
        if (waiting->pdata[i] != baseline && !((JobState *)waiting->pdata[i])->has_failed)
            g_ptr_array_add(queue, waiting->pdata[i]);
    while (queue->len > 1) {
        guint count = count_next(queue);
        if (count == 1)
            say_alone(launcher, queue->pdata[1], rep);
        else if (!run_together(launcher, (JobState *const *)queue->pdata, count, rep, error))
            return false;
        g_ptr_array_remove_range(queue, 1, MAX(count - 1, 1));
    }
    for (guint i = 0; i < waiting->len; i++) {
        JobState *state = waiting->pdata[i];
        if (!launcher_find(launcher, state->job, rep) && !run_alone(launcher, state, rep, error))
            return false;
    }
    return true;
}
