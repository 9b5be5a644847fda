#include "harness/run/launcher.h"

#include <inttypes.h>
#include <math.h>

#include "harness/base/command_line.h"
#include "results/base/error.h"
#include "results/base/text.h"
#include "results/events/verbose_gc.h"
#include "results/folder/files.h"
#include "results/folder/measures.h"
#include "results/folder/record.h"

/* Its run of the same work gives the expected checksum. */
#define REFERENCE_GC "glibc"

/* Options that a worker takes under their own names. All are off in a reference run. */
static const OptionId passed_on[] = {OPTION_PRETOUCH, OPTION_VERIFY, OPTION_STRESS};

Launcher *launcher_new(const Workers *workers, const char *events, Store *store, const char *dir,
                       GError **error) {
    Results *recorded = results_load((const char *[]){dir, NULL}, error);
    if (!recorded)
        return NULL;
    Launcher *launcher = g_new(Launcher, 1);
    *launcher = (Launcher){
        .workers = workers,
        .events = events,
        .store = store,
        .dir = dir,
        .recorded = recorded,
        .values = trial_pool_new(),
        .references = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, answer_free),
        .announced = g_hash_table_new(NULL, NULL),
    };
    return launcher;
}

void launcher_free(Launcher *launcher) {
    progress_hide(&launcher->progress);
    g_hash_table_unref(launcher->values);
    g_hash_table_unref(launcher->references);
    g_hash_table_unref(launcher->announced);
    results_free(launcher->recorded);
    g_free(launcher);
}

Folder *launcher_folder(const Launcher *launcher) {
    return launcher->recorded->folders->pdata[0];
}

const Trial *launcher_find(const Launcher *launcher, const Job *job, guint rep) {
    g_autofree char *id = job_trial_id(job, rep);
    return folder_find_trial(launcher_folder(launcher), id);
}

Status record_status(const json_t *record) {
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (answer_is(record, STATUS_NAMES[status]))
            return status;
    return TRIAL_CRASH;
}

/* What a trial and its reference run have in common. */
static GPtrArray *shared_arguments(const Job *job) {
    GPtrArray *arguments = point_work_arguments(&job->point);
    arguments_add(arguments, "seed=%" PRIu64, section_number(job->point.section, OPTION_SEED));
    job_add_placement(job, arguments);
    return arguments;
}

/* Returns NULL where the answer ends the whole run. */
static json_t *vet_answer(const Job *job, json_t *answer, GError **error) {
    if (answer_is(answer, "error")) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s", member_text(answer, "reason"));
        return NULL;
    }
    if (answer_is(answer, "ok") && ((job_has_checksum(job) && !*member_text(answer, "checksum")) ||
                                    !json_is_number(json_object_get(answer, "wall_s"))))
        return answer_new("crash", "the worker answered ok without a checksum or a time");
    return json_incref(answer);
}

/* A command's expected output is what it prints with no collector chosen for it. */
static json_t *run_plain_command(Launcher *launcher, const Job *job, GError **error) {
    g_autoptr(GPtrArray) arguments = shared_arguments(job);
    g_autoptr(json_t) answer =
        worker_ask(job->point.worker, "run", arguments, job_timeout_s(job), error);
    progress_advance(&launcher->progress, 0, job_work_estimate_s(job));
    return vet_answer(job, answer, error);
}

static json_t *run_reference(Launcher *launcher, const Job *job, GError **error) {
    if (point_is_command(&job->point))
        return run_plain_command(launcher, job, error);
    const Offer *reference = offer_find(launcher->workers->collectors, REFERENCE_GC);
    const char *workload = job->point.workload->offer->name;
    const Worker *worker = reference ? offer_worker(reference, workload) : NULL;
    if (!worker || !worker_workload(worker, workload))
        return answer_new("skipped", "no worker offers it with this workload");
    g_autoptr(GPtrArray) arguments = shared_arguments(job);
    arguments_add(arguments, "gc=%s", REFERENCE_GC);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        arguments_add(arguments, "%s=0", run_options[passed_on[i]].name);
    /* A short --timeout is meant for the collectors on trial. */
    double timeout_s = MAX(job_timeout_s(job), job_default_timeout_s(job));
    g_autoptr(json_t) answer = worker_ask(worker, "run", arguments, timeout_s, error);
    progress_advance(&launcher->progress, 0, job_work_estimate_s(job));
    return vet_answer(job, answer, error);
}

/* The answer itself if its checksum is the expected one; otherwise one that says `invalid`. */
static json_t *check_checksum(Launcher *launcher, const Job *job, json_t *answer, GError **error) {
    g_autofree char *key = job_work_key(job);
    json_t *reference = g_hash_table_lookup(launcher->references, key);
    if (!reference) {
        reference = run_reference(launcher, job, error);
        if (!reference)
            return NULL;
        g_hash_table_insert(launcher->references, g_steal_pointer(&key), reference);
    }
    const char *got = member_text(answer, "checksum");
    const char *expected = member_text(reference, "checksum");
    if (answer_is(reference, "ok") && g_str_equal(got, expected))
        return json_incref(answer);
    bool is_command = point_is_command(&job->point);
    json_t *invalid = NULL;
    if (!answer_is(reference, "ok"))
        invalid =
            answer_new("invalid", "the %s is unchecked: the %s run ended as %s: %s",
                       is_command ? "output" : "checksum", is_command ? "plain" : REFERENCE_GC,
                       member_text(reference, "status"), member_text(reference, "reason"));
    else if (is_command)
        invalid =
            answer_new("invalid", "its output differs from that of a run with no collector chosen");
    else
        invalid = answer_new("invalid", "the checksum is %s, but " REFERENCE_GC " gives %s", got,
                             expected);
    json_object_set_new(invalid, "checksum", json_string(got));
    return invalid;
}

/* Returns the answer, or one that says `skipped` if the trial did not get the pages asked for. */
static json_t *check_pages(const Job *job, json_t *answer) {
    /* A runtime's code and tables can be most of a small process, and stay in small pages. */
    const double least_share = 0.1;
    if (!answer_is(answer, "ok"))
        return json_incref(answer);
    double bytes = record_number(answer, FIELD(huge_page_bytes));
    double peak_bytes = record_number(answer, FIELD(peak_rss_bytes));
    g_autofree char *got = text_quantity(bytes, UNIT_BYTES),
                    *peak = text_quantity(peak_bytes, UNIT_BYTES);
    if (job_has_pages(job, "off") && bytes > 0)
        return answer_new("skipped", "huge pages were to be off, and it had %s of reserved ones",
                          got);
    if (job_has_pages(job, "on") && isnan(bytes))
        return answer_new("skipped",
                          "huge pages were to be on, and what it got could not be measured");
    if (job_has_pages(job, "on") && (bytes == 0 || bytes < least_share * peak_bytes))
        return answer_new("skipped",
                          "huge pages were to be on, and it got %s of its %s in them: it "
                          "can't ask for them, or is too small to fill them",
                          got, peak);
    return json_incref(answer);
}

static bool wants_gc_log(const Job *job) {
    return section_number(job->point.section, OPTION_VERBOSE_GC);
}

static bool has_own_gc_log(const Job *job) {
    return json_is_true(json_object_get(job->point.worker->description, "writes_gc_log"));
}

GPtrArray *launcher_prepare(Launcher *launcher, const Job *job, const char *id, GError **error) {
    g_autofree char *dir = store_trial_dir(launcher->store, id, error);
    if (!dir)
        return NULL;
    const MatrixPoint *point = &job->point;
    GPtrArray *arguments = shared_arguments(job);
    arguments_extend(arguments, point->gc->arguments);
    point_add_arguments(point, ROLE_CONTENDER, arguments);
    for (guint i = 0; i < point->gc->variables->len; i++)
        arguments_add(arguments, "env=%s", (const char *)point->gc->variables->pdata[i]);
    if (point->values[AXIS_huge_pages].word)
        arguments_add(arguments, "huge-pages=%s", point->values[AXIS_huge_pages].word);
    arguments_add(arguments, "dir=%s", dir);
    if (point->heap) {
        arguments_add(arguments, "heap_min=%" PRIu64, job->heap_min_bytes);
        arguments_add(arguments, "heap_max=%" PRIu64, job->heap_max_bytes);
        if (point->heap->jvm_default)
            arguments_add(arguments, "heap_default=1");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        arguments_add(arguments, "%s=%" PRIu64, run_options[passed_on[i]].name,
                      section_number(point->section, passed_on[i]));
    if (point->rate)
        arguments_add(arguments, "rate=%" PRIu64, point->rate);
    if (point->rate && point->deadline_s > 0)
        arguments_add(arguments, "deadline=%" PRIu64, job_deadline_ns(job));
    if (*launcher->events)
        arguments_add(arguments, "events=%s", launcher->events);
    if (wants_gc_log(job) && has_own_gc_log(job))
        arguments_add(arguments, "verbose-gc=1");
    return arguments;
}

/* A line that could not be loaded again would spoil the whole folder. */
static bool is_loadable(json_t *record, GError **error) {
    g_autoptr(GHashTable) values = trial_pool_new();
    Trial *trial = trial_new(NULL, record, values, error);
    if (trial)
        trial_free(trial);
    return trial != NULL;
}

static json_t *new_record(const Job *job, guint rep, const char *id) {
    json_t *record = job_record(job, rep);
    record_put(record, FIELD(id), json_string(id));
    return record;
}

static json_t *make_record(const Job *job, guint rep, const char *id, json_t *answer,
                           const char *dir) {
    g_autoptr(json_t) record = new_record(job, rep, id);
    json_object_update_missing(record, answer);
    /* A JVM rounds the heap that it is given, or chooses its own. */
    if (json_object_get(answer, "heap_bytes"))
        json_object_set(record, "heap_bytes", json_object_get(answer, "heap_bytes"));
    g_autoptr(GError) problem = NULL;
    if (record_complete(record, dir, &problem) && is_loadable(record, &problem))
        return g_steal_pointer(&record);
    json_t *crash = new_record(job, rep, id);
    json_object_update_new(
        crash, answer_new("crash", "the worker's results are damaged: %s", problem->message));
    record_complete(crash, NULL, NULL);
    return crash;
}

json_t *launcher_complete(Launcher *launcher, const Job *job, guint rep, const char *id,
                          json_t *answer, GError **error) {
    g_autoptr(json_t) vetted = vet_answer(job, answer, error);
    g_autoptr(json_t) paged = check_pages(job, vetted);
    g_autoptr(json_t) checked = answer_is(paged, "ok") && job_has_checksum(job)
                                    ? check_checksum(launcher, job, paged, error)
                                    : json_incref(paged);
    g_autofree char *dir = g_build_filename(launcher->dir, TRIALS_DIR, id, NULL);
    if (answer_is(checked, "ok"))
        json_object_set(
            checked, "idle_w",
            json_object_get(json_object_get(launcher_folder(launcher)->manifest, "energy"),
                            "idle_w"));
    g_autoptr(json_t) record = checked ? make_record(job, rep, id, checked, dir) : NULL;
    bool has_pauses = json_is_number(json_object_get(record, "pauses"));
    if (has_pauses && wants_gc_log(job) && !has_own_gc_log(job) && !verbose_gc_write(dir, error))
        return NULL;
    return g_steal_pointer(&record);
}

json_t *launcher_run(Launcher *launcher, const Job *job, guint rep, GError **error) {
    g_autofree char *id = job_trial_id(job, rep);
    if (job->skip_reason) {
        g_autoptr(json_t) skipped = answer_new("skipped", "%s", job->skip_reason);
        return make_record(job, rep, id, skipped, NULL);
    }
    g_autoptr(GPtrArray) arguments = launcher_prepare(launcher, job, id, error);
    if (!arguments)
        return NULL;
    g_autofree char *title = job_title(job);
    progress_show(&launcher->progress, title);
    g_auto(GStrv) environment = job_environment(job);
    ProcessOptions options = {.environment = (const char *const *)environment,
                              .small_pages = job_has_pages(job, "off")};
    g_autoptr(json_t) answer =
        worker_ask_with(job->point.worker, "run", arguments, job_timeout_s(job), &options, error);
    return launcher_complete(launcher, job, rep, id, answer, error);
}

bool launcher_record(Launcher *launcher, const Job *job, json_t *record, GError **error) {
    if (!answer_is(record, "ok") && !job->skip_reason &&
        g_hash_table_add(launcher->announced, GUINT_TO_POINTER(job->number))) {
        g_autofree char *title = job_title(job);
        progress_hide(&launcher->progress);
        command_message("%s: %s: %s", member_text(record, "status"), title,
                        member_text(record, "reason"));
    }
    return (launcher->deliver ? launcher->deliver(record, launcher->dir, error)
                              : store_append(launcher->store, record, error)) &&
           folder_add_trial(launcher_folder(launcher), record, launcher->values, error);
}
