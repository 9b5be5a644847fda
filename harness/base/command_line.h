/* What every command does alike: parsing its arguments, printing messages, and exit statuses. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1, /* a trial failed, none was ok, or a file could not be read or written */
    STATUS_USAGE = 2,  /* bad usage, found before anything runs */
    STATUS_REGRESSION = 3,
    STATUS_INCONCLUSIVE = 4, /* a gate could rule a regression neither in nor out */
};

/* Parses a command's options and returns its operands (free with g_strfreev), or NULL with a usage
 * error, which for an unknown option names the nearest one. Answers --help itself, and exits.
 * `operands` is for the help ("DIR..."); NULL means that the command takes none. argv is left as it
 * is. Declare numbers as strings and use results/base/values.h: GOption reads 010 as 8. */
GStrv command_parse(int argc, char **argv, const char *operands, const char *summary,
                    const GOptionEntry *entries, GError **error);

/* Prints "gcstress: MESSAGE" on standard error, with control characters made harmless. */
void command_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the error. Returns STATUS_USAGE for one in G_OPTION_ERROR, a PLATFORM_ERROR_USAGE or a
 * RESULTS_ERROR_USAGE; otherwise STATUS_FAILED. */
int command_fail(const GError *error);
bool command_is_bad_usage(const GError *error);

/* For -o, before any input is used up or anything is run. */
bool command_check_new_folder(const char *dir, GError **error);
/* Prefixes the error with a flag's name, and returns false. */
bool command_blame(const char *flag, GError **error);
