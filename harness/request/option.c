#include "harness/request/option.h"

/* A pipe or a redirection would silently become an argument. */
static bool check_command(const char *text, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(text, NULL, NULL, &cause))
        return value_error(error, "the command can't be split into words: %s", cause->message);
    g_autoptr(GRegex) quoted = g_regex_new("\\\\.|'[^']*'|\"(\\\\.|[^\"\\\\])*+\"|\\s#.*",
                                           G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(quoted, text, -1, 0, "", 0, NULL);
    const char *sign = bare ? strpbrk(bare, "|&;<>$`") : NULL;
    return !sign || value_error(error,
                                "no shell reads the command, so its %c would be taken as it stands "
                                "(put it in quotes, give standard input with the key input, or "
                                "write sh -c '...')",
                                *sign);
}

static bool parse_by_kind(const Option *option, const char *text, OptionValue *value,
                          GError **error) {
    bool on = false;
    switch (option->kind) {
    case KIND_TEXT:
    case KIND_CHOICE:
    case KIND_SHELL:
    case KIND_PATH:
        return true;
    case KIND_COMMAND:
        return check_command(text, error);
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
    case KIND_SHARE:
        return value_parse_share(text, &value->share, error);
    case KIND_PERCENT:
        return value_parse_percent(text, &value->percent, error);
    case KIND_METRIC:
        return metric_parse(text, &value->metric, error);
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
    if (option->kind <= KIND_PATH || !g_regex_match_simple("\\d,0\\d\\d\\b", text, 0, 0))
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

Setting *setting_parse(const Option *option, const char *text, const char *origin,
                       SettingLevel level, GError **error) {
    Setting *setting = g_new(Setting, 1);
    *setting = (Setting){g_strdup(text), g_strdup(origin), level,
                         g_array_new(FALSE, FALSE, sizeof(OptionValue))};
    if (parse_items(option, setting, error))
        return setting;
    setting_blame(setting, error);
    setting_free(setting);
    return NULL;
}

void setting_absorb(Setting *setting, Setting *more) {
    g_array_append_vals(setting->values, more->values->data, more->values->len);
    g_array_set_size(more->values, 0);
    g_autofree char *text = setting->text;
    setting->text = g_strconcat(text, "\n", more->text, NULL);
    setting_free(more);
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

const OptionValue *section_value(const Section *section, guint id) {
    return section->settings[id] ? setting_at(section->settings[id], 0) : NULL;
}

uint64_t section_number(const Section *section, guint id) {
    const OptionValue *value = section_value(section, id);
    return value ? value->number : 0;
}

const char *section_text(const Section *section, guint id) {
    return section->settings[id] ? section->settings[id]->text : NULL;
}
