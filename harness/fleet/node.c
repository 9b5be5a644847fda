#include "harness/fleet/node.h"

#include <signal.h>
#include <stdio.h>

#include "harness/base/command_line.h"
#include "harness/base/process.h"
#include "harness/base/scratch.h"
#include "harness/fleet/outbox.h"
#include "harness/fleet/split.h"
#include "harness/plan/manifest.h"
#include "harness/plan/setup.h"
#include "harness/run/rounds.h"
#include "results/base/json_text.h"
#include "results/folder/files.h"

typedef struct {
    json_t *instruction;
    Request *request;
    Setup setup;
    json_t *manifest;
} Node;

static void node_clear(Node *node) {
    json_decref(node->manifest);
    setup_clear(&node->setup);
    g_clear_pointer(&node->request, request_free);
    json_decref(node->instruction);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Node, node_clear)

static bool has_task(const Node *node, const char *task) {
    return g_str_equal(member_text(node->instruction, "task"), task);
}

static bool is_under_slurm(const Node *node) {
    return json_is_true(json_object_get(node->instruction, "slurm"));
}

static bool read_instruction(Node *node, GError **error) {
    node->instruction = json_loadf(stdin, 0, NULL);
    if (json_array_size(json_object_get(node->instruction, "command")) == 0)
        return value_error(error, "no instruction came; this command is for gcstress run --hosts");
    Flags flags = {0};
    flags.text[OPTION_LABEL] =
        (char *)json_string_value(json_object_get(node->instruction, "label"));
    flags.text[OPTION_DRY_RUN] = has_task(node, "check") ? "on" : NULL;
    node->request = request_restore(json_object_get(node->instruction, "request"), &flags, error);
    return node->request != NULL;
}

static json_t *describe(const Node *node) {
    const json_t *command = json_object_get(node->instruction, "command");
    g_autofree char **argv = g_new0(char *, json_array_size(command) + 1);
    for (size_t i = 0; i < json_array_size(command); i++)
        argv[i] = (char *)json_string_value(json_array_get(command, i));
    const Setup *setup = &node->setup;
    return manifest_new(argv, node->request, setup->plan, setup->workers, setup->machine);
}

/* Under Slurm the host name may differ, since the driver itself keeps each part on one node. */
static bool check_fits(Node *node, const json_t *earlier, GError **error) {
    json_object_set(node->manifest, "parts", json_object_get(earlier, "parts"));
    if (is_under_slurm(node))
        json_object_set(json_object_get(node->manifest, "machine"), "host",
                        json_object_get(json_object_get(earlier, "machine"), "host"));
    g_autoptr(GError) cause = NULL;
    return manifest_check_resume(earlier, node->manifest, &cause) ||
           value_error(error, "cannot add to the folder with %s", cause->message);
}

static bool make_plan(Node *node, GError **error) {
    const json_t *earlier = json_object_get(node->instruction, "manifest");
    if (!setup_make(&node->setup, node->request, PLAN_MEASURE, earlier, error))
        return false;
    node->manifest = describe(node);
    if (!earlier && !has_task(node, "check"))
        manifest_add_measurements(node->manifest, node->request, node->setup.machine,
                                  rounds_longest_s(node->setup.plan, node->request));
    else if (earlier)
        json_object_set(node->manifest, "energy", json_object_get(earlier, "energy"));
    guint split = (guint)member_count(node->instruction, "split");
    if (split && !earlier)
        json_object_set_new(node->manifest, "parts", split_assign(node->setup.plan, split));
    if ((earlier && !check_fits(node, earlier, error)) ||
        !setup_review(&node->setup, node->request, error))
        return false;
    if (has_task(node, "run"))
        split_keep(node->setup.plan, json_object_get(node->manifest, "parts"),
                   (guint)member_count(node->instruction, "part"));
    return true;
}

static bool send_plan(const Node *node, GError **error) {
    const Plan *plan = node->setup.plan;
    const char *name = is_under_slurm(node) ? g_getenv("SLURMD_NODENAME") : NULL;
    g_autofree char *size = rounds_describe(plan, node->request, rounds_estimate_s(plan));
    return outbox_send("plan",
                       json_pack("{s:o, s:s, s:O*}", "node",
                                 json_from_text(name ?: g_get_host_name()), "size", size,
                                 "manifest", has_task(node, "check") ? NULL : node->manifest),
                       error);
}

/* Makes a scratch result folder with the earlier trials, so that the rounds resume after them. */
static Store *make_folder(const Node *node, const char *dir, GError **error) {
    Store *store = store_create(dir, node->manifest, error);
    if (!store)
        return NULL;
    store_close(store);
    g_autoptr(GString) lines = g_string_new(NULL);
    const json_t *earlier = json_object_get(node->instruction, "earlier");
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        g_autofree char *line = json_dumps(json_array_get(earlier, i), JSON_COMPACT);
        g_string_append_printf(lines, "%s\n", line);
    }
    g_autofree char *journal = g_build_filename(dir, JOURNAL_FILE, NULL);
    return g_file_set_contents(journal, lines->str, -1, error) ? store_reopen(dir, error) : NULL;
}

static bool measure(const Node *node, GError **error) {
    g_auto(Scratch) scratch = {0};
    if (!scratch_open(&scratch, error))
        return false;
    const Setup *setup = &node->setup;
    g_autoptr(Store) store = make_folder(node, scratch.path, error);
    g_autoptr(Launcher) launcher =
        store ? launcher_new(setup->workers, setup->events, store, scratch.path, error) : NULL;
    if (!launcher)
        return false;
    launcher->deliver = outbox_send_trial;
    progress_divert(outbox_send_progress);
    process_catch_interruptions();
    bool finished = rounds_run(launcher, setup->plan, node->request, NULL, error);
    process_release_interruptions();
    return finished;
}

int node_main(void) {
    signal(SIGXFSZ, SIG_IGN);
    outbox_open();
    g_autoptr(GError) error = NULL;
    g_auto(Node) node = {0};
    if (read_instruction(&node, &error) && make_plan(&node, &error) && send_plan(&node, &error) &&
        (!has_task(&node, "run") || measure(&node, &error)))
        return outbox_send("done", json_object(), NULL) ? STATUS_OK : STATUS_FAILED;
    outbox_send("failed",
                json_pack("{s:o, s:b}", "reason", json_from_text(error->message), "usage",
                          command_is_bad_usage(error)),
                NULL);
    return STATUS_FAILED;
}
