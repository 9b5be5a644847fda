#include "platforms/machine.h"
#include "platforms/placement.h"
#include "tests/seed.h"

#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

#define NEHALEM "l2:4(size=256KiB) l1d:1(size=32KiB) core:1 pu:2"
#define CORE_I7_720QM "pack:1 [numa] l3:1(size=6MiB) " NEHALEM
#define DUAL_XEON_X5560 "pack:2 [numa] l3:1(size=8MiB) " NEHALEM "(indexes=2*8:1*2)"

static topology *synthetic(const char *description) {
    topology *machine = topology_load_synthetic(description, NULL);
    assert_non_null(machine);
    return machine;
}

/* Dumps of real machines, from hwloc's test suite. They are not ours to ship. */
static topology *dumped(const char *name) {
    const char *shared = g_getenv("GCSTRESS_SHARED");
    char *path = g_build_filename(shared ? shared : "../shared", "topologies", name, NULL);
    bool present = g_file_test(path, G_FILE_TEST_EXISTS);
    topology *machine = present ? topology_load_xml(path, NULL) : NULL;
    g_free(path);
    if (!present)
        skip();
    assert_non_null(machine);
    return machine;
}

static void append_numbers(GString *text, const char *label, const unsigned *numbers,
                           unsigned count) {
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "%s%u", i ? "," : label, numbers[i]);
}

/* "0,2 +4" for two mutators and a spare, with " shared" where oversubscribed. Frees `placed`. */
static void assert_placed(placement *placed, const char *expected) {
    g_autoptr(GString) text = g_string_new(placed->skip_reason);
    append_numbers(text, "", placed->cpus, placed->pinned ? placed->threads : 0);
    append_numbers(text, " +", placed->spare_cpus, placed->pinned ? placed->spares : 0);
    g_string_append(text, placed->oversubscribed ? " shared" : "");
    placement_free(placed);
    assert_string_equal(text->str, expected);
}

#define assert_policy(policy, threads, spares, expected)                                           \
    assert_placed(placement_by_policy(machine, policy, threads, spares), expected)

static void assert_nodes(const topology *machine, pin_policy policy, unsigned threads,
                         const char *expected) {
    g_autoptr(placement) placed = placement_by_policy(machine, policy, threads, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    append_numbers(text, "", placed->nodes, threads);
    assert_string_equal(text->str, expected);
}

static void assert_fact(const topology *machine, const char *key, const char *expected) {
    json_auto_t *description = machine_describe(machine, "");
    g_autofree char *text = machine_value_text(key, json_object_get(description, key));
    assert_string_equal(text, expected);
}

static void core_i7_720qm(void **state) {
    g_autoptr(topology) machine = synthetic(CORE_I7_720QM);
    assert_int_equal(topology_core_count(machine), 4);
    assert_int_equal(topology_cpu_count(machine), 8);
    assert_policy(PIN_CORES, 4, 0, "0,2,4,6");
    assert_policy(PIN_CORES, 10, 0, "0,2,4,6,1,3,5,7,0,2 shared");
    assert_policy(PIN_CORES, 3, 2, "0,2,4 +6,1");
    assert_policy(PIN_SMT, 4, 0, "0,1,2,3");
    assert_policy(PIN_SPREAD, 5, 0, "0,2,4,6,1");
    assert_policy(PIN_PCORES, 5, 0, "0,2,4,6,1");
    assert_policy(PIN_ECORES, 1, 0, "no efficiency cores are available");
    assert_policy(PIN_NONE, 8, 0, "");
    assert_policy(PIN_NONE, 9, 0, " shared");
    for (pin_policy policy = PIN_CORES; policy <= PIN_NONE; policy += PIN_NONE)
        assert_policy(policy, 7, 2,
                      "--gc-cpus asks for 2 spare CPUs, but with 7 threads only 1 is free");
    assert_fact(machine, "caches", "L1d 4 x 32 KiB, L2 4 x 256 KiB, L3 1 x 6 MiB");
}

static void dual_xeon_x5560(void **state) {
    g_autoptr(topology) machine = synthetic(DUAL_XEON_X5560);
    assert_policy(PIN_CORES, 10, 0, "0,1,2,3,4,5,6,7,8,9");
    assert_policy(PIN_SMT, 10, 0, "0,8,1,9,2,10,3,11,4,12");
    assert_policy(PIN_SPREAD, 10, 0, "0,4,1,5,2,6,3,7,8,12");
    assert_nodes(machine, PIN_CORES, 6, "0,0,0,0,1,1");
    assert_nodes(machine, PIN_SPREAD, 4, "0,1,0,1");
    assert_fact(machine, "numa_nodes", "2");
    assert_fact(machine, "host", "n/a");
    assert_false(topology_require_this_machine(machine, NULL));
}

static void hybrid_i7_1370p(void **state) {
    g_autoptr(topology) machine = dumped("intel-hybrid-i7-1370p.xml");
    assert_policy(PIN_CORES, 16, 0, "0,2,4,6,8,10,12,13,14,15,16,17,18,19,1,3");
    assert_policy(PIN_SPREAD, 8, 0, "0,2,4,6,8,10,12,13");
    assert_policy(PIN_SMT, 3, 0, "0,1,2");
    assert_policy(PIN_PCORES, 7, 1, "0,2,4,6,8,10,1 +3");
    assert_policy(PIN_ECORES, 9, 0, "12,13,14,15,16,17,18,19,12 shared");
    assert_fact(machine, "core_kinds", "6 performance + 8 efficiency");
    assert_fact(machine, "caches",
                "L1d 6 x 48 KiB + 8 x 32 KiB, L2 6 x 1.25 MiB + 2 x 2 MiB, L3 1 x 24 MiB");
}

static void dual_xeon_x5550(void **state) {
    g_autoptr(topology) machine = dumped("intel-2x-xeon-x5550.xml");
    assert_policy(PIN_SMT, 4, 0, "0,8,1,9");
    assert_policy(PIN_SPREAD, 4, 0, "0,4,1,5");
}

static void dual_epyc_7451(void **state) {
    g_autoptr(topology) machine = dumped("amd-2x-epyc-7451.xml");
    assert_policy(PIN_SPREAD, 10, 0, "0,24,6,30,12,36,18,42,3,27");
    assert_nodes(machine, PIN_SPREAD, 8, "0,4,1,5,2,6,3,7");
    assert_nodes(machine, PIN_CORES, 8, "0,0,0,0,0,0,1,1");
}

static void restricted_opteron(void **state) {
    g_autoptr(topology) machine = dumped("amd-opteron-cpuset-restricted.xml");
    assert_policy(PIN_CORES, 11, 0, "0,1,2,3,5,6,12,13,14,15,0 shared");
    assert_policy(PIN_SPREAD, 6, 0, "0,2,5,6,12,14");
    assert_int_equal(topology_find_cpu(machine, 0)->node, TOPOLOGY_NO_NODE);
    assert_null(topology_find_cpu(machine, 4));
}

/* Four cores, of which the last two are of a faster kind, and some may be disallowed. */
static topology *two_kinds(const char *info, const char *slow, const char *fast,
                           unsigned long allowed) {
    hwloc_topology_t hwloc;
    hwloc_topology_init(&hwloc);
    hwloc_topology_set_flags(hwloc, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_synthetic(hwloc, "pack:1 core:4 pu:1");
    hwloc_topology_load(hwloc);
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    for (int kind = 0; kind < 2; kind++) {
        struct hwloc_info_s fact = {(char *)info, (char *)(kind ? fast : slow)};
        hwloc_bitmap_from_ulong(cpus, kind ? 0xc : 0x3);
        assert_int_equal(hwloc_cpukinds_register(hwloc, cpus, kind, 1, &fact, 0), 0);
    }
    hwloc_bitmap_from_ulong(cpus, allowed);
    assert_int_equal(hwloc_topology_allow(hwloc, cpus, NULL, HWLOC_ALLOW_FLAG_CUSTOM), 0);
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    assert_int_equal(hwloc_topology_export_xml(hwloc, path, 0), 0);
    topology *machine = topology_load_xml(path, NULL);
    remove(path);
    hwloc_bitmap_free(cpus);
    hwloc_topology_destroy(hwloc);
    return machine;
}

static void favoured_cores_come_first_but_are_not_another_kind(void **state) {
    g_autoptr(topology) machine = two_kinds("FrequencyMaxMHz", "4900", "5300", 0xf);
    assert_policy(PIN_PCORES, 4, 0, "2,3,0,1");
    assert_policy(PIN_ECORES, 1, 0, "no efficiency cores are available");
}

static void little_cores_are_known_by_their_capacity(void **state) {
    g_autoptr(topology) machine = two_kinds("LinuxCapacity", "446", "1024", 0xf);
    assert_policy(PIN_CORES, 4, 0, "2,3,0,1");
    assert_policy(PIN_ECORES, 2, 0, "0,1");
}

static void efficiency_cores_stay_so_when_they_are_all_we_have(void **state) {
    g_autoptr(topology) machine = two_kinds("CoreType", "IntelAtom", "IntelCore", 0x3);
    assert_policy(PIN_ECORES, 2, 0, "0,1");
    assert_policy(PIN_PCORES, 1, 0, "no performance cores are available");
}

static void amd_names_its_efficiency_cores_too(void **state) {
    g_autoptr(topology) machine = two_kinds("CoreType", "AMDEfficiency", "AMDPerformance", 0xf);
    assert_policy(PIN_PCORES, 2, 0, "2,3");
    assert_policy(PIN_ECORES, 2, 0, "0,1");
}

static void every_policy_uses_each_cpu_once(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    for (int round = 0; round < 30; round++) {
        g_autofree char *description =
            g_strdup_printf("pack:%d numa:%d l3:%d core:%d pu:%d", g_rand_int_range(random, 1, 4),
                            g_rand_int_range(random, 1, 4), g_rand_int_range(random, 1, 3),
                            g_rand_int_range(random, 1, 5), g_rand_int_range(random, 1, 4));
        g_autoptr(topology) machine = synthetic(description);
        unsigned count = topology_cpu_count(machine);
        for (pin_policy policy = PIN_CORES; policy <= PIN_PCORES; policy++) {
            g_autoptr(placement) placed = placement_by_policy(machine, policy, count, 0);
            assert_int_equal(placed->threads, count);
            assert_false(placed->oversubscribed);
            for (unsigned i = 0; policy != PIN_SMT && i < topology_core_count(machine); i++)
                assert_int_equal(topology_find_cpu(machine, placed->cpus[i])->sibling, 0);
        }
    }
}

static void assert_list(const char *list, unsigned threads, unsigned spares, const char *expected) {
    g_autoptr(topology) machine = synthetic(CORE_I7_720QM);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) cpus = placement_parse_cpus(machine, list, &error);
    if (cpus)
        assert_placed(placement_by_list(machine, cpus, threads, spares), expected);
    else if (!strstr(error->message, expected))
        fail_msg("%s: %s", list, error->message);
}

static void cpu_lists(void **state) {
    assert_list("7,0-2", 5, 0, "7,0,1,2,7 shared");
    assert_list(" 1 - 3, 07;0 5,", 6, 0, "1,2,3,7,0,5");
    assert_list("0-7:3", 2, 1, "0,3 +6");
    assert_list("1,1,1,2", 2, 1, "1,1 +2 shared");
    assert_list("1,1", 1, 1, "--gc-cpus asks for 1 spare CPU, but with 1 thread only 0 are free");
    assert_list("0-999999999", 1, 0, "CPU 8 is not one that this process may use (0-7)");
    static const char *const bad[] = {"",      ",",   "3-1", "-1",   "1-",
                                      "0-3:0", "0x3", "1.5", "\xff", "4294967296"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_list(bad[i], 1, 0, "is not a list of CPUs");
}

static void the_affinity_mask_bounds_this_machine(void **state) {
    cpu_set_t inherited, one;
    if (sched_getaffinity(0, sizeof inherited, &inherited) != 0)
        skip();
    unsigned last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &inherited))
        last--;
    CPU_ZERO(&one);
    CPU_SET(last, &one);
    sched_setaffinity(0, sizeof one, &one);
    g_autoptr(topology) machine = topology_load(NULL);
    sched_setaffinity(0, sizeof inherited, &inherited);
    assert_true(topology_require_this_machine(machine, NULL));
    g_autofree char *expected = g_strdup_printf("%u,%u shared", last, last);
    assert_policy(PIN_SPREAD, 2, 0, expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(core_i7_720qm),
        cmocka_unit_test(dual_xeon_x5560),
        cmocka_unit_test(hybrid_i7_1370p),
        cmocka_unit_test(dual_xeon_x5550),
        cmocka_unit_test(dual_epyc_7451),
        cmocka_unit_test(restricted_opteron),
        cmocka_unit_test(favoured_cores_come_first_but_are_not_another_kind),
        cmocka_unit_test(little_cores_are_known_by_their_capacity),
        cmocka_unit_test(efficiency_cores_stay_so_when_they_are_all_we_have),
        cmocka_unit_test(amd_names_its_efficiency_cores_too),
        cmocka_unit_test(every_policy_uses_each_cpu_once),
        cmocka_unit_test(cpu_lists),
        cmocka_unit_test(the_affinity_mask_bounds_this_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
