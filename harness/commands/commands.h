#pragma once

#include "harness/base/command_line.h"

/* argv[0] is the command's name. Each returns the exit status; main checks that standard output
 * was written. */
int command_run(int argc, char **argv);
int command_list(int argc, char **argv);
int command_minheap(int argc, char **argv);
int command_platform(int argc, char **argv);
int command_summary(int argc, char **argv);
int command_report(int argc, char **argv);
int command_timeline(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_import(int argc, char **argv);
int command_record(int argc, char **argv);
int command_forecast(int argc, char **argv);
int command_diversity(int argc, char **argv);
int command_advise(int argc, char **argv);

/* Prints the summary and findings of a folder of logs or recordings, and returns the exit status.
 * A report that can't be written is only a warning. */
int command_print_folder(const char *dir, bool with_report);
