#include "harness/fleet/preview.h"

#include <stdio.h>

#include "harness/base/command_line.h"
#include "harness/plan/setup.h"
#include "harness/run/rounds.h"

bool preview_here(const Request *request, GError **error) {
    g_autoptr(json_t) saved = json_deep_copy(request->saved);
    json_object_del(json_object_get(saved, "flags"), run_options[OPTION_CPUS].name);
    Flags flags = {.text = {[OPTION_EVENTS] = "none", [OPTION_DRY_RUN] = "on"}};
    for (guint i = 0; i < request->sections->len; i++)
        if (((const Section *)request->sections->pdata[i])->settings[OPTION_CPUS])
            flags.text[OPTION_PIN] = "cores";
    g_autoptr(Request) portable = request_restore(saved, &flags, error);
    Setup setup = {0};
    bool is_sound = portable && setup_make(&setup, portable, PLAN_MEASURE, NULL, error);
    if (is_sound && section_number(request_run(request), OPTION_DRY_RUN)) {
        g_autofree char *size =
            rounds_describe(setup.plan, portable, rounds_estimate_s(setup.plan));
        printf("Estimate for one node like this machine: %s\n", size);
    }
    setup_clear(&setup);
    return is_sound;
}

static const RemoteTask *check_of(const Member *member) {
    return member->stage == STAGE_READY ? member->remotes->pdata[0] : NULL;
}

static void warn_of_twin(const GPtrArray *members, guint index) {
    const Member *member = members->pdata[index];
    const char *node = check_of(member)->node;
    for (guint i = 0; node && i < index; i++) {
        const Member *other = members->pdata[i];
        if (check_of(other) && g_strcmp0(check_of(other)->node, node) == 0) {
            command_message("%s and %s both call themselves %s: if they are one machine, their "
                            "trials disturb each other",
                            other->target->name, member->target->name, node);
            return;
        }
    }
}

void preview_members(const GPtrArray *members, bool is_dry_run) {
    for (guint i = 0; i < members->len; i++) {
        const Member *member = members->pdata[i];
        const RemoteTask *check = check_of(member);
        if (!check)
            continue;
        const char *text = check->size ?: "Slurm accepts such a job";
        size_t had = json_array_size(member->inbox.earlier);
        g_autofree char *rest = had ? g_strdup_printf("; the folder has %zu", had) : g_strdup("");
        if (is_dry_run)
            printf("%s: %s%s\n", member->target->name, text, rest);
        else if (check->node)
            command_message("%s: %s%s", member->target->name, text, rest);
        warn_of_twin(members, i);
    }
}
