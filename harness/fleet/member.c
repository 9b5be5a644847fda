#include "harness/fleet/member.h"

#include "harness/plan/workers.h"
#include "results/base/json_text.h"

/* This is time enough to log in, and to ask a few JVMs what they offer. */
enum { CHECK_LIMIT_S = 300 };

Member *member_new(const Mission *mission, const Target *target, const char *dir, GError **error) {
    Member *member = g_new(Member, 1);
    *member = (Member){.target = target,
                       .remotes = g_ptr_array_new_with_free_func((GDestroyNotify)remote_task_free),
                       .said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .news = g_ptr_array_new()};
    if (!dir)
        return member;
    g_autofree char *own = g_build_filename(dir, target->name, NULL);
    if (!inbox_open(&member->inbox, own, error)) {
        member_free(member);
        return NULL;
    }
    if (mission->slurm && !section_number(request_run(mission->request), OPTION_DRY_RUN))
        slurm_adopt(mission->slurm, &member->inbox, member->remotes);
    return member;
}

void member_free(Member *member) {
    g_ptr_array_unref(member->remotes);
    g_ptr_array_unref(member->news);
    g_hash_table_unref(member->said);
    inbox_clear(&member->inbox);
    g_free(member);
}

bool member_is_busy(const Member *member) {
    for (guint i = 0; i < member->remotes->len; i++)
        if (!((const RemoteTask *)member->remotes->pdata[i])->ended)
            return true;
    return false;
}

static void say(Member *member, const char *text) {
    char *line = g_strdup_printf("%s: %s", member->target->name, text);
    if (g_hash_table_contains(member->said, line)) {
        g_free(line);
        return;
    }
    g_hash_table_add(member->said, line);
    g_ptr_array_add(member->news, line);
}

static void say_failure(Member *member, const RemoteTask *remote) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (inbox_parts(&member->inbox) > 1 && member->stage != STAGE_CHECKING)
        g_string_append_printf(text, "part %u: ", remote->part);
    g_string_append(text, remote->failure);
    if (remote->trials_done + remote->trials_left > 0)
        g_string_append_printf(text, ", after %u of %u trials", remote->trials_done,
                               remote->trials_done + remote->trials_left);
    say(member, text->str);
}

void member_listen(Member *member) {
    for (guint i = 0; i < member->remotes->len; i++) {
        const RemoteTask *remote = member->remotes->pdata[i];
        for (guint m = 0; m < remote->messages->len; m++)
            say(member, remote->messages->pdata[m]);
        g_ptr_array_set_size(remote->messages, 0);
        if (remote->waits_for && !g_str_equal(remote->waits_for, "None")) {
            g_autofree char *text = g_strconcat("waiting in the queue: ", remote->waits_for, NULL);
            say(member, text);
        }
        if (remote->ended && remote->failure)
            say_failure(member, remote);
    }
}

/* Returns NULL for a Slurm job that names no kind of node, so that the node picks the label. */
static char *choose_label(const Member *member, const Mission *mission) {
    const Target *target = member->target;
    const json_t *manifest = inbox_manifest(&member->inbox);
    const OptionValue *given = section_value(request_run(mission->request), OPTION_LABEL);
    if (manifest)
        return g_strdup(member_text(manifest, "label"));
    if (given && mission->roster->targets->len > 1)
        return g_strdup_printf("%s %s", given->text, target->name);
    if (given)
        return g_strdup(given->text);
    bool is_named = target->host || target->partition || target->constraint;
    return is_named || mission->roster->split ? g_strdup(target->name) : NULL;
}

static json_t *make_instruction(const Member *member, const Mission *mission, const char *task,
                                guint part) {
    json_t *command = json_array();
    for (char **argument = mission->argv; *argument; argument++)
        json_array_append_new(command, json_from_text(*argument));
    g_autofree char *label = choose_label(member, mission);
    return json_pack("{s:s, s:o, s:O, s:s*, s:i, s:O*, s:o, s:i, s:b}", "task", task, "command",
                     command, "request", mission->request->saved, "label", label, "split",
                     (int)mission->roster->split, "manifest", inbox_manifest(&member->inbox),
                     "earlier", inbox_part_trials(&member->inbox, part), "part", (int)part, "slurm",
                     mission->slurm != NULL);
}

static RemoteTask *add_remote_task(Member *member, guint part) {
    RemoteTask *remote = remote_task_new(&member->inbox, part);
    if (member->stage == STAGE_MEASURING)
        remote->trials_left = inbox_part_lacks(&member->inbox, part);
    g_ptr_array_add(member->remotes, remote);
    return remote;
}

static void send_to_host(Member *member, const Mission *mission, const char *task, double limit_s) {
    g_autoptr(json_t) instruction = make_instruction(member, mission, task, 1);
    ssh_send(mission->ssh, member->target->host, instruction, limit_s, add_remote_task(member, 1));
}

static void send_to_nodes(Member *member, const Mission *mission, const char *task,
                          const char *node, const guint *parts, guint count) {
    g_autoptr(json_t) instructions = json_array();
    g_autoptr(GPtrArray) remotes = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        json_array_append_new(instructions, make_instruction(member, mission, task, parts[i]));
        g_ptr_array_add(remotes, add_remote_task(member, parts[i]));
    }
    if (count > 0)
        slurm_send(mission->slurm, member->target, node, instructions, remotes);
}

/* A part that has begun goes back to its node, and the others form one Slurm job array. */
static void send_parts(Member *member, const Mission *mission) {
    guint count = inbox_parts(&member->inbox), unbegun = 0;
    g_autofree guint *parts = g_new(guint, count);
    for (guint part = 1; part <= count; part++) {
        if (!inbox_part_is_open(&member->inbox, part))
            continue;
        const char *node = inbox_part_node(&member->inbox, part);
        if (node)
            send_to_nodes(member, mission, "run", node, &part, 1);
        else
            parts[unbegun++] = part;
    }
    send_to_nodes(member, mission, "run", NULL, parts, unbegun);
}

static void enter(Member *member, Stage stage) {
    g_ptr_array_set_size(member->remotes, 0);
    member->stage = stage;
}

static void check(Member *member, const Mission *mission) {
    bool is_open = false;
    for (guint part = 1; part <= inbox_parts(&member->inbox) && !is_open; part++)
        is_open = inbox_part_is_open(&member->inbox, part);
    enter(member, is_open ? STAGE_CHECKING : STAGE_FINISHED);
    if (!is_open)
        say(member, "has all its trials");
    else if (mission->slurm)
        slurm_check(mission->slurm, member->target, add_remote_task(member, 1));
    else
        send_to_host(member, mission, "check", CHECK_LIMIT_S);
}

/* The parts of a split plan must share one manifest, so a node is first asked to make it. */
static void measure(Member *member, const Mission *mission) {
    bool needs_plan = mission->roster->split && !inbox_manifest(&member->inbox);
    enter(member, needs_plan ? STAGE_PLANNING : STAGE_MEASURING);
    if (needs_plan)
        send_to_nodes(member, mission, "plan", NULL, (guint[]){1}, 1);
    else if (mission->slurm)
        send_parts(member, mission);
    else
        send_to_host(member, mission, "run", 0);
}

void member_start(Member *member, const Mission *mission, const char *dir) {
    g_autofree char *own = g_build_filename(dir, member->target->name, NULL);
    g_autoptr(GError) error = NULL;
    if (member->inbox.dir || inbox_open(&member->inbox, own, &error)) {
        measure(member, mission);
        return;
    }
    say(member, error->message);
    member->stage = STAGE_FAILED;
}

static bool all_done(const Member *member) {
    for (guint i = 0; i < member->remotes->len; i++)
        if (!((const RemoteTask *)member->remotes->pdata[i])->done)
            return false;
    return true;
}

void member_advance(Member *member, const Mission *mission) {
    if (member_is_busy(member) || member->stage == STAGE_READY || member->stage >= STAGE_FINISHED)
        return;
    member_listen(member);
    if (member->stage == STAGE_ADOPTING) {
        check(member, mission);
    } else if (!all_done(member)) {
        member->stage = STAGE_FAILED;
    } else if (member->stage == STAGE_CHECKING) {
        member->stage = STAGE_READY;
    } else if (member->stage == STAGE_PLANNING) {
        measure(member, mission);
    } else {
        member->stage = STAGE_FINISHED;
        g_autofree char *text =
            g_strdup_printf("finished, with %zu trials", json_array_size(member->inbox.earlier));
        say(member, text);
    }
}
