#include "harness/plan/manifest.h"

#include "harness/base/environment.h"
#include "harness/plan/score_plan.h"
#include "platforms/hardware/hardware.h"
#include "platforms/hardware/idle_energy.h"
#include "platforms/machine.h"
#include "results/base/json_text.h"

/* Two builds from different sources can have the same compiler and flags. */
static json_t *file_digest(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return json_null();
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return json_string(digest);
}

static void add_digest(json_t *digests, const char *path, const char *title) {
    g_autofree char *name = g_utf8_make_valid(title, -1);
    if (!json_object_get(digests, name))
        json_object_set_new(digests, name, file_digest(path));
}

static void add_digests(json_t *digests, json_t *files) {
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
        add_digest(digests, member_text(files, json_object_iter_key(at)), json_object_iter_key(at));
}

/* Of the workers that the plan uses, and of the files that it or they name. */
static json_t *describe_programs(const Plan *plan) {
    json_t *digests = json_object();
    for (guint i = 0; i < plan->jobs->len; i++) {
        const Job *job = plan->jobs->pdata[i];
        const Choice *gc = job->point.gc;
        g_autofree char *title =
            job->point.worker == gc->offer->worker
                ? g_strdup(gc->offer->name)
                : g_strdup_printf("%s, for %s", gc->offer->name, job->point.workload->offer->name);
        add_digest(digests, job->point.worker->path, title);
        for (guint j = 0; j < gc->files->len; j++)
            add_digest(digests, gc->files->pdata[j], gc->files->pdata[j]);
        const GPtrArray *traces = job->point.workload->files;
        for (guint j = 0; j < traces->len; j++)
            add_digest(digests, traces->pdata[j], traces->pdata[j]);
        add_digests(digests, json_object_get(job->check, "files"));
        add_digests(digests, json_object_get(job->size, "files"));
    }
    return digests;
}

static json_t *describe_build(const Workers *workers) {
    json_t *builds = json_object();
    for (guint i = 0; i < workers->workers->len; i++) {
        const Worker *worker = workers->workers->pdata[i];
        g_autofree char *name = g_filename_display_basename(worker->path);
        json_object_set_new(builds, name, json_string(member_text(worker->description, "build")));
    }
    return json_pack("{s:s, s:o}", "flags", GCSTRESS_CFLAGS, "workers", builds);
}

static json_t *describe_section(const Section *section) {
    json_t *described = json_object();
    for (int id = 0; id < OPTION_TOTAL; id++)
        if (section->settings[id] && run_options[id].scope != SCOPE_RUN)
            json_object_set_new(described, run_options[id].name,
                                json_string(section->settings[id]->text));
    return described;
}

static json_t *describe_plan(const char *command, const Request *request) {
    json_t *sections = json_array();
    for (guint i = 0; i < request->sections->len; i++)
        json_array_append_new(sections, describe_section(request->sections->pdata[i]));
    return json_pack("{s:s, s:O, s:s, s:o}", "command", command, "suite",
                     json_object_get(request->saved, "suite"), "events",
                     section_value(request_run(request), OPTION_EVENTS)->text, "sections",
                     sections);
}

static json_t *describe_jobs(const Plan *plan) {
    json_t *described = json_array();
    for (guint i = 0; i < plan->jobs->len; i++) {
        const Job *job = plan->jobs->pdata[i];
        g_autofree char *settings = job_identity(job);
        g_autofree char *identity =
            g_strconcat(settings, job->takes_turns ? ", turns" : NULL, NULL);
        json_array_append_new(described, job->reps == REPS_AUTO
                                             ? json_sprintf("%s, reps auto", identity)
                                             : json_sprintf("%s, reps %u", identity, job->reps));
    }
    return described;
}

json_t *manifest_without_plan(char **argv, const char *label) {
    json_t *command = json_pack("[s]", "gcstress");
    for (char **argument = argv; *argument; argument++)
        json_array_append_new(command, json_from_text(*argument));
    return json_pack("{s:s, s:o, s:o, s:{s:s}, s:{s:s}, s:{}}", "version", GCSTRESS_VERSION,
                     "command", command, "label", json_from_text(label ?: g_get_host_name()),
                     "build", "flags", GCSTRESS_CFLAGS, "plan", "command", argv[0], "machine");
}

json_t *manifest_new(char **argv, const Request *request, const Plan *plan, const Workers *workers,
                     const topology *machine) {
    const OptionValue *label = section_value(request_run(request), OPTION_LABEL);
    json_t *manifest = manifest_without_plan(argv, label ? label->text : NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    json_object_set_new(manifest, "started", json_string(started));
    json_object_set_new(manifest, "build", describe_build(workers));
    json_object_set_new(manifest, "sha256", describe_programs(plan));
    json_object_set_new(manifest, "machine", machine_describe(machine, ""));
    json_object_set_new(manifest, "environment", environment_describe());
    json_object_set(manifest, "request", request->saved);
    json_object_set_new(manifest, "plan", describe_plan(argv[0], request));
    json_object_set_new(manifest, "paired", json_boolean(g_str_equal(argv[0], "run")));
    json_object_set_new(manifest, "groups", offers_by_group(workers->collectors));
    json_object_set_new(manifest, "configurations", describe_jobs(plan));
    json_t *least_trials = json_array();
    for (guint i = 0; i < plan->jobs->len; i++)
        json_array_append_new(least_trials, json_integer(job_least_trials(plan->jobs->pdata[i])));
    json_object_set_new(manifest, "least_trials", least_trials);
    json_object_set_new(manifest, "score", score_plan_describe(request) ?: json_null());
    json_object_set(manifest, "live_sizes", plan->live_sizes);
    json_t *notes = json_array();
    for (guint i = 0; i < plan->notes->len; i++)
        json_array_append_new(notes, json_from_text(plan->notes->pdata[i]));
    json_object_set_new(manifest, "notes", notes);
    return manifest;
}

void manifest_add_measurements(json_t *manifest, const Request *request, const topology *machine,
                               double estimate_s) {
    const double worth_probing_s = 30;
    const Section *run = request_run(request);
    bool is_suite = json_is_string(json_object_get(request->saved, "suite"));
    const char *reason = NULL;
    json_object_set_new(manifest, "energy", idle_energy_measure(&reason) ?: json_null());
    bool probes = run->settings[OPTION_PROBE] ? section_number(run, OPTION_PROBE)
                                              : is_suite && estimate_s >= worth_probing_s;
    json_object_set_new(manifest, "probes", probes ? hardware_probe(machine) : json_null());
}

static bool differs(const json_t *before, const json_t *now, const char *key) {
    return !json_equal(json_object_get(before, key), json_object_get(now, key));
}

static bool check_text(const json_t *before, const json_t *now, const char *key, GError **error) {
    return !differs(before, now, key) ||
           value_error(error, "another plan: its %s was \"%s\" and is now \"%s\"", key,
                       member_text(before, key), member_text(now, key));
}

static bool check_jobs(const json_t *before, const json_t *now, GError **error) {
    for (size_t i = 0; i < MAX(json_array_size(before), json_array_size(now)); i++) {
        const char *was = json_string_value(json_array_get(before, i));
        const char *is = json_string_value(json_array_get(now, i));
        if (g_strcmp0(was, is) != 0)
            return value_error(error, "another plan: configuration %zu was\n  %s\nand is now\n  %s",
                               i + 1, was ? was : "(none)", is ? is : "(none)");
    }
    return true;
}

static bool check_environment(const json_t *before, const json_t *now, GError **error) {
    if (!json_object_get(before, "environment") || !differs(before, now, "environment"))
        return true;
    g_autofree char *was = json_dumps(json_object_get(before, "environment"), 0);
    g_autofree char *is = json_dumps(json_object_get(now, "environment"), 0);
    return value_error(error, "another environment: it had %s and now has %s", was, is);
}

bool manifest_check_resume(const json_t *before, const json_t *now, GError **error) {
    const json_t *old_plan = json_object_get(before, "plan"), *plan = json_object_get(now, "plan");
    g_autofree char *change =
        machine_difference(json_object_get(before, "machine"), json_object_get(now, "machine"));
    if (change)
        return value_error(error, "another machine: %s", change);
    if (json_object_get(before, "parts") && differs(before, now, "parts"))
        return value_error(error, "one machine: its plan was split, so resume the folder above it");
    if (!check_text(old_plan, plan, "command", error) ||
        !check_text(old_plan, plan, "events", error) ||
        !check_jobs(json_object_get(before, "configurations"),
                    json_object_get(now, "configurations"), error) ||
        !check_text(before, now, "label", error) || !check_environment(before, now, error))
        return false;
    if (differs(before, now, "version") || differs(before, now, "sha256"))
        return value_error(error,
                           "another build: gcstress, a worker, a JVM or a named file has changed");
    return true;
}
