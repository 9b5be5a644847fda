#include "harness/request/flags.h"

#include "harness/base/command_line.h"
#include "harness/request/suite.h"
#include "results/base/text.h"

static char *help_text(const Option *option) {
    if (!option->fallback || g_str_equal(option->fallback, "default"))
        return g_strdup(option->help);
    return g_strdup_printf("%s (default: %s)", option->help, option->fallback);
}

static char *merge_repeats(const char *argument, GStrv given) {
    if (!given)
        return NULL;
    if (g_strcmp0(argument, "LIST") == 0)
        return g_strjoinv(",", given);
    return g_strdup(given[g_strv_length(given) - 1]);
}

/* An earlier release read a suite or a log after --, so a lone word there that names one still is.
 */
static bool is_operand(const char *word) {
    g_auto(GStrv) suites = suite_builtin_names();
    g_autofree char *program = g_find_program_in_path(word);
    return g_strv_contains((const char *const *)suites, word) ||
           (!program && g_file_test(word, G_FILE_TEST_EXISTS));
}

/* Returns the index of the -- that a command follows, or `argc`. */
static int find_command(int argc, char **argv) {
    int at = 0;
    while (at < argc && !g_str_equal(argv[at], "--"))
        at++;
    return at + 1 >= argc || (at + 2 == argc && is_operand(argv[at + 1])) ? argc : at;
}

GStrv flags_collect(Flags *flags, const OptionTable *table, int argc, char **argv,
                    const char *operand_names, const char *summary, GError **error) {
    GOptionEntry entries[MAX_OPTIONS + 1] = {0};
    GStrv given[MAX_OPTIONS] = {0};
    gboolean present[MAX_OPTIONS] = {0};
    int own_words = argc;
    for (guint id = 0; id < table->count; id++) {
        const Option *option = &table->options[id];
        if (option->kind == KIND_COMMAND)
            own_words = find_command(argc, argv);
        /* File names are the one kind of text that GOption passes on unconverted. */
        entries[id] = (GOptionEntry){
            .long_name = option->name,
            .short_name = option->short_name,
            .arg = option->argument ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
            .arg_data = option->argument ? (void *)&given[id] : &present[id],
            .description = help_text(option),
            .arg_description = option->argument};
    }
    GStrv operands = command_parse(own_words, argv, operand_names, summary, entries, error);
    for (guint id = 0; id < table->count; id++) {
        if (table->options[id].kind == KIND_COMMAND && own_words < argc)
            flags->text[id] = text_shell_words((const char *const *)argv + own_words + 1);
        else
            flags->text[id] = present[id] ? g_strdup("on")
                                          : merge_repeats(entries[id].arg_description, given[id]);
        g_strfreev(given[id]);
        g_free((char *)entries[id].description);
    }
    return operands;
}

void flags_clear(Flags *flags) {
    for (guint id = 0; id < MAX_OPTIONS; id++)
        g_clear_pointer(&flags->text[id], g_free);
    g_clear_pointer(&flags->suite, g_free);
}
