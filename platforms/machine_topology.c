#include "platforms/arm_names.h"
#include "platforms/machine_facts.h"
#include "platforms/probes/kernel_file.h"

json_t *fact_text(const char *text) {
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(text ? text : "", -1));
    return *valid ? json_string(valid) : NULL;
}

char *fact_format_bytes(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        amount /= 1024;
    return g_strdup_printf("%.4g %s", amount, units[unit]);
}

/* hwloc keeps each such fact on the package or on the machine, depending on its backend. */
static json_t *info_above_first_cpu(const fact_source *source, const char *name) {
    hwloc_obj_t object = hwloc_get_obj_by_type(topology_hwloc(source->cpus), HWLOC_OBJ_PU, 0);
    while (object && !hwloc_obj_get_info_by_name(object, name))
        object = object->parent;
    return object ? fact_text(hwloc_obj_get_info_by_name(object, name)) : NULL;
}

/* An Arm CPU's numbers come from the kernel, because hwloc 2.9 does not give them on AArch64. */
json_t *fact_cpu(const fact_source *source) {
    char implementer[KERNEL_LINE_BYTES], part[KERNEL_LINE_BYTES];
    if (!topology_is_this_machine(source->cpus) ||
        !kernel_file_text(source->root, "/proc/cpuinfo", "CPU implementer", implementer) ||
        !kernel_file_text(source->root, "/proc/cpuinfo", "CPU part", part))
        return info_above_first_cpu(source, "CPUModel");
    g_autofree char *name = arm_cpu_name(implementer, part);
    return fact_text(name);
}

json_t *fact_architecture(const fact_source *source) {
    /* For a synthetic topology hwloc fills in the architecture that it runs on. */
    hwloc_obj_t root = hwloc_get_root_obj(topology_hwloc(source->cpus));
    if (hwloc_obj_get_info_by_name(root, "SyntheticDescription"))
        return NULL;
    return info_above_first_cpu(source, "Architecture");
}

json_t *fact_packages(const fact_source *source) {
    const topology_cpu *last = &topology_cpus(source->cpus)[topology_cpu_count(source->cpus) - 1];
    return json_integer(last->package + 1);
}

json_t *fact_numa_nodes(const fact_source *source) {
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < topology_cpu_count(source->cpus); i++)
        g_hash_table_add(nodes, GUINT_TO_POINTER(topology_cpus(source->cpus)[i].node));
    g_hash_table_remove(nodes, GUINT_TO_POINTER(TOPOLOGY_NO_NODE));
    return g_hash_table_size(nodes) ? json_integer(g_hash_table_size(nodes)) : NULL;
}

json_t *fact_cores(const fact_source *source) {
    return json_integer(topology_core_count(source->cpus));
}

json_t *fact_hardware_threads(const fact_source *source) {
    return json_integer(topology_cpu_count(source->cpus));
}

json_t *fact_cpus(const fact_source *source) {
    g_autofree char *list = topology_cpu_list(source->cpus);
    return json_string(list);
}

json_t *fact_smt(const fact_source *source) {
    return json_boolean(topology_has_smt(source->cpus));
}

json_t *fact_core_kinds(const fact_source *source) {
    unsigned cores = topology_core_count(source->cpus), efficiency = 0;
    for (unsigned i = 0; i < topology_cpu_count(source->cpus); i++) {
        const topology_cpu *cpu = &topology_cpus(source->cpus)[i];
        efficiency += cpu->efficiency_core && cpu->sibling == 0;
    }
    if (efficiency == 0)
        return json_sprintf("%u alike", cores);
    return json_sprintf("%u performance + %u efficiency", cores - efficiency, efficiency);
}

/* Appends each run of equal caches, in the form "4 x 32 KiB". */
static void append_cache_level(GString *text, hwloc_topology_t hwloc, hwloc_obj_type_t type) {
    hwloc_obj_t first = hwloc_get_obj_by_type(hwloc, type, 0);
    for (hwloc_obj_t cache = first; cache;) {
        const struct hwloc_cache_attr_s *level = &cache->attr->cache;
        if (cache == first)
            g_string_append_printf(text, "%sL%u%s ", text->len ? ", " : "", level->depth,
                                   level->type == HWLOC_OBJ_CACHE_DATA ? "d" : "");
        else
            g_string_append(text, " + ");
        unsigned count = 0;
        for (; cache && cache->attr->cache.size == level->size; cache = cache->next_cousin)
            count++;
        g_autofree char *size = level->size ? fact_format_bytes(level->size) : NULL;
        g_string_append_printf(text, "%u x %s", count, size ? size : "unknown size");
    }
}

json_t *fact_caches(const fact_source *source) {
    static const hwloc_obj_type_t levels[] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE,
                                              HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L4CACHE};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        append_cache_level(text, topology_hwloc(source->cpus), levels[i]);
    return fact_text(text->str);
}
