#include "platforms/events.h"

#include "platforms/pmu.h"
#include "platforms/probes/counter_plan.h"
#include "platforms/probes/kernel_file.h"

#include <inttypes.h>

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id
#define READ_MISSES_CONFIG(cache)                                                                  \
    (PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_READ << 8 |                              \
     PERF_COUNT_HW_CACHE_RESULT_MISS << 16)
#define READ_MISSES(cache) PERF_TYPE_HW_CACHE, READ_MISSES_CONFIG(cache)

static const struct short_event {
    events_short_name about;
    uint32_t type;
    uint64_t config;
} short_events[] = {
    {{"cycles", "core clock cycles", true}, HARDWARE(CPU_CYCLES)},
    {{"instructions", "instructions retired", true}, HARDWARE(INSTRUCTIONS)},
    {{"llc-misses", "last-level cache misses", true}, READ_MISSES(LL)},
    {{"dtlb-misses", "loads that miss the data TLB", true}, READ_MISSES(DTLB)},
    {{"branch-misses", "mispredicted branches", true}, HARDWARE(BRANCH_MISSES)},
    {{"page-faults", "page faults, minor and major", true}, SOFTWARE(PAGE_FAULTS)},
    {{"context-switches", "times a thread left its CPU", true}, SOFTWARE(CONTEXT_SWITCHES)},
    {{"ref-cycles", "cycles at the nominal frequency", false}, HARDWARE(REF_CPU_CYCLES)},
    {{"branches", "branches retired", false}, HARDWARE(BRANCH_INSTRUCTIONS)},
    {{"l1d-misses", "loads that miss the L1 data cache", false}, READ_MISSES(L1D)},
    {{"itlb-misses", "fetches that miss the instruction TLB", false}, READ_MISSES(ITLB)},
    {{"minor-faults", "page faults served from memory", false}, SOFTWARE(PAGE_FAULTS_MIN)},
    {{"major-faults", "page faults that waited for a disk", false}, SOFTWARE(PAGE_FAULTS_MAJ)},
    {{"cpu-migrations", "moves to another CPU", false}, SOFTWARE(CPU_MIGRATIONS)},
    {{"task-clock", "nanoseconds on a CPU", false}, SOFTWARE(TASK_CLOCK)},
};

/* perf counts these in kernel mode, so it needs permission or gives 0. getrusage needs none. */
static const uint64_t usage_configs[COUNTER_USAGE_FIELDS] = {
    [COUNTER_USAGE_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS,
    [COUNTER_USAGE_MINOR_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS_MIN,
    [COUNTER_USAGE_MAJOR_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS_MAJ,
    [COUNTER_USAGE_SWITCHES] = PERF_COUNT_SW_CONTEXT_SWITCHES,
};

const events_short_name *events_short_name_at(size_t index) {
    return index < G_N_ELEMENTS(short_events) ? &short_events[index].about : NULL;
}

/* Demand loads that were filled from local or remote memory. Every Zen has this event, and the
 * kernel offers none for the last-level cache, which has a PMU of its own there. */
#define ZEN_FILLS_FROM_MEMORY 0x4843
enum { FIRST_ZEN_FAMILY = 0x17 };

typedef struct {
    const GArray *cores; /* of pmu_core */
    bool intel, zen;
    events_nearest *nearest;
    GHashTable *names; /* those in the plan, in lower case */
    GString *plan;
} planner;

#define usage_error(error, ...)                                                                    \
    (g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE, __VA_ARGS__), false)

/* A hardware event of kind 0 stands for every kind of core, until append_encodings() expands it. */
static bool is_for_cores(const counter_encoding *event) {
    return event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE ||
           event->type == PERF_TYPE_RAW;
}

static void append_encoding(GString *plan, counter_encoding event) {
    g_string_append_printf(plan, "@p%x.%" PRIx32 ".%" PRIx64 ".%" PRIx64 ".%x", event.kind,
                           event.type, event.config, event.config1, event.excluded);
}

static void append_for_every_kind(const planner *planning, counter_encoding event) {
    const GArray *cores = planning->cores;
    for (guint i = 0; i < MAX(cores->len, 1); i++) {
        counter_encoding own = event;
        own.kind = i + 1;
        if (cores->len > 1 && event.type == PERF_TYPE_RAW)
            own.type = g_array_index(cores, pmu_core, i).type;
        else if (cores->len > 1)
            own.config |= (uint64_t)g_array_index(cores, pmu_core, i).type << PERF_PMU_TYPE_SHIFT;
        append_encoding(planning->plan, own);
    }
}

static void append_encodings(const planner *planning, counter_encoding event) {
    if (event.kind == 0 && is_for_cores(&event)) {
        append_for_every_kind(planning, event);
        return;
    }
    bool software = event.type == PERF_TYPE_SOFTWARE;
    for (unsigned field = 0; software && field < COUNTER_USAGE_FIELDS; field++) {
        if (event.config == usage_configs[field]) {
            g_string_append_printf(planning->plan, "@u%x", field);
            return;
        }
    }
    /* Other such events occur in kernel mode. Include it: a refusal is better than a false 0. */
    bool clock = software && (event.config == PERF_COUNT_SW_TASK_CLOCK ||
                              event.config == PERF_COUNT_SW_CPU_CLOCK);
    if (event.kind == 0 && !clock)
        event.excluded = 0;
    append_encoding(planning->plan, event);
}

static bool append_event(planner *planning, const char *name, counter_encoding event,
                         GError **error) {
    if (strlen(name) > COUNTER_MAX_NAME)
        return usage_error(error, "\"%s\" is past the limit of %d characters", name,
                           COUNTER_MAX_NAME);
    if (!g_hash_table_add(planning->names, g_ascii_strdown(name, -1)))
        return true;
    if (g_hash_table_size(planning->names) > COUNTER_MAX_EVENTS)
        return usage_error(error, "the list is past the limit of %d events", COUNTER_MAX_EVENTS);
    g_string_append_printf(planning->plan, ",%s", name);
    append_encodings(planning, event);
    return true;
}

/* Cuts ":u", ":k" or ":uk" off a name, and returns what that excludes. */
static unsigned cut_modes(char *name) {
    static const struct {
        const char *suffix;
        unsigned excluded;
    } modes[] = {{":uk", 0},
                 {":ku", 0},
                 {":u:k", 0},
                 {":k:u", 0},
                 {":k", COUNTER_EXCLUDE_USER},
                 {":u", COUNTER_EXCLUDE_KERNEL}};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        if (g_str_has_suffix(name, modes[i].suffix)) {
            name[strlen(name) - strlen(modes[i].suffix)] = '\0';
            return modes[i].excluded;
        }
    }
    return COUNTER_EXCLUDE_KERNEL;
}

/* On Intel the kernel's "cache misses" is the architectural last-level event, which every model
 * has. On AMD and Arm it counts a nearer cache. */
static void choose_last_level_event(const planner *planning, counter_encoding *event) {
    if (planning->intel) {
        event->type = PERF_TYPE_HARDWARE;
        event->config = PERF_COUNT_HW_CACHE_MISSES;
    } else if (planning->zen) {
        event->type = PERF_TYPE_RAW;
        event->config = ZEN_FILLS_FROM_MEMORY;
    }
}

static bool encode_short_name(const planner *planning, const char *name, counter_encoding *event) {
    g_autofree char *bare = g_strdup(name);
    *event = (counter_encoding){.excluded = cut_modes(bare)};
    for (size_t i = 0; i < G_N_ELEMENTS(short_events); i++) {
        if (!g_str_equal(bare, short_events[i].about.name))
            continue;
        event->type = short_events[i].type;
        event->config = short_events[i].config;
        if (event->type == PERF_TYPE_HW_CACHE && event->config == READ_MISSES_CONFIG(LL))
            choose_last_level_event(planning, event);
        return true;
    }
    return false;
}

/* A raw code is r20d1 or 0x20d1 for every kind of core, or cpu_core/r20d1/ for one kind. */
static bool encode_raw_code(const planner *planning, const char *name, counter_encoding *event) {
    g_autofree char *bare = g_strdup(name);
    *event = (counter_encoding){.type = PERF_TYPE_RAW, .excluded = cut_modes(bare)};
    g_autoptr(GRegex) syntax =
        g_regex_new("^(?:(\\w+)/)?(?:r|r?0x)([0-9a-f]{1,16})(?(1)/?)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(syntax, bare, 0, &match))
        return false;
    g_autofree char *pmu = g_match_info_fetch(match, 1);
    g_autofree char *code = g_match_info_fetch(match, 2);
    event->config = g_ascii_strtoull(code, NULL, 16);
    for (guint i = 0; i < planning->cores->len; i++) {
        const pmu_core *core = &g_array_index(planning->cores, pmu_core, i);
        if (g_str_equal(core->name, pmu)) {
            event->kind = i + 1;
            event->type = core->type;
        }
    }
    return *pmu == '\0' || event->kind != 0;
}

/* Returns NULL or an error message. A model-specific event applies to one kind of core only. */
static const char *encode_library_name(const planner *planning, const char *name,
                                       counter_encoding *event) {
    struct perf_event_attr attributes;
    const char *problem = strchr(name, '@') ? "event not found" : pmu_encode(name, &attributes);
    if (problem)
        return problem;
    if (attributes.exclude_user && attributes.exclude_kernel)
        return "it counts neither user nor kernel mode";
    *event = (counter_encoding){
        .kind = attributes.type == PERF_TYPE_RAW,
        .type = attributes.type,
        .config = attributes.config,
        .config1 = attributes.config1,
        .excluded = (attributes.exclude_user ? COUNTER_EXCLUDE_USER : 0U) |
                    (attributes.exclude_kernel ? COUNTER_EXCLUDE_KERNEL : 0U),
    };
    for (guint i = 0; i < planning->cores->len; i++)
        if (g_array_index(planning->cores, pmu_core, i).type == attributes.type)
            event->kind = i + 1;
    return NULL;
}

static bool unknown_event(const planner *planning, const char *name, const char *problem,
                          GError **error) {
    g_autoptr(GArray) library = pmu_list_events();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(short_events); i++)
        g_ptr_array_add(names, (gpointer)short_events[i].about.name);
    g_ptr_array_add(names, "default");
    g_ptr_array_add(names, "none");
    for (guint i = 0; i < library->len; i++)
        g_ptr_array_add(names, g_array_index(library, pmu_event, i).name);
    g_ptr_array_add(names, NULL);
    const char *nearest = planning->nearest(name, (const char *const *)names->pdata);
    if (nearest && g_ascii_strcasecmp(nearest, name) != 0)
        return usage_error(error, "unknown event \"%s\" (did you mean %s?)", name, nearest);
    return usage_error(error,
                       "unknown event \"%s\": %s (`gcstress platform --events` lists the names; a "
                       "raw code looks like r20d1)",
                       name, problem);
}

static bool append_named(planner *planning, const char *name, GError **error) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *dashed = g_strdelimit(g_strdup(lower), "_", '-');
    counter_encoding event;
    if (encode_short_name(planning, dashed, &event)) {
        if (!is_for_cores(&event) && strchr(name, ':'))
            return usage_error(error, "\"%s\": only hardware events take :u or :k", name);
        return append_event(planning, dashed, event, error);
    }
    if (encode_raw_code(planning, lower, &event))
        return append_event(planning, lower, event, error);
    const char *problem = encode_library_name(planning, name, &event);
    return problem ? unknown_event(planning, name, problem, error)
                   : append_event(planning, name, event, error);
}

static bool append_item(planner *planning, const char *item, GError **error) {
    if (g_ascii_strcasecmp(item, "none") == 0)
        return usage_error(error, "\"none\" can't be combined with other events");
    if (g_ascii_strcasecmp(item, "default") != 0)
        return append_named(planning, item, error);
    for (size_t i = 0; i < G_N_ELEMENTS(short_events); i++)
        if (short_events[i].about.by_default &&
            !append_named(planning, short_events[i].about.name, error))
            return false;
    return true;
}

static GPtrArray *split_items(const char *list) {
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) words = g_strsplit_set(list, ",; \t\r\n", -1);
    for (GStrv word = words; *word; word++)
        if (**word)
            g_ptr_array_add(items, g_strdup(*word));
    return items;
}

bool events_list_names(const char *list, const char *name) {
    g_autoptr(GPtrArray) items = split_items(list);
    for (guint i = 0; i < items->len; i++)
        if (g_ascii_strcasecmp(items->pdata[i], name) == 0 ||
            g_ascii_strcasecmp(g_strdelimit(items->pdata[i], "_", '-'), name) == 0)
            return true;
    return false;
}

char *events_plan(const char *list, const char *root, events_nearest *nearest, GError **error) {
    g_autoptr(GPtrArray) items = split_items(list ? list : "default");
    if (items->len == 0) {
        g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                    "no event is named (try cycles,instructions or none)");
        return NULL;
    }
    if (items->len == 1 && g_ascii_strcasecmp(items->pdata[0], "none") == 0)
        return g_strdup("");

    g_autoptr(GArray) cores = pmu_list_cores(root);
    if (cores->len > COUNTER_MAX_KINDS) {
        g_set_error(error, PLATFORM_ERROR, PLATFORM_ERROR_USAGE,
                    "this CPU is past the limit of %d kinds of core (try none)", COUNTER_MAX_KINDS);
        return NULL;
    }
    char vendor[KERNEL_LINE_BYTES] = "";
    uint64_t family = 0;
    kernel_file_text(root, "/proc/cpuinfo", "vendor_id", vendor);
    kernel_file_number(root, "/proc/cpuinfo", "cpu family", 0, &family);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) plan = g_string_new(NULL);
    g_string_printf(plan, "%x", MAX(cores->len, 1));
    planner planning = {
        .cores = cores,
        .intel = g_str_equal(vendor, "GenuineIntel"),
        .zen = g_str_equal(vendor, "AuthenticAMD") && family >= FIRST_ZEN_FAMILY,
        .nearest = nearest,
        .names = names,
        .plan = plan,
    };
    for (guint i = 0; i < items->len; i++)
        if (!append_item(&planning, items->pdata[i], error))
            return NULL;
    return g_strdup(plan->str);
}
