#include "harness/runtimes/command/worker/outcome.h"

#include <string.h>

#include "harness/base/environment.h"
#include "harness/runtimes/command/worker/meter.h"
#include "harness/runtimes/command/worker/output.h"
#include "platforms/probes/turn.h"

enum { REASON_BYTES = 600, CHECKSUM_DIGITS = 16 };

/* A JVM goes on when one of its threads runs out of memory, and may then exit with 0. */
static void reply_if_runtime_objects(const CommandTrial *self) {
    if (!self->manager)
        return;
    g_autofree char *refusal =
        output_pick(self->command.err, self->manager->refusal, true, REASON_BYTES);
    if (*refusal)
        reply_status("skipped", "its settings were refused: %s", refusal);
    g_autofree char *lack =
        output_pick(self->command.err, self->manager->out_of_memory, true, REASON_BYTES);
    if (*lack)
        reply_status("oom", "%.*s", (int)strcspn(lack, "\n"), lack);
}

void outcome_fail(const CommandTrial *self, const Child *child, const char *what) {
    g_autofree char *how = !child->has_ended ? NULL : child_failure(child) ?: g_strdup("ended too early");
    children_end();
    reply_if_runtime_objects(self);
    g_autofree char *tail = output_pick(child->err, self->manager ? self->manager->own_lines : NULL,
                                        false, REASON_BYTES);
    reply_status("crash", "%s%s%s%s%s", what, how ? " " : "", how ?: "",
                 *tail ? "; its stderr ends: " : "", tail);
}

static void add_flag(json_t *answer, const char *flag) {
    json_object_update_missing_new(answer, json_pack("{s:[]}", "flags"));
    json_array_append_new(record_get(answer, FIELD(flags)), json_string(flag));
}

static Logs read_logs(const CommandTrial *self, const char *dir) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_build_filename(dir, "gc-stderr.log", NULL);
    g_autofree char *lines =
        self->manager->logs_to_stderr
            ? output_pick(self->command.err, self->manager->own_lines, true, G_MAXSIZE)
            : NULL;
    g_autofree char *text = lines && *lines ? g_strconcat(lines, "\n", NULL) : NULL;
    if (text && !g_file_set_contents(path, text, -1, &error))
        reply_status("error", "%s", error->message);
    return logs_read(dir);
}

/* LD_PRELOAD has a proof of its own, and glibc cuts GLIBC_TUNABLES up where it lies. */
static char *find_replaced_variable(const CommandTrial *self, const Evidence *evidence) {
    const char *name;
    json_t *value;
    json_object_foreach(record_get(self->answer, FIELD(environment)), name, value) {
        if (!environment_is_tuning(name) || g_str_equal(name, "LD_PRELOAD") ||
            g_str_equal(name, "GLIBC_TUNABLES") ||
            !startup_lacks(&evidence->startup, name, json_string_value(value)))
            continue;
        const char *seen = startup_variable(&evidence->startup, name);
        return g_strdup_printf("the command started %s with %s%s%s%s, in place of our value",
                               evidence->path, *seen ? "" : "no ", name, *seen ? "=" : "", seen);
    }
    return NULL;
}

/* Also finds when the main program started, if that was not at once. */
static void prove_collector(CommandTrial *self, const Logs *logs) {
    const Executable *main = watch_main_program(&self->watch);
    g_autofree char *named = program_find(self->command.argv[0], self->command.directory);
    Evidence evidence = {.path = main ? main->path : named ?: self->command.argv[0],
                         .libraries = main ? main->libraries : NULL,
                         .startup = main ? main->startup : (Startup){0},
                         .run = logs->run, .has_log = logs->count > 0};
    evidence.program = program_inspect(evidence.path);
    g_autofree char *reason = self->manager->disprove(self->words, &evidence, self->answer)
                                  ?: find_replaced_variable(self, &evidence);
    if (reason)
        reply_status("skipped", "%s", reason);
    if (main)
        self->times.program_start_ns = MAX(self->times.program_start_ns, (gint64)main->unseen_ns);
}

/* An empty log means that there was no collection, unless the command kept it from us. */
static const char *why_unlogged(const CommandTrial *self) {
    const Executable *main = watch_main_program(&self->watch);
    const Manager *manager = self->manager;
    if (!main)
        return NULL;
    if (manager->log_variable &&
        startup_lacks(&main->startup, manager->log_variable, manager->log_word))
        return "the command replaces the variable that turns the GC log on";
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", self->command.err);
    g_autofree char *ours = g_file_read_link(link, NULL);
    return manager->logs_to_stderr && main->startup.error_file &&
                   g_strcmp0(main->startup.error_file, ours) != 0
               ? "the command redirects its standard error, which has the GC log"
               : NULL;
}

static void put_pauses(CommandTrial *self, Logs *logs, const char *dir) {
    json_t *answer = self->answer;
    const char *unknown = self->manager->log ? logs->problem : "an allocator has no pauses";
    if (!unknown && !logs->run)
        unknown = why_unlogged(self);
    if (self->manager->log && !self->manager->takes_turn_clock && g_getenv(TURN_STOPPED_VARIABLE))
        unknown = "Go's clock runs on between its turns; use --no-turns";
    bool is_observed = !unknown;
    record_lacks(answer, NEEDS_PAUSES | NEEDS_STALLS | NEEDS_LOG, unknown);
    logs_put(is_observed ? logs->run : NULL, self->times, self->watch.samples, dir, answer);
    json_object_update_missing_new(answer, json_pack("{s:b}", "pauses_observed", is_observed));
    if (is_observed && !logs->run)
        put_count(answer, FIELD(collections), 0);
    if (logs->has_others)
        add_flag(answer, "other-logs");
}

/* The kernel's peak is exact, but is that of the largest process alone. A server's would include
 * what it does as it stops. It also includes the worker's fork from before the exec, so for a
 * smaller command only the samples tell. */
static void put_memory(const CommandTrial *self) {
    const Watch *watch = &self->watch;
    bool trusts_kernel = !watch->maps_heap_thrice && !self->load.argv;
    uint64_t kernel_bytes = trusts_kernel ? (uint64_t)children_usage()->ru_maxrss * 1024 : 0;
    /* The fork grows by up to a fifth more on its way to the exec. */
    bool is_forks = kernel_bytes <= (uint64_t)*self->command.fork_kib * 1024 * 3 / 2;
    if (is_forks && watch->saw_past_start)
        kernel_bytes = 0;
    else if (is_forks && kernel_bytes > watch->peak_bytes)
        add_flag(self->answer, "rss-bound");
    put_count(self->answer, FIELD(peak_rss_bytes), MAX(watch->peak_bytes, kernel_bytes));
    record_derive(self->answer, FIELD(huge_page_bytes), watch->huge_page_bytes,
                  watch->reads_huge_pages ? "the command ended before the first sample"
                                          : "a command's are read only under --huge-pages");
}

/* A command may send its standard error there too, and with it the lines that our settings cause.
 */
static void put_checksum(const CommandTrial *self) {
    int file = (self->load.argv ? &self->load : &self->command)->out;
    if (file < 0) {
        record_put_null(self->answer, FIELD(checksum), "there was no --same-output");
        return;
    }
    g_autofree char *digest = output_digest(file, self->manager ? self->manager->own_lines : NULL);
    record_put(self->answer, FIELD(checksum), json_stringn(digest, CHECKSUM_DIGITS));
}

/* A command that is stopped goes on sleeping, or waiting for a disk, at no charge. */
static void flag_doubts(const CommandTrial *self) {
    const double busy_share = 0.85;
    if (g_getenv(TURN_STOPPED_VARIABLE) &&
        record_number(self->answer, FIELD(cpu_s)) <
            busy_share * record_number(self->answer, FIELD(wall_s)))
        add_flag(self->answer, "idle-turns");
    if (self->load.argv && self->load.cpus->len == 0)
        add_flag(self->answer, "load-shares-cpus");
}

void outcome_reply(CommandTrial *self) {
    if (!self->load.argv && self->command.status != 0)
        outcome_fail(self, &self->command, "the command");
    reply_if_runtime_objects(self);
    const char *dir = keys_text(self->words, "dir");
    if (self->manager) {
        Logs logs = read_logs(self, dir);
        prove_collector(self, &logs);
        put_pauses(self, &logs, dir);
    }
    put_seconds(self->answer, FIELD(wall_s), (uint64_t)(self->times.end_ns - self->times.start_ns));
    meter_put(self->answer, !self->load.argv);
    put_memory(self);
    put_checksum(self);
    flag_doubts(self);
    reply(self->answer);
}
