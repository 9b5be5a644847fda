#include "harness/plan/choice.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "results/base/text.h"
#include "results/traces/phases.h"

static void choice_free(Choice *choice) {
    g_free(choice->text);
    g_ptr_array_unref(choice->arguments);
    g_ptr_array_unref(choice->files);
    g_ptr_array_unref(choice->variables);
    g_free(choice);
}

/* Takes `text`. */
static Choice *choice_new(const Offer *offer, char *text) {
    Choice *choice = g_new(Choice, 1);
    *choice = (Choice){.offer = offer,
                       .arguments = g_ptr_array_new_with_free_func(g_free),
                       .files = g_ptr_array_new_with_free_func(g_free),
                       .variables = g_ptr_array_new_with_free_func(g_free)};
    choice->text = text;
    return choice;
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choice, choice_free)

static bool is_required(const json_t *option) {
    return json_is_true(json_object_get(option, "required"));
}

static bool is_path(const json_t *option) {
    return g_str_equal(member_text(option, "type"), "path");
}

static bool is_trace(const json_t *option) {
    return g_str_equal(member_text(option, "type"), "trace");
}

static bool is_text(const json_t *option) {
    return g_str_equal(member_text(option, "type"), "text");
}

bool offer_needs_option(const Offer *offer) {
    const json_t *options = json_object_get(offer->description, "options");
    for (size_t i = 0; i < json_array_size(options); i++)
        if (is_required(json_array_get(options, i)))
            return true;
    return false;
}

/* A bare name that is no file here is left for the dynamic linker to search for. */
static char *resolve_path(const char *text, const char *directory) {
    if (strncmp(text, "~/", 2) == 0)
        return g_build_filename(g_get_home_dir(), text + 2, NULL);
    g_autofree char *path = g_canonicalize_filename(text, directory);
    bool is_here = strchr(text, '/') || g_file_test(path, G_FILE_TEST_EXISTS);
    return g_strdup(is_here ? path : text);
}

static bool parse_bounded_size(const char *text, uint64_t min, uint64_t max, uint64_t *bytes,
                               GError **error) {
    if (!value_parse_size(text, bytes, error))
        return false;
    if (*bytes >= min && *bytes <= max)
        return true;
    g_autofree char *least = value_format_size(min), *most = value_format_size(max);
    return value_error(error, "\"%s\" is not from %s to %s", text, least, most);
}

static char *resolve_time(const json_t *option, const char *text, GError **error) {
    double seconds = 0, min_ns = (double)member_count(option, "min");
    double max_ns = (double)member_count(option, "max");
    if (!(min_ns > 0 ? value_parse_duration : value_parse_moment)(text, &seconds, error))
        return NULL;
    double ns = round(seconds * 1e9);
    if (ns >= min_ns && ns <= max_ns)
        return g_strdup_printf("%.0f", ns);
    g_autofree char *least = value_format_time(min_ns / 1e9),
                    *most = value_format_time(max_ns / 1e9);
    value_error(error, "\"%s\" is not from %s to %s", text, least, most);
    return NULL;
}

static char *resolve_decimal(const json_t *option, const char *text, GError **error) {
    bool is_share = g_str_equal(member_text(option, "type"), "share");
    double share = 0, min = json_number_value(json_object_get(option, "min"));
    double max = json_number_value(json_object_get(option, "max"));
    if (!(is_share ? value_parse_share : value_parse_factor)(text, &share, error))
        return NULL;
    if (share >= min && share <= max)
        return g_strdup_printf("%.6g", share);
    value_error(error, "\"%s\" is not from %g to %g", text, min, max);
    return NULL;
}

static char *resolve_word(const json_t *choices, const char *text, GError **error) {
    g_autofree const char **names = g_new0(const char *, json_array_size(choices) + 1);
    for (size_t i = 0; i < json_array_size(choices); i++)
        names[i] = json_string_value(json_array_get(choices, i));
    g_autofree char *word = value_canonical_name(text);
    if (g_strv_contains(names, word))
        return g_steal_pointer(&word);
    value_unknown(error, "value", text, names);
    return NULL;
}

static char *resolve_trace(const char *text, const char *directory, GError **error) {
    g_autofree char *path = resolve_path(text, directory);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Trace) trace = trace_load_one(path, &cause);
    g_autoptr(Phases) phases = trace ? phases_new(trace, &cause) : NULL;
    if (!phases)
        value_error(error, "%s%s", cause->message,
                    g_file_test(path, G_FILE_TEST_EXISTS)
                        ? ""
                        : " (a comma or colon in a path needs a backslash before it)");
    return phases ? phases_text(phases) : NULL;
}

/* The value as the worker takes it. */
static char *resolve_value(const json_t *option, const char *text, const char *directory,
                           GError **error) {
    const char *type = member_text(option, "type");
    if (is_path(option))
        return resolve_path(text, directory);
    if (is_text(option))
        return g_strdup(text);
    if (g_str_equal(type, "choice"))
        return resolve_word(json_object_get(option, "choices"), text, error);
    if (g_str_equal(type, "time"))
        return resolve_time(option, text, error);
    if (g_str_equal(type, "share") || g_str_equal(type, "factor"))
        return resolve_decimal(option, text, error);
    if (is_trace(option))
        return resolve_trace(text, directory, error);
    uint64_t number = 0, min = member_count(option, "min"), max = member_count(option, "max");
    if (!json_is_integer(json_object_get(option, "max")))
        max = VALUE_MAX;
    bool parsed = g_str_equal(type, "size") ? parse_bounded_size(text, min, max, &number, error)
                                            : value_parse_count(text, min, max, &number, error);
    return parsed ? g_strdup_printf("%" PRIu64, number) : NULL;
}

static const json_t *find_option(const Offer *offer, const char *name) {
    const json_t *options = json_object_get(offer->description, "options");
    for (size_t i = 0; i < json_array_size(options); i++)
        if (g_str_equal(member_text(json_array_get(options, i), "name"), name))
            return json_array_get(options, i);
    return NULL;
}

/* Every collector has this option, unless its worker gives the name a meaning of its own. */
static bool sets_variable(const Offer *offer, const char *key) {
    return g_str_equal(key, SPEC_ENV) && json_object_get(offer->description, "kind") &&
           !find_option(offer, key);
}

static bool add_variable(Choice *choice, const char *setting, GError **error) {
    if (!g_regex_match_simple("^[A-Za-z_]\\w*=", setting, G_REGEX_RAW, 0))
        return value_error(error, "env: \"%.80s\" is not NAME=VALUE", setting);
    size_t length = strcspn(setting, "=") + 1;
    if (g_str_has_prefix(setting, "LD_PRELOAD=") && g_str_equal(offer_runtime(choice->offer), "c"))
        return value_error(error,
                           "env: LD_PRELOAD would replace the collector (try malloc:lib=PATH)");
    for (guint i = 0; i < choice->variables->len; i++)
        if (strncmp(choice->variables->pdata[i], setting, length) == 0)
            return value_error(error, "env: %.*s is set twice (write \\, for a comma in its value)",
                               (int)length - 1, setting);
    g_ptr_array_add(choice->variables, g_strdup(setting));
    return true;
}

static bool check_keys(Choice *choice, const ValueSpec *spec, const json_t *options,
                       GError **error) {
    g_autofree const char **names = g_new0(const char *, json_array_size(options) + 2);
    for (size_t i = 0; i < json_array_size(options); i++)
        names[i] = member_text(json_array_get(options, i), "name");
    if (sets_variable(choice->offer, SPEC_ENV))
        names[json_array_size(options)] = SPEC_ENV;
    for (size_t i = 0; spec->keys[i]; i++) {
        if (!g_strv_contains(names, spec->keys[i]))
            return value_unknown(error, "option", spec->keys[i], names);
        if (sets_variable(choice->offer, spec->keys[i]) &&
            !add_variable(choice, spec->values[i], error))
            return false;
    }
    return true;
}

/* In the worker's order, so that equal choices have equal arguments. */
static bool add_options(Choice *choice, const ValueSpec *spec, const char *key,
                        const char *directory, GError **error) {
    const json_t *options = json_object_get(choice->offer->description, "options");
    if (!check_keys(choice, spec, options, error))
        return false;
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *option = json_array_get(options, i);
        const char *name = member_text(option, "name"), *text = value_spec_lookup(spec, name);
        if (!text && is_required(option))
            return value_error(error, "%s is needed (write %s:%s=...)", name, spec->name, name);
        if (!text)
            continue;
        g_autofree char *value = resolve_value(option, text, directory, error);
        if (!value) {
            g_prefix_error(error, "%s: ", name);
            return false;
        }
        g_ptr_array_add(choice->arguments, g_strdup_printf("%s.%s=%s", key, name, value));
        if (is_path(option) || is_trace(option))
            g_ptr_array_add(choice->files, resolve_path(text, directory));
    }
    return true;
}

static void refuse_name(const char *name, const GPtrArray *offers, const char *key,
                        GError **error) {
    if (strpbrk(name, " \t;")) {
        value_error(error, "\"%.80s\" is not one name (separate names with commas)", name);
        return;
    }
    g_autofree const char **names = g_new0(const char *, offers->len + 1);
    for (guint i = 0; i < offers->len; i++)
        names[i] = ((const Offer *)offers->pdata[i])->name;
    value_unknown(error, g_str_equal(key, "gc") ? "collector" : key, name, names);
}

/* Returns whether a piece such as "nursery=2M:..." sets an option, and if so whether that is text.
 */
static bool starts_option(const Offer *offer, const char *piece, bool *takes_text) {
    size_t length = strcspn(piece, "=:");
    g_autofree char *key = g_strndup(piece, length), *name = value_canonical_name(key);
    const json_t *option = find_option(offer, name);
    if (piece[length] != '=' || (!option && !sets_variable(offer, name)))
        return false;
    *takes_text = !option || is_text(option);
    return true;
}

/* A text option runs up to the next option's name, so flags=-XX:+Flag needs no backslash. */
static char *escape_colons_in_text(const char *text, const GPtrArray *offers) {
    g_autofree char *first = g_strndup(text, strcspn(text, ":"));
    g_autofree char *name = value_canonical_name(first);
    const Offer *offer = offer_find(offers, name);
    GString *escaped = g_string_new(NULL);
    bool in_text = false;
    for (const char *at = text; *at; at++) {
        if (*at == '\\' && at[1]) {
            g_string_append_c(escaped, *at++);
        } else if (*at == ':' && offer && !starts_option(offer, at + 1, &in_text) && in_text) {
            g_string_append_c(escaped, '\\');
        }
        g_string_append_c(escaped, *at);
    }
    return g_string_free(escaped, FALSE);
}

static Choice *resolve(const char *text, const GPtrArray *offers, const char *key,
                       const char *directory, GError **error) {
    g_autofree char *escaped = escape_colons_in_text(text, offers);
    g_autoptr(ValueSpec) spec = value_parse_spec(escaped, error);
    if (!spec)
        return NULL;
    const Offer *offer = offer_find(offers, spec->name);
    if (!offer) {
        refuse_name(spec->name, offers, key, error);
        return NULL;
    }
    g_autoptr(Choice) choice =
        choice_new(offer, g_strconcat(offer->name, spec->keys[0] ? strchr(text, ':') : "", NULL));
    g_ptr_array_add(choice->arguments, g_strdup_printf("%s=%s", key, offer->name));
    if (add_options(choice, spec, key, directory, error))
        return g_steal_pointer(&choice);
    g_prefix_error(error, "%s: ", offer->name);
    return NULL;
}

json_t *offers_by_group(const GPtrArray *offers) {
    json_t *groups = json_object();
    for (guint i = 0; i < offers->len; i++) {
        const Offer *offer = offers->pdata[i];
        const json_t *named = json_object_get(offer->description, "group");
        const char *group = named ? json_string_value(named) : "all";
        if (!group || offer_needs_option(offer))
            continue;
        json_object_update_missing_new(groups, json_pack("{s:[]}", group));
        json_array_append_new(json_object_get(groups, group), json_string(offer->name));
    }
    return groups;
}

/* Replaces the name of each group by those of its members. */
static GPtrArray *spell_out(const Setting *setting, const GPtrArray *offers) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(json_t) groups = offers_by_group(offers);
    for (guint i = 0; i < setting->values->len; i++) {
        const char *text = setting_at(setting, i)->text;
        g_autofree char *name = value_canonical_name(text);
        const json_t *members = json_object_get(groups, name);
        for (size_t j = 0; j < json_array_size(members); j++)
            g_ptr_array_add(texts, g_strdup(json_string_value(json_array_get(members, j))));
        if (!members)
            g_ptr_array_add(texts, g_strdup(text));
    }
    return texts;
}

static char *identity(const Choice *choice) {
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < choice->arguments->len; i++)
        g_string_append_printf(joined, "%s\n", (char *)choice->arguments->pdata[i]);
    for (guint i = 0; i < choice->variables->len; i++)
        g_string_append_printf(joined, "env=%s\n", (char *)choice->variables->pdata[i]);
    return g_string_free(joined, FALSE);
}

GPtrArray *choices_resolve(const Setting *setting, const GPtrArray *offers, const char *key,
                           const char *directory, GError **error) {
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func((GDestroyNotify)choice_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) texts = spell_out(setting, offers);
    for (guint i = 0; i < texts->len; i++) {
        g_autoptr(Choice) choice = resolve(texts->pdata[i], offers, key, directory, error);
        if (!choice) {
            setting_blame(setting, error);
            return NULL;
        }
        choice->is_from_group = true;
        for (guint j = 0; j < setting->values->len; j++)
            choice->is_from_group &= !g_str_equal(setting_at(setting, j)->text, texts->pdata[i]);
        if (g_hash_table_add(seen, identity(choice)))
            g_ptr_array_add(choices, g_steal_pointer(&choice));
    }
    return g_steal_pointer(&choices);
}

GPtrArray *choices_of_commands(const Section *section, const Offer *offer, const char *directory) {
    static const OptionId PASSED_ON[] = {OPTION_INPUT, OPTION_PREPARE, OPTION_LOAD};
    GPtrArray *choices = g_ptr_array_new_with_free_func((GDestroyNotify)choice_free);
    const Setting *commands = section->settings[OPTION_COMMAND];
    for (guint i = 0; i < commands->values->len; i++) {
        g_auto(GStrv) words = NULL;
        g_shell_parse_argv(setting_at(commands, i)->text, NULL, &words, NULL);
        Choice *choice = choice_new(offer, text_shell_words((const char *const *)words));
        for (char **word = words; *word; word++)
            arguments_add(choice->arguments, "command=%s", *word);
        for (size_t p = 0; p < G_N_ELEMENTS(PASSED_ON); p++)
            if (section->settings[PASSED_ON[p]])
                arguments_add(choice->arguments, "%s=%s", run_options[PASSED_ON[p]].name,
                              section_text(section, PASSED_ON[p]));
        arguments_add(choice->arguments, "rest=%.0f",
                      section_value(section, OPTION_REST)->seconds * 1e9);
        arguments_add(choice->arguments, "same-output=%" PRIu64,
                      section_number(section, OPTION_SAME_OUTPUT));
        arguments_add(choice->arguments, "directory=%s", directory);
        if (section_number(section, OPTION_DRY_RUN))
            arguments_add(choice->arguments, "dry-run=1");
        g_ptr_array_add(choices, choice);
    }
    return choices;
}
