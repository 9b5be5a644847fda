#include "harness/campaign.h"
#include "harness/commands/commands.h"
#include "harness/record/wishes.h"
#include "harness/rounds.h"

int command_run(int argc, char **argv) {
    static const Method method = {
        "Measures a suite or a matrix, prints the summary and writes DIR/report.html.\n\n"
        "SUITE is a name from `gcstress list`, or an INI file whose keys are the long options;\n"
        "flags override it. Each LIST takes commas, and the plan is their product. With no suite\n"
        "and none of --gc to --deadline, the suite is quick.\n\n"
        "  gcstress run --gc gen,mimalloc,jvm-g1 --live 64M --threads 1,all -o runs/xeon\n"
        "  gcstress run classes --reps auto --dry-run",
        PLAN_MEASURE,
        rounds_estimate_s,
        rounds_run,
        NULL,
        NULL};
    if (argc > 1 && g_ascii_strcasecmp(argv[1], RECORD_SUITE) == 0) {
        argv[0] = "record";
        return command_record(argc, argv);
    }
    return campaign_main(argc, argv, &method);
}
