#include "results/analysis/event_meaning.h"

#include <string.h>

typedef enum { MAKER_INTEL, MAKER_AMD, MAKER_ARM, MAKER_COUNT } Maker;
static const char *const MAKER_NAMES[MAKER_COUNT] = {"Intel", "AMD", "Arm"};

/* What each short name is counted with, where that differs. */
static const struct {
    const char *event;
    const char *counts[MAKER_COUNT];
} MEANINGS[] = {
    {"llc-misses", {"all requests that miss", "loads filled from memory", "reads that miss"}},
    {"dtlb-misses", {"page walks for loads", "page walks for loads and stores", "L1 TLB refills"}},
    {"itlb-misses", {"page walks", "page walks", "L1 TLB refills"}},
    {"l1d-misses", {"lines replaced", "requests to the L2 cache", "L1 refills"}},
};

static const char *fact_of(const Folder *folder, const char *key) {
    const json_t *machine = json_object_get(folder->manifest, "machine");
    return json_string_value(json_object_get(machine, key)) ?: "";
}

static Maker maker_of(const Folder *folder) {
    if (g_str_equal(fact_of(folder, "architecture"), "aarch64"))
        return MAKER_ARM;
    return strstr(fact_of(folder, "cpu"), "AMD") ? MAKER_AMD : MAKER_INTEL;
}

const char *event_why_unlike(const Field *metric, const Folder *a, const Folder *b) {
    if (!metric_event(metric))
        return NULL;
    /* A mode such as ":k" does not change what is counted. */
    g_autofree char *event = g_strndup(metric->member, strcspn(metric->member, ".:"));
    if (!g_str_equal(fact_of(a, "cpu"), fact_of(b, "cpu")) &&
        g_regex_match_simple("^(\\w+/)?(r|r?0x)[0-9a-f]+/?$", event, G_REGEX_RAW, 0))
        return "a raw code may be another event on another model of CPU";
    Maker first = maker_of(a), second = maker_of(b);
    for (size_t i = 0; i < G_N_ELEMENTS(MEANINGS); i++) {
        const char *const *counts = MEANINGS[i].counts;
        if (!g_str_equal(MEANINGS[i].event, event) || g_str_equal(counts[first], counts[second]))
            continue;
        g_autofree char *reason =
            g_strdup_printf("%s counts %s on %s, but %s on %s", event, counts[first],
                            MAKER_NAMES[first], counts[second], MAKER_NAMES[second]);
        return g_intern_string(reason);
    }
    return NULL;
}
