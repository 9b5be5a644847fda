#include "harness/request/run_options.h"

#include "harness/request/suite.h"
#include "platforms/placement.h"
#include "results/base/json_text.h"
#include "results/output/output.h"

#define OPTION(id, ...) {__VA_ARGS__},
const Option run_options[OPTION_TOTAL] = {
#include "harness/request/run_options.def"
};
G_STATIC_ASSERT(OPTION_TOTAL <= MAX_OPTIONS);

static const OptionTable TABLE = {run_options, OPTION_TOTAL};

bool flags_parse(Flags *flags, int argc, char **argv, const char *summary, GError **error) {
    g_auto(GStrv) operands =
        flags_collect(flags, &TABLE, argc, argv, "[SUITE] [-- COMMAND...]", summary, error);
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

/* The options that only a workload has, or only a command. Each list ends with OPTION_TOTAL. */
static const OptionId OF_WORKLOADS[] = {
    OPTION_WORKLOAD, OPTION_COUNT,  OPTION_LIVE,     OPTION_RATE,    OPTION_DEADLINE, OPTION_WARMUP,
    OPTION_VERIFY,   OPTION_STRESS, OPTION_PRETOUCH, OPTION_SCALING, OPTION_TOTAL};
static const OptionId OF_COMMANDS[] = {OPTION_COMMAND, OPTION_INPUT,       OPTION_PREPARE,
                                       OPTION_LOAD,    OPTION_SAME_OUTPUT, OPTION_TOTAL};

/* A section runs a command or workloads, whichever was set at the later level. That choice
 * overrides the other kind's options of earlier levels, and contradicts the rest. */
static bool choose_work(Section *section, GError **error) {
    const Setting *command = section->settings[OPTION_COMMAND],
                  *workload = section->settings[OPTION_WORKLOAD];
    bool runs_command = command && command->level >= workload->level;
    SettingLevel level = (runs_command ? command : workload)->level;
    for (const OptionId *id = runs_command ? OF_WORKLOADS : OF_COMMANDS; *id != OPTION_TOTAL;
         id++) {
        const Setting *other = section->settings[*id];
        if (other && other->level > LEVEL_DEFAULT && other->level >= level)
            return value_error(error, "%s: %s", other->origin,
                               runs_command ? "this is for workloads, and not for a command"
                                            : "this is for a command, which goes after --");
        section->settings[*id] = NULL;
    }
    return true;
}

/* A command has defaults of its own. Those of its threads depend on the machine. */
static void set_command_defaults(Request *request, Section *section) {
    static const struct {
        OptionId id;
        const char *text;
    } DEFAULTS[] = {{OPTION_GC, "glibc,jemalloc,mimalloc,tcmalloc"},
                    {OPTION_THREADS, "all"},
                    {OPTION_TIMEOUT, "1h"}};
    for (size_t i = 0; section->settings[OPTION_COMMAND] && i < G_N_ELEMENTS(DEFAULTS); i++) {
        const Setting **setting = &section->settings[DEFAULTS[i].id];
        const Option *option = &run_options[DEFAULTS[i].id];
        if (*setting && (*setting)->level > LEVEL_DEFAULT)
            continue;
        g_autofree char *origin = g_strconcat("--", option->name, NULL);
        *setting = setting_parse(option, DEFAULTS[i].text, origin, LEVEL_DEFAULT, NULL);
        g_ptr_array_add(request->settings, (gpointer)*setting);
    }
}

static Request *build(const Flags *flags, const char *suite, const char *text,
                      const char *directory, GError **error) {
    g_autoptr(Request) request = request_merge(&TABLE, flags, suite, text, error);
    if (!request)
        return NULL;
    for (guint i = 0; i < request->sections->len; i++) {
        Section *section = request->sections->pdata[i];
        if (!choose_placement(section, error) || !choose_work(section, error))
            return NULL;
        set_command_defaults(request, section);
    }
    json_t *saved_flags = json_object();
    for (int id = 0; id < OPTION_TOTAL; id++)
        if (flags->text[id] && id != OPTION_OUTPUT)
            json_object_set_new(saved_flags, run_options[id].name, json_from_text(flags->text[id]));
    request->directory = g_strdup(directory);
    request->saved = json_pack("{s:o, s:o, s:o, s:o}", "suite", json_from_text(suite), "suite_text",
                               json_from_text(text), "flags", saved_flags, "directory",
                               json_from_text(directory));
    return g_steal_pointer(&request);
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
