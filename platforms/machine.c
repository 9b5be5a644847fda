#include "platforms/machine.h"

#include "platforms/machine_facts.h"

/* The kernel keeps back a little more or less memory at each boot. */
enum { MEMORY_TOLERANCE_PERCENT = 2 };

typedef enum { FROM_TOPOLOGY, FROM_SYSTEM } fact_origin;
/* What a change in a fact means for trials that are to be compared. */
typedef enum { MUST_MATCH, MUST_BE_NEAR, MAY_CHANGE } fact_weight;

#define FACT(name) #name, fact_##name
#define UNREPORTED "the kernel does not report it"
#define NOT_IN_TOPOLOGY "the topology does not tell"

static const struct fact {
    const char *key;
    fact_reader *read;
    fact_origin origin;
    fact_weight weight;
    const char *null_reason;
} facts[] = {
    {FACT(host), FROM_SYSTEM, MUST_MATCH, UNREPORTED},
    {FACT(cpu), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(architecture), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(microcode), FROM_SYSTEM, MUST_MATCH, UNREPORTED},
    {FACT(packages), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(numa_nodes), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(cores), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(hardware_threads), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(cpus), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(smt), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(core_kinds), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(caches), FROM_TOPOLOGY, MUST_MATCH, NOT_IN_TOPOLOGY},
    {FACT(memory_bytes), FROM_SYSTEM, MUST_BE_NEAR, UNREPORTED},
    {FACT(governor), FROM_SYSTEM, MUST_MATCH, "the kernel does not control the frequency"},
    {FACT(turbo), FROM_SYSTEM, MUST_MATCH, "the kernel has no switch for it"},
    {FACT(transparent_huge_pages), FROM_SYSTEM, MUST_MATCH, UNREPORTED},
    {FACT(numa_balancing), FROM_SYSTEM, MUST_MATCH, UNREPORTED},
    {FACT(os), FROM_SYSTEM, MUST_MATCH, "/etc/os-release does not name it"},
    {FACT(kernel), FROM_SYSTEM, MUST_MATCH, UNREPORTED},
    {FACT(virtualisation), FROM_SYSTEM, MUST_MATCH, UNREPORTED},
    {FACT(container), FROM_SYSTEM, MUST_MATCH, UNREPORTED},
    {FACT(cgroup_cpu_limit), FROM_SYSTEM, MUST_MATCH, "the cgroup files are not mounted"},
    {FACT(cgroup_memory_limit), FROM_SYSTEM, MUST_MATCH, "the cgroup files are not mounted"},
    {FACT(pmu), FROM_SYSTEM, MAY_CHANGE, UNREPORTED},
    {FACT(perf_event_paranoid), FROM_SYSTEM, MAY_CHANGE, UNREPORTED},
    {FACT(nmi_watchdog), FROM_SYSTEM, MAY_CHANGE, UNREPORTED},
};

json_t *machine_describe(const topology *machine, const char *root) {
    const fact_source source = {machine, root};
    json_t *description = json_object(), *reasons = json_object();
    for (const struct fact *fact = facts; fact < facts + G_N_ELEMENTS(facts); fact++) {
        bool readable = fact->origin == FROM_TOPOLOGY || topology_is_this_machine(machine);
        json_t *value = readable ? fact->read(&source) : NULL;
        json_object_set_new(description, fact->key, value ? value : json_null());
        if (!value)
            json_object_set_new(reasons, fact->key,
                                json_string(readable ? fact->null_reason : MACHINE_ELSEWHERE));
    }
    json_object_set_new(description, "null_reasons", reasons);
    return description;
}

char *machine_value_text(const char *key, const json_t *value) {
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "on" : "off");
    if (!json_is_integer(value))
        return g_strdup("n/a");
    if (g_str_has_suffix(key, "_bytes"))
        return fact_format_bytes((uint64_t)json_integer_value(value));
    return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
}

static bool fact_agrees(const struct fact *fact, const json_t *before, const json_t *now) {
    if (fact->weight == MUST_BE_NEAR && json_is_integer(before) && json_is_integer(now)) {
        double change = json_number_value(now) - json_number_value(before);
        return ABS(change) * 100 <= json_number_value(now) * MEMORY_TOLERANCE_PERCENT;
    }
    return fact->weight == MAY_CHANGE ||
           json_equal(before ? before : json_null(), now ? now : json_null());
}

char *machine_difference(const json_t *before, const json_t *now) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const struct fact *fact = facts; fact < facts + G_N_ELEMENTS(facts); fact++) {
        const json_t *old_value = json_object_get(before, fact->key);
        const json_t *new_value = json_object_get(now, fact->key);
        if (fact_agrees(fact, old_value, new_value))
            continue;
        g_autofree char *was = machine_value_text(fact->key, old_value);
        g_autofree char *is = machine_value_text(fact->key, new_value);
        g_string_append_printf(text, "%s%s was %s and is now %s", text->len ? "; " : "", fact->key,
                               was, is);
    }
    return text->len ? g_strdup(text->str) : NULL;
}
