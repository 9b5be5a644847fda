#include "harness/plan/ignored.h"

#include <string.h>

struct Ignored {
    /* Flags that replace a suite's collectors or work may well leave some of its keys idle. */
    bool suite_is_overridden;
    GPtrArray *subjects; /* options as the user knows them, in the order in which they were met */
    GHashTable *reasons; /* by subject: why it is ignored, or NULL once it has had an effect */
};

Ignored *ignored_new(const Request *request) {
    Ignored *ignored = g_new(Ignored, 1);
    *ignored = (Ignored){.subjects = g_ptr_array_new_with_free_func(g_free),
                         .reasons = g_hash_table_new(g_str_hash, g_str_equal)};
    for (int id = 0; id < OPTION_TOTAL; id++) {
        const Setting *setting = request_run(request)->settings[id];
        ignored->suite_is_overridden |=
            setting && setting->level == LEVEL_FLAG && run_options[id].scope != SCOPE_RUN;
    }
    return ignored;
}

void ignored_free(Ignored *ignored) {
    g_hash_table_unref(ignored->reasons);
    g_ptr_array_unref(ignored->subjects);
    g_free(ignored);
}

static void observe(Ignored *ignored, const char *subject, const char *reason) {
    gpointer known = NULL;
    if (!g_hash_table_lookup_extended(ignored->reasons, subject, &known, NULL)) {
        g_ptr_array_add(ignored->subjects, known = g_strdup(subject));
        g_hash_table_insert(ignored->reasons, known, (gpointer)reason);
    } else if (!reason) {
        g_hash_table_insert(ignored->reasons, known, NULL);
    }
}

/* Why the job's worker ignores a key of the protocol, or NULL. */
static const char *worker_reason(const Job *job, const char *key) {
    const json_t *reason = json_object_get(json_object_get(job->check, "ignored"), key);
    return json_string_value(reason ?: json_object_get(json_object_get(job->size, "ignored"), key));
}

/* Why an option of `run` does not change this job, or NULL. */
static const char *why_ignored(const Job *job, OptionId id) {
    const MatrixPoint *point = &job->point;
    switch (id) {
    case OPTION_STRUCTURE:
        return point->structure ? NULL : "no chosen workload has structures";
    case OPTION_ITEMS:
        return point->structure ? worker_reason(job, "items")
                                : "no chosen workload has big structures";
    case OPTION_HEAP:
        return point->heap ? NULL : "no chosen collector has a heap limit";
    case OPTION_GC_CPUS:
        return worker_reason(job, "spares");
    case OPTION_DEADLINE:
        return point->deadline_s > 0 ? NULL : "work at full speed has no deadlines";
    case OPTION_PERCENTILE:
        return point->searches_rate ? NULL : "it is for --rate max";
    case OPTION_REST:
        return point->section->settings[OPTION_LOAD] ? NULL : "it is for --load";
    case OPTION_BUDGET:
        return job->reps == REPS_AUTO ? NULL : "it is for --reps auto";
    case OPTION_REQUIRE_COUNTERS:
        return g_ascii_strcasecmp(section_value(point->section, OPTION_EVENTS)->text, "none") == 0
                   ? "no event is asked for"
                   : NULL;
    default:
        return worker_reason(job, run_options[id].name);
    }
}

/* Spelling out a default asks for nothing. */
static bool asks_for_something(const Ignored *ignored, OptionId id, const Setting *setting) {
    const Option *option = &run_options[id];
    if (!setting || setting->level == LEVEL_DEFAULT ||
        (ignored->suite_is_overridden && setting->level != LEVEL_FLAG))
        return false;
    if (option->fallback)
        return g_ascii_strcasecmp(setting->text, option->fallback) != 0;
    return option->kind != KIND_SWITCH || setting_at(setting, 0)->number;
}

/* The first argument is the name, and the others are as in "gc.work=8". */
static void observe_choice(Ignored *ignored, const Job *job, const Choice *choice) {
    for (guint i = 1; i < choice->arguments->len; i++) {
        const char *argument = choice->arguments->pdata[i];
        g_autofree char *key = g_strndup(argument, strcspn(argument, "="));
        g_autofree char *subject = g_strconcat(choice->text, ": ", strchr(key, '.') + 1, NULL);
        observe(ignored, subject, worker_reason(job, key));
    }
}

void ignored_observe(Ignored *ignored, const Job *job) {
    const Setting *const *settings = job->point.section->settings;
    for (OptionId id = 0; id < OPTION_TOTAL; id++)
        if (asks_for_something(ignored, id, settings[id]))
            observe(ignored, settings[id]->origin, why_ignored(job, id));
    observe_choice(ignored, job, job->point.gc);
    if (!point_is_command(&job->point))
        observe_choice(ignored, job, job->point.workload);
}

GStrv ignored_warnings(const Ignored *ignored) {
    GPtrArray *warnings = g_ptr_array_new();
    for (guint i = 0; i < ignored->subjects->len; i++) {
        const char *subject = ignored->subjects->pdata[i];
        const char *reason = g_hash_table_lookup(ignored->reasons, subject);
        if (reason)
            g_ptr_array_add(warnings, g_strdup_printf("%s has no effect: %s", subject, reason));
    }
    g_ptr_array_add(warnings, NULL);
    return (GStrv)g_ptr_array_free(warnings, FALSE);
}
