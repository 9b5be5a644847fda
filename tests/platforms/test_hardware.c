/* The parts of the probes that time nothing, and energy on a described /sys. The zones follow the
 * kernel's Documentation/power/powercap/powercap.rst. */
#include "platforms/hardware/hardware.h"
#include "platforms/hardware/loops.h"
#include "platforms/probes/energy.h"
#include "platforms/probes/turn.h"
#include "tests/support/checks.h"
#include "tests/support/fake_root.h"

#include <glib/gstdio.h>
#include <linux/perf_event.h>

#define ZONES "/sys/class/powercap/intel-rapl:"
#define PMU "/sys/bus/event_source/devices/power"
#define RANGE_UJ "262143328850"
#define MICROJOULE 1e-6

static int number_of(const topology_cpu *cpu) {
    return cpu ? (int)cpu->number : -1;
}

/* `expected` has the first CPU, and those in the same package, another package and another node. */
static void assert_chosen(const char *description, const char *expected) {
    g_autoptr(topology) machine = topology_load_synthetic(description, NULL);
    assert_non_null(machine);
    ProbeCpus cpus = hardware_choose_cpus(machine);
    g_autofree char *chosen =
        g_strdup_printf("%d %d %d %d", number_of(cpus.first), number_of(cpus.same_package),
                        number_of(cpus.other_package), number_of(cpus.other_node));
    assert_string_equal(chosen, expected);
}

static void the_probes_pair_cores_packages_and_nodes(void **state) {
    assert_chosen("pack:1 [numa] core:1 pu:1", "0 -1 -1 -1");
    assert_chosen("pack:1 [numa] core:1 pu:2", "0 -1 -1 -1");
    assert_chosen("pack:1 [numa] core:4 pu:2", "0 2 -1 -1");
    assert_chosen("pack:2 [numa] core:4 pu:2", "0 2 8 8");
    assert_chosen("pack:2 [numa] core:1 pu:1", "0 -1 1 1");
    assert_chosen("[numa] pack:2 core:2 pu:1", "0 1 2 -1");
    assert_chosen("pack:2 group:2 [numa] core:2 pu:1", "0 1 4 2");
}

static void the_links_make_one_cycle_through_every_line(void **state) {
    for (size_t lines = 2; lines <= 1 << 17; lines *= 2) {
        size_t bytes = lines * LINE_BYTES, steps = 0;
        g_autofree char *memory = g_malloc0(bytes);
        loop_link(memory, bytes);
        char *at = memory;
        do {
            at = *(char **)at;
            assert_in_range(at - memory, 0, bytes - LINE_BYTES);
            assert_int_equal((at - memory) % LINE_BYTES, 0);
        } while (++steps <= lines && at != memory);
        assert_int_equal(steps, lines);
    }
}

/* A prefetcher follows a stride that repeats, or fetches the lines nearby. */
static void the_links_have_no_pattern_to_prefetch(void **state) {
    enum { LINES = 1 << 16, BYTES = LINES * LINE_BYTES, PAGE_BYTES = 4096 };
    g_autofree char *memory = g_malloc0(BYTES);
    loop_link(memory, BYTES);
    unsigned guessable = 0;
    ptrdiff_t last_stride = 0;
    char *at = memory;
    for (unsigned step = 0; step < LINES; step++) {
        ptrdiff_t stride = *(char **)at - at;
        guessable += stride == last_stride || ABS(stride) < PAGE_BYTES;
        last_stride = stride;
        at += stride;
    }
    assert_in_range(guessable, 0, LINES / 100);
}

/* Energy */

/* The meter keeps the file open, so this writes it in place. */
static void set_counter(const char *root, const char *zone, const char *microjoules) {
    g_autofree char *path = g_strconcat(root, ZONES, zone, "/energy_uj", NULL);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "%s\n", microjoules);
    assert_int_equal(fclose(file), 0);
}

static void add_zone(const char *root, const char *zone, const char *name,
                     const char *microjoules) {
    g_autofree char *folder = g_strconcat(root, ZONES, zone, NULL);
    g_autofree char *line = g_strconcat(name, "\n", NULL);
    fake_root_write(folder, "/name", line);
    fake_root_write(folder, "/max_energy_range_uj", RANGE_UJ "\n");
    set_counter(root, zone, microjoules);
}

static void add_pmu(const char *root, unsigned type) {
    g_autofree char *line = g_strdup_printf("%u\n", type);
    fake_root_write(root, PMU "/type", line);
    fake_root_write(root, PMU "/cpumask", "0\n");
    fake_root_write(root, PMU "/events/energy-pkg", "event=0x00\n");
    fake_root_write(root, PMU "/events/energy-pkg.scale", "2.3283064365386962890625e-10\n");
}

static void start(energy_meter *meter, const char *root) {
    g_setenv(ENERGY_ROOT_VARIABLE, root, TRUE);
    energy_open(meter);
    energy_start(meter);
}

/* The meter refuses an interval that is too short, so this dates the start back. */
static void stop(energy_meter *meter) {
    meter->start_ns -= UINT64_C(1000000000);
    energy_stop(meter);
}

static void assert_unknown(energy_meter *meter, const char *reason) {
    assert_holds(meter->reason, reason);
    assert_true(isnan(energy_joules(meter, false)));
    assert_true(isnan(energy_joules(meter, true)));
    energy_close(meter);
}

static void packages_and_dram_are_summed_and_nothing_is_counted_twice(void **state) {
    static const struct {
        const char *zone, *name, *end_uj;
    } ALL[] = {{"0", "package-0", "11000000"}, {"0:0", "core", "8000000"},
               {"0:1", "dram", "3000000"},     {"1", "psys", "91000000"},
               {"2", "package-1", "21000000"}, {"2:0", "dram", "1500000"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ALL); i++)
        add_zone(*state, ALL[i].zone, ALL[i].name, "1000000");
    energy_meter meter;
    start(&meter, *state);
    for (size_t i = 0; i < G_N_ELEMENTS(ALL); i++)
        set_counter(*state, ALL[i].zone, ALL[i].end_uj);
    stop(&meter);
    assert_string_equal(meter.source, "powercap");
    assert_near(energy_joules(&meter, false), 30, MICROJOULE);
    assert_near(energy_joules(&meter, true), 2.5, MICROJOULE);

    char text[512] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    energy_write_json(out, &meter);
    assert_int_equal(fclose(out), 0);
    assert_string_equal(g_strdelimit(text, "\"", '\''),
                        "[{'package':0,'domain':'package','energy_j':10.000000},"
                        "{'package':0,'domain':'dram','energy_j':2.000000},"
                        "{'package':1,'domain':'package','energy_j':20.000000},"
                        "{'package':1,'domain':'dram','energy_j':0.500000}]");
    energy_close(&meter);
}

static void every_wrap_between_polls_is_counted(void **state) {
    add_zone(*state, "0", "package-0", "262142328850"); /* one joule before the wrap */
    energy_meter meter;
    start(&meter, *state);
    set_counter(*state, "0", "5000000");
    energy_poll(&meter);
    assert_near(energy_joules(&meter, false), 6, MICROJOULE);
    set_counter(*state, "0", "2000000");
    stop(&meter);
    assert_near(energy_joules(&meter, false), 3 + 262143.328850, MICROJOULE);
    energy_close(&meter);
}

static void dram_that_stands_still_is_unknown_alone(void **state) {
    add_zone(*state, "0", "package-0", "0");
    add_zone(*state, "0:0", "dram", "0");
    energy_meter meter;
    start(&meter, *state);
    set_counter(*state, "0", "4000000");
    stop(&meter);
    assert_near(energy_joules(&meter, false), 4, MICROJOULE);
    assert_true(isnan(energy_joules(&meter, true)));
    energy_close(&meter);
}

static void absent_counters_are_unknown(void **state) {
    energy_meter meter;
    start(&meter, *state);
    stop(&meter);
    assert_unknown(&meter, "no RAPL counters");
}

/* Root may open a file of any mode, so a missing file stands for a forbidden one. */
static void one_counter_that_does_not_open_leaves_no_partial_sum(void **state) {
    add_zone(*state, "0", "package-0", "0");
    add_zone(*state, "1", "package-1", "0");
    g_autofree char *path = g_strconcat(*state, ZONES "1/energy_uj", NULL);
    assert_int_equal(g_remove(path), 0);
    energy_meter meter;
    start(&meter, *state);
    set_counter(*state, "0", "4000000");
    stop(&meter);
    assert_unknown(&meter, "sudo chmod a+r");
}

static void a_reading_that_fails_midway_spoils_the_interval(void **state) {
    add_zone(*state, "0", "package-0", "1000000");
    energy_meter meter;
    start(&meter, *state);
    set_counter(*state, "0", "");
    energy_poll(&meter);
    set_counter(*state, "0", "4000000");
    stop(&meter);
    assert_unknown(&meter, "could not be read");
}

static void counters_that_stand_still_are_not_zero_joules(void **state) {
    add_zone(*state, "0", "package-0", "1000000");
    energy_meter meter;
    start(&meter, *state);
    stop(&meter);
    assert_unknown(&meter, "stood still");
}

static void energy_is_not_measured_in_turns(void **state) {
    add_zone(*state, "0", "package-0", "0");
    g_setenv(TURN_STOPPED_VARIABLE, "0", TRUE);
    energy_meter meter;
    start(&meter, *state);
    g_unsetenv(TURN_STOPPED_VARIABLE);
    set_counter(*state, "0", "4000000");
    stop(&meter);
    assert_unknown(&meter, "--no-turns");
}

static void powercap_stands_in_for_a_pmu_that_does_not_open(void **state) {
    add_pmu(*state, G_MAXINT);
    energy_meter meter;
    start(&meter, *state);
    assert_unknown(&meter, "kernel.perf_event_paranoid=0");
    add_zone(*state, "0", "package-0", "0");
    start(&meter, *state);
    set_counter(*state, "0", "4000000");
    stop(&meter);
    assert_string_equal(meter.source, "powercap");
    assert_near(energy_joules(&meter, false), 4, MICROJOULE);
    energy_close(&meter);
}

/* The kernel's software clock stands for the RAPL event. Counting a whole CPU takes privileges. */
static void the_pmu_is_read_with_its_scale(void **state) {
    add_pmu(*state, PERF_TYPE_SOFTWARE);
    energy_meter meter;
    start(&meter, *state);
    if (meter.reason && strstr(meter.reason, "only root"))
        skip();
    stop(&meter);
    assert_string_equal(meter.source, "the power PMU");
    assert_int_equal(meter.count, 1);
    assert_near(energy_joules(&meter, false), ldexp((double)meter.domains[0].sum, -32), 1e-15);
    energy_close(&meter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_probes_pair_cores_packages_and_nodes),
        cmocka_unit_test(the_links_make_one_cycle_through_every_line),
        cmocka_unit_test(the_links_have_no_pattern_to_prefetch),
        fake_root_test(packages_and_dram_are_summed_and_nothing_is_counted_twice),
        fake_root_test(every_wrap_between_polls_is_counted),
        fake_root_test(dram_that_stands_still_is_unknown_alone),
        fake_root_test(absent_counters_are_unknown),
        fake_root_test(one_counter_that_does_not_open_leaves_no_partial_sum),
        fake_root_test(a_reading_that_fails_midway_spoils_the_interval),
        fake_root_test(counters_that_stand_still_are_not_zero_joules),
        fake_root_test(energy_is_not_measured_in_turns),
        fake_root_test(powercap_stands_in_for_a_pmu_that_does_not_open),
        fake_root_test(the_pmu_is_read_with_its_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
