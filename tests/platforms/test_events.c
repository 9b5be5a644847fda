#include "platforms/event_check.h"
#include "platforms/events.h"
#include "results/base/values.h"
#include "tests/support/fake_pmu.h"
#include "tests/support/fake_root.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

static void assert_plan(const char *root, const char *list, const char *expected) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = events_plan(list, root, value_nearest, &error);
    assert_string_equal(text ? text : error->message, expected);
    counter_plan plan;
    assert_true(counter_plan_parse(&plan, text));
}

static void assert_refused(const char *root, const char *list, const char *words) {
    g_autoptr(GError) error = NULL;
    assert_null(events_plan(list, root, value_nearest, &error));
    assert_true(g_error_matches(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE));
    if (!strstr(error->message, words))
        fail_msg("no \"%s\" in: %s", words, error->message);
}

/* libpfm4 chooses its PMU once in a process, so this program runs again: see main(). Returns the
 * plan or the error. */
static char *plan_on_forced_pmu(const char *pmu, const char *list) {
#ifndef __x86_64__
    skip();
#endif
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LIBPFM_FORCE_PMU", pmu, TRUE);
    char *arguments[] = {"/proc/self/exe", (char *)list, NULL}, *answer;
    assert_true(
        g_spawn_sync(NULL, arguments, environment, 0, NULL, NULL, &answer, NULL, NULL, NULL));
    return answer;
}

static void the_default_set(void **root) {
    fake_root_add_pmu(*root);
    fake_root_write(*root, "/proc/cpuinfo", "processor\t: 0\nvendor_id\t: GenuineIntel\n");
    assert_plan(*root, NULL,
                "1,cycles@p1.0.0.0.2,instructions@p1.0.1.0.2,llc-misses@p1.0.3.0.2,"
                "dtlb-misses@p1.3.10003.0.2,branch-misses@p1.0.5.0.2,page-faults@u0,"
                "context-switches@u3");
    assert_plan(*root, " None ", "");
}

static void llc_misses_are_never_those_of_a_nearer_cache(void **root) {
    fake_root_write(*root, "/proc/cpuinfo", "vendor_id\t: AuthenticAMD\n");
    assert_plan(*root, "llc-misses", "1,llc-misses@p1.3.10002.0.2");
}

static void lists_as_people_type_them(void **root) {
    assert_plan(*root, " Cycles ,, PAGE_FAULTS;cycles\r\n", "1,cycles@p1.0.0.0.2,page-faults@u0");
    assert_plan(*root, "R20D1 0x1c2:k cycles:uk",
                "1,r20d1@p1.4.20d1.0.2,0x1c2:k@p1.4.1c2.0.1,cycles:uk@p1.0.0.0.0");
}

static void kernel_events_never_exclude_the_kernel(void **root) {
    assert_plan(*root, "cpu-migrations,task-clock",
                "1,cpu-migrations@p0.1.4.0.0,task-clock@p0.1.1.0.2");
    assert_plan(*root, "perf::cs,perf::migrations", "1,perf::cs@u3,perf::migrations@p0.1.4.0.0");
}

static void a_hybrid_counts_on_each_kind(void **root) {
    fake_root_add_hybrid_pmus(*root);
    assert_plan(*root, "instructions", "2,instructions@p1.0.400000001.0.2@p2.0.a00000001.0.2");
    assert_plan(*root, "l1d-misses", "2,l1d-misses@p1.3.400010000.0.2@p2.3.a00010000.0.2");
    assert_plan(*root, "r2e", "2,r2e@p1.4.2e.0.2@p2.a.2e.0.2");
    assert_plan(*root, "cpu_atom/r2e/,cpu_core/r2e",
                "2,cpu_atom/r2e/@p2.a.2e.0.2,cpu_core/r2e@p1.4.2e.0.2");
    assert_refused(*root, "cpu_other/r2e/", "unknown event");
}

static counter_encoding encode(const char *pmu, const char *name) {
    g_autofree char *text = plan_on_forced_pmu(pmu, name);
    counter_plan plan;
    assert_true(counter_plan_parse(&plan, text));
    assert_string_equal(plan.events[0].name, name);
    assert_int_equal(plan.events[0].encoding_count, 1);
    return plan.events[0].encodings[0];
}

static void libpfm_names_are_encoded_for_the_model(void **root) {
    static const struct {
        const char *pmu;
        uint64_t code;
    } models[] = {{"nhm", 0x10cb}, {"skl", 0x20d1}, {"icx", 0x20d1}, {"spr", 0x20d1}};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        counter_encoding event = encode(models[i].pmu, "MEM_LOAD_RETIRED:L3_MISS");
        assert_int_equal(event.type, PERF_TYPE_RAW);
        assert_int_equal(event.kind, 1);
        assert_int_equal(event.config & 0xffff, models[i].code);
        assert_int_equal(event.excluded, COUNTER_EXCLUDE_KERNEL);
    }
    assert_int_equal(encode("nhm", "uops_retired:any:c=2").config >> 24, 2);
    assert_int_equal(encode("nhm", "UOPS_RETIRED:ANY:k").excluded, COUNTER_EXCLUDE_USER);
    assert_int_equal(encode("nhm", "OFFCORE_RESPONSE_0:DMND_DATA_RD:LOCAL_DRAM").config1, 0x4001);
}

static void zen_counts_fills_from_memory_for_llc_misses(void **root) {
    fake_root_write(*root, "/proc/cpuinfo", "vendor_id\t: AuthenticAMD\ncpu family\t: 25\n");
    assert_plan(*root, "llc-misses", "1,llc-misses@p1.4.4843.0.2");
    static const char *const names[][2] = {
        {"amd64_fam17h_zen2",
         "DATA_CACHE_REFILLS_FROM_SYSTEM:LS_MABRESP_LCL_DRAM:LS_MABRESP_RMT_DRAM"},
        {"amd64_fam19h_zen3", "DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM:MEM_IO_LCL:MEM_IO_RMT"},
        {"amd64_fam19h_zen4", "DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM:DRAM_IO_NEAR:DRAM_IO_FAR"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_int_equal(encode(names[i][0], names[i][1]).config & 0xffff, 0x4843);
}

static void bad_lists_say_what_would_work(void **root) {
    assert_refused(*root, "cycles,instrucions", "did you mean instructions?");
    g_autofree char *slip = plan_on_forced_pmu("nhm", "MEM_LOAD_RETIRED:L3_MIS");
    assert_non_null(strstr(slip, "did you mean MEM_LOAD_RETIRED:L3_MISS?"));
    assert_refused(*root, "zzz", "gcstress platform --events");
    assert_refused(*root, "r12345678123456789", "unknown event");
    assert_refused(*root, "a@u0", "unknown event");
    assert_refused(*root, "\xff\xfe", "unknown event");
    assert_refused(*root, "page-faults:k", "only hardware events");
    assert_refused(*root, "none,cycles", "can't be combined");
    assert_refused(*root, " , ", "no event is named");
    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 0; i <= COUNTER_MAX_EVENTS; i++)
        g_string_append_printf(many, "r%x,", i);
    assert_refused(*root, many->str, "limit of 32 events");
}

static bool cpu_ns_while_running(pid_t tid, uint64_t *cpu_ns) {
    fake_pmu_run(20 * 1000, 1);
    return fake_pmu_kernel.cpu_ns(tid, cpu_ns);
}

static void assert_problems(const char *root, const char *list, const char *expected) {
    counter_kernel kernel = fake_pmu_kernel;
    kernel.cpu_ns = cpu_ns_while_running;
    g_autofree char *plan = events_plan(list, root, value_nearest, NULL);
    g_autoptr(GPtrArray) checks = event_check_plan_on(&kernel, root, plan);
    event_check_excuse_defaults(checks, list);
    g_autofree char *problems = event_check_problems(checks);
    if (!g_pattern_match_simple(expected, problems ? problems : "(none)"))
        fail_msg("got: %s", problems ? problems : "(none)");
}

static void events_that_take_turns_are_no_problem(void **root) {
    fake_pmu_reset();
    fake_pmu.counters = 2;
    fake_root_add_pmu(*root);
    assert_problems(*root, "default", "(none)");
    assert_problems(*root, "none", "(none)");
}

static void a_default_event_that_the_cpu_lacks_is_no_problem(void **root) {
    fake_pmu_reset();
    fake_pmu.open_error = ENOENT;
    fake_pmu.refused_event = fake_pmu_rate(PERF_COUNT_HW_CACHE_LL);
    fake_root_add_pmu(*root);
    assert_problems(*root, "default,branches", "(none)");
    assert_problems(*root, "default,LLC_misses", "can't count llc-misses: *");
    fake_pmu.refused_event = 0;
    assert_problems(*root, "default", "can't count cycles, instructions, llc-misses*");
}

static void the_check_says_how_to_get_permission(void **root) {
    fake_pmu_reset();
    fake_pmu.open_error = EACCES;
    fake_root_add_pmu(*root);
    fake_root_write(*root, "/proc/sys/kernel/perf_event_paranoid", "4\n");
    assert_problems(*root, "cycles,cpu-migrations,page-faults,branches",
                    "can't count cycles, branches: no permission*paranoid=2` (it is 4)\n"
                    "can't count cpu-migrations: no permission*paranoid=1` (it is 4)");
    fake_root_write(*root, "/proc/sys/kernel/perf_event_paranoid", "-1\n");
    assert_problems(*root, "cycles", "*--cap-add PERFMON*");
}

static void the_check_does_not_blame_permissions_without_a_pmu(void **root) {
    fake_pmu_reset();
    fake_pmu.open_error = EACCES;
    assert_problems(*root, "cycles", "can't count cycles: this machine exposes no hardware PMU;*");
}

static void the_check_finds_a_pmu_that_is_full(void **root) {
    fake_pmu_reset();
    fake_pmu.held_counters = fake_pmu.counters;
    fake_root_add_pmu(*root);
    assert_problems(*root, "cycles", "*never had a counter free*nmi_watchdog=0*");
}

int main(int argc, char **argv) {
    if (argc == 2) {
        g_autoptr(GError) error = NULL;
        g_autofree char *plan = events_plan(argv[1], "/nonexistent", value_nearest, &error);
        return fputs(plan ? plan : error->message, stdout) < 0;
    }
    const struct CMUnitTest tests[] = {
        fake_root_test(the_default_set),
        fake_root_test(llc_misses_are_never_those_of_a_nearer_cache),
        fake_root_test(lists_as_people_type_them),
        fake_root_test(kernel_events_never_exclude_the_kernel),
        fake_root_test(a_hybrid_counts_on_each_kind),
        fake_root_test(libpfm_names_are_encoded_for_the_model),
        fake_root_test(zen_counts_fills_from_memory_for_llc_misses),
        fake_root_test(a_default_event_that_the_cpu_lacks_is_no_problem),
        fake_root_test(bad_lists_say_what_would_work),
        fake_root_test(events_that_take_turns_are_no_problem),
        fake_root_test(the_check_says_how_to_get_permission),
        fake_root_test(the_check_does_not_blame_permissions_without_a_pmu),
        fake_root_test(the_check_finds_a_pmu_that_is_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
