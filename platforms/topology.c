#include "platforms/topology.h"

#include "platforms/probes/binding.h"

#include <errno.h>
#include <unistd.h>

/* The favoured cores of a uniform CPU are up to a tenth faster than the rest, and hwloc calls them
 * another kind. A core that is this much slower than the fastest is a different design. */
#define EFFICIENCY_CORE_RATIO 0.8

struct topology {
    hwloc_topology_t hwloc;
    hwloc_bitmap_t efficiency_cpus;
    bool has_smt;
    unsigned core_count;
    GArray *cpus; /* of topology_cpu */
};

static topology *new_topology(void) {
    topology *machine = g_new0(topology, 1);
    if (hwloc_topology_init(&machine->hwloc) != 0)
        g_error("hwloc is out of memory");
    /* A kind of core is judged against the whole machine, whatever part of it we may use. */
    hwloc_topology_set_flags(machine->hwloc, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    machine->efficiency_cpus = hwloc_bitmap_alloc();
    machine->cpus = g_array_new(FALSE, FALSE, sizeof(topology_cpu));
    return machine;
}

void topology_free(topology *machine) {
    if (!machine)
        return;
    hwloc_topology_destroy(machine->hwloc);
    hwloc_bitmap_free(machine->efficiency_cpus);
    g_array_unref(machine->cpus);
    g_free(machine);
}

static const char *kind_info(hwloc_topology_t hwloc, unsigned kind, const char *name) {
    unsigned count = 0;
    struct hwloc_info_s *infos;
    hwloc_cpukinds_get_info(hwloc, kind, NULL, NULL, &count, &infos, 0);
    for (unsigned i = 0; i < count; i++)
        if (g_str_equal(infos[i].name, name))
            return infos[i].value;
    return NULL;
}

/* hwloc names small cores with types such as IntelAtom, IntelLowPower and AMDEfficiency. */
static bool is_small_core(const char *type) {
    return g_regex_match_simple("(Atom|LowPower|Efficiency)$", type, G_REGEX_RAW, 0);
}

static bool is_lesser_design(hwloc_topology_t hwloc, unsigned kind, unsigned other) {
    const char *type = kind_info(hwloc, kind, "CoreType");
    const char *other_type = kind_info(hwloc, other, "CoreType");
    if (type && other_type)
        return is_small_core(type) && !is_small_core(other_type);
    static const char *const measures[] = {"LinuxCapacity", "FrequencyMaxMHz"};
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        const char *speed = kind_info(hwloc, kind, measures[i]);
        const char *other_speed = kind_info(hwloc, other, measures[i]);
        if (speed && other_speed &&
            g_ascii_strtod(speed, NULL) < EFFICIENCY_CORE_RATIO * g_ascii_strtod(other_speed, NULL))
            return true;
    }
    return false;
}

static void find_efficiency_cpus(topology *machine) {
    unsigned kinds = (unsigned)MAX(hwloc_cpukinds_get_nr(machine->hwloc, 0), 0);
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    for (unsigned kind = 0; kind < kinds; kind++) {
        hwloc_cpukinds_get_info(machine->hwloc, kind, cpus, NULL, NULL, NULL, 0);
        for (unsigned other = 0; other < kinds; other++)
            if (is_lesser_design(machine->hwloc, kind, other))
                hwloc_bitmap_or(machine->efficiency_cpus, machine->efficiency_cpus, cpus);
    }
    hwloc_bitmap_free(cpus);
}

/* hwloc ignores the affinity mask unless it is told. */
static bool restrict_to_usable_cpus(hwloc_topology_t hwloc) {
    hwloc_bitmap_t usable = hwloc_bitmap_alloc_full();
    bool known = !hwloc_topology_is_thissystem(hwloc) ||
                 hwloc_get_cpubind(hwloc, usable, HWLOC_CPUBIND_THREAD) == 0;
    hwloc_bitmap_and(usable, usable, hwloc_topology_get_allowed_cpuset(hwloc));
    bool restricted = known && hwloc_topology_restrict(hwloc, usable, 0) == 0;
    hwloc_bitmap_free(usable);
    return restricted;
}

static unsigned speed_rank(hwloc_topology_t hwloc, hwloc_obj_t cpu) {
    int kind = hwloc_cpukinds_get_by_cpuset(hwloc, cpu->cpuset, 0);
    int efficiency = -1;
    if (kind >= 0)
        hwloc_cpukinds_get_info(hwloc, (unsigned)kind, NULL, &efficiency, NULL, NULL, 0);
    return efficiency < 0 ? 0 : (unsigned)(hwloc_cpukinds_get_nr(hwloc, 0) - 1 - kind);
}

static unsigned nearest_node(hwloc_obj_t cpu) {
    for (hwloc_obj_t above = cpu; above; above = above->parent)
        if (above->memory_first_child)
            return (unsigned)hwloc_bitmap_first(above->memory_first_child->nodeset);
    return TOPOLOGY_NO_NODE;
}

static hwloc_obj_t last_level_cache(hwloc_obj_t cpu) {
    hwloc_obj_t cache = NULL;
    for (hwloc_obj_t above = cpu; above; above = above->parent)
        if (hwloc_obj_type_is_dcache(above->type))
            cache = above;
    return cache;
}

/* Numbers objects in the order they are met: hwloc's own indices count those with no usable CPU. */
typedef struct {
    hwloc_obj_t last;
    unsigned count;
} numbering;

static unsigned number_object(numbering *seen, hwloc_obj_t object) {
    if (seen->count == 0 || object != seen->last)
        seen->count++;
    seen->last = object;
    return seen->count - 1;
}

static void list_cpus(topology *machine) {
    hwloc_topology_t hwloc = machine->hwloc;
    numbering cores = {0}, packages = {0}, caches = {0};
    unsigned sibling = 0;
    for (hwloc_obj_t unit = NULL; (unit = hwloc_get_next_obj_by_type(hwloc, HWLOC_OBJ_PU, unit));) {
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(hwloc, HWLOC_OBJ_CORE, unit);
        hwloc_obj_t package = hwloc_get_ancestor_obj_by_type(hwloc, HWLOC_OBJ_PACKAGE, unit);
        hwloc_obj_t cache = last_level_cache(unit);
        sibling = core && core == cores.last ? sibling + 1 : 0;
        topology_cpu cpu = {
            .number = unit->os_index,
            .core = number_object(&cores, core ? core : unit),
            .sibling = sibling,
            .package = number_object(&packages, package),
            .node = nearest_node(unit),
            .cache = number_object(&caches, cache),
            .cache_bytes = cache ? cache->attr->cache.size : 0,
            .efficiency_core = hwloc_bitmap_isset(machine->efficiency_cpus, unit->os_index),
            .speed_rank = speed_rank(hwloc, unit),
        };
        g_array_append_val(machine->cpus, cpu);
    }
    machine->core_count = cores.count;
}

static bool discover(topology *machine) {
    if (hwloc_topology_load(machine->hwloc) != 0)
        return false;
    int cores = hwloc_get_nbobjs_by_type(machine->hwloc, HWLOC_OBJ_CORE);
    machine->has_smt = cores > 0 && hwloc_get_nbobjs_by_type(machine->hwloc, HWLOC_OBJ_PU) > cores;
    find_efficiency_cpus(machine);
    if (!restrict_to_usable_cpus(machine->hwloc))
        return false;
    list_cpus(machine);
    return machine->cpus->len > 0;
}

topology *topology_load_xml(const char *path, GError **error) {
    if (access(path, R_OK) != 0) {
        g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(topology) machine = new_topology();
    if (hwloc_topology_set_xml(machine->hwloc, path) == 0 && discover(machine))
        return g_steal_pointer(&machine);
    g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                "%s is not a topology that hwloc " HWLOC_VERSION " can read (write one with "
                "`lstopo FILE.xml`; from hwloc 3, add `--export-xml-flags v2`)",
                path);
    return NULL;
}

/* Multiplies the arities, to check the size first: hwloc would try to build any machine. */
static double synthetic_cpu_count(const char *description) {
    g_autoptr(GRegex) arity =
        g_regex_new("\\([^)]*\\)|\\[[^]]*\\]|(?:^|[:\\s])(\\d\\w*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double count = 1;
    for (g_regex_match(arity, description, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        if (digits && *digits)
            count *= (double)g_ascii_strtoull(digits, NULL, 0);
    }
    return count;
}

topology *topology_load_synthetic(const char *description, GError **error) {
    if (synthetic_cpu_count(description) > BINDING_MAX_CPUS) {
        g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                    "\"%s\" is past the limit of %d CPUs", description, BINDING_MAX_CPUS);
        return NULL;
    }
    g_autoptr(topology) machine = new_topology();
    if (hwloc_topology_set_synthetic(machine->hwloc, description) == 0 && discover(machine))
        return g_steal_pointer(&machine);
    g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                "\"%s\" is not a synthetic topology (try \"pack:2 core:4 pu:2\")", description);
    return NULL;
}

/* These are in hwloc's order. We load them, since hwloc silently ignores a bad description. */
static const struct description_source {
    const char *variable;
    topology *(*load)(const char *value, GError **error);
} description_sources[] = {
    {"HWLOC_SYNTHETIC", topology_load_synthetic},
    {"HWLOC_XMLFILE", topology_load_xml},
};

static const struct description_source *description_in_environment(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(description_sources); i++) {
        const char *value = g_getenv(description_sources[i].variable);
        if (value && *value)
            return &description_sources[i];
    }
    return NULL;
}

topology *topology_load(GError **error) {
    const struct description_source *source = description_in_environment();
    if (source) {
        topology *described = source->load(g_getenv(source->variable), error);
        if (!described)
            g_prefix_error(error, "%s: ", source->variable);
        return described;
    }
    g_autoptr(topology) machine = new_topology();
    if (discover(machine))
        return g_steal_pointer(&machine);
    g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_SYSTEM,
                "hwloc could not read this machine's topology: %s", g_strerror(errno));
    return NULL;
}

bool topology_is_this_machine(const topology *machine) {
    return hwloc_topology_is_thissystem(machine->hwloc);
}

bool topology_require_this_machine(const topology *machine, GError **error) {
    if (topology_is_this_machine(machine))
        return true;
    const struct description_source *source = description_in_environment();
    g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                "the topology is not this machine's, so threads can't be pinned by it: unset %s",
                source ? source->variable : "the HWLOC_ environment variables");
    return false;
}

unsigned topology_core_count(const topology *machine) {
    return machine->core_count;
}

unsigned topology_cpu_count(const topology *machine) {
    return machine->cpus->len;
}

bool topology_has_smt(const topology *machine) {
    return machine->has_smt;
}

const topology_cpu *topology_cpus(const topology *machine) {
    return &g_array_index(machine->cpus, topology_cpu, 0);
}

const topology_cpu *topology_find_cpu(const topology *machine, unsigned number) {
    hwloc_obj_t unit = hwloc_get_pu_obj_by_os_index(machine->hwloc, number);
    return unit ? &topology_cpus(machine)[unit->logical_index] : NULL;
}

char *topology_cpu_list(const topology *machine) {
    hwloc_const_cpuset_t cpus = hwloc_topology_get_topology_cpuset(machine->hwloc);
    size_t size = (size_t)hwloc_bitmap_list_snprintf(NULL, 0, cpus) + 1;
    char *list = g_malloc(size);
    hwloc_bitmap_list_snprintf(list, size, cpus);
    return list;
}

hwloc_topology_t topology_hwloc(const topology *machine) {
    return machine->hwloc;
}
