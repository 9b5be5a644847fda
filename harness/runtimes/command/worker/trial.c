#include "harness/runtimes/command/worker/trial.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>

#include "harness/base/environment.h"
#include "harness/runtimes/command/worker/meter.h"
#include "harness/runtimes/command/worker/server.h"
#include "platforms/probes/binding.h"
#include "platforms/probes/clock.h"
#include "platforms/probes/turn.h"
#include "platforms/threads.h"
#include "results/base/json_text.h"

/* Environments */

/* Under --turns the worker's own environment has the turns' clock at the start of LD_PRELOAD. */
static GStrv plain_environment(void) {
    GStrv environment = g_get_environ();
    const char *clock = g_getenv(TURN_CLOCK_VARIABLE), *preloaded = g_getenv("LD_PRELOAD");
    if (!clock || !preloaded || !g_str_has_prefix(preloaded, clock))
        return environment;
    const char *rest = preloaded + strlen(clock);
    environment = *rest ? g_environ_setenv(environment, "LD_PRELOAD", rest + 1, TRUE)
                        : g_environ_unsetenv(environment, "LD_PRELOAD");
    return g_environ_unsetenv(g_environ_unsetenv(environment, TURN_CLOCK_VARIABLE),
                              TURN_STOPPED_VARIABLE);
}

static GStrv choose_collector(CommandTrial *self, GStrv environment) {
    g_auto(GStrv) settings = keys_all(self->words, "env");
    for (char **setting = settings; *setting; setting++)
        environment = environment_put(environment, *setting);
    return self->manager->choose(self->words, self->answer, environment);
}

/* The record has what the trial changed, and never what was inherited, which may hold secrets. */
static void put_environment(CommandTrial *self) {
    g_auto(GStrv) own = choose_collector(self, g_environ_setenv(NULL, "PATH", "$PATH", TRUE));
    json_t *variables = json_object();
    for (char **setting = own; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        if (!g_str_equal(*setting, "PATH=$PATH"))
            json_object_set_new(variables, parts[0], json_from_text(parts[1]));
    }
    record_put(self->answer, FIELD(environment), variables);
}

/* The folder is named through a descriptor, since a JVM's flags can't quote every path. */
static GStrv command_environment(CommandTrial *self) {
    if (!self->manager)
        return plain_environment();
    put_environment(self);
    GStrv environment = choose_collector(self, plain_environment());
    if (self->manager->log) {
        int folder = open(keys_text(self->words, "dir"), O_PATH | O_CLOEXEC);
        g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), folder);
        environment = self->manager->log(self->words, path, environment);
    }
    if (!self->manager->takes_turn_clock || !g_getenv(TURN_CLOCK_VARIABLE))
        return environment;
    environment = environment_append(environment, "LD_PRELOAD", " ", g_getenv(TURN_CLOCK_VARIABLE));
    return g_environ_setenv(environment, TURN_STOPPED_VARIABLE, g_getenv(TURN_STOPPED_VARIABLE),
                            TRUE);
}

/* Processes */

static Child shell_child(const CommandTrial *self, const char *text, const GArray *cpus) {
    return (Child){.argv = g_strdupv((char *[]){"/bin/sh", "-c", (char *)text, NULL}),
                   .environment = plain_environment(),
                   .directory = keys_text(self->words, "directory"),
                   .out = -1,
                   .err = child_file(),
                   .cpus = cpus,
                   .is_helper = true};
}

/* What it leaves running, such as a database, is there for the command and is not measured. */
static void prepare(CommandTrial *self) {
    static Child shell;
    if (!keys_text(self->words, "prepare"))
        return;
    shell = shell_child(self, keys_text(self->words, "prepare"),
                        g_array_new(FALSE, FALSE, sizeof(unsigned)));
    child_fork(&shell);
    child_release(&shell);
    while (!shell.has_ended)
        children_await(NS_PER_S);
    if (shell.status != 0)
        outcome_fail(self, &shell, "--prepare");
    g_autoptr(GArray) left = process_descendants(getpid(), NULL);
    g_array_append_vals(children_helpers(), left->data, left->len);
}

/* Returns the allowed CPUs that are not among these. */
static GArray *other_cpus(const GArray *taken) {
    cpu_set_t mask[BINDING_MAX_CPUS / CPU_SETSIZE];
    GArray *others = g_array_new(FALSE, FALSE, sizeof(unsigned));
    if (taken->len == 0 || sched_getaffinity(0, sizeof mask, mask) != 0)
        return others;
    for (guint i = 0; i < taken->len; i++)
        CPU_CLR_S(g_array_index(taken, unsigned, i), sizeof mask, mask);
    for (unsigned cpu = 0; cpu < BINDING_MAX_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof mask, mask))
            g_array_append_val(others, cpu);
    return others;
}

static void run_to_end(CommandTrial *self) {
    meter_start();
    turn_await_rivals();
    watch_start(&self->watch, self->command.id);
    self->times.start_ns = self->times.program_start_ns = (gint64)clock_now_ns();
    child_release(&self->command);
    for (; !self->command.has_ended; meter_poll())
        watch_await(&self->watch, clock_now_ns() + NS_PER_S);
    self->times.end_ns = (gint64)clock_now_ns();
    meter_stop_clock();
    turn_await_rivals();
    children_end();
    meter_stop();
}

static void check_server(CommandTrial *self) {
    if (!server_is_running(&self->command))
        outcome_fail(self, &self->command, "the server");
}

static void serve(CommandTrial *self) {
    watch_start(&self->watch, self->command.id);
    self->times.program_start_ns = (gint64)clock_now_ns();
    child_release(&self->command);
    if (!server_await_listening(&self->command, &self->watch)) {
        check_server(self);
        outcome_fail(self, &self->command,
                     "the server listened on no socket in " G_STRINGIFY(SERVER_PATIENCE_S) " s");
    }
    put_seconds(self->answer, FIELD(ready_s),
                clock_now_ns() - (uint64_t)self->times.program_start_ns);
    server_await_calm(&self->watch);
    check_server(self);

    child_fork(&self->load);
    meter_start();
    self->times.start_ns = (gint64)clock_now_ns();
    child_release(&self->load);
    for (; !self->load.has_ended && server_is_running(&self->command); meter_poll())
        watch_await(&self->watch, clock_now_ns() + NS_PER_S);
    self->times.end_ns = (gint64)clock_now_ns();
    meter_stop_clock();
    meter_stop();
    check_server(self);
    if (self->load.status != 0)
        outcome_fail(self, &self->load, "the load");

    for (uint64_t end_ns = clock_now_ns() + keys_number(self->words, "rest");
         clock_now_ns() < end_ns;)
        watch_await(&self->watch, end_ns);
    self->watch.huge_pages_due_ns = 0;
    put_count(self->answer, FIELD(rest_rss_bytes), watch_sample(&self->watch));
    check_server(self);
    server_stop();
    children_end();
}

void trial_run(CommandTrial *self) {
    char *const *words = self->words;
    GArray *cpus = keys_cpus(words, "cpus");
    g_autoptr(GArray) spares = keys_cpus(words, "spare_cpus");
    g_array_append_vals(cpus, spares->data, spares->len);
    self->command = (Child){.argv = keys_all(words, "command"),
                            .environment = command_environment(self),
                            .directory = keys_text(words, "directory"),
                            .input = keys_text(words, "input"),
                            .out = -1,
                            .err = child_file(),
                            .cpus = cpus};
    if (keys_text(words, "load"))
        self->load = shell_child(self, keys_text(words, "load"), other_cpus(cpus));
    if (keys_number(words, "same-output"))
        (self->load.argv ? &self->load : &self->command)->out = child_file();
    self->watch.reads_huge_pages = keys_text(words, "huge-pages") != NULL;

    children_adopt();
    prepare(self);
    child_fork(&self->command);
    meter_open(words, self->command.id);
    if (self->load.argv)
        serve(self);
    else
        run_to_end(self);
}
