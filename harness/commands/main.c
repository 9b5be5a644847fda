#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "harness/commands/commands.h"
#include "harness/fleet/node.h"
#include "results/base/values.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *help;
} commands[] = {
    {"run", command_run, "Measure a suite or a matrix, print the summary and write a report"},
    {"list", command_list,
     "Show the collectors, workloads, suites and programs, or the options of one"},
    {"platform", command_platform, "Describe this machine, and how to get steadier numbers on it"},
    {"summary", command_summary, "Print the ranked table of result folders"},
    {"report", command_report, "Draw the plots and report.html of result folders"},
    {"timeline", command_timeline, "Draw one trial's heap and pauses, and export it for Perfetto"},
    {"compare", command_compare, "Compare result folders from different machines or builds"},
    {"import", command_import, "Turn the GC logs of JVMs into a result folder"},
    {"record", command_record, "Run a real Java program, and keep its trace"},
    {"forecast", command_forecast, "Predict each major collection of traces, and score that"},
    {"diversity", command_diversity, "Show how traces differ, by principal components"},
    {"advise", command_advise, "Find the collector and heap for a GC log, by replaying it"},
    {"minheap", command_minheap, "Find the smallest heap that each configuration runs in"},
};

static void print_help(FILE *stream) {
    fputs("Usage:\n  gcstress COMMAND [OPTION...]\n\n"
          "Measures what each way of managing memory costs in time, space and pauses.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-11s%s\n", commands[i].name, commands[i].help);
    fputs("\nStart with `gcstress run`. `gcstress COMMAND --help` lists a command's options, and\n"
          "`gcstress --version` prints the version.\n",
          stream);
}

static int dispatch(int argc, char **argv) {
    if (argc == 0) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    if (g_str_equal(argv[0], "help") && argc > 1)
        return dispatch(2, (char *[]){argv[1], "--help", NULL});
    if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, argv[0])) {
        print_help(stdout);
        return STATUS_OK;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("gcstress " GCSTRESS_VERSION);
        return STATUS_OK;
    }
    if (g_str_equal(argv[0], NODE_COMMAND))
        return node_main();

    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[0], commands[i].name))
            return commands[i].run(argc, argv);
        names[i] = commands[i].name;
    }
    g_autoptr(GError) error = NULL;
    value_unknown(&error, "command", argv[0], names);
    return command_fail(error);
}

int main(int argc, char **argv) {
    /* Not LC_ALL: numbers are written the same way everywhere. */
    setlocale(LC_CTYPE, "");
    /* A file size limit is then an error like a full disk, here and in workers. */
    signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        command_message("cannot write to standard output: %s", g_strerror(errno));
        return status == STATUS_OK ? STATUS_FAILED : status;
    }
    return status;
}
