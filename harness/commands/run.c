#include "harness/commands/commands.h"
#include "harness/commands/measure.h"
#include "harness/record/record_plan.h"
#include "harness/run/rounds.h"

/* A word that follows an option may be its value. */
static bool names_record_suite(int argc, char **argv) {
    for (int i = 1; i < argc && !g_str_equal(argv[i], "--"); i++)
        if (g_ascii_strcasecmp(argv[i], RECORD_SUITE) == 0 &&
            (*argv[i - 1] != '-' || strchr(argv[i - 1], '=') ||
             g_str_equal(argv[i - 1], "--dry-run")))
            return true;
    return false;
}

int command_run(int argc, char **argv) {
    static const Method method = {
        "Measures a suite or a matrix, prints the summary and writes DIR/report.html.\n\n"
        "SUITE is a name from `gcstress list`, or an INI file whose keys are the long options;\n"
        "flags override it. Each LIST takes commas, and the plan is their product. With no suite\n"
        "and none of --gc to --deadline, the suite is quick. A COMMAND after -- takes the place "
        "of\n"
        "the workloads, and is never read by a shell.\n\n"
        "  gcstress run --gc glibc,jemalloc,mimalloc --turns -- sqlite3 :memory: '.read load.sql'\n"
        "  gcstress run --gc gen,mimalloc,jvm-g1 --live 64M --threads 1,all -o runs/xeon\n"
        "  gcstress run classes --turns --reps auto --dry-run\n"
        "  gcstress run --gc glibc,jemalloc --baseline glibc --fail-above 5",
        PLAN_MEASURE,
        rounds_estimate_s,
        rounds_run,
        NULL,
        NULL};
    if (names_record_suite(argc, argv)) {
        argv[0] = "record";
        return command_record(argc, argv);
    }
    return command_measure(argc, argv, &method);
}
