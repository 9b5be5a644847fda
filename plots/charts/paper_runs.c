#include "plots/charts/paper_runs.h"

#include <math.h>
#include <string.h>

static bool is_paper_work(const Trial *trial) {
    return g_strcmp0(trial_text(trial, FIELD(workload)), "paper") == 0 &&
           trial_number(trial, FIELD(items)) == PAPER_ITEMS &&
           trial_number(trial, FIELD(threads)) == 1 &&
           !(trial_number(trial, FIELD(live_bytes)) > 0) && trial_pace(trial) == PACE_FULL;
}

/* Where a trial belongs in a run, if anywhere. */
static bool find_place(const Trial *trial, guint *structure, guint *count) {
    double steps = trial_number(trial, FIELD(count)) / PAPER_COUNT_STEP;
    if (!is_paper_work(trial) || steps != floor(steps) || steps < 1 || steps > PAPER_COUNTS)
        return false;
    *count = (guint)steps - 1;
    for (*structure = 0; *structure < PAPER_STRUCTURES; ++*structure)
        if (g_strcmp0(trial_text(trial, FIELD(structure)), PAPER_STRUCTURE[*structure].name) == 0)
            return true;
    return false;
}

static bool same_run(const Subject *a, const Subject *b) {
    for (guint setting = 0; setting < PHRASE_TOTAL; setting++)
        if (setting != AXIS_count && setting != AXIS_structure &&
            a->settings.phrase[setting] != b->settings.phrase[setting])
            return false;
    return g_str_equal(a->configuration->gc, b->configuration->gc);
}

static PaperRun *run_for(GPtrArray *runs, const Subject *subject) {
    for (guint i = 0; i < runs->len; i++)
        if (same_run(((PaperRun *)runs->pdata[i])->first, subject))
            return runs->pdata[i];
    PaperRun *run = g_new0(PaperRun, 1);
    run->first = subject;
    g_ptr_array_add(runs, run);
    return run;
}

/* Returns whether any structure is left. */
static bool drop_partial_structures(PaperRun *run) {
    bool any = false;
    for (guint structure = 0; structure < PAPER_STRUCTURES; structure++) {
        bool whole = true;
        for (guint count = 0; count < PAPER_COUNTS; count++)
            whole &= run->at[structure][count] != NULL;
        if (!whole)
            memset(run->at[structure], 0, sizeof run->at[structure]);
        any |= whole;
    }
    return any;
}

GPtrArray *paper_runs(const GArray *subjects) {
    GPtrArray *runs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        guint structure, count;
        if (find_place(subject->configuration->settings, &structure, &count))
            run_for(runs, subject)->at[structure][count] = subject->configuration;
    }
    for (guint i = runs->len; i-- > 0;)
        if (!drop_partial_structures(runs->pdata[i]))
            g_ptr_array_remove_index(runs, i);
    return runs;
}

const PaperRun *paper_run_of(const GPtrArray *runs, const Configuration *configuration,
                             guint *structure) {
    guint own, count;
    if (!find_place(configuration->settings, &own, &count))
        return NULL;
    if (structure)
        *structure = own;
    for (guint i = 0; i < runs->len; i++)
        if (((PaperRun *)runs->pdata[i])->at[own][count] == configuration)
            return runs->pdata[i];
    return NULL;
}

static Estimate rate_of(const Configuration *configuration, const char **why) {
    if (!configuration || !configuration_competes(configuration)) {
        *why = configuration ? "some trials failed" : "not run at all ten counts";
        return estimate_unknown();
    }
    Estimate rate = configuration_estimate(configuration, FIELD(gcr_per_iteration));
    if (isnan(rate.value))
        *why = configuration_null_reason(configuration, FIELD(gcr_per_iteration));
    return rate;
}

/* The medians are independent, so the margins on each side add in quadrature. */
Estimate paper_average(const PaperRun *run, guint structure, const char **why) {
    double sum = 0, below = 0, above = 0, terms = 0;
    for (guint s = 0; s < PAPER_STRUCTURES; s++) {
        for (guint c = 0; c < PAPER_COUNTS && (s == structure || structure == PAPER_STRUCTURES);
             c++) {
            Estimate rate = rate_of(run->at[s][c], why);
            sum += rate.value;
            below += pow(rate.value - rate.low, 2);
            above += pow(rate.high - rate.value, 2);
            terms++;
        }
    }
    return (Estimate){sum / terms, (sum - sqrt(below)) / terms, (sum + sqrt(above)) / terms};
}

double paper_published_average(const PaperMachine *machine, guint jvm, guint structure) {
    if (structure < PAPER_STRUCTURES)
        return machine->averages[jvm][structure];
    double sum = 0;
    for (guint s = 0; s < PAPER_STRUCTURES; s++)
        sum += machine->averages[jvm][s];
    return sum / PAPER_STRUCTURES;
}

double paper_published_lead(guint jvm) {
    double first = 0, other = 0;
    for (guint m = 0; m < PAPER_MACHINES; m++) {
        first += paper_published_average(&PAPER_MACHINE[m], 0, PAPER_STRUCTURES);
        other += paper_published_average(&PAPER_MACHINE[m], jvm, PAPER_STRUCTURES);
    }
    return first / other;
}
