#include "harness/record/staging.h"

#include "harness/base/process.h"
#include "results/base/error.h"

#include <inttypes.h>
#include <math.h>

#define USUAL_ITERATIONS 1000000
#define COMMAND_TIMEOUT_S 3600.0
/* A program that stops itself on time is allowed this much longer, to start and to end. */
#define OVERTIME_S 30.0

static const char *key_of(const Staging *self, const char *key) {
    const Entry *entry = self->job->program->entry;
    return entry ? entry_text(entry, key) : NULL;
}

static void define(gpointer name, gpointer value, gpointer parameters) {
    g_hash_table_replace(parameters, g_strdup(name), g_strdup(value));
}

bool staging_open(Staging *self, GError **error) {
    self->parameters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *driver = g_file_read_link("/proc/self/exe", error);
    if (!driver || !scratch_open(&self->scratch, error))
        return false;
    uint64_t iterations = USUAL_ITERATIONS;
    if (key_of(self, "iterations"))
        value_parse_count(key_of(self, "iterations"), 1, VALUE_MAX, &iterations, NULL);
    g_autofree char *jar = g_canonicalize_filename("../workers/" TWIN_JAR, driver);
    g_autofree char *count = g_strdup_printf("%" PRIu64, iterations);
    g_autofree char *seconds =
        g_strdup_printf("%.0f", ceil(record_plan_duration_s(self->plan, self->job)));
    define("repeat", jar, self->parameters);
    define("iterations", count, self->parameters);
    define("duration", seconds, self->parameters);
    define("scratch", self->scratch.path, self->parameters);
    if (self->job->program->parameters)
        g_hash_table_foreach(self->job->program->parameters, define, self->parameters);
    return true;
}

void staging_close(Staging *self) {
    scratch_close(&self->scratch);
    g_clear_pointer(&self->parameters, g_hash_table_unref);
}

/* Each of `needs` is a path, and may end in a hint in brackets. */
char *staging_lack(const Staging *self) {
    const RecordJob *job = self->job;
    if (!job->jvm->java)
        return g_strdup_printf("%s was not found (package default-jdk-headless has a JVM)",
                               job->jvm->name ?: "java");
    const Flavour *flavour = jvm_flavour(job->jvm->java);
    if (flavour && job->collector && flavour != job->collector->flavour)
        return g_strdup_printf("%s is not %s", job->jvm->java, job->collector->flavour->name);
    g_auto(GStrv) needs = value_split_list(key_of(self, "needs") ?: "", NULL);
    for (char **need = needs; needs && *need; need++) {
        const char *hint = g_str_has_suffix(*need, ")") ? g_strrstr(*need, " (") : NULL;
        g_autofree char *pattern = g_strndup(*need, hint ? (gsize)(hint - *need) : strlen(*need));
        g_autofree char *text = parameters_expand(self->parameters, pattern, false);
        g_autofree char *path =
            g_canonicalize_filename(text, g_hash_table_lookup(self->parameters, "here"));
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return g_strconcat(path, " is missing", hint, NULL);
    }
    return NULL;
}

static void note_group(GPid group, void *scratch) {
    scratch_note_group(scratch, group);
}

static bool run_commands(Staging *self, const char *key, GError **error) {
    if (!key_of(self, key))
        return true;
    g_autofree char *script = parameters_expand(self->parameters, key_of(self, key), true);
    ProcessOptions options = {.dir = self->scratch.path,
                              .output_fd = self->output,
                              .watch = note_group,
                              .data = &self->scratch,
                              .cleans_up = g_str_equal(key, "cleanup")};
    g_auto(Process) shell = {0};
    bool ran = process_run_with((const char *[]){"/bin/sh", "-ec", script, NULL}, COMMAND_TIMEOUT_S,
                                &options, &shell, error);
    scratch_note_group(&self->scratch, 0);
    if (ran && (shell.end != PROCESS_EXITED || shell.code != 0))
        g_set_error(error, G_SPAWN_EXIT_ERROR, shell.code, "its %s failed", key);
    return ran && shell.end == PROCESS_EXITED && shell.code == 0;
}

bool staging_set_up(Staging *self, GError **error) {
    g_auto(GStrv) names = value_split_list(key_of(self, "files") ?: "", NULL);
    for (char **name = names; names && *name; name++) {
        g_autofree char *base = g_path_get_basename(*name);
        g_autoptr(GFile) from =
            g_file_resolve_relative_path(self->job->program->entry->folder, *name);
        g_autoptr(GFile) to = g_file_new_build_filename(self->scratch.path, base, NULL);
        if (!g_file_copy(from, to, G_FILE_COPY_NONE, NULL, NULL, NULL, error))
            return false;
    }
    return run_commands(self, "setup", error);
}

bool staging_clean_up(Staging *self, GError **error) {
    return run_commands(self, "cleanup", error);
}

/* The text is split before parameters are expanded, so that each value stays one word. */
static void add_words(GStrvBuilder *command, const char *text, GHashTable *parameters) {
    g_auto(GStrv) words = NULL;
    if (!text || !g_shell_parse_argv(text, NULL, &words, NULL))
        return;
    for (char **word = words; *word; word++) {
        g_autofree char *expanded = parameters_expand(parameters, *word, false);
        g_strv_builder_add(command, expanded);
    }
}

static void add_verbatim(GStrvBuilder *command, GStrv words) {
    for (char **word = words; word && *word; word++)
        g_strv_builder_add(command, *word);
}

static void add_own_flags(const Staging *self, GStrvBuilder *command) {
    const RecordJob *job = self->job;
    const Flavour *flavour = job->collector ? job->collector->flavour : jvm_flavour(job->jvm->java) ?: &HOTSPOT;
    add_words(command, job->collector ? job->collector->log_flags : flavour->log_flags,
              self->parameters);
    add_words(command, job->collector ? job->collector->flags : NULL, self->parameters);
    g_autofree char *dir = g_canonicalize_filename(self->trial_dir, NULL),
                    *error_file = jvm_error_file_flag(dir);
    if (flavour == &HOTSPOT)
        g_strv_builder_add(command, error_file);
    if (job->heap && !job->heap->jvm_default) {
        g_autofree char *sizes =
            g_strdup_printf("-Xms%" PRIu64 "k -Xmx%" PRIu64 "k", job->heap->min_bytes / 1024,
                            job->heap->max_bytes / 1024);
        add_words(command, sizes, self->parameters);
    }
    if (!self->plan->explicit_gc)
        g_strv_builder_add(command, "-XX:+DisableExplicitGC");
    if (job->program->entry)
        add_words(command, "-XX:+ExitOnOutOfMemoryError -Djava.io.tmpdir={scratch}",
                  self->parameters);
}

GStrv staging_command(const Staging *self) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, self->job->jvm->java);
    add_own_flags(self, command);
    add_words(command, self->job->jvm->flags, self->parameters);
    add_words(command, key_of(self, "flags"), self->parameters);
    add_verbatim(command, self->plan->flags);
    add_words(command, key_of(self, "command"), self->parameters);
    add_verbatim(command, self->job->program->arguments);
    return g_strv_builder_end(command);
}

double staging_limit_s(const Staging *self) {
    double duration_s = record_plan_duration_s(self->plan, self->job);
    bool keeps_time = g_ascii_strcasecmp(key_of(self, "bound") ?: "", "time") == 0;
    return duration_s == 0 ? INFINITY : duration_s + (keeps_time ? OVERTIME_S : 0);
}
