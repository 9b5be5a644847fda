#include "harness/commands/measure.h"

#include "harness/base/command_line.h"
#include "harness/fleet/fleet.h"

int command_measure(int argc, char **argv, const Method *method) {
    g_autoptr(GError) error = NULL;
    g_auto(Flags) flags = {0};
    g_autoptr(Request) request = NULL;
    if (!flags_parse(&flags, argc, argv, method->summary, &error) ||
        !(request = request_new(&flags, &error)))
        return command_fail(error);
    if (fleet_is_wanted(request))
        return fleet_run(argv, &flags, request);
    return campaign_run(argv, &flags, g_steal_pointer(&request), method);
}
