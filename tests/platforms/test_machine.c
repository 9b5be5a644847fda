#include "platforms/advice.h"
#include "platforms/machine.h"
#include "platforms/probes/binding.h"
#include "platforms/probes/json_text.h"
#include "platforms/probes/readings.h"
#include "tests/seed.h"
#include "tests/support/fake_root.h"

#include <errno.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#define MIB (UINT64_C(1) << 20)
#define CPUS "/sys/devices/system/cpu"

static json_t *describe(const char *root) {
    g_autoptr(topology) machine = topology_load(NULL);
    return machine_describe(machine, root);
}

static void assert_fact(const char *root, const char *key, const char *expected) {
    json_auto_t *description = describe(root);
    g_autofree char *text = machine_value_text(key, json_object_get(description, key));
    assert_string_equal(text, expected);
}

static void write_governor(const char *root, const char *governor) {
    g_autoptr(topology) machine = topology_load(NULL);
    g_autofree char *path =
        g_strdup_printf(CPUS "/cpu%u/cpufreq/scaling_governor", topology_cpus(machine)->number);
    fake_root_write(root, path, governor);
}

static void a_laptop(void **root) {
    static const struct {
        const char *path, *contents, *key, *expected;
    } files[] = {
        {"/proc/sys/kernel/hostname", "caf\xe9\n", "host", "caf\xef\xbf\xbd"},
        {"/proc/sys/kernel/osrelease", "6.1.0-18-amd64\n", "kernel", "Linux 6.1.0-18-amd64"},
        {"/proc/sys/kernel/perf_event_paranoid", "-1\n", "perf_event_paranoid", "-1"},
        {"/proc/sys/kernel/nmi_watchdog", "1\n", "nmi_watchdog", "on"},
        {"/proc/meminfo", "MemTotal:       16252928 kB\n", "memory_bytes", "15.5 GiB"},
        {"/proc/cpuinfo", "flags\t\t: fpu vmx\n", "virtualisation", "none"},
        {"/proc/cpuinfo", "flags\t\t: fpu hypervisor\n", "virtualisation", "unnamed hypervisor"},
        {"/sys/class/dmi/id/sys_vendor", "VMware, Inc.\n", "virtualisation", "VMware, Inc."},
        {"/etc/os-release", "NAME=x\nPRETTY_NAME=\"Ubuntu 24.04\"\n", "os", "Ubuntu 24.04"},
        {CPUS "/cpufreq/boost", "1\n", "turbo", "on"},
        {CPUS "/intel_pstate/no_turbo", "1\n", "turbo", "off"},
        {"/sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never\n",
         "transparent_huge_pages", "madvise"},
        {"/.dockerenv", "", "container", "docker"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        fake_root_write(*root, files[i].path, files[i].contents);
        assert_fact(*root, files[i].key, files[i].expected);
    }
    write_governor(*root, "powersave\n");
    assert_fact(*root, "governor", "powersave");
    assert_fact(*root, "pmu", "none");
    fake_root_add_hybrid_pmus(*root);
    assert_fact(*root, "pmu", "cpu_core, cpu_atom");
}

static void every_null_has_a_reason(void **root) {
    json_auto_t *description = describe(*root);
    const json_t *reasons = json_object_get(description, "null_reasons");
    const char *key;
    json_t *value;
    json_object_foreach(description, key, value) {
        assert_int_equal(json_is_null(value), json_is_string(json_object_get(reasons, key)));
    }
    assert_non_null(json_object_get(reasons, "turbo"));
    assert_non_null(json_object_get(reasons, "cgroup_memory_limit"));
}

static void what_makes_another_machine(void **root) {
    fake_root_write(*root, "/proc/meminfo", "MemTotal: 8388608 kB\n");
    write_governor(*root, "powersave\n");
    json_auto_t *before = describe(*root);

    fake_root_write(*root, "/proc/meminfo", "MemTotal: 8388000 kB\n");
    fake_root_write(*root, "/proc/sys/kernel/perf_event_paranoid", "1\n");
    json_auto_t *rebooted = describe(*root);
    assert_null(machine_difference(before, rebooted));

    fake_root_write(*root, "/proc/meminfo", "MemTotal: 16777216 kB\n");
    write_governor(*root, "performance\n");
    json_auto_t *upgraded = describe(*root);
    g_autofree char *difference = machine_difference(before, upgraded);
    assert_string_equal(difference, "memory_bytes was 8 GiB and is now 16 GiB; "
                                    "governor was powersave and is now performance");
    g_autofree char *from_nothing = machine_difference(NULL, before);
    assert_non_null(from_nothing);
}

static void assert_available(const char *root, uint64_t expected_bytes) {
    uint64_t bytes;
    assert_true(reading_available_bytes_under(root, &bytes));
    assert_int_equal(bytes, expected_bytes);
}

static void cgroup_2_limits_come_from_ancestors_too(void **root) {
    fake_root_write(*root, "/proc/meminfo", "MemFree: 1 kB\nMemAvailable: 1048576 kB\n");
    fake_root_write(*root, "/proc/self/cgroup", "0::/jobs/a:b\n");
    fake_root_write(*root, "/sys/fs/cgroup/jobs/a:b/memory.max", "max\n");
    fake_root_write(*root, "/sys/fs/cgroup/jobs/a:b/cpu.max", "max 100000\n");
    assert_available(*root, 1024 * MIB);
    assert_fact(*root, "cgroup_memory_limit", "none");
    assert_fact(*root, "cgroup_cpu_limit", "none");

    fake_root_write(*root, "/sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
    fake_root_write(*root, "/sys/fs/cgroup/jobs/memory.max", "104857600\n");
    fake_root_write(*root, "/sys/fs/cgroup/jobs/memory.current", "94371840\n");
    fake_root_write(*root, "/sys/fs/cgroup/jobs/memory.stat",
                    "file 9\ninactive_file 20971520\nactive_file 10485760\n");
    assert_available(*root, 40 * MIB);
    assert_fact(*root, "cgroup_memory_limit", "100 MiB");
    assert_fact(*root, "cgroup_cpu_limit", "1.5 CPUs");
}

static void cgroup_1_limits_in_a_container(void **root) {
    fake_root_write(*root, "/proc/meminfo", "MemAvailable: 1048576 kB\n");
    fake_root_write(*root, "/proc/self/cgroup",
                    "0::/\n5:cpuset:/x\n4:memory:/docker/1\n3:cpuacct,cpu:/docker/1\n");
    fake_root_write(*root, "/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    fake_root_write(*root, "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    fake_root_write(*root, "/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_fact(*root, "cgroup_memory_limit", "none");
    assert_fact(*root, "cgroup_cpu_limit", "none");

    fake_root_write(*root, "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    fake_root_write(*root, "/sys/fs/cgroup/memory/memory.limit_in_bytes", "1048576\n");
    fake_root_write(*root, "/sys/fs/cgroup/memory/memory.usage_in_bytes", "2097152\n");
    assert_available(*root, 0);
    assert_fact(*root, "cgroup_cpu_limit", "1 CPU");
}

static void steal_counts_each_cpu_once(void **root) {
    g_autoptr(GString) stat = g_string_new("cpu  1 2 3 4 5 6 7 99999 9 10\n");
    for (unsigned cpu = 0; cpu < 2000; cpu++)
        g_string_append_printf(stat, "cpu%u 1 2 3 4 5 6 7 %u 9 10\n", cpu, cpu);
    fake_root_write(*root, "/proc/stat", g_string_append(stat, "intr 1 2 3 4 5 6 7 8 9\n")->str);
    uint64_t tick_ns = 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK), steal_ns;
    assert_true(reading_steal_ns_under(*root, NULL, 0, &steal_ns));
    assert_int_equal(steal_ns, 99999 * tick_ns);
    assert_true(reading_steal_ns_under(*root, (unsigned[]){1999, 1, 1999}, 3, &steal_ns));
    assert_int_equal(steal_ns, 2000 * tick_ns);
    assert_false(reading_steal_ns_under(*root, (unsigned[]){1, 2000}, 2, &steal_ns));
}

static void l2_is_shared_between_cores_not_siblings(void **root) {
    uint64_t bytes;
    assert_false(reading_l2_share_bytes_under(*root, 12, &bytes));
    fake_root_write(*root, CPUS "/cpu12/cache/index0/level", "1\n");
    fake_root_write(*root, CPUS "/cpu12/cache/index1/level", "2\n");
    fake_root_write(*root, CPUS "/cpu12/cache/index1/type", "Unified\n");
    fake_root_write(*root, CPUS "/cpu12/cache/index1/size", "2048K\n");
    fake_root_write(*root, CPUS "/cpu12/cache/index1/shared_cpu_list", "12-15\n");
    fake_root_write(*root, CPUS "/cpu12/topology/thread_siblings_list", "12\n");
    assert_true(reading_l2_share_bytes_under(*root, 12, &bytes));
    assert_int_equal(bytes, MIB / 2);
    fake_root_write(*root, CPUS "/cpu12/cache/index1/shared_cpu_list", "4,12\n");
    fake_root_write(*root, CPUS "/cpu12/topology/thread_siblings_list", "4,12\n");
    assert_true(reading_l2_share_bytes_under(*root, 12, &bytes));
    assert_int_equal(bytes, 2 * MIB);
}

static void rss_follows_touched_memory(void **root) {
    uint64_t before, during, after, peak;
    assert_true(reading_rss_bytes(&before));
    void *memory = mmap(NULL, 128 * MIB, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    assert_true(reading_rss_bytes(&during));
    munmap(memory, 128 * MIB);
    assert_true(reading_rss_bytes(&after));
    assert_true(reading_peak_rss_bytes(&peak));
    assert_in_range(during - before, 96 * MIB, 160 * MIB);
    assert_true(peak >= after + 96 * MIB);
}

/* Returns whether it was pinned there, and found itself among the threads. */
static gpointer pin_and_look(gpointer cpu) {
    pid_t ids[64];
    size_t count = reading_thread_ids(ids, G_N_ELEMENTS(ids)), found = 0;
    for (size_t i = 0; i < count; i++)
        found += ids[i] == gettid() || ids[i] == getpid();
    return GINT_TO_POINTER(found == 2 && reading_thread_ids(ids, 1) == 1 &&
                           binding_pin_thread(cpu, 1) && sched_getcpu() == *(int *)cpu);
}

static void a_thread_runs_where_it_is_pinned(void **root) {
    g_autoptr(topology) machine = topology_load(NULL);
    for (unsigned i = 0; i < topology_cpu_count(machine); i++) {
        unsigned cpu = topology_cpus(machine)[i].number;
        assert_non_null(g_thread_join(g_thread_new("pinned", pin_and_look, &cpu)));
    }
    for (unsigned cpu = BINDING_MAX_CPUS - 1; cpu <= BINDING_MAX_CPUS; cpu++) {
        assert_false(binding_pin_thread(&cpu, 1));
        assert_int_equal(errno, EINVAL);
    }
}

static void any_bytes_make_a_json_string(void **root) {
    static const char bytes[] =
        "a\"\\\n\x01\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xf0\xf4\xf5";
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    for (int round = 0; round < 50000; round++) {
        char text[6] = {0};
        for (int i = g_rand_int_range(random, 0, sizeof text) - 1; i >= 0; i--)
            text[i] = bytes[g_rand_int_range(random, 0, sizeof bytes - 1)];
        g_autofree char *written = NULL;
        size_t size;
        FILE *out = open_memstream(&written, &size);
        json_text_write(out, text);
        fclose(out);
        json_auto_t *value = json_loads(written, JSON_DECODE_ANY, NULL);
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        assert_non_null(value);
        assert_string_equal(json_string_value(value), valid);
    }
}

static uint64_t clock_with_gaps(void) {
    static uint64_t readings, now_ns = 5000;
    readings++;
    return now_ns += readings == 10 ? 3000000 : readings == 20 ? 50000 : 100;
}

static void noise_is_the_gaps_between_readings(void **root) {
    noise seen = noise_watch_clock(clock_with_gaps, 10000000);
    assert_int_equal(seen.duration_ns, 10000000);
    assert_int_equal(seen.gaps, 2);
    assert_int_equal(seen.lost_ns, 3050000);
    assert_int_equal(seen.longest_gap_ns, 3000000);
}

static void assert_advice(const char *machine, const noise *measured, const char *words) {
    g_autofree char *text = g_strdelimit(g_strdup(machine), "'", '"');
    json_auto_t *description = json_loads(text, 0, NULL);
    assert_non_null(description);
    g_autoptr(GPtrArray) advice = advice_for_machine(description, measured);
    assert_int_equal(advice->len, words != NULL);
    if (words)
        assert_non_null(strstr(advice->pdata[0], words));
}

static void advice_fits_the_machine(void **root) {
    const noise quiet = {1000000000, 250, 3000000, 40000};
    assert_advice("{'governor':'performance','turbo':false,'smt':false,'virtualisation':'none',"
                  "'cgroup_cpu_limit':'none','numa_balancing':true,'numa_nodes':1,"
                  "'nmi_watchdog':true,'pmu':'none','transparent_huge_pages':'madvise'}",
                  &quiet, NULL);
    assert_advice("{'governor':null,'turbo':null}", NULL, NULL);
    assert_advice("{'governor':'performance, powersave'}", NULL, "cpupower");
    assert_advice("{'turbo':true}", NULL, "no_turbo");
    assert_advice("{'smt':true}", NULL, "smt/control");
    assert_advice("{'virtualisation':'KVM'}", NULL, "bare metal");
    assert_advice("{'cgroup_cpu_limit':'2 CPUs'}", NULL, "--cpuset-cpus");
    assert_advice("{'core_kinds':'6 performance + 8 efficiency'}", NULL, "--pin pcores");
    assert_advice("{'numa_balancing':true,'numa_nodes':2}", NULL, "numa_balancing=0");
    assert_advice("{'nmi_watchdog':true,'pmu':'cpu'}", NULL, "nmi_watchdog=0");
    assert_advice("{'transparent_huge_pages':'always'}", NULL, "madvise");
    assert_advice("{}", &(noise){1000000000, 1, 4000000, 4000000}, "4.0 ms");
    assert_advice("{}", &(noise){1000000000, 900, 90000000, 100000}, "9.0%");
}

static void huge_pages_are_transparent_or_reserved(void **root) {
    uint64_t bytes;
    assert_false(reading_huge_page_bytes(*root, &bytes));
    fake_root_write(*root, "/smaps_rollup",
                    "Rss:   9000 kB\nAnonHugePages:   4096 kB\nShmemPmdMapped:  2048 kB\n"
                    "FilePmdMapped:  2048 kB\nShared_Hugetlb:  0 kB\nPrivate_Hugetlb: 8192 kB\n");
    assert_true(reading_huge_page_bytes(*root, &bytes));
    assert_int_equal(bytes, 14 * MIB);
}

static void an_arm_cpu_is_named_by_its_numbers(void **root) {
    fake_root_write(*root, "/proc/cpuinfo", "CPU implementer\t: 0x41\nCPU part\t: 0xd4f\n");
    assert_fact(*root, "cpu", "Arm Neoverse V2");
    fake_root_write(*root, "/proc/cpuinfo", "CPU implementer\t: 0x42\nCPU part\t: 0xd4f\n");
    assert_fact(*root, "cpu", "Arm implementer 0x42, part 0xd4f");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_root_test(a_laptop),
        fake_root_test(every_null_has_a_reason),
        fake_root_test(what_makes_another_machine),
        fake_root_test(cgroup_2_limits_come_from_ancestors_too),
        fake_root_test(cgroup_1_limits_in_a_container),
        fake_root_test(steal_counts_each_cpu_once),
        fake_root_test(l2_is_shared_between_cores_not_siblings),
        fake_root_test(rss_follows_touched_memory),
        fake_root_test(huge_pages_are_transparent_or_reserved),
        fake_root_test(an_arm_cpu_is_named_by_its_numbers),
        fake_root_test(a_thread_runs_where_it_is_pinned),
        fake_root_test(any_bytes_make_a_json_string),
        fake_root_test(noise_is_the_gaps_between_readings),
        fake_root_test(advice_fits_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
