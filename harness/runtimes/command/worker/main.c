/* The worker for users' own commands. It starts the command under a collector, and measures all its
 * processes from outside. It offers Go and Node, and borrows the mallocs and JVMs of other workers.
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "harness/runtimes/command/worker/trial.h"
#include "harness/runtimes/jvm/jvms.h"
#include "results/base/json_text.h"
#include "results/base/values.h"

/* Nothing tells how long a command takes, and estimates say that they assume this. */
#define NOMINAL_S 1.0

static json_t *describe_runtime(const char *name, bool bounded, const char *help, json_t *options) {
    return json_pack("{s:s, s:s, s:s, s:b, s:n, s:s, s:o}", "name", name, "runtime", name, "kind",
                     "tracing", "bounded", bounded, "group", "help", help, "options", options);
}

static _Noreturn void answer_describe(void) {
    json_t *limit =
        keys_describe_option("memlimit", "size", "GOMEMLIMIT: a soft limit on its memory");
    json_object_set_new(limit, "min", json_integer(1));
    json_t *go = describe_runtime(
        "go", false, "Go's collector, for a command",
        json_pack("[o, o]",
                  keys_describe_option(
                      "gogc", "text", "GOGC: the heap's growth between cycles, in percent; or off"),
                  limit));
    json_t *node = describe_runtime(
        "node", true, "V8's collector in Node, for a command",
        json_pack("[o]", keys_describe_option("flags", "text",
                                              "Flags for NODE_OPTIONS, separated by spaces")));
    reply(json_pack("{s:i, s:s, s:s, s:b, s:b, s:[o, o], s:[], s:{}}", "protocol", 1, "runtime",
                    "command", "build", GCSTRESS_CFLAGS, "takes_turns", true, "writes_gc_log", true,
                    "collectors", go, node, "workloads", "command"));
}

static const Manager *find_manager(const char *name) {
    static const char *const MALLOCS[] = {"glibc",    "jemalloc", "mimalloc",
                                          "tcmalloc", "malloc",   NULL};
    if (g_strv_contains(MALLOCS, name))
        return &MALLOC_MANAGER;
    if (jvm_collector(name))
        return &JVM_MANAGER;
    if (g_str_equal(name, "go"))
        return &GO_MANAGER;
    if (!g_str_equal(name, "node"))
        reply_status(
            "skipped",
            "a command can have a malloc, a JVM's collector, go or node, and this is none");
    return &NODE_MANAGER;
}

static _Noreturn void refuse_missing(const char *name) {
    g_autofree char *here = g_strconcat("./", name, NULL);
    reply_status("refused", "there is no such program%s",
                 strchr(name, ' ')   ? " (no shell reads the command, so give each word apart)"
                 : strchr(name, '=') ? " (set a variable with a collector's :env=NAME=VALUE)"
                 : !g_file_test(name, G_FILE_TEST_EXISTS) ? ""
                 : !strchr(name, '/') && g_file_test(here, G_FILE_TEST_IS_EXECUTABLE)
                     ? " on the PATH (put ./ before its name)"
                     : ": the file is not executable");
}

/* --prepare may be what makes the program or its input, and a dry run may be for another machine.
 */
static _Noreturn void answer_size(char *const *words) {
    const char *name = keys_text(words, "command"), *input = keys_text(words, "input");
    const char *directory = keys_text(words, "directory");
    bool must_exist = !keys_text(words, "prepare") && !keys_number(words, "dry-run");
    g_autofree char *program = program_find(name, directory);
    if (!program && must_exist)
        refuse_missing(name);
    g_autofree char *path = input && g_file_test(directory, G_FILE_TEST_IS_DIR)
                                ? g_canonicalize_filename(input, directory)
                                : g_strdup(input);
    if (path && must_exist && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        reply_status("refused",
                     "its input %s is no regular file, and every trial must read it afresh", input);
    g_auto(GStrv) argv = keys_all(words, "command");
    json_t *command = json_array(), *files = json_object();
    for (char **word = argv; *word; word++)
        json_array_append_new(command, json_from_text(*word));
    if (must_exist)
        json_object_set_new(files, name, json_from_text(program));
    double rest_s = keys_text(words, "load") ? (double)keys_number(words, "rest") / 1e9 : 0;
    reply(json_pack("{s:s, s:o, s:o, s:f, s:f}", "status", "ok", "command", command, "files", files,
                    "nominal_s", NOMINAL_S, "startup_s", rest_s));
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN);
    const char *verb = argc > 1 ? argv[1] : "";
    char *const *words = argv + MIN(argc, 2);
    const char *collector = keys_text(words, "gc");
    if (g_str_equal(verb, "describe"))
        answer_describe();
    static CommandTrial trial;
    trial = (CommandTrial){.words = words,
                           .manager = collector ? find_manager(collector) : NULL,
                           .answer = json_pack("{s:s}", "status", "ok")};
    if (g_str_equal(verb, "check") && trial.manager) {
        if (trial.manager->check)
            trial.manager->check(words, trial.answer);
        reply(trial.answer);
    }
    if (g_str_equal(verb, "size") && keys_text(words, "command"))
        answer_size(words);
    if (g_str_equal(verb, "run") && keys_text(words, "command")) {
        trial_run(&trial);
        outcome_reply(&trial);
    }
    fputs("This is a worker, which gcstress starts. Try: gcstress run -- COMMAND\n", stderr);
    return 2;
}
