/* gcstress platform: gathers one JSON document, and prints it as it is or for people. */
#include "harness/commands/commands.h"

#include "harness/commands/platform_page.h"
#include "platforms/advice.h"
#include "platforms/event_check.h"
#include "platforms/events.h"
#include "platforms/hardware/hardware.h"
#include "platforms/hardware/idle_energy.h"
#include "platforms/machine.h"
#include "platforms/placement.h"
#include "platforms/pmu.h"
#include "results/base/values.h"

#include <stdio.h>

enum { NOISE_DURATION_NS = 1000 * 1000 * 1000 };

typedef struct {
    char *threads, *pin, *cpus;
    gboolean events, probe, json;
} PlatformOptions;

static void clear_options(PlatformOptions *options) {
    g_free(options->threads);
    g_free(options->pin);
    g_free(options->cpus);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlatformOptions, clear_options)

static bool parse_options(int argc, char **argv, PlatformOptions *options, GError **error) {
    const GOptionEntry entries[] = {
        {"threads", 0, 0, G_OPTION_ARG_STRING, &options->threads,
         "Threads to place: a number, cores (default) or all", "N"},
        {"pin", 0, 0, G_OPTION_ARG_STRING, &options->pin,
         "cores (default), smt, spread, pcores, ecores or none", "POLICY"},
        {"cpus", 0, 0, G_OPTION_ARG_STRING, &options->cpus,
         "Place threads on these CPUs instead, such as 0,2,8-11", "LIST"},
        {"events", 0, 0, G_OPTION_ARG_NONE, &options->events,
         "Also list the events that run's --events takes here", NULL},
        {"probe", 0, 0, G_OPTION_ARG_NONE, &options->probe,
         "Also measure the clock rate, latencies and bandwidths, in a few seconds", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Print JSON", NULL},
        {0},
    };
    g_auto(GStrv) operands = command_parse(
        argc, argv, NULL,
        "Describe this machine, show where threads would run, and say what to change "
        "for steadier numbers.\nNothing is changed.\n\n"
        "  gcstress platform --probe\n  gcstress platform --threads 8 --pin spread --json",
        entries, error);
    if (operands && options->pin && options->cpus)
        return value_error(error, "give --pin or --cpus, not both");
    return operands != NULL;
}

static bool parse_threads(const char *text, const topology *machine, unsigned *threads,
                          GError **error) {
    static const char *const names[] = {"cores", "all", NULL};
    g_autofree char *name = value_canonical_name(text);
    uint64_t count = 0;
    if (g_str_equal(name, "cores"))
        count = topology_core_count(machine);
    else if (g_str_equal(name, "all"))
        count = topology_cpu_count(machine);
    else if (value_nearest(name, names))
        value_unknown(error, "thread count", text, names);
    else if (!value_parse_count(text, 1, VALUE_MAX_THREADS, &count, error))
        count = 0;
    *threads = (unsigned)count;
    g_prefix_error(error, "--threads: ");
    return count > 0;
}

/* `pin` is left NULL where the CPUs were listed. */
static placement *place_threads(const PlatformOptions *options, const topology *machine,
                                unsigned *threads, const char **pin, GError **error) {
    if (!parse_threads(options->threads ? options->threads : "cores", machine, threads, error))
        return NULL;
    if (options->cpus) {
        g_autoptr(GArray) cpus = placement_parse_cpus(machine, options->cpus, error);
        g_prefix_error(error, "--cpus: ");
        if (cpus && !options->threads)
            *threads = cpus->len;
        return cpus ? placement_by_list(machine, cpus, *threads, 0) : NULL;
    }
    guint policy = PIN_CORES;
    if (options->pin &&
        !value_parse_choice(options->pin, "policy", pin_policy_names, &policy, error)) {
        g_prefix_error(error, "--pin: ");
        return NULL;
    }
    *pin = pin_policy_names[policy];
    return placement_by_policy(machine, (pin_policy)policy, *threads, 0);
}

static void set_null(json_t *report, const char *key, const char *reason) {
    json_object_set_new(report, key, json_null());
    json_object_set_new(json_object_get(report, "null_reasons"), key, json_string(reason));
}

static void add_placement(json_t *report, const placement *placed) {
    json_object_set_new(report, "oversubscribed", json_boolean(placed->oversubscribed));
    if (!placed->pinned) {
        const char *reason = placed->skip_reason ? placed->skip_reason : "threads are not pinned";
        set_null(report, "placement", reason);
        set_null(report, "placement_nodes", reason);
        return;
    }
    json_t *cpus = json_array(), *nodes = json_array();
    for (unsigned i = 0; i < placed->threads; i++) {
        json_array_append_new(cpus, json_integer(placed->cpus[i]));
        json_array_append_new(nodes, placed->nodes[i] == TOPOLOGY_NO_NODE
                                         ? json_null()
                                         : json_integer(placed->nodes[i]));
    }
    json_object_set_new(report, "placement", cpus);
    json_object_set_new(report, "placement_nodes", nodes);
}

static GPtrArray *check_short_names(bool all, GError **error) {
    g_autoptr(GString) list = g_string_new("default");
    const events_short_name *event;
    for (size_t i = 0; all && (event = events_short_name_at(i)); i++)
        g_string_append_printf(list, ",%s", event->name);
    g_autofree char *plan = events_plan(list->str, "", value_nearest, error);
    return plan ? event_check_plan(plan) : NULL;
}

static void add_counters(json_t *report, const GPtrArray *checks) {
    json_t *counters = json_array();
    for (guint i = 0; i < checks->len; i++) {
        const event_check *check = checks->pdata[i];
        json_array_append_new(counters, json_pack("{ss sb ss? ss?}", "name", check->name,
                                                  "available", !check->reason, "reason",
                                                  check->reason, "remedy", check->remedy));
    }
    json_object_set_new(report, "counters", counters);
}

static void add_event_names(json_t *report) {
    json_t *events = json_array();
    const events_short_name *own;
    for (size_t i = 0; (own = events_short_name_at(i)); i++)
        json_array_append_new(events, json_pack("{ss sn ss sb}", "name", own->name, "pmu", "help",
                                                own->help, "default", own->by_default));
    g_autoptr(GArray) library = pmu_list_events();
    for (guint i = 0; i < library->len; i++) {
        const pmu_event *event = &g_array_index(library, pmu_event, i);
        g_autofree char *help = g_utf8_make_valid(event->help ? event->help : "", -1);
        json_array_append_new(events, json_pack("{ss ss ss sb}", "name", event->name, "pmu",
                                                event->pmu, "help", help, "default", false));
    }
    json_object_set_new(report, "events", events);
}

static void add_advice(json_t *report, const noise *measured) {
    g_autoptr(GPtrArray) advice = advice_for_machine(json_object_get(report, "machine"), measured);
    json_t *list = json_array();
    for (guint i = 0; i < advice->len; i++)
        json_array_append_new(list, json_string(advice->pdata[i]));
    json_object_set_new(report, "advice", list);
}

static void add_noise(json_t *report, unsigned cpu) {
    g_autoptr(GError) error = NULL;
    noise measured;
    if (!noise_measure(cpu, NOISE_DURATION_NS, &measured, &error)) {
        set_null(report, "noise", error->message);
        add_advice(report, NULL);
        return;
    }
    json_object_set_new(report, "noise",
                        json_pack("{si sf sI sf sf}", "cpu", (int)cpu, "duration_s",
                                  (double)measured.duration_ns / 1e9, "gaps",
                                  (json_int_t)measured.gaps, "longest_gap_us",
                                  (double)measured.longest_gap_ns / 1e3, "lost_share",
                                  noise_lost_share(&measured)));
    add_advice(report, &measured);
}

static void add_energy(json_t *report, bool here) {
    const char *reason = MACHINE_ELSEWHERE;
    json_t *energy = here ? idle_energy_measure(&reason) : NULL;
    if (energy)
        json_object_set_new(report, "energy", energy);
    else
        set_null(report, "energy", reason);
}

int command_platform(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(PlatformOptions) options = {0};
    if (!parse_options(argc, argv, &options, &error))
        return command_fail(error);
    g_autoptr(topology) machine = topology_load(&error);
    if (!machine)
        return command_fail(error);
    unsigned threads;
    const char *pin = NULL;
    g_autoptr(placement) placed = place_threads(&options, machine, &threads, &pin, &error);
    if (!placed)
        return command_fail(error);
    bool here = topology_is_this_machine(machine);
    g_autoptr(GPtrArray) checks = here ? check_short_names(options.events, &error) : NULL;
    if (error)
        return command_fail(error);

    json_auto_t *report = json_pack("{so si ss? s{}}", "machine", machine_describe(machine, ""),
                                    "threads", (int)threads, "pin", pin, "null_reasons");
    if (!pin)
        set_null(report, "pin", "the CPUs were listed");
    add_placement(report, placed);
    if (checks) {
        add_counters(report, checks);
        add_noise(report, placed->pinned ? placed->cpus[0] : topology_cpus(machine)->number);
    } else {
        set_null(report, "counters", MACHINE_ELSEWHERE);
        set_null(report, "noise", MACHINE_ELSEWHERE);
        add_advice(report, NULL);
    }
    add_energy(report, here);
    if (options.probe && here)
        json_object_set_new(report, "probes", hardware_probe(machine));
    else if (options.probe)
        set_null(report, "probes", MACHINE_ELSEWHERE);
    if (options.events)
        add_event_names(report);

    if (options.json) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
        putchar('\n');
    } else {
        platform_print(report, machine, placed, checks);
    }
    return STATUS_OK;
}
