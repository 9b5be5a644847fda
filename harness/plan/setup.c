#include "harness/plan/setup.h"

#include "harness/base/command_line.h"
#include "harness/plan/score_plan.h"
#include "platforms/event_check.h"
#include "platforms/events.h"

bool setup_make(Setup *setup, const Request *request, PlanPurpose purpose, const json_t *earlier,
                GError **error) {
    setup->machine = topology_load(error);
    bool dry_run = section_number(request_run(request), OPTION_DRY_RUN) != 0;
    if (!setup->machine || (!dry_run && !topology_require_this_machine(setup->machine, error)))
        return false;
    const Setting *events = request_run(request)->settings[OPTION_EVENTS];
    setup->events = events_plan(events->text, "", value_nearest, error);
    if (!setup->events)
        return setting_blame(events, error);
    setup->workers = workers_discover(error);
    if (!setup->workers)
        return false;
    setup->plan = plan_new(request, setup->workers, setup->machine, purpose,
                           json_object_get(earlier, "live_sizes"), error);
    return setup->plan != NULL;
}

bool setup_review(const Setup *setup, const Request *request, GError **error) {
    g_autoptr(GPtrArray) checks = *setup->events ? event_check_plan(setup->events) : NULL;
    if (checks)
        event_check_excuse_defaults(checks, request_run(request)->settings[OPTION_EVENTS]->text);
    g_autofree char *problems = checks ? event_check_problems(checks) : NULL;
    if (problems && section_number(request_run(request), OPTION_REQUIRE_COUNTERS))
        return value_error(error, "--require-counters: %s", problems);
    if (problems)
        command_message("%s", problems);
    g_autoptr(json_t) score = score_plan_describe(request);
    if (!score && g_strcmp0(member_text(request->saved, "suite"), SCORE_SUITE) == 0)
        command_message("the flags change the suite's work, so this run gives no score");
    for (guint i = 0; i < setup->plan->notes->len; i++)
        command_message("%s", (const char *)setup->plan->notes->pdata[i]);
    return true;
}

void setup_clear(Setup *setup) {
    g_clear_pointer(&setup->plan, plan_free);
    g_clear_pointer(&setup->workers, workers_free);
    g_clear_pointer(&setup->events, g_free);
    g_clear_pointer(&setup->machine, topology_free);
}
