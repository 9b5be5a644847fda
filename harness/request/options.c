#include "harness/request/options.h"

#include "harness/base/command_line.h"
#include "platforms/placement.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const Option run_options[OPTION_TOTAL] = {
    [OPTION_GC] = {"gc", "LIST", "Collectors, each NAME or NAME:key=value; all; or jvm",
                   "gen,glibc", .kind = KIND_TEXT, .scope = SCOPE_MATRIX, .is_list = true,
                   .words = WORDS("all", "jvm")},
    [OPTION_WORKLOAD] = {"workload", "LIST", "Workloads, each NAME or NAME:key=value; or all",
                         "paper", .kind = KIND_TEXT, .scope = SCOPE_MATRIX, .is_list = true,
                         .words = WORDS("all")},
    [OPTION_STRUCTURE] = {"structure", "LIST", "Structures, for workloads that have them", "all",
                          .kind = KIND_TEXT, .scope = SCOPE_MATRIX, .is_list = true,
                          .words = WORDS("all")},
    [OPTION_THREADS] = {"threads", "LIST", "Mutator threads: numbers, cores, all, or 1..all", "1",
                        .kind = KIND_RANGE, .scope = SCOPE_MATRIX, .is_list = true, .min = 1,
                        .max = VALUE_MAX_THREADS,
                        .words = WORDS("cores", "all", "1..cores", "1..all")},
    [OPTION_COUNT] = {"count", "LIST", "Iterations, each a number or FROM:TO:STEP", NULL,
                      .kind = KIND_RANGE, .scope = SCOPE_MATRIX, .is_list = true, .min = 1,
                      .max = VALUE_MAX},
    [OPTION_ITEMS] = {"items", "LIST", "Items in a big structure", "40", .kind = KIND_RANGE,
                      .scope = SCOPE_MATRIX, .is_list = true, .min = 1, .max = INT32_MAX},
    [OPTION_LIVE] = {"live", "LIST", "Sizes of the live set", NULL, .kind = KIND_SIZE,
                     .scope = SCOPE_MATRIX, .is_list = true},
    [OPTION_HEAP] = {"heap", "LIST", "64M, 8M..1G, 3x or jvm-default (default: 3x, at least 64M)",
                     "default", .kind = KIND_HEAP, .scope = SCOPE_MATRIX, .is_list = true},
    [OPTION_PIN] = {"pin", "LIST", "cores, smt, spread, pcores, ecores or none", "cores",
                    .kind = KIND_WORD, .scope = SCOPE_MATRIX, .is_list = true,
                    .words = pin_policy_names},
    [OPTION_GC_CPUS] = {"gc-cpus", "LIST", "Spare CPUs for the collector: numbers, or all", "0",
                        .kind = KIND_RANGE, .scope = SCOPE_MATRIX, .is_list = true,
                        .max = VALUE_MAX_THREADS, .words = WORDS("all")},
    [OPTION_RATE] = {"rate", "LIST",
                     "Iterations a second, on a schedule; full; or max, the highest that meets "
                     "--deadline (default: full, or with a deadline max)",
                     NULL, .kind = KIND_RANGE, .scope = SCOPE_MATRIX, .is_list = true, .min = 1,
                     .max = 1000000000, .words = WORDS("full", "max")},
    [OPTION_DEADLINE] = {"deadline", "LIST", "Times within which an iteration is to end, as in 5ms",
                         NULL, .kind = KIND_DURATION, .scope = SCOPE_MATRIX, .is_list = true},
    [OPTION_PERCENTILE] = {"percentile", "P", "How many must meet the deadline, for --rate max",
                           "99", .kind = KIND_PERCENTILE, .scope = SCOPE_SECTION},
    [OPTION_KEEP_PROMISE] = {"keep-promise", NULL,
                             "For minheap: a real-time collector must also need no fallback", NULL,
                             .kind = KIND_SWITCH, .scope = SCOPE_SECTION},
    [OPTION_SCALING] = {"scaling", "LIST", "strong: count and live are totals; weak: per thread",
                        "strong", .kind = KIND_WORD, .scope = SCOPE_SECTION, .is_list = true,
                        .words = WORDS("strong", "weak")},
    [OPTION_CPUS] = {"cpus", "CPUS", "Pin to these CPUs in order, as in 0,2,8-11", NULL,
                     .kind = KIND_TEXT, .scope = SCOPE_SECTION},
    [OPTION_REPS] = {"reps", "N|auto", "Repetitions; auto repeats until the interval is within 2%",
                     "5", .kind = KIND_COUNT, .scope = SCOPE_SECTION, .min = 1, .max = MAX_TRIALS,
                     .words = WORDS("auto")},
    /* Jansson's integers are signed. */
    [OPTION_SEED] = {"seed", "N", "Seed of the work and of the order of trials", "1",
                     .kind = KIND_COUNT, .scope = SCOPE_SECTION, .max = INT64_MAX},
    [OPTION_WARMUP] = {"warmup", "N", "Unmeasured iterations (default: a tenth of the count)", NULL,
                       .kind = KIND_COUNT, .scope = SCOPE_SECTION, .max = VALUE_MAX},
    [OPTION_PRETOUCH] = {"pretouch", "on|off", "Touch a fixed heap before the clock starts", "on",
                         .kind = KIND_SWITCH, .scope = SCOPE_SECTION},
    [OPTION_VERIFY] = {"verify", NULL, "Check the heap after each collection", NULL,
                       .kind = KIND_SWITCH, .scope = SCOPE_SECTION},
    [OPTION_STRESS] = {"stress", "SIZE", "Collect each time this much has been allocated", NULL,
                       .kind = KIND_SIZE, .scope = SCOPE_SECTION},
    [OPTION_TIMEOUT] = {"timeout", "TIME", "Longest trial (default: 100 x its estimate, from 5m)",
                        NULL, .kind = KIND_DURATION, .scope = SCOPE_SECTION},
    [OPTION_BUDGET] = {"budget", "TIME", "Time for --reps auto (default: 30s a configuration)",
                       NULL, .kind = KIND_DURATION, .scope = SCOPE_RUN},
    [OPTION_EVENTS] = {"events", "LIST", "Events to count, by name or raw code; or none", "default",
                       .kind = KIND_TEXT, .scope = SCOPE_RUN},
    [OPTION_REQUIRE_COUNTERS] = {"require-counters", NULL,
                                 "Refuse to run unless every event can be counted", NULL,
                                 .kind = KIND_SWITCH, .scope = SCOPE_RUN},
    [OPTION_LABEL] = {"label", "TEXT", "The machine's name in reports (default: its host name)",
                      NULL, .kind = KIND_TEXT, .scope = SCOPE_RUN},
    [OPTION_OUTPUT] = {"output", "DIR", "The result folder (default: a new one under runs/)", NULL,
                       .kind = KIND_PATH, .scope = SCOPE_RUN, .short_name = 'o'},
    [OPTION_RESUME] = {"resume", NULL, "Run what is missing from the result folder", NULL,
                       .kind = KIND_SWITCH, .scope = SCOPE_RUN},
    [OPTION_DRY_RUN] = {"dry-run", NULL, "Print the plan and a time estimate; run nothing", NULL,
                        .kind = KIND_SWITCH, .scope = SCOPE_RUN},
    [OPTION_NO_REPORT] = {"no-report", NULL, "Do not write report.html", NULL, .kind = KIND_SWITCH,
                          .scope = SCOPE_RUN},
    [OPTION_VERBOSE_GC] = {"verbose-gc", NULL, "Keep a GC log of each trial, as trials/ID/gc.log",
                           NULL, .kind = KIND_SWITCH, .scope = SCOPE_SECTION},
    [OPTION_HOSTS] = {"hosts", "LIST", "Run on each of these over ssh: names, or a file of them",
                      NULL, .kind = KIND_TEXT, .scope = SCOPE_RUN, .is_list = true},
    [OPTION_REMOTE_PATH] = {"remote-path", "FILE", "Where gcstress is on the hosts or nodes", NULL,
                            .kind = KIND_TEXT, .scope = SCOPE_RUN},
    [OPTION_SLURM] = {"slurm", NULL, "Run as exclusive Slurm jobs", NULL, .kind = KIND_SWITCH,
                      .scope = SCOPE_RUN},
    [OPTION_PARTITION] = {"partition", "LIST", "With --slurm: run in each of these partitions",
                          NULL, .kind = KIND_TEXT, .scope = SCOPE_RUN, .is_list = true},
    [OPTION_CONSTRAINT] = {"constraint", "LIST", "With --slurm: run on each of these kinds of node",
                           NULL, .kind = KIND_TEXT, .scope = SCOPE_RUN, .is_list = true},
    [OPTION_TIME_LIMIT] = {"time-limit", "TIME", "With --slurm: of each job, as in 90m or 1:30:00",
                           NULL, .kind = KIND_TEXT, .scope = SCOPE_RUN},
    [OPTION_SPLIT] = {"split", "N", "With --slurm: share the plan among N identical nodes", NULL,
                      .kind = KIND_COUNT, .scope = SCOPE_RUN, .min = 1, .max = MAX_SPLIT},
};

static bool parse_by_kind(const Option *option, const char *text, OptionValue *value,
                          GError **error) {
    bool on = false;
    switch (option->kind) {
    case KIND_TEXT:
    case KIND_PATH:
        return true;
    case KIND_WORD:
        return value_unknown(error, "value", text, option->words);
    case KIND_SWITCH:
        if (!value_parse_switch(text, &on, error))
            return false;
        value->number = on;
        return true;
    case KIND_COUNT:
        return value_parse_count(text, option->min, option->max, &value->number, error);
    case KIND_RANGE:
        return value_parse_range(text, option->min, option->max, &value->range, error);
    case KIND_SIZE:
        return value_parse_size(text, &value->number, error);
    case KIND_HEAP:
        return value_parse_heap(text, &value->heap, error);
    case KIND_DURATION:
        return value_parse_duration(text, &value->seconds, error);
    case KIND_PERCENTILE:
        return value_parse_percentile(text, &value->percent, error);
    }
    g_assert_not_reached();
}

static bool parse_value(const Option *option, const char *text, OptionValue *value,
                        GError **error) {
    guint index = 0;
    if (option->words && value_parse_choice(text, "value", option->words, &index, NULL)) {
        value->word = option->words[index];
        value->number = index;
        return true;
    }
    g_autoptr(GError) cause = NULL;
    if (parse_by_kind(option, text, value, &cause))
        return true;
    if (option->kind == KIND_WORD || !option->words || g_ascii_isdigit(*text))
        return value_error(error, "%s", cause->message);
    g_autofree char *words = g_strjoinv(", ", (char **)option->words);
    return value_error(error, "%s, nor one of: %s", cause->message, words);
}

/* "20,000" would otherwise be read as 20 and 0. */
static bool check_no_digit_groups(const Option *option, const char *text, GError **error) {
    if (option->kind == KIND_TEXT || !g_regex_match_simple("\\d,0\\d\\d\\b", text, 0, 0))
        return true;
    return value_error(error, "commas separate values, so \"%.80s\" is unclear (try 20000 or 20k)",
                       text);
}

static GStrv split_items(const Option *option, const char *text, GError **error) {
    if (option->kind != KIND_PATH && !g_utf8_validate(text, -1, NULL)) {
        value_error(error, "the value is not UTF-8 text");
        return NULL;
    }
    if (option->is_list)
        return check_no_digit_groups(option, text, error) ? value_split_list(text, error) : NULL;
    if (!*text) {
        value_error(error, "a value is needed");
        return NULL;
    }
    return g_strdupv((char *[]){(char *)text, NULL});
}

static bool parse_items(const Option *option, Setting *setting, GError **error) {
    g_auto(GStrv) items = split_items(option, setting->text, error);
    if (!items)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **item = items; *item; item++) {
        OptionValue value = {0};
        if (!g_hash_table_add(seen, *item))
            continue;
        if (!parse_value(option, *item, &value, error))
            return false;
        value.text = g_strdup(*item);
        g_array_append_val(setting->values, value);
    }
    return true;
}

Setting *setting_parse(OptionId id, const char *text, const char *origin, SettingLevel level,
                       GError **error) {
    Setting *setting = g_new(Setting, 1);
    *setting = (Setting){g_strdup(text), g_strdup(origin), level,
                         g_array_new(FALSE, FALSE, sizeof(OptionValue))};
    if (parse_items(&run_options[id], setting, error))
        return setting;
    setting_blame(setting, error);
    setting_free(setting);
    return NULL;
}

void setting_free(Setting *setting) {
    for (guint i = 0; i < setting->values->len; i++)
        g_free(setting_at(setting, i)->text);
    g_array_unref(setting->values);
    g_free(setting->text);
    g_free(setting->origin);
    g_free(setting);
}

bool setting_blame(const Setting *setting, GError **error) {
    g_prefix_error(error, "%s: ", setting->origin);
    return false;
}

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

GStrv flags_collect(int argc, char **argv, const char *operand_names, const char *summary,
                    GOptionEntry *entries, char **text, GError **error) {
    size_t count = 0;
    while (entries[count].long_name)
        count++;
    g_autofree GStrv *given = g_new0(GStrv, count);
    g_autofree gboolean *present = g_new0(gboolean, count);
    for (size_t i = 0; i < count; i++) {
        /* File names are the one kind of text that GOption passes on unconverted. */
        bool takes_text = entries[i].arg_description != NULL;
        entries[i].arg = takes_text ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE;
        entries[i].arg_data = takes_text ? (void *)&given[i] : &present[i];
    }
    GStrv operands = command_parse(argc, argv, operand_names, summary, entries, error);
    for (size_t i = 0; i < count; i++) {
        text[i] = present[i] ? g_strdup("on") : merge_repeats(entries[i].arg_description, given[i]);
        g_strfreev(given[i]);
    }
    return operands;
}

bool flags_parse(Flags *flags, int argc, char **argv, const char *summary, GError **error) {
    GOptionEntry entries[OPTION_TOTAL + 1] = {0};
    for (int id = 0; id < OPTION_TOTAL; id++)
        entries[id] = (GOptionEntry){.long_name = run_options[id].name,
                                     .short_name = run_options[id].short_name,
                                     .description = help_text(&run_options[id]),
                                     .arg_description = run_options[id].argument};
    g_auto(GStrv) operands =
        flags_collect(argc, argv, "[SUITE]", summary, entries, flags->text, error);
    for (int id = 0; id < OPTION_TOTAL; id++)
        g_free((char *)entries[id].description);
    if (!operands)
        return false;
    if (g_strv_length(operands) > 1)
        return value_error(error,
                           "one suite at most, but got \"%s\" and \"%s\" (lists take commas "
                           "without spaces)",
                           operands[0], operands[1]);
    flags->suite = g_strdup(operands[0]);
    return true;
}

bool flags_choose_work(const Flags *flags) {
    for (int id = 0; id < OPTION_TOTAL; id++)
        if (flags->text[id] && run_options[id].scope == SCOPE_MATRIX)
            return true;
    return flags->suite != NULL;
}

void flags_clear(Flags *flags) {
    for (int id = 0; id < OPTION_TOTAL; id++)
        g_clear_pointer(&flags->text[id], g_free);
    g_clear_pointer(&flags->suite, g_free);
}
