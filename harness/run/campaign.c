#include "harness/run/campaign.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#include "harness/base/command_line.h"
#include "harness/base/process.h"
#include "harness/plan/manifest.h"
#include "harness/plan/setup.h"
#include "harness/run/rounds.h"
#include "plots/report/report.h"
#include "results/base/error.h"
#include "results/folder/files.h"
#include "results/output/output.h"

#define RUNS_DIR "runs"

typedef struct {
    char **argv;
    const Method *method;
    Request *request;
    Setup setup;
    json_t *manifest;
    char *dir;
    Store *store; /* open from the start when resuming */
} Campaign;

static void campaign_clear(Campaign *campaign) {
    g_clear_pointer(&campaign->store, store_close);
    setup_clear(&campaign->setup);
    g_clear_pointer(&campaign->request, request_free);
    json_decref(campaign->manifest);
    g_free(campaign->dir);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Campaign, campaign_clear)

static bool is_on(const Campaign *campaign, OptionId id) {
    return section_number(request_run(campaign->request), id) != 0;
}

/* Before the run */

/* With a suite or a matrix, --resume also starts a folder that doesn't exist yet, so that a batch
 * job can be requeued with the same command. Without, it takes the request from the folder. */
static bool read_request(Campaign *campaign, const Flags *flags, GError **error) {
    const OptionValue *output = section_value(request_run(campaign->request), OPTION_OUTPUT);
    campaign->dir = output ? g_strdup(output->text) : NULL;
    if (!is_on(campaign, OPTION_RESUME))
        return true;
    if (!campaign->dir)
        return value_error(error, "--resume needs the folder to finish (add -o DIR)");

    g_autofree char *manifest = g_build_filename(campaign->dir, MANIFEST_FILE, NULL);
    if (!g_file_test(manifest, G_FILE_TEST_EXISTS))
        return flags_choose_work(flags) ||
               value_error(error, "%s holds no run to resume", campaign->dir);
    campaign->store = store_reopen(campaign->dir, error);
    if (!campaign->store || flags_choose_work(flags))
        return campaign->store != NULL;
    request_free(campaign->request);
    campaign->request =
        request_restore(json_object_get(store_manifest(campaign->store), "request"), flags, error);
    return campaign->request != NULL;
}

static bool make_plan(Campaign *campaign, GError **error) {
    const json_t *earlier = campaign->store ? store_manifest(campaign->store) : NULL;
    if (!setup_make(&campaign->setup, campaign->request, campaign->method->purpose, earlier, error))
        return false;
    campaign->manifest = manifest_new(campaign->argv, campaign->request, campaign->setup.plan,
                                      campaign->setup.workers, campaign->setup.machine);
    if (campaign->method->conclude)
        json_object_del(campaign->manifest, "least_trials");
    if (!earlier || manifest_check_resume(earlier, campaign->manifest, error))
        return true;
    g_prefix_error(error, "cannot resume %s with ", campaign->dir);
    return false;
}

static char *describe_size(const Campaign *campaign) {
    const Plan *plan = campaign->setup.plan;
    return rounds_describe(plan, campaign->request, campaign->method->estimate_s(plan));
}

static void print_plan(const Campaign *campaign) {
    guint recorded = 0;
    for (guint i = 0; i < campaign->setup.plan->jobs->len; i++) {
        const Job *job = campaign->setup.plan->jobs->pdata[i];
        g_autofree char *title = job_title(job), *printable = value_printable(title);
        g_autofree char *reps = job->skip_reason         ? g_strdup("skipped")
                                : job->reps == REPS_AUTO ? g_strdup("auto x")
                                                         : g_strdup_printf("%u x", job->reps);
        printf("%7s  %s%s\n", reps, printable, job->takes_turns ? ", in turns" : "");
        for (guint rep = 1; campaign->store && rep <= job_least_trials(job); rep++) {
            g_autofree char *id = job_trial_id(job, rep);
            recorded += store_has(campaign->store, id) != FALSE;
        }
    }
    g_autofree char *size = describe_size(campaign);
    printf("\nEstimate: %s\n", size);
    if (campaign->store)
        printf("%u of those trials are in the folder already\n", recorded);
}

char *campaign_default_dir(GError **error) {
    if (g_mkdir_with_parents(RUNS_DIR, 0777) != 0) {
        results_fail_errno(error, "create", RUNS_DIR);
        return NULL;
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *base = g_date_time_format(now, RUNS_DIR "/%Y%m%d-%H%M%S");
    for (guint attempt = 1;; attempt++) {
        g_autofree char *path =
            attempt == 1 ? g_strdup(base) : g_strdup_printf("%s-%u", base, attempt);
        if (mkdir(path, 0777) == 0)
            return g_steal_pointer(&path);
        if (errno != EEXIST) {
            results_fail_errno(error, "create", path);
            return NULL;
        }
    }
}

static bool open_folder(Campaign *campaign, GError **error) {
    if (!campaign->dir)
        campaign->dir = campaign_default_dir(error);
    if (campaign->dir && !campaign->store)
        campaign->store = store_create(campaign->dir, campaign->manifest, error);
    return campaign->store != NULL;
}

/* The run and its end */

static bool execute(Campaign *campaign, GError **error) {
    g_autoptr(Launcher) launcher = launcher_new(campaign->setup.workers, campaign->setup.events,
                                                campaign->store, campaign->dir, error);
    if (!launcher)
        return false;
    g_autofree char *size = describe_size(campaign);
    guint earlier = launcher_folder(launcher)->trials->len;
    if (earlier > 0)
        command_message("resuming %s, which has %u of the plan's trials", campaign->dir, earlier);
    else if (!campaign->method->conclude)
        command_message("%s, into %s", size, campaign->dir);
    return campaign->method->execute(launcher, campaign->setup.plan, campaign->request,
                                     campaign->method->data, error);
}

static int stop_early(const Campaign *campaign, const GError *error, int signal_number) {
    command_message("%s", signal_number ? "interrupted" : error->message);
    g_autofree char *dir = g_shell_quote(campaign->dir);
    if (campaign->method->conclude)
        command_message("finished trials are kept, in %s", dir);
    else
        command_message("finished trials are kept; to go on: gcstress %s --resume -o %s",
                        campaign->argv[0], dir);
    if (signal_number)
        raise(signal_number);
    return STATUS_FAILED;
}

char *campaign_find_fault(const Results *results) {
    const GPtrArray *trials = ((const Folder *)results->folders->pdata[0])->trials;
    guint counts[STATUS_COUNT] = {0};
    for (guint i = 0; i < trials->len; i++)
        counts[trial_status(trials->pdata[i])]++;
    guint failed = counts[TRIAL_CRASH] + counts[TRIAL_TIMEOUT] + counts[TRIAL_INVALID];
    if (failed > 0)
        return g_strdup_printf("%u of %u trials crashed, timed out or were invalid", failed,
                               trials->len);
    return counts[TRIAL_OK] == 0 ? g_strdup("no trial was ok") : NULL;
}

static int judge(const Results *results) {
    g_autofree char *fault = campaign_find_fault(results);
    if (fault)
        command_message("%s", fault);
    return fault ? STATUS_FAILED : STATUS_OK;
}

static void write_report(const Campaign *campaign, const Summary *summary) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = report_write(summary, NULL, NULL, campaign->dir, &error);
    if (path) {
        g_autofree char *printable = value_printable(path);
        bool is_plain = !campaign->method->conclude && !is_on(campaign, OPTION_FORMAT);
        fprintf(is_plain ? stdout : stderr, "\nReport: %s\n", printable);
        return;
    }
    g_autofree char *dir = g_shell_quote(campaign->dir);
    command_message("%s", error->message);
    command_message("the results are kept; to draw them later: gcstress report %s", dir);
}

static void print_summary(const Summary *summary, Format format) {
    g_autofree char *text =
        format == FORMAT_TABLE ? summary_brief(summary) : summary_render(summary, format);
    fputs(text, stdout);
}

static int print_gate(const Summary *summary, double percent, Format format) {
    static const int STATUSES[GATE_OUTCOMES] = {[GATE_PASSED] = STATUS_OK,
                                                [GATE_INCONCLUSIVE] = STATUS_INCONCLUSIVE,
                                                [GATE_UNMEASURED] = STATUS_FAILED,
                                                [GATE_REGRESSED] = STATUS_REGRESSION};
    g_autoptr(Gate) gate = gate_new(summary, percent);
    g_autofree char *text = gate_render(gate, format);
    fputs(text, stdout);
    return STATUSES[gate->outcome];
}

static int conclude(const Campaign *campaign) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_load((const char *[]){campaign->dir, NULL}, &error);
    if (!results)
        return command_fail(error);
    const Section *run = request_run(campaign->request);
    g_autoptr(Summary) summary = rounds_summarize(results, campaign->setup.plan, run);
    const Method *method = campaign->method;
    const OptionValue *limit = section_value(run, OPTION_FAIL_ABOVE);
    /* A reader that has left, such as head, must not cost the report. */
    signal(SIGPIPE, SIG_IGN);
    Format format = (Format)section_number(run, OPTION_FORMAT);
    int status = STATUS_OK;
    if (method->conclude)
        status = method->conclude(summary, campaign->dir, method->data);
    else if (limit)
        status = print_gate(summary, limit->percent, format);
    else
        print_summary(summary, format);
    fflush(stdout);
    if (!is_on(campaign, OPTION_NO_REPORT))
        write_report(campaign, summary);
    return method->conclude || status == STATUS_REGRESSION ? status : judge(results) ?: status;
}

int campaign_run(char **argv, const Flags *flags, Request *request, const Method *method) {
    g_autoptr(GError) error = NULL;
    g_auto(Campaign) campaign = {.argv = argv, .method = method, .request = request};
    if (!read_request(&campaign, flags, &error) || !make_plan(&campaign, &error) ||
        !setup_review(&campaign.setup, campaign.request, &error))
        return command_fail(error);
    if (is_on(&campaign, OPTION_DRY_RUN)) {
        print_plan(&campaign);
        return STATUS_OK;
    }

    if (!campaign.store && (!campaign.dir || command_check_new_folder(campaign.dir, NULL)))
        manifest_add_measurements(campaign.manifest, campaign.request, campaign.setup.machine,
                                  rounds_longest_s(campaign.setup.plan, campaign.request));
    process_catch_interruptions();
    bool opened = open_folder(&campaign, &error);
    bool finished = opened && execute(&campaign, &error);
    int signal_number = process_release_interruptions();
    if (!opened)
        return command_fail(error);
    if (!finished || signal_number)
        return stop_early(&campaign, error, signal_number);
    return conclude(&campaign);
}
