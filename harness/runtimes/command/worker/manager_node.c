/* Node takes its flags from NODE_OPTIONS. That does not allow --trace-gc, so a script of ours turns
 * it on, and the library of platforms/node_log/ keeps its lines out of the program's output. */
#include "harness/runtimes/command/worker/manager.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/environment.h"
#include "platforms/node_log/node_log.h"

#define SCRIPT "gcstress-trace-gc.cjs"

static GStrv choose(char *const *words, json_t *answer G_GNUC_UNUSED, GStrv environment) {
    const uint64_t mib = 1 << 20, bytes = keys_heap_bytes(words);
    if (bytes) {
        g_autofree char *flag =
            g_strdup_printf("--max-old-space-size=%" PRIu64, (bytes + mib - 1) / mib);
        environment = environment_append(environment, "NODE_OPTIONS", " ", flag);
    }
    const char *flags = keys_text(words, "gc.flags");
    return flags ? environment_append(environment, "NODE_OPTIONS", " ", flags) : environment;
}

/* Neither variable can quote every path, so the files are named through a descriptor. */
static GStrv log_to(char *const *words G_GNUC_UNUSED, const char *folder, GStrv environment) {
    g_autofree char *beside = path_beside_worker(".");
    g_autofree char *own =
        g_strdup_printf("/proc/%d/fd/%d", getpid(), open(beside, O_PATH | O_CLOEXEC));
    g_autofree char *library = g_build_filename(own, NODE_LOG_LIBRARY, NULL);
    g_autofree char *flag = g_strdup_printf("--require %s/" SCRIPT, own);
    environment = environment_append(environment, "LD_PRELOAD", " ", library);
    environment = environment_append(environment, "NODE_OPTIONS", " ", flag);
    return g_environ_setenv(environment, NODE_LOG_VARIABLE, folder, TRUE);
}

/* Maps the name of each flag to its last spelling. V8 reads an underscore as a dash. The flags end
 * at a word that is none, unless that may be the value of the one before. */
static void note_flags(GHashTable *flags, char *const *words) {
    for (bool may_be_value = false; *words && (**words == '-' || may_be_value); words++) {
        size_t length = strcspn(*words, "=");
        may_be_value = **words == '-' && !(*words)[length];
        char *name = g_strdelimit(g_strndup(*words, length), "_", '-');
        g_hash_table_insert(flags, name, g_strconcat(name, *words + length, NULL));
    }
}

static GHashTable *flags_in(const char *options) {
    GHashTable *flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) words = NULL;
    if (g_shell_parse_argv(options, NULL, &words, NULL))
        note_flags(flags, words);
    return flags;
}

/* The last flag of a name wins, and the command line comes after NODE_OPTIONS. */
static char *find_overridden(char *const *words, const Evidence *evidence) {
    const char *options = startup_variable(&evidence->startup, "NODE_OPTIONS");
    g_auto(GStrv) own = choose(words, NULL, NULL);
    if (!own || !g_regex_match_simple("/node[^/]*$", evidence->path, G_REGEX_RAW, 0))
        return NULL;
    if (!options)
        return g_strdup_printf("it was not seen whether %s kept our flags", evidence->path);
    g_autoptr(GHashTable) wanted = flags_in(g_environ_getenv(own, "NODE_OPTIONS")),
                          seen = flags_in(options);
    note_flags(seen, evidence->startup.arguments + 1);
    GHashTableIter each;
    g_hash_table_iter_init(&each, wanted);
    for (gpointer name, flag; g_hash_table_iter_next(&each, &name, &flag);) {
        const char *last = g_hash_table_lookup(seen, name);
        if (g_strcmp0(last, flag) != 0)
            return last ? g_strdup_printf("the command's own %s overrides %s", last, (char *)flag)
                        : g_strdup_printf("the command replaces NODE_OPTIONS, so %s did not reach "
                                          "Node",
                                          (char *)flag);
    }
    return NULL;
}

static char *disprove(char *const *words, const Evidence *evidence, json_t *answer G_GNUC_UNUSED) {
    return evidence->has_log
               ? find_overridden(words, evidence)
               : g_strdup_printf("%s started no Node, or one that is statically linked",
                                 evidence->path);
}

const Manager NODE_MANAGER = {
    .choose = choose,
    .log = log_to,
    .disprove = disprove,
    .refusal = "is not allowed in NODE_OPTIONS",
    .out_of_memory =
        "JavaScript heap out of memory|^# Fatal (javascript OOM|JavaScript out of memory)",
    .log_variable = "NODE_OPTIONS",
    .log_word = SCRIPT,
    .takes_turn_clock = true,
};
