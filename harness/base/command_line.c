#include "harness/base/command_line.h"

#include <stdio.h>
#include <string.h>

#include "platforms/error.h"
#include "results/base/error.h"
#include "results/base/values.h"

static void explain_unknown_option(const char *argument, const GOptionEntry *entries,
                                   GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const GOptionEntry *entry = entries; entry && entry->long_name; entry++)
        g_ptr_array_add(names, g_strconcat("--", entry->long_name, NULL));
    g_ptr_array_add(names, g_strdup("--help"));
    g_ptr_array_add(names, NULL);
    g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
    value_unknown(error, "option", name, (const char *const *)names->pdata);
}

/* GOption would take --verify=off for --verify. */
static bool check_switches(char **argv, const GOptionEntry *entries, GError **error) {
    for (; *argv && !g_str_equal(*argv, "--"); argv++) {
        for (const GOptionEntry *entry = entries; entry && entry->long_name; entry++) {
            g_autofree char *prefix = g_strconcat("--", entry->long_name, "=", NULL);
            if (entry->arg == G_OPTION_ARG_NONE && g_str_has_prefix(*argv, prefix))
                return value_error(error, "--%s takes no value", entry->long_name);
        }
    }
    return true;
}

GStrv command_parse(int argc, char **argv, const char *operands, const char *summary,
                    const GOptionEntry *entries, GError **error) {
    if (!check_switches(argv, entries, error))
        return NULL;

    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_option_context_set_summary(context, summary);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);

    g_auto(GStrv) rest = g_new0(char *, (gsize)argc + 1);
    for (int i = 0; i < argc; i++)
        rest[i] = g_strdup(argv[i]);
    g_autofree char *program = g_strconcat("gcstress ", argv[0], NULL);
    g_set_prgname(program);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &rest, &cause)) {
        value_error(error, "%s", cause->message);
        return NULL;
    }

    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    bool options_ended = false;
    for (char **argument = rest + 1; *argument; argument++) {
        if (!options_ended && g_str_equal(*argument, "--")) {
            options_ended = true;
        } else if (!options_ended && **argument == '-' && (*argument)[1]) {
            explain_unknown_option(*argument, entries, error);
            return NULL;
        } else if (!operands) {
            value_error(error, "%s takes options only, not \"%s\"", argv[0], *argument);
            return NULL;
        } else {
            g_strv_builder_add(found, *argument);
        }
    }
    return g_strv_builder_end(found);
}

void command_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = value_printable(message);
    fprintf(stderr, "gcstress: %s\n", printable);
}

bool command_is_bad_usage(const GError *error) {
    return error->domain == G_OPTION_ERROR ||
           g_error_matches(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE) ||
           g_error_matches(error, RESULTS_ERROR, RESULTS_ERROR_USAGE);
}

int command_fail(const GError *error) {
    command_message("%s", error->message);
    return command_is_bad_usage(error) ? STATUS_USAGE : STATUS_FAILED;
}

bool command_check_new_folder(const char *dir, GError **error) {
    if (!dir || !*dir)
        return value_error(error, "say where the results go, with -o DIR");
    g_autoptr(GDir) folder = g_dir_open(dir, 0, NULL);
    bool taken = folder ? g_dir_read_name(folder) != NULL : g_file_test(dir, G_FILE_TEST_EXISTS);
    return !taken ||
           value_error(error, "%s exists and is not an empty folder; name a new one", dir);
}

bool command_blame(const char *flag, GError **error) {
    g_prefix_error(error, "%s: ", flag);
    return false;
}
