#include "harness/fleet/roster.h"

#include <math.h>

#include "harness/fleet/hosts.h"
#include "harness/plan/workers.h"
#include "results/base/error.h"
#include "results/folder/files.h"

#define UNNAMED_TARGET "slurm"
/* Slurm's times are MINUTES, MINUTES:SECONDS, HOURS:MINUTES:SECONDS, DAYS-HOURS and so on. */
#define SLURM_TIME "^([0-9]+-)?[0-9]+(:[0-9]+){0,2}\\z"
enum { ROSTER_FORMAT = 1 };

static const char *const TAKEN_NAMES[] = {ROSTER_FILE, MANIFEST_FILE, "report.html", "plots", NULL};

static void target_free(gpointer data) {
    Target *target = data;
    g_free(target->name);
    g_free(target->host);
    g_free(target->partition);
    g_free(target->constraint);
    g_free(target);
}

Roster *roster_new(void) {
    Roster *roster = g_new0(Roster, 1);
    roster->targets = g_ptr_array_new_with_free_func(target_free);
    return roster;
}

void roster_free(Roster *roster) {
    g_ptr_array_unref(roster->targets);
    json_decref(roster->request);
    g_free(roster->remote_path);
    g_free(roster->time_limit);
    g_free(roster);
}

static char *folder_name(const char *host, const char *partition, const char *constraint) {
    const char *parts[] = {partition, constraint, host};
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(name, "%s%s", name->len ? "-" : "", parts[i]);
    if (name->len == 0)
        g_string_append(name, UNNAMED_TARGET);
    g_strcanon(name->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "@:.-", '_');
    if (name->str[0] == '.')
        name->str[0] = '_';
    return g_string_free(name, FALSE);
}

static bool choose_target(Roster *roster, const char *host, const char *partition,
                          const char *constraint, GError **error) {
    g_autofree char *name = folder_name(host, partition, constraint);
    if (g_strv_contains(TAKEN_NAMES, name))
        return value_error(error, "\"%s\" can't name a machine: the fleet's folder uses it", name);
    for (guint i = 0; i < roster->targets->len; i++) {
        Target *target = roster->targets->pdata[i];
        if (!g_str_equal(target->name, name))
            continue;
        target->chosen = true;
        return (g_strcmp0(target->host, host) == 0 &&
                g_strcmp0(target->partition, partition) == 0 &&
                g_strcmp0(target->constraint, constraint) == 0) ||
               value_error(error, "two kinds of node would share the folder %s (run them apart)",
                           name);
    }
    Target added = {g_steal_pointer(&name), g_strdup(host), g_strdup(partition),
                    g_strdup(constraint), true};
    g_ptr_array_add(roster->targets, g_memdup2(&added, sizeof added));
    return roster->targets->len <= MAX_MACHINES ||
           value_error(error, "more than %d machines, which is the limit", MAX_MACHINES);
}

/* An option that was left out counts as one value, NULL. */
static guint count_values(const Setting *setting) {
    return setting ? setting->values->len : 1;
}

static const char *text_at(const Setting *setting, guint index) {
    return setting ? setting_at(setting, index)->text : NULL;
}

static bool choose_targets(Roster *roster, const Section *given, GError **error) {
    const Setting *named = given->settings[OPTION_HOSTS];
    const Setting *partitions = given->settings[OPTION_PARTITION];
    const Setting *constraints = given->settings[OPTION_CONSTRAINT];
    if (!named && !partitions && !constraints && roster->targets->len > 0)
        return true;
    g_autoptr(GPtrArray) hosts = named ? hosts_read(named, error) : NULL;
    if (named && !hosts)
        return false;
    for (guint i = 0; i < roster->targets->len; i++)
        ((Target *)roster->targets->pdata[i])->chosen = false;
    for (guint p = 0; p < count_values(partitions); p++)
        for (guint c = 0; c < count_values(constraints); c++)
            for (guint h = 0; h < (hosts ? hosts->len : 1); h++)
                if (!choose_target(roster, hosts ? hosts->pdata[h] : NULL, text_at(partitions, p),
                                   text_at(constraints, c), error))
                    return false;
    return true;
}

static bool read_time_limit(Roster *roster, const Setting *setting, GError **error) {
    double seconds = 0;
    bool is_slurms = g_regex_match_simple(SLURM_TIME, setting->text, 0, 0);
    if (!is_slurms && !value_parse_duration(setting->text, &seconds, error))
        return setting_blame(setting, error);
    g_free(roster->time_limit);
    roster->time_limit =
        is_slurms ? g_strdup(setting->text) : g_strdup_printf("%.0f", ceil(seconds / 60));
    return true;
}

static bool check_engine(const Roster *roster, const Section *given, GError **error) {
    const Setting *const *settings = given->settings;
    for (OptionId id = OPTION_SLURM + 1; !roster->slurm && id <= OPTION_SPLIT; id++)
        if (settings[id])
            return value_error(error, "%s: this needs --slurm", settings[id]->origin);
    if (!roster->slurm && section_number(given, OPTION_SLURM))
        return value_error(error, "--slurm: the folder's run went over ssh (leave it out)");
    if (!roster->slurm && !settings[OPTION_HOSTS] && roster->targets->len == 0)
        return value_error(error, "--remote-path: this needs --hosts or --slurm");
    if (settings[OPTION_SPLIT] && settings[OPTION_HOSTS])
        return value_error(error, "--split needs several nodes for one plan, and --hosts gives "
                                  "each its own (choose them by --partition or --constraint)");
    if (settings[OPTION_SPLIT] && section_number(given, OPTION_SPLIT) != roster->split)
        return value_error(error, "--split: a resumed run keeps its parts (leave it out)");
    return true;
}

static bool shapes_work(OptionId id) {
    return id == OPTION_EVENTS || id == OPTION_LABEL ||
           (run_options[id].scope != SCOPE_RUN && id != OPTION_TIMEOUT);
}

/* The driver must check this: a new host would accept any plan, and a finished one isn't asked. */
static bool check_same_work(const json_t *before, const json_t *now, GError **error) {
    const char *changed =
        g_str_equal(member_text(before, "suite_text"), member_text(now, "suite_text")) ? NULL
                                                                                       : "suite";
    for (OptionId id = 0; id < OPTION_TOTAL && !changed; id++) {
        const char *name = run_options[id].name;
        if (shapes_work(id) && !g_str_equal(member_text(json_object_get(before, "flags"), name),
                                            member_text(json_object_get(now, "flags"), name)))
            changed = name;
    }
    return !changed ||
           value_error(error,
                       "cannot resume with another plan: \"%s\" has changed (--resume -o DIR "
                       "alone takes the plan from the folder)",
                       changed);
}

bool roster_update(Roster *roster, const Request *request, const Section *given, GError **error) {
    if (!roster->request) {
        roster->request = json_incref(request->saved);
        roster->slurm = section_number(given, OPTION_SLURM) != 0;
        roster->split = (guint)section_number(given, OPTION_SPLIT);
    }
    const Setting *path = given->settings[OPTION_REMOTE_PATH];
    if (path) {
        g_free(roster->remote_path);
        roster->remote_path = g_strdup(path->text);
    }
    const Setting *limit = given->settings[OPTION_TIME_LIMIT];
    return check_same_work(roster->request, request->saved, error) &&
           check_engine(roster, given, error) &&
           (!limit || read_time_limit(roster, limit, error)) &&
           choose_targets(roster, given, error);
}

static const char *text_or_null(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

Roster *roster_read(const char *dir, GError **error) {
    g_autofree char *path = g_build_filename(dir, ROSTER_FILE, NULL);
    json_error_t problem;
    g_autoptr(json_t) saved = json_load_file(path, 0, &problem);
    const json_t *machines = json_object_get(saved, "machines");
    if (member_count(saved, "format") != ROSTER_FORMAT || json_array_size(machines) == 0) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s: %s", path,
                    saved ? "not a list of machines that this gcstress wrote" : problem.text);
        return NULL;
    }
    g_autoptr(Roster) roster = roster_new();
    roster->request = json_incref(json_object_get(saved, "request"));
    roster->slurm = json_is_true(json_object_get(saved, "slurm"));
    roster->remote_path = g_strdup(text_or_null(saved, "remote_path"));
    roster->time_limit = g_strdup(text_or_null(saved, "time_limit"));
    roster->split = (guint)member_count(saved, "split");
    for (size_t i = 0; i < json_array_size(machines); i++) {
        const json_t *machine = json_array_get(machines, i);
        const char *host = text_or_null(machine, "host");
        if (((host || !roster->slurm) && !hosts_check(host ?: "", error)) ||
            !choose_target(roster, host, text_or_null(machine, "partition"),
                           text_or_null(machine, "constraint"), error)) {
            g_prefix_error(error, "%s: ", path);
            return NULL;
        }
    }
    return g_steal_pointer(&roster);
}

bool roster_write(const Roster *roster, const char *dir, GError **error) {
    json_t *machines = json_array();
    for (guint i = 0; i < roster->targets->len; i++) {
        const Target *target = roster->targets->pdata[i];
        json_array_append_new(machines,
                              json_pack("{s:s*, s:s*, s:s*}", "host", target->host, "partition",
                                        target->partition, "constraint", target->constraint));
    }
    g_autoptr(json_t) saved = json_pack(
        "{s:i, s:o, s:b, s:s*, s:s*, s:i, s:O}", "format", ROSTER_FORMAT, "machines", machines,
        "slurm", roster->slurm, "remote_path", roster->remote_path, "time_limit",
        roster->time_limit, "split", (int)roster->split, "request", roster->request);
    g_autofree char *text = json_dumps(saved, JSON_INDENT(2));
    g_autofree char *path = g_build_filename(dir, ROSTER_FILE, NULL);
    return g_file_set_contents(path, text, -1, error);
}
