/* Go's runtime takes its settings from the environment, and logs to standard error. */
#include "harness/runtimes/command/worker/manager.h"

#include "harness/base/environment.h"

#define LOG_WORD "gctrace=1"

static void check(char *const *words, json_t *answer G_GNUC_UNUSED) {
    const char *percent = keys_text(words, "gc.gogc");
    if (percent && !g_regex_match_simple("^(\\d{1,9}|off)$", percent, G_REGEX_RAW, 0))
        reply_status("refused", "gogc: \"%s\" is neither a whole percentage nor off", percent);
}

static GStrv choose(char *const *words, json_t *answer G_GNUC_UNUSED, GStrv environment) {
    if (keys_text(words, "gc.gogc"))
        environment = g_environ_setenv(environment, "GOGC", keys_text(words, "gc.gogc"), TRUE);
    if (keys_text(words, "gc.memlimit"))
        environment =
            g_environ_setenv(environment, "GOMEMLIMIT", keys_text(words, "gc.memlimit"), TRUE);
    return environment;
}

static GStrv log_to(char *const *words G_GNUC_UNUSED, const char *folder G_GNUC_UNUSED,
                    GStrv environment) {
    return environment_append(environment, "GODEBUG", ",", LOG_WORD);
}

/* With a high enough GOGC there is no collection, and so no log. */
static char *disprove(char *const *words G_GNUC_UNUSED, const Evidence *evidence,
                      json_t *answer G_GNUC_UNUSED) {
    return evidence->program.is_go ? NULL
                                   : g_strdup_printf("%s is not a Go program", evidence->path);
}

const Manager GO_MANAGER = {
    .check = check,
    .choose = choose,
    .log = log_to,
    .disprove = disprove,
    .out_of_memory = "^fatal error: (runtime: )?out of memory",
    .own_lines = "gc \\d+ @[\\d.]+s \\d+%",
    .log_variable = "GODEBUG",
    .log_word = LOG_WORD,
    .logs_to_stderr = true,
};
