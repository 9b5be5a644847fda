#include <stdio.h>

#include "harness/commands/commands.h"
#include "harness/plan/choice.h"
#include "harness/record/record_options.h"
#include "harness/record/registry.h"
#include "harness/request/run_options.h"
#include "harness/request/suite.h"

/* A collector that needs an option can only be checked once it has it. */
static json_t *describe_collector(Workers *workers, const Offer *offer, GError **error) {
    const json_t *check = NULL;
    if (!offer_needs_option(offer)) {
        g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(arguments, g_strconcat("gc=", offer->name, NULL));
        g_ptr_array_add(arguments, g_strdup("quick=1"));
        check = workers_query(workers, offer->worker, "check", arguments, error);
        if (!check)
            return NULL;
    }
    bool available = !check || answer_is(check, "ok");
    json_t *described =
        json_pack("{s:s, s:b, s:s?, s:s}", "name", offer->name, "available", available, "reason",
                  available ? NULL : member_text(check, "reason"), "runtime", offer_runtime(offer));
    json_object_update_missing(described, offer->description);
    return described;
}

static json_t *describe_suite(const char *name, GError **error) {
    g_autoptr(Request) request = request_new(&(Flags){.suite = (char *)name}, error);
    if (!request)
        return NULL;
    return json_pack("{s:s, s:s?, s:O}", "name", name, "help", request->description, "text",
                     json_object_get(request->saved, "suite_text"));
}

static json_t *describe_all(Workers *workers, GError **error) {
    json_t *collectors = json_array(), *workloads = json_array(), *suites = json_array();
    g_autoptr(json_t) all = json_pack("{s:o, s:o, s:o}", "collectors", collectors, "workloads",
                                      workloads, "suites", suites);
    for (guint i = 0; i < workers->collectors->len; i++)
        if (json_array_append_new(
                collectors, describe_collector(workers, workers->collectors->pdata[i], error)) != 0)
            return NULL;
    for (guint i = 0; i < workers->workloads->len; i++)
        json_array_append(workloads, ((const Offer *)workers->workloads->pdata[i])->description);
    g_auto(GStrv) names = suite_builtin_names();
    for (char **name = names; *name; name++)
        if (json_array_append_new(suites, describe_suite(*name, error)) != 0)
            return NULL;
    g_autoptr(Registry) registry = registry_load(NULL, error);
    if (!registry)
        return NULL;
    json_array_append_new(suites, record_suite_describe());
    json_object_set_new(all, "programs", registry_describe(registry));
    return g_steal_pointer(&all);
}

#define INDENT "                 "

static char *placeholder(const json_t *option) {
    const json_t *choices = json_object_get(option, "choices");
    if (!choices)
        return g_ascii_strup(member_text(option, "type"), -1);
    GString *words = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(choices); i++)
        g_string_append_printf(words, "%s%s", i ? "|" : "",
                               json_string_value(json_array_get(choices, i)));
    return g_string_free(words, FALSE);
}

static void append_option(GString *text, const json_t *option) {
    g_autofree char *type = placeholder(option);
    g_string_append_printf(text, INDENT ":%s=%s  %s", member_text(option, "name"), type,
                           member_text(option, "help"));
    if (json_is_true(json_object_get(option, "required")))
        g_string_append(text, " (required)");
    else if (*member_text(option, "default"))
        g_string_append_printf(text, " (default: %s)", member_text(option, "default"));
    g_string_append_c(text, '\n');
}

static void append_entry(GString *text, const json_t *entry, bool in_full) {
    bool is_missing = json_is_false(json_object_get(entry, "available"));
    g_string_append_printf(text, "  %-14s %s%s\n", member_text(entry, "name"),
                           member_text(entry, "help"),
                           is_missing && !in_full ? " (not available)" : "");
    if (!in_full)
        return;
    if (is_missing)
        g_string_append_printf(text, INDENT "not available: %s\n", member_text(entry, "reason"));
    const json_t *structures = json_object_get(entry, "structures");
    for (size_t i = 0, count = json_array_size(structures); i < count; i++)
        g_string_append_printf(text, "%s%s%s", i ? ", " : INDENT "structures: ",
                               json_string_value(json_array_get(structures, i)),
                               i + 1 == count ? "\n" : "");
    const json_t *options = json_object_get(entry, "options");
    for (size_t i = 0; i < json_array_size(options); i++)
        append_option(text, json_array_get(options, i));
    if (*member_text(entry, "text"))
        g_string_append_printf(text, "\n%s", member_text(entry, "text"));
}

static const struct {
    const char *key, *heading;
} GROUPS[] = {
    {"collectors", "Collectors (--gc)"},
    {"workloads", "Workloads (--workload)"},
    {"suites", "Suites (gcstress run SUITE)"},
    {"programs", "Java programs (gcstress record --program)"},
};

static void print_text(const json_t *all, bool in_full) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++) {
        const json_t *entries = json_object_get(all, GROUPS[i].key);
        if (json_array_size(entries))
            g_string_append_printf(text, "%s%s\n", text->len ? "\n" : "", GROUPS[i].heading);
        for (size_t j = 0; j < json_array_size(entries); j++)
            append_entry(text, json_array_get(entries, j), in_full);
    }
    if (!in_full)
        g_string_append(
            text, "\n`gcstress list NAME` shows the options of one, or why it is not available.\n");
    g_autofree char *printable = value_printable(text->str);
    fputs(printable, stdout);
}

/* Removes the entries that have none of these names. */
static bool keep_named(json_t *all, GStrv names, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        g_autofree char *typed = *name;
        *name = value_canonical_name(typed);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++) {
        json_t *entries = json_object_get(all, GROUPS[i].key);
        for (size_t j = 0; j < json_array_size(entries);) {
            const char *name = member_text(json_array_get(entries, j), "name");
            g_strv_builder_add(builder, name);
            if (g_strv_contains((const char *const *)names, name))
                j++;
            else
                json_array_remove(entries, j);
        }
    }
    g_auto(GStrv) known = g_strv_builder_end(builder);
    for (char **name = names; *name; name++)
        if (!g_strv_contains((const char *const *)known, *name))
            return value_unknown(error, "name", *name, (const char *const *)known);
    return true;
}

int command_list(int argc, char **argv) {
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands =
        command_parse(argc, argv, "[NAME...]",
                      "Shows the collectors, workloads, suites and programs. With names, it shows "
                      "their options.\n\n"
                      "  gcstress list\n  gcstress list gen paper\n  gcstress list --json",
                      entries, &error);
    g_autoptr(Workers) workers = operands ? workers_discover(&error) : NULL;
    g_autoptr(json_t) all = workers ? describe_all(workers, &error) : NULL;
    if (!all || (*operands && !keep_named(all, operands, &error)))
        return command_fail(error);
    if (as_json) {
        json_dumpf(all, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        print_text(all, *operands != NULL);
    }
    return STATUS_OK;
}
