#include "platforms/machine_facts.h"

#include "platforms/pmu.h"
#include "platforms/probes/cgroup.h"
#include "platforms/probes/kernel_file.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

/* What follows `key` in a file, or its first line for "". NULL where there is none. */
static char *read_text(const fact_source *source, const char *path, const char *key) {
    char text[KERNEL_LINE_BYTES];
    return kernel_file_text(source->root, path, key, text) ? g_strdup(text) : NULL;
}

static json_t *text_fact(const fact_source *source, const char *path, const char *key) {
    g_autofree char *text = read_text(source, path, key);
    return fact_text(text);
}

static json_t *switch_fact(const fact_source *source, const char *path) {
    uint64_t setting;
    return kernel_file_number(source->root, path, "", 0, &setting) ? json_boolean(setting) : NULL;
}

/* The first group of `pattern` in a file. */
static json_t *matched_fact(const fact_source *source, const char *path, const char *pattern) {
    g_autofree char *name = g_strconcat(source->root, path, NULL);
    g_autofree char *contents = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents(name, &contents, NULL, NULL) ||
        !g_regex_match(regex, contents, 0, &match))
        return NULL;
    g_autofree char *group = g_match_info_fetch(match, 1);
    return fact_text(group);
}

json_t *fact_host(const fact_source *source) {
    return text_fact(source, "/proc/sys/kernel/hostname", "");
}

json_t *fact_microcode(const fact_source *source) {
    return text_fact(source, "/proc/cpuinfo", "microcode");
}

json_t *fact_memory_bytes(const fact_source *source) {
    uint64_t kib;
    if (!kernel_file_number(source->root, "/proc/meminfo", "MemTotal", 0, &kib))
        return NULL;
    return json_integer((json_int_t)kib * 1024);
}

json_t *fact_governor(const fact_source *source) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) governors = g_string_new(NULL);
    for (unsigned i = 0; i < topology_cpu_count(source->cpus); i++) {
        g_autofree char *path = g_strdup_printf(CPU_FOLDER "/cpu%u/cpufreq/scaling_governor",
                                                topology_cpus(source->cpus)[i].number);
        g_autofree char *governor = read_text(source, path, "");
        if (governor && g_hash_table_add(seen, g_strdup(governor)))
            g_string_append_printf(governors, "%s%s", governors->len ? ", " : "", governor);
    }
    return fact_text(governors->str);
}

json_t *fact_turbo(const fact_source *source) {
    uint64_t off;
    if (kernel_file_number(source->root, CPU_FOLDER "/intel_pstate/no_turbo", "", 0, &off))
        return json_boolean(!off);
    return switch_fact(source, CPU_FOLDER "/cpufreq/boost");
}

json_t *fact_transparent_huge_pages(const fact_source *source) {
    return matched_fact(source, "/sys/kernel/mm/transparent_hugepage/enabled", "\\[(\\w+)\\]");
}

json_t *fact_numa_balancing(const fact_source *source) {
    return switch_fact(source, "/proc/sys/kernel/numa_balancing");
}

json_t *fact_os(const fact_source *source) {
    return matched_fact(source, "/etc/os-release", "^PRETTY_NAME=[\"']?(.*?)[\"']?$");
}

json_t *fact_kernel(const fact_source *source) {
    g_autofree char *release = read_text(source, "/proc/sys/kernel/osrelease", "");
    g_autofree char *kernel = release ? g_strconcat("Linux ", release, NULL) : NULL;
    return fact_text(kernel);
}

json_t *fact_virtualisation(const fact_source *source) {
    static const struct {
        const char *clock, *hypervisor;
    } clocks[] = {{"kvm-clock", "KVM"}, {"hyperv", "Hyper-V"}, {"xen", "Xen"}};
    g_autofree char *available =
        read_text(source, "/sys/devices/system/clocksource/clocksource0/available_clocksource", "");
    for (size_t i = 0; available && i < G_N_ELEMENTS(clocks); i++)
        if (strstr(available, clocks[i].clock))
            return json_string(clocks[i].hypervisor);

    /* Only x86 has these flags, and with them a way to tell bare metal. */
    g_autofree char *flags = read_text(source, "/proc/cpuinfo", "flags");
    if (!flags)
        return NULL;
    if (!g_regex_match_simple("\\bhypervisor\\b", flags, G_REGEX_RAW, 0))
        return json_string("none");
    json_t *vendor = text_fact(source, "/sys/class/dmi/id/sys_vendor", "");
    return vendor ? vendor : json_string("unnamed hypervisor");
}

json_t *fact_container(const fact_source *source) {
    static const struct {
        const char *path, *container;
    } marks[] = {{"/run/.containerenv", "podman"},
                 {"/.dockerenv", "docker"},
                 {"/.singularity.d", "apptainer"},
                 {"/run/secrets/kubernetes.io", "kubernetes"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autofree char *path = g_strconcat(source->root, marks[i].path, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return json_string(marks[i].container);
    }
    json_t *declared = text_fact(source, "/run/systemd/container", "");
    return declared ? declared : json_string("none");
}

json_t *fact_cgroup_cpu_limit(const fact_source *source) {
    uint64_t millicpus;
    if (!cgroup_read_cpu_limit(source->root, &millicpus))
        return NULL;
    if (millicpus == CGROUP_UNLIMITED)
        return json_string("none");
    return json_sprintf("%g CPU%s", (double)millicpus / 1000, millicpus == 1000 ? "" : "s");
}

json_t *fact_cgroup_memory_limit(const fact_source *source) {
    cgroup_memory memory;
    if (!cgroup_read_memory(source->root, &memory))
        return NULL;
    if (memory.limit_bytes == CGROUP_UNLIMITED)
        return json_string("none");
    g_autofree char *limit = fact_format_bytes(memory.limit_bytes);
    return json_string(limit);
}

json_t *fact_pmu(const fact_source *source) {
    g_autoptr(GArray) cores = pmu_list_cores(source->root);
    g_autoptr(GString) names = g_string_new(cores->len ? NULL : "none");
    for (guint i = 0; i < cores->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               g_array_index(cores, pmu_core, i).name);
    return fact_text(names->str);
}

json_t *fact_perf_event_paranoid(const fact_source *source) {
    g_autofree char *text = read_text(source, "/proc/sys/kernel/perf_event_paranoid", "");
    gint64 level;
    if (!text || !g_ascii_string_to_signed(text, 10, G_MININT, G_MAXINT, &level, NULL))
        return NULL;
    return json_integer(level);
}

json_t *fact_nmi_watchdog(const fact_source *source) {
    return switch_fact(source, "/proc/sys/kernel/nmi_watchdog");
}
