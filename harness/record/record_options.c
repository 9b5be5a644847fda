#include "harness/record/record_options.h"

#include "harness/base/ini.h"
#include "harness/request/options.h"
#include "harness/request/suite.h"

#include <gio/gio.h>
#include <string.h>

static const char SUMMARY[] =
    "Runs real Java programs, and keeps their traces in a result folder. Each LIST takes commas,\n"
    "and all combinations are recorded. SUITE is " RECORD_SUITE
    ", or an INI file of these options.\n\n"
    "  gcstress record -o runs/app --gc g1 --heap 2G --duration 10m -- java -jar app.jar\n"
    "  gcstress record -o runs/real --program javac,h2 --gc serial,g1 --heap 200M,800M\n"
    "  gcstress record " RECORD_SUITE " -o runs/hermes";

static const struct {
    const char *name, *argument, *help, *preset;
} options[GIVEN_KEYS] = {
    [GIVEN_PROGRAM] = {"program", "LIST",
                       "Programs from `gcstress list`, each NAME or NAME:key=value", NULL},
    [GIVEN_JVM] = {"jvm", "LIST",
                   "JVMs: entries of the knowledge base, or paths (default: the usual one)", NULL},
    [GIVEN_GC] = {"gc", "LIST",
                  "Collectors, such as g1 or jvm-g1; or jvm (default: the JVM's choice)", NULL},
    [GIVEN_HEAP] = {"heap", "LIST",
                    "Fixed sizes, or ranges such as 8M..1G (default: the JVM's choice)", NULL},
    [GIVEN_DURATION] = {"duration", "TIME",
                        "When to stop the program (default: 30s; after --, never)", NULL},
    [GIVEN_INTERVAL] = {"interval", "TIME", "Between samples (default: 100ms)", "100ms"},
    [GIVEN_EXPLICIT_GC] = {"explicit-gc", "on|off", "Whether System.gc() collects (default: on)",
                           "on"},
    [GIVEN_FLAGS] = {"flags", "TEXT", "Further JVM flags, separated by spaces", NULL},
    [GIVEN_REPS] = {"reps", "N", "Recordings of each combination (default: 1)", "1"},
    [GIVEN_FORECAST] = {"forecast", NULL, "After each major collection, print when the next is due",
                        "off"},
    [GIVEN_WINDOW] = {"window", "N", "Rows of the trace that a forecast rests on (default: 100)",
                      "100"},
    [GIVEN_KNOWLEDGE] = {"knowledge", "LIST", "Further INI files of programs and JVMs", NULL},
    [GIVEN_LABEL] = {"label", "TEXT", "The machine's name in reports (default: its host name)",
                     NULL},
    [GIVEN_OUTPUT] = {"output", "DIR", "The result folder to make", NULL},
    [GIVEN_DRY_RUN] = {"dry-run", NULL, "Print the recordings and their time; run nothing", "off"},
};

void given_clear(Given *given) {
    for (int i = 0; i < GIVEN_KEYS; i++)
        g_free(given->text[i]);
}

static char *own_suite(void) {
    g_autoptr(GBytes) bytes =
        g_resources_lookup_data("/gcstress/harness/record/programs/" RECORD_SUITE ".ini", 0, NULL);
    return g_strdup(g_bytes_get_data(bytes, NULL));
}

json_t *given_describe_suite(void) {
    g_autofree char *text = own_suite();
    g_autoptr(GPtrArray) lines = ini_parse(RECORD_SUITE, text, NULL);
    return json_pack("{s:s, s:s, s:s}", "name", RECORD_SUITE, "help",
                     ((IniEntry *)lines->pdata[0])->value, "text", text);
}

/* Flags stand. */
static bool read_suite(Given *given, const char *name, GError **error) {
    g_autofree char *text =
        g_ascii_strcasecmp(name, RECORD_SUITE) ? suite_read_file(name, error) : own_suite();
    g_autoptr(GPtrArray) lines = text ? ini_parse(name, text, error) : NULL;
    const char *keys[GIVEN_KEYS + 2] = {[GIVEN_KEYS] = "description"};
    bool seen[GIVEN_KEYS + 1] = {false};
    for (int i = 0; i < GIVEN_KEYS; i++)
        keys[i] = options[i].name;
    for (guint i = 0, key = 0; lines && i < lines->len; i++) {
        const IniEntry *line = lines->pdata[i];
        if (!line->key)
            continue;
        if (!value_parse_choice(line->key + strspn(line->key, "-"), "key", keys, &key, error) ||
            (seen[key] &&
             !value_error(error, "%s is set twice (a suite of recordings is one matrix)",
                          keys[key]))) {
            g_prefix_error(error, "%s: line %u: ", name, line->line);
            return false;
        }
        seen[key] = true;
        if (key < GIVEN_KEYS && !given->text[key])
            given->text[key] = g_strdup(line->value ?: (options[key].argument ? "" : "on"));
    }
    return lines != NULL;
}

bool given_read(Given *given, int argc, char **argv, GError **error) {
    int own = 0;
    while (own < argc && !g_str_equal(argv[own], "--"))
        own++;
    given->command = own < argc ? argv + own + 1 : NULL;
    GOptionEntry entries[GIVEN_KEYS + 1] = {0};
    for (int i = 0; i < GIVEN_KEYS; i++)
        entries[i] = (GOptionEntry){.long_name = options[i].name,
                                    .short_name = i == GIVEN_OUTPUT ? 'o' : 0,
                                    .description = options[i].help,
                                    .arg_description = options[i].argument};
    g_auto(GStrv) operands =
        flags_collect(own, argv, "[SUITE] [-- java ...]", SUMMARY, entries, given->text, error);
    if (operands && *operands && (operands[1] || g_str_equal(*operands, "java")))
        return value_error(error, "name one suite at most, and put -- before a command");
    if (!operands || (*operands && !read_suite(given, *operands, error)))
        return false;
    for (int i = 0; i < GIVEN_KEYS; i++)
        given->text[i] = given->text[i] ?: g_strdup(options[i].preset);
    return true;
}

bool given_blame(int key, GError **error) {
    g_prefix_error(error, "--%s: ", options[key].name);
    return false;
}
