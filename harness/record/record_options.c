#include "harness/record/record_options.h"

#include "harness/request/suite.h"

#include <gio/gio.h>

static const char SUMMARY[] =
    "Runs real Java programs, and keeps their traces in a result folder. Each LIST takes commas,\n"
    "and all combinations are recorded. SUITE is " RECORD_SUITE
    ", or an INI file of these options.\n\n"
    "  gcstress record -o runs/app --gc g1 --heap 2G --duration 10m -- java -jar app.jar\n"
    "  gcstress record -o runs/real --program javac,h2 --gc serial,g1 --heap 200M,800M\n"
    "  gcstress record " RECORD_SUITE " -o runs/hermes";

/* A suite of recordings is one matrix, so every option holds for the whole run. */
#define ONE(kind_) .kind = KIND_##kind_, .scope = SCOPE_RUN
#define LIST(kind_) ONE(kind_), .is_list = true

static const Option OPTIONS[RECORD_OPTIONS] = {
    [RECORD_PROGRAM] = {"program", "LIST",
                        "Programs from `gcstress list`, each NAME or NAME:key=value", NULL,
                        LIST(CHOICE)},
    [RECORD_JVM] = {"jvm", "LIST",
                    "JVMs: entries of a programs file, or paths (default: the usual one)", NULL,
                    LIST(PATH)},
    [RECORD_GC] = {"gc", "LIST",
                   "Collectors, such as g1 or jvm-g1; or jvm (default: the JVM's choice)", NULL,
                   LIST(TEXT)},
    [RECORD_HEAP] = {"heap", "LIST",
                     "Fixed sizes, or ranges such as 8M..1G (default: the JVM's choice)", NULL,
                     LIST(HEAP)},
    [RECORD_DURATION] = {"duration", "TIME",
                         "When to stop the program (default: 30s; after --, never)", NULL,
                         ONE(DURATION)},
    [RECORD_INTERVAL] = {"interval", "TIME", "Between samples", "100ms", ONE(DURATION)},
    [RECORD_EXPLICIT_GC] = {"explicit-gc", "on|off", "Whether System.gc() collects", "on",
                            ONE(SWITCH)},
    [RECORD_FLAGS] = {"flags", "TEXT", "Further JVM flags, separated by spaces", NULL, ONE(PATH)},
    [RECORD_REPS] = {"reps", "N", "Recordings of each combination", "1", ONE(COUNT), .min = 1,
                     .max = MAX_TRIALS},
    [RECORD_FORECAST] = {"forecast", NULL,
                         "After each major collection, print when the next is due", NULL,
                         ONE(SWITCH)},
    [RECORD_WINDOW] =
        {"window", "N",
         "Forecast by regression over this many rows (default: whichever method has erred least)",
         NULL, ONE(COUNT), .min = 2, .max = G_MAXINT32},
    [RECORD_KNOWLEDGE] = {"knowledge", "LIST", "Further INI files of programs and JVMs", NULL,
                          LIST(PATH)},
    [RECORD_LABEL] = {"label", "TEXT", "The machine's name in reports (default: its host name)",
                      NULL, ONE(TEXT)},
    [RECORD_OUTPUT] = {"output", "DIR", "The result folder to make", NULL, ONE(PATH),
                       .short_name = 'o'},
    [RECORD_DRY_RUN] = {"dry-run", NULL, "Print the recordings and their time; run nothing", NULL,
                        ONE(SWITCH)},
};
static const OptionTable TABLE = {OPTIONS, RECORD_OPTIONS};

static char *own_suite(void) {
    g_autoptr(GBytes) bytes =
        g_resources_lookup_data("/gcstress/harness/record/programs/" RECORD_SUITE ".ini", 0, NULL);
    return g_strdup(g_bytes_get_data(bytes, NULL));
}

json_t *record_suite_describe(void) {
    g_autofree char *text = own_suite();
    g_autoptr(Request) request = request_merge(&TABLE, &(Flags){0}, RECORD_SUITE, text, NULL);
    return json_pack("{s:s, s:s, s:s}", "name", RECORD_SUITE, "help", request->description, "text",
                     text);
}

Request *record_request_parse(int argc, char **argv, GStrv *command, GError **error) {
    int own = 0;
    while (own < argc && !g_str_equal(argv[own], "--"))
        own++;
    *command = own < argc ? argv + own + 1 : NULL;
    g_auto(Flags) flags = {0};
    g_auto(GStrv) operands =
        flags_collect(&flags, &TABLE, own, argv, "[SUITE] [-- java ...]", SUMMARY, error);
    if (!operands)
        return NULL;
    const char *suite = operands[0];
    if (suite && (operands[1] || g_str_equal(suite, "java"))) {
        value_error(error, "name one suite at most, and put -- before a command");
        return NULL;
    }
    g_autofree char *text = !suite ? NULL
                            : g_ascii_strcasecmp(suite, RECORD_SUITE)
                                ? suite_read_file(suite, error)
                                : own_suite();
    return suite && !text ? NULL : request_merge(&TABLE, &flags, suite, text, error);
}
