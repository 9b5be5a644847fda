#include "harness/commands/measure.h"

#include "harness/base/command_line.h"
#include "harness/fleet/fleet.h"

/* A fleet ends with a comparison of its machines, which these options have no part in. */
static bool check_fleet(const Section *run, GError **error) {
    static const OptionId LOCAL[] = {OPTION_FAIL_ABOVE, OPTION_METRIC, OPTION_FORMAT};
    for (size_t i = 0; i < G_N_ELEMENTS(LOCAL); i++) {
        const Setting *setting = run->settings[LOCAL[i]];
        if (setting && setting->level > LEVEL_DEFAULT)
            return value_error(error,
                               "%s: this is for a run on one machine (for a fleet's folders, use "
                               "gcstress summary or compare)",
                               setting->origin);
    }
    return true;
}

int command_measure(int argc, char **argv, const Method *method) {
    g_autoptr(GError) error = NULL;
    g_auto(Flags) flags = {0};
    g_autoptr(Request) request = NULL;
    if (!flags_parse(&flags, argc, argv, method->summary, &error) ||
        !(request = request_new(&flags, &error)))
        return command_fail(error);
    if (!fleet_is_wanted(request))
        return campaign_run(argv, &flags, g_steal_pointer(&request), method);
    return check_fleet(request_run(request), &error) ? fleet_run(argv, &flags, request)
                                                     : command_fail(error);
}
