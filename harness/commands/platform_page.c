#include "harness/commands/platform_page.h"

#include "harness/base/answer.h"
#include "platforms/event_check.h"
#include "platforms/hardware/hardware.h"
#include "platforms/machine.h"
#include "platforms/noise.h"
#include "results/base/text.h"
#include "results/base/values.h"

#include <stdio.h>

static void print_row(const char *label, const char *text) {
    g_autofree char *printable = value_printable(text);
    printf("  %-23s %s\n", label, g_strdelimit(printable, "\n\t", ' '));
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* NULL for a member that has a value. */
static char *null_text(const json_t *object, const char *key) {
    const char *reason = text_of(json_object_get(object, "null_reasons"), key);
    return reason ? g_strdup_printf("n/a (%s)", reason) : NULL;
}

static bool print_heading(const json_t *report, const char *key, const char *heading) {
    g_autofree char *missing = null_text(report, key);
    printf("\n%s\n", heading);
    if (missing)
        printf("  %s\n", missing);
    return !missing;
}

static void print_machine(json_t *machine) {
    puts("Machine");
    const char *key;
    json_t *value;
    json_object_foreach(machine, key, value) {
        const char *reason = text_of(json_object_get(machine, "null_reasons"), key);
        if (json_is_object(value) || g_strcmp0(reason, MACHINE_ELSEWHERE) == 0)
            continue;
        g_autofree char *text = reason ? null_text(machine, key) : machine_value_text(key, value);
        g_autofree char *label =
            g_strndup(key, strlen(key) - (g_str_has_suffix(key, "_bytes") ? strlen("_bytes") : 0));
        print_row(g_strdelimit(label, "_", ' '), text);
    }
}

static void print_placement(const json_t *report, const topology *machine,
                            const placement *placed) {
    const char *pin = text_of(report, "pin");
    g_autofree char *heading =
        g_strdup_printf("Placement (--threads %.0f %s%s)", number_of(report, "threads"),
                        pin ? "--pin " : "--cpus", pin ? pin : "");
    if (print_heading(report, "placement", heading))
        puts("  thread   CPU  core  package  NUMA node");
    for (unsigned i = 0; placed->pinned && i < placed->threads; i++) {
        const topology_cpu *cpu = topology_find_cpu(machine, placed->cpus[i]);
        g_autofree char *node =
            cpu->node == TOPOLOGY_NO_NODE ? g_strdup("n/a") : g_strdup_printf("%u", cpu->node);
        printf("  %6u  %4u  %4u  %7u  %9s%s\n", i, cpu->number, cpu->core, cpu->package, node,
               cpu->efficiency_core ? "  efficiency core" : "");
    }
    if (placed->oversubscribed)
        puts("  Some threads share a CPU.");
}

static void print_counters(const json_t *report, const GPtrArray *checks) {
    if (!print_heading(report, "counters", "Counters") || !checks)
        return;
    g_autoptr(GString) counted = g_string_new(NULL);
    for (guint i = 0; i < checks->len; i++) {
        const event_check *check = checks->pdata[i];
        if (!check->reason)
            g_string_append_printf(counted, "%s%s", counted->len ? ", " : "", check->name);
    }
    if (counted->len)
        printf("  can count %s\n", counted->str);
    g_autofree char *problems = event_check_problems(checks);
    g_auto(GStrv) lines = g_strsplit(problems ? problems : "", "\n", -1);
    for (GStrv line = lines; *line; line++)
        printf("  %s\n", *line);
}

static void print_noise(const json_t *report) {
    if (!print_heading(report, "noise", "Scheduling noise"))
        return;
    const json_t *seen = json_object_get(report, "noise");
    printf("  In %.1f s an empty loop on CPU %.0f saw %.0f gaps over %d us and lost %.2f%% of its "
           "time. The longest was %.0f us.\n",
           number_of(seen, "duration_s"), number_of(seen, "cpu"), number_of(seen, "gaps"),
           NOISE_GAP_NS / 1000, 100 * number_of(seen, "lost_share"),
           number_of(seen, "longest_gap_us"));
}

static void print_energy(const json_t *report) {
    const json_t *energy = json_object_get(report, "energy");
    if (print_heading(report, "energy", "Energy"))
        printf("  It is read from %s. At rest, the packages and their DRAM draw %.1f W.\n",
               text_of(energy, "source"), number_of(energy, "idle_w"));
}

static void print_probes(const json_t *report) {
    const json_t *probes = json_object_get(report, "probes");
    if (!probes || !print_heading(report, "probes", "What it can do"))
        return;
    for (ProbeId id = 0; id < PROBE_COUNT; id++) {
        g_autofree char *text =
            null_text(probes, PROBE_KINDS[id].key) ?: hardware_figure_text(probes, id);
        printf("  %-31s %s\n", PROBE_KINDS[id].title, text);
    }
    puts("\n  working set  load, small pages  load, huge pages");
    const json_t *curve = json_object_get(probes, "latency_curve");
    for (size_t i = 0; i < json_array_size(curve); i++) {
        const json_t *point = json_array_get(curve, i);
        g_autofree char *size = value_format_size(member_count(point, "bytes"));
        g_autofree char *small = text_quantity(member_number(point, "small_pages_ns"), UNIT_NS);
        g_autofree char *huge = text_quantity(member_number(point, "huge_pages_ns"), UNIT_NS);
        printf("  %11s  %17s  %16s\n", size, small, huge);
    }
}

static void print_advice(const json_t *advice) {
    if (json_array_size(advice) > 0)
        puts("\nFor steadier numbers");
    for (size_t i = 0; i < json_array_size(advice); i++) {
        g_autofree char *text = value_printable(json_string_value(json_array_get(advice, i)));
        printf("  - %s\n", text);
    }
}

static void print_event_names(const json_t *events) {
    const char *pmu = NULL;
    puts("\nEvents (* counted by default)");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (g_strcmp0(pmu, text_of(event, "pmu")) != 0) {
            pmu = text_of(event, "pmu");
            printf("\nEvents of libpfm4's PMU %s\n", pmu);
        }
        g_autofree char *name =
            g_strconcat(text_of(event, "name"),
                        json_is_true(json_object_get(event, "default")) ? " *" : "", NULL);
        print_row(name, text_of(event, "help"));
    }
    if (!pmu)
        puts("\nlibpfm4 has no names for this CPU's events. Raw codes, such as r20d1, need none.");
}

void platform_print(const json_t *report, const topology *machine, const placement *placed,
                    const GPtrArray *checks) {
    print_machine(json_object_get(report, "machine"));
    print_placement(report, machine, placed);
    print_counters(report, checks);
    print_energy(report);
    print_noise(report);
    print_probes(report);
    print_advice(json_object_get(report, "advice"));
    if (json_object_get(report, "events"))
        print_event_names(json_object_get(report, "events"));
}
