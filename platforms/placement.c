/* A policy is an order of CPUs. Mutators take them from the front, and spares the next ones. */
#include "platforms/placement.h"

#include "platforms/probes/binding.h"

const char *const pin_policy_names[PIN_POLICY_COUNT + 1] = {
    [PIN_CORES] = "cores",   [PIN_SMT] = "smt",       [PIN_SPREAD] = "spread",
    [PIN_PCORES] = "pcores", [PIN_ECORES] = "ecores", [PIN_NONE] = "none",
};

enum { SORT_KEYS = 4 };

typedef struct {
    const topology_cpu *cpu;
    unsigned keys[SORT_KEYS];
} candidate;

static int compare_keys(gconstpointer left, gconstpointer right) {
    const unsigned *a = ((const candidate *)left)->keys, *b = ((const candidate *)right)->keys;
    for (size_t i = 0; i < SORT_KEYS; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

typedef enum { BY_CACHE, BY_NODE, BY_PACKAGE } domain;

/* Reorders so that the domains take turns, each keeping its own order. Performance cores still come
 * before efficiency cores, and both before second hardware threads. */
static void take_turns(GArray *order, domain level) {
    g_autoptr(GHashTable) turns = g_hash_table_new(NULL, NULL);
    const topology_cpu *previous = NULL;
    for (guint i = 0; i < order->len; i++) {
        candidate *next = &g_array_index(order, candidate, i);
        const topology_cpu *cpu = next->cpu;
        if (previous && (cpu->sibling != previous->sibling ||
                         cpu->efficiency_core != previous->efficiency_core))
            g_hash_table_remove_all(turns);
        const unsigned domains[] = {
            [BY_CACHE] = cpu->cache, [BY_NODE] = cpu->node, [BY_PACKAGE] = cpu->package};
        gpointer key = GUINT_TO_POINTER(domains[level]);
        unsigned turn = GPOINTER_TO_UINT(g_hash_table_lookup(turns, key));
        g_hash_table_insert(turns, key, GUINT_TO_POINTER(turn + 1));
        *next = (candidate){cpu, {cpu->sibling, cpu->efficiency_core, turn}};
        previous = cpu;
    }
    g_array_sort(order, compare_keys);
}

/* g_array_sort() is stable, so ties stay in the order of the topology. */
static GArray *order_cpus(const topology *machine, pin_policy policy) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(candidate));
    for (unsigned i = 0; i < topology_cpu_count(machine); i++) {
        const topology_cpu *cpu = &topology_cpus(machine)[i];
        if (policy == (cpu->efficiency_core ? PIN_PCORES : PIN_ECORES))
            continue;
        unsigned round = policy == PIN_SMT ? 0 : cpu->sibling;
        candidate next = {cpu, {round, cpu->efficiency_core, cpu->package, cpu->speed_rank}};
        g_array_append_val(order, next);
    }
    g_array_sort(order, compare_keys);
    if (policy == PIN_SPREAD)
        for (domain level = BY_CACHE; level <= BY_PACKAGE; level++)
            take_turns(order, level);

    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (guint i = 0; i < order->len; i++)
        g_array_append_val(numbers, g_array_index(order, candidate, i).cpu->number);
    return numbers;
}

static placement *skipped(char *reason) {
    placement *placed = g_new0(placement, 1);
    placed->skip_reason = reason;
    return placed;
}

static placement *too_few_spares(unsigned threads, unsigned spares, unsigned left) {
    return skipped(
        g_strdup_printf("--gc-cpus asks for %u spare CPU%s, but with %u thread%s only %u "
                        "%s free",
                        spares, spares == 1 ? "" : "s", threads, threads == 1 ? "" : "s", left,
                        left == 1 ? "is" : "are"));
}

static placement *leave_unpinned(const topology *machine, unsigned threads, unsigned spares) {
    unsigned cpus = topology_cpu_count(machine);
    unsigned left = cpus - MIN(cpus, threads);
    if (spares > left)
        return too_few_spares(threads, spares, left);
    placement *placed = g_new0(placement, 1);
    *placed = (placement){.threads = threads, .spares = spares, .oversubscribed = threads > cpus};
    return placed;
}

placement *placement_by_list(const topology *machine, const GArray *cpus, unsigned threads,
                             unsigned spares) {
    g_autoptr(placement) placed = g_new0(placement, 1);
    *placed = (placement){
        .pinned = true,
        .threads = threads,
        .cpus = g_new(unsigned, threads),
        .nodes = g_new(unsigned, threads),
        .spare_cpus = g_new(unsigned, MIN(spares, cpus->len)),
    };
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < threads; i++) {
        unsigned cpu = g_array_index(cpus, unsigned, i % cpus->len);
        placed->cpus[i] = cpu;
        placed->nodes[i] = topology_find_cpu(machine, cpu)->node;
        placed->oversubscribed |= !g_hash_table_add(taken, GUINT_TO_POINTER(cpu));
    }
    for (guint i = threads; i < cpus->len && placed->spares < spares; i++) {
        unsigned cpu = g_array_index(cpus, unsigned, i);
        if (g_hash_table_add(taken, GUINT_TO_POINTER(cpu)))
            placed->spare_cpus[placed->spares++] = cpu;
    }
    if (placed->spares < spares)
        return too_few_spares(threads, spares, placed->spares);
    return g_steal_pointer(&placed);
}

placement *placement_by_policy(const topology *machine, pin_policy policy, unsigned threads,
                               unsigned spares) {
    if (policy == PIN_NONE)
        return leave_unpinned(machine, threads, spares);
    g_autoptr(GArray) cpus = order_cpus(machine, policy);
    if (cpus->len == 0)
        return skipped(g_strdup_printf("no %s cores are available",
                                       policy == PIN_ECORES ? "efficiency" : "performance"));
    return placement_by_list(machine, cpus, threads, spares);
}

void placement_free(placement *placed) {
    if (!placed)
        return;
    g_free(placed->skip_reason);
    g_free(placed->cpus);
    g_free(placed->nodes);
    g_free(placed->spare_cpus);
    g_free(placed);
}

typedef struct {
    guint64 first, last, stride;
} cpu_range;

static guint64 matched_number(const GMatchInfo *match, int group, guint64 otherwise) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits && *digits ? g_ascii_strtoull(digits, NULL, 10) : otherwise;
}

static bool parse_range(const char *text, cpu_range *range) {
    g_autoptr(GRegex) syntax =
        g_regex_new("^(\\d{1,9})(?:\\s*-\\s*(\\d{1,9})(?::(\\d{1,9}))?)?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(syntax, text, 0, &match))
        return false;
    range->first = matched_number(match, 1, 0);
    range->last = matched_number(match, 2, range->first);
    range->stride = matched_number(match, 3, 1);
    return range->first <= range->last && range->stride > 0;
}

static bool append_range(const topology *machine, cpu_range range, GArray *cpus, GError **error) {
    for (guint64 next = range.first; next <= range.last; next += range.stride) {
        unsigned cpu = (unsigned)next;
        if (!topology_find_cpu(machine, cpu)) {
            g_autofree char *usable = topology_cpu_list(machine);
            g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                        "CPU %u is not one that this process may use (%s)", cpu, usable);
            return false;
        }
        if (cpus->len == BINDING_MAX_CPUS) {
            g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                        "the list is past the limit of %d CPUs", BINDING_MAX_CPUS);
            return false;
        }
        g_array_append_val(cpus, cpu);
    }
    return true;
}

static GArray *not_a_cpu_list(const char *text, GError **error) {
    g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                "\"%s\" is not a list of CPUs (try 0,2,8-11 or 0-14:2)", text);
    return NULL;
}

GArray *placement_parse_cpus(const topology *machine, const char *text, GError **error) {
    g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(unsigned));
    /* Blanks separate too, except around a dash. */
    g_auto(GStrv) items =
        g_regex_split_simple("[,;]|(?<![-\\s])\\s+(?![-\\s])", text, G_REGEX_RAW, 0);
    for (GStrv item = items; *item; item++) {
        cpu_range range;
        if (*g_strstrip(*item) == '\0')
            continue;
        if (!parse_range(*item, &range))
            return not_a_cpu_list(text, error);
        if (!append_range(machine, range, cpus, error))
            return NULL;
    }
    return cpus->len > 0 ? g_steal_pointer(&cpus) : not_a_cpu_list(text, error);
}
