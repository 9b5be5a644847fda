#include "harness/request/request.h"

#include <string.h>

#include "harness/base/ini.h"
#include "harness/plan/workers.h"
#include "harness/request/suite.h"
#include "results/base/json_text.h"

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

static bool set(Request *request, Section *section, OptionId id, const char *text,
                const char *origin, SettingLevel level, GError **error) {
    Setting *setting = setting_parse(id, text, origin, level, error);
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

/* The option's id, or OPTION_TOTAL for the description. */
static bool find_key(const char *key, guint *id, GError **error) {
    const char *keys[OPTION_TOTAL + 2] = {[OPTION_TOTAL] = DESCRIPTION_KEY};
    for (int i = 0; i < OPTION_TOTAL; i++)
        keys[i] = run_options[i].name;
    return value_parse_choice(key + strspn(key, "-"), "key", keys, id, error);
}

static bool read_key(Reader *reader, const IniEntry *entry, GError **error) {
    const char *name = reader->section_name;
    g_autofree char *origin = name ? g_strdup_printf("%s: [%s] %s", reader->file, name, entry->key)
                                   : g_strdup_printf("%s: %s", reader->file, entry->key);
    guint id = 0;
    if (!find_key(entry->key, &id, error)) {
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    if (id == OPTION_TOTAL) {
        if (!reader->request->description)
            reader->request->description = g_strdup(entry->value);
        return true;
    }
    const char *text = entry->value ? entry->value : run_options[id].argument ? "" : "on";
    if (strstr(text, REPLACEMENT_CHARACTER))
        return value_error(error, "%s: the value is not UTF-8 text (save the file as UTF-8)",
                           origin);

    bool for_file = reader->section == reader->common || run_options[id].scope == SCOPE_RUN;
    Section *section = for_file ? reader->common : reader->section;
    const Setting *earlier = section->settings[id];
    if (earlier && !g_str_equal(earlier->text, text))
        return value_error(error, "%s: set twice, to \"%.80s\" and on line %u to \"%.80s\" (%s)",
                           origin, earlier->text, entry->line, text,
                           run_options[id].is_list              ? "write one list, with commas"
                           : run_options[id].scope == SCOPE_RUN ? "it holds for the whole run"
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
    for (OptionId id = 0; id < OPTION_TOTAL; id++) {
        const char *text = flags ? flags->text[id] : run_options[id].fallback;
        g_autofree char *origin = g_strconcat("--", run_options[id].name, NULL);
        if (text &&
            !set(request, section, id, text, origin, flags ? LEVEL_FLAG : LEVEL_DEFAULT, error))
            return false;
    }
    return true;
}

static void inherit(Section *section, const Section *from) {
    for (int id = 0; id < OPTION_TOTAL; id++) {
        const Setting *own = section->settings[id], *other = from->settings[id];
        if (other && (!own || other->level > own->level))
            section->settings[id] = other;
    }
}

/* pin and cpus both place threads: the one set at the later level stays. */
static bool choose_placement(Section *section, GError **error) {
    const Setting *pin = section->settings[OPTION_PIN], *cpus = section->settings[OPTION_CPUS];
    if (!cpus)
        return true;
    if (pin->level == cpus->level)
        return value_error(error, "%s: give either cpus or pin, not both", cpus->origin);
    section->settings[pin->level > cpus->level ? OPTION_CPUS : OPTION_PIN] = NULL;
    return true;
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
        if (!choose_placement(section, error))
            return false;
    }
    return true;
}

static Request *build(const Flags *flags, const char *suite, const char *text,
                      const char *directory, GError **error) {
    g_autoptr(Request) request = g_new0(Request, 1);
    request->directory = g_strdup(directory);
    request->sections = g_ptr_array_new_with_free_func(g_free);
    request->settings = g_ptr_array_new_with_free_func((GDestroyNotify)setting_free);
    json_t *saved_flags = json_object();
    for (int id = 0; id < OPTION_TOTAL; id++)
        if (flags->text[id] && id != OPTION_OUTPUT)
            json_object_set_new(saved_flags, run_options[id].name, json_from_text(flags->text[id]));
    request->saved = json_pack("{s:o, s:o, s:o, s:o}", "suite", json_from_text(suite), "suite_text",
                               json_from_text(text), "flags", saved_flags, "directory",
                               json_from_text(directory));
    return merge(request, flags, suite, text, error) ? g_steal_pointer(&request) : NULL;
}

Request *request_new(const Flags *flags, GError **error) {
    const char *suite = flags_choose_work(flags) ? flags->suite : SUITE_DEFAULT;
    g_autofree char *text = suite ? suite_read(suite, error) : NULL;
    if (suite && !text)
        return NULL;
    g_autofree char *directory = g_get_current_dir();
    return build(flags, suite, text, directory, error);
}

Request *request_restore(const json_t *saved, const Flags *flags, GError **error) {
    const char *directory = json_string_value(json_object_get(saved, "directory"));
    const char *suite = json_string_value(json_object_get(saved, "suite"));
    const char *text = json_string_value(json_object_get(saved, "suite_text"));
    if (!directory || !suite != !text) {
        value_error(error, "the folder's manifest holds no request to resume");
        return NULL;
    }
    g_auto(Flags) merged = {0};
    for (int id = 0; id < OPTION_TOTAL; id++) {
        const json_t *earlier =
            json_object_get(json_object_get(saved, "flags"), run_options[id].name);
        merged.text[id] = g_strdup(flags->text[id] ? flags->text[id] : json_string_value(earlier));
    }
    return build(&merged, suite, text, directory, error);
}

void request_free(Request *request) {
    g_free(request->description);
    g_free(request->directory);
    g_ptr_array_unref(request->sections);
    g_ptr_array_unref(request->settings);
    json_decref(request->saved);
    g_free(request);
}

const OptionValue *section_value(const Section *section, OptionId id) {
    return section->settings[id] ? setting_at(section->settings[id], 0) : NULL;
}

uint64_t section_number(const Section *section, OptionId id) {
    const OptionValue *value = section_value(section, id);
    return value ? value->number : 0;
}
