#include "harness/fleet/slurm_tools.h"

#include <string.h>
#include <unistd.h>

#include "harness/plan/job.h"
#include "results/base/json_text.h"

#define JOB_NAME "gcstress"

static void leave_group(gpointer unused G_GNUC_UNUSED) {
    setsid();
}

/* The user's defaults for squeue and scancel are removed, since they could hide our jobs. */
static GStrv environment(void) {
    GStrv kept = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_"))
            kept = g_environ_unsetenv(kept, *name);
    return kept;
}

/* Runs a command, and returns its standard output. */
static char *call(GPtrArray *argv, GError **error) {
    g_ptr_array_add(argv, NULL);
    g_auto(GStrv) variables = environment();
    g_autofree char *out = NULL, *err = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)argv->pdata, variables, G_SPAWN_SEARCH_PATH, leave_group, NULL,
                      &out, &err, &status, error)) {
        g_prefix_error(error, "--slurm needs Slurm's commands on this machine: ");
        return NULL;
    }
    if (status == 0)
        return g_steal_pointer(&out);
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s failed: %s",
                (const char *)argv->pdata[0], g_strdelimit(g_strstrip(err), "\n", ' '));
    return NULL;
}

static GPtrArray *command_new(const char *words) {
    GPtrArray *argv = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) split = g_strsplit(words, " ", -1);
    for (char **word = split; *word; word++)
        g_ptr_array_add(argv, g_strdup(*word));
    return argv;
}

static void add_option(GPtrArray *argv, const char *name, const char *value) {
    if (value)
        arguments_add(argv, "--%s=%s", name, value);
}

/* --exclusive gives the job every CPU, but only --mem=0 gives it all memory. --no-requeue is there
 * because a job that Slurm restarted by itself could land on another node. */
char *slurm_submit(const Submission *submission, GError **error) {
    g_autoptr(GPtrArray) argv =
        command_new("sbatch --parsable --job-name=" JOB_NAME " --nodes=1 --exclusive --mem=0 "
                    "--no-requeue --output=/dev/null --error=/dev/null");
    add_option(argv, "partition", submission->target->partition);
    add_option(argv, "constraint", submission->target->constraint);
    add_option(argv, "nodelist", submission->node ?: submission->target->host);
    add_option(argv, "time", submission->time_limit);
    add_option(argv, "array", submission->indices);
    if (!submission->script)
        arguments_add(argv, "--test-only");
    arguments_add(argv, "%s", submission->script ?: "--wrap=true");
    g_autofree char *out = call(argv, error);
    if (!out || !submission->script)
        return out ? g_strdup("") : NULL;
    /* A site's wrapper around sbatch may print more than the job's id. */
    g_autoptr(GRegex) pattern = g_regex_new("^([0-9]+)(;.*)?$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(pattern, out, 0, &match))
        return g_match_info_fetch(match, 1);
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "sbatch gave no job id, but: %s", out);
    return NULL;
}

json_t *slurm_queue(GError **error) {
    g_autoptr(GPtrArray) argv = command_new("squeue --noheader --all --array --states=all "
                                            "--name=" JOB_NAME " --format=%i|%T|%r");
    arguments_add(argv, "--user=%u", getuid());
    g_autofree char *out = call(argv, error);
    if (!out)
        return NULL;
    json_t *jobs = json_object();
    g_auto(GStrv) lines = g_strsplit(out, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "|", 3);
        if (g_strv_length(cells) == 3)
            json_object_set_new(jobs, cells[0],
                                json_pack("{s:o, s:o}", "state", json_from_text(cells[1]), "reason",
                                          json_from_text(cells[2])));
    }
    return jobs;
}

bool slurm_state_is_final(const char *state) {
    static const char *const FINAL[] = {"BOOT_FAIL", "CANCELLED", "COMPLETED",     "DEADLINE",
                                        "FAILED",    "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",
                                        "TIMEOUT",   NULL};
    return g_strv_contains(FINAL, state);
}

bool slurm_cancel(const GPtrArray *jobs, GError **error) {
    g_autoptr(GPtrArray) argv = command_new("scancel --quiet");
    for (guint i = 0; i < jobs->len; i++)
        arguments_add(argv, "%s", (const char *)jobs->pdata[i]);
    g_autofree char *out = call(argv, error);
    return out != NULL;
}
