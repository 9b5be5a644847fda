#include "harness/request/request.h"

#include <string.h>

#include "harness/base/ini.h"

#define DESCRIPTION_KEY "description"
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

static const char *const common_section_names[] = {"common", "default", "defaults", "global", NULL};

/* The state of reading a suite. */
typedef struct {
    Request *request;
    const char *file;
    Section *common;
    Section *section; /* the one being read */
    const char *section_name;
    GHashTable *names;
} Reader;

static Section *add_section(Request *request) {
    Section *section = g_new0(Section, 1);
    g_ptr_array_add(request->sections, section);
    return section;
}

static bool set(Request *request, Section *section, guint id, const char *text, const char *origin,
                SettingLevel level, GError **error) {
    Setting *setting = setting_parse(&request->table->options[id], text, origin, level, error);
    if (setting)
        g_ptr_array_add(request->settings, setting);
    section->settings[id] = setting;
    return setting != NULL;
}

static bool read_header(Reader *reader, const IniEntry *entry, GError **error) {
    char *name = value_canonical_name(entry->value);
    bool is_common = g_strv_contains(common_section_names, name);
    if (!g_hash_table_add(reader->names, name) && !is_common)
        return value_error(error, "%s: line %u: a second section [%s] (give each its own name)",
                           reader->file, entry->line, entry->value);
    reader->section = is_common ? reader->common : add_section(reader->request);
    reader->section_name = entry->value;
    return true;
}

/* Finds the option's id. That of the description is the number of options. */
static bool find_key(const OptionTable *table, const char *key, guint *id, GError **error) {
    const char *keys[MAX_OPTIONS + 2] = {NULL};
    for (guint i = 0; i < table->count; i++)
        keys[i] = table->options[i].name;
    keys[table->count] = DESCRIPTION_KEY;
    return value_parse_choice(key + strspn(key, "-"), "key", keys, id, error);
}

/* Quotes matter inside such a value, and are dropped only where they are round all of it. */
static const char *text_with_quotes(const IniEntry *entry) {
    bool is_wrapped = g_regex_match_simple("^(\"[^\"]*\"|'[^']*'|“[^”]*”|‘[^’]*’)(\\s+[#;].*)?$",
                                           entry->raw, 0, 0);
    return is_wrapped && !g_file_test(entry->value, G_FILE_TEST_IS_REGULAR) ? entry->value
                                                                            : entry->raw;
}

static bool read_key(Reader *reader, const IniEntry *entry, GError **error) {
    const char *name = reader->section_name;
    g_autofree char *origin = name ? g_strdup_printf("%s: [%s] %s", reader->file, name, entry->key)
                                   : g_strdup_printf("%s: %s", reader->file, entry->key);
    guint id = 0;
    if (!find_key(reader->request->table, entry->key, &id, error)) {
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    if (id == reader->request->table->count) {
        if (!reader->request->description)
            reader->request->description = g_strdup(entry->value);
        return true;
    }
    const Option *option = &reader->request->table->options[id];
    const char *text = entry->value ? entry->value : option->argument ? "" : "on";
    if (option->kind == KIND_SHELL || option->kind == KIND_COMMAND)
        text = text_with_quotes(entry);
    if (strstr(text, REPLACEMENT_CHARACTER))
        return value_error(error, "%s: the value is not UTF-8 text (save the file as UTF-8)",
                           origin);

    bool for_file = reader->section == reader->common || option->scope == SCOPE_RUN;
    Section *section = for_file ? reader->common : reader->section;
    const Setting *earlier = section->settings[id];
    if (earlier && option->kind == KIND_COMMAND) {
        Setting *more = setting_parse(option, text, origin, earlier->level, error);
        if (more)
            setting_absorb((Setting *)earlier, more);
        return more != NULL;
    }
    if (earlier && !g_str_equal(earlier->text, text))
        return value_error(error, "%s: set twice, to \"%.80s\" and on line %u to \"%.80s\" (%s)",
                           origin, earlier->text, entry->line, text,
                           option->is_list              ? "write one list, with commas"
                           : option->scope == SCOPE_RUN ? "it holds for the whole run"
                                                        : "keep one");
    return set(reader->request, section, id, text, origin, for_file ? LEVEL_FILE : LEVEL_SECTION,
               error);
}

static bool read_suite(Request *request, const char *file, const char *text, Section *common,
                       GError **error) {
    g_autoptr(GPtrArray) entries = ini_parse(file, text, error);
    if (!entries)
        return false;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {request, file, common, common, NULL, names};
    for (guint i = 0; i < entries->len; i++) {
        const IniEntry *entry = entries->pdata[i];
        if (!(entry->key ? read_key : read_header)(&reader, entry, error))
            return false;
    }
    return request->settings->len > 0 ||
           value_error(error, "%s: the suite sets nothing (try a line such as gc = gen)", file);
}

/* Fills `section` from flags, or with defaults where `flags` is NULL. */
static bool read_flags(Request *request, const Flags *flags, Section *section, GError **error) {
    for (guint id = 0; id < request->table->count; id++) {
        const Option *option = &request->table->options[id];
        const char *text = flags ? flags->text[id] : option->fallback;
        g_autofree char *origin =
            g_strconcat(option->kind == KIND_COMMAND ? "the " : "--", option->name, NULL);
        if (text &&
            !set(request, section, id, text, origin, flags ? LEVEL_FLAG : LEVEL_DEFAULT, error))
            return false;
    }
    return true;
}

static void inherit(Section *section, const Section *from) {
    for (guint id = 0; id < MAX_OPTIONS; id++) {
        const Setting *own = section->settings[id], *other = from->settings[id];
        if (other && (!own || other->level > own->level))
            section->settings[id] = other;
    }
}

static bool merge(Request *request, const Flags *flags, const char *suite, const char *text,
                  GError **error) {
    Section common = {0}, given = {0}, defaults = {0};
    if ((text && !read_suite(request, suite, text, &common, error)) ||
        !read_flags(request, flags, &given, error) || !read_flags(request, NULL, &defaults, error))
        return false;
    if (request->sections->len == 0)
        add_section(request);
    for (guint i = 0; i < request->sections->len; i++) {
        Section *section = request->sections->pdata[i];
        inherit(section, &common);
        inherit(section, &given);
        inherit(section, &defaults);
    }
    return true;
}

Request *request_merge(const OptionTable *table, const Flags *flags, const char *suite,
                       const char *suite_text, GError **error) {
    g_autoptr(Request) request = g_new0(Request, 1);
    request->table = table;
    request->sections = g_ptr_array_new_with_free_func(g_free);
    request->settings = g_ptr_array_new_with_free_func((GDestroyNotify)setting_free);
    return merge(request, flags, suite, suite_text, error) ? g_steal_pointer(&request) : NULL;
}

void request_free(Request *request) {
    g_free(request->description);
    g_free(request->directory);
    g_ptr_array_unref(request->sections);
    g_ptr_array_unref(request->settings);
    json_decref(request->saved);
    g_free(request);
}
