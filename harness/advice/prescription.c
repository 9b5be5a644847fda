#include "harness/advice/prescription.h"

#include "results/base/text.h"
#include "results/import/diagnosis/causes.h"
#include "results/import/diagnosis/remedies.h"

#include <string.h>

static const char *without_jvm(const char *name) {
    return name + (g_str_has_prefix(name, "jvm-") ? strlen("jvm-") : 0);
}

/* Compares two collectors without their options and variants, as in "zgc-generational". */
static bool is_named(const char *text, const char *name) {
    size_t length = strcspn(text = without_jvm(text), ":-");
    return length == strcspn(name = without_jvm(name), ":-") && strncmp(text, name, length) == 0;
}

static const char *text_of(const json_t *finding, const char *key) {
    return json_string_value(json_object_get(finding, key)) ?: "";
}

static const json_t *find(const Trace *trace, const char *id) {
    for (size_t i = 0; i < json_array_size(trace->findings); i++)
        if (g_str_equal(text_of(json_array_get(trace->findings, i), "id"), id))
            return json_array_get(trace->findings, i);
    return NULL;
}

/* Returns the longest pause, or with `unforced` the longest that no finding's flag would remove. */
static double longest_s(const Trace *trace, bool unforced) {
    gint64 longest_ns = 0;
    for (guint i = 0; trace->pauses && i < trace->pauses->len; i++) {
        const Pause *pause = &g_array_index(trace->pauses, Pause, i);
        if (pause->end_ns - pause->start_ns > longest_ns &&
            !(unforced && cause_is_forced(pause->cause)))
            longest_ns = pause->end_ns - pause->start_ns;
    }
    return (double)longest_ns / 1e9;
}

/* The log's own collector is the least change, and comes first unless its pauses are out of reach.
 * The shorter the goal is than those pauses, the more concurrent a collector it takes. */
int prescription_rank(const Trace *trace, double max_pause_s, const char *collector) {
    static const char *const ORDERS[][5] = {{"parallel", "g1", "serial", "shenandoah", "zgc"},
                                            {"g1", "shenandoah", "zgc", "parallel", "serial"},
                                            {"zgc", "shenandoah", "g1", "parallel", "serial"}};
    const double within_g1 = 4;
    double excess = longest_s(trace, true) / max_pause_s;
    bool room_may_do = find(trace, "heap-too-small") || find(trace, "concurrent-failure");
    if (trace->gc && (excess <= 1 || room_may_do) && is_named(collector, trace->gc))
        return 0;
    const char *const *order = ORDERS[(excess > 1) + (excess > within_g1)];
    int rank = 0;
    while (rank < (int)G_N_ELEMENTS(ORDERS[0]) && !is_named(collector, order[rank]))
        rank++;
    return rank + 1;
}

static void add_words(GString *flags, const char *words) {
    g_string_append_printf(flags, "%s%s", flags->len && *words ? " " : "", words);
}

char *prescription_flags(const Trace *trace, const char *collector, bool replayed) {
    static const char *const CARRIED[] = {"explicit-gc", "metaspace", "humongous"};
    GString *flags = g_string_new(NULL);
    bool is_g1 = g_str_equal(collector, "g1");
    if (replayed && find(trace, "premature-promotion") &&
        (g_str_equal(collector, "serial") || g_str_equal(collector, "parallel")))
        add_words(flags, "-XX:NewRatio=1 -XX:SurvivorRatio=4");
    if (replayed && is_g1 && find(trace, "concurrent-failure"))
        add_words(flags, "-XX:G1ReservePercent=20");
    for (size_t i = 0; !replayed && i < G_N_ELEMENTS(CARRIED); i++) {
        json_auto_t *finding = json_deep_copy(find(trace, CARRIED[i]));
        bool is_humongous = g_str_equal(CARRIED[i], "humongous");
        if (!finding || (is_humongous && !is_g1))
            continue;
        if (!is_humongous)
            remedy_put(finding, &(Setup){"hotspot-unified", collector, 0, NAN, NAN, NAN});
        add_words(flags, text_of(finding, "flags"));
    }
    return g_string_free(flags, FALSE);
}

/* A remedy gives its heap in megabytes. Returns 0 if it leaves the heap as it is. */
static double heap_bytes_of(const char *flags) {
    const char *flag = strstr(flags, "-Xmx");
    return flag ? g_ascii_strtod(flag + strlen("-Xmx"), NULL) * (1 << 20) : 0;
}

char *prescription_lead(const Trace *trace, double max_pause_s, double max_heap_bytes) {
    const json_t *first = json_array_get(trace->findings, 0);
    if (!first)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s. ", text_of(first, "title"));
    g_autoptr(GString) flags = g_string_new(text_of(first, "flags"));
    if (max_pause_s * 1e3 < REMEDY_PAUSE_GOAL_MS)
        g_string_replace(flags, " " REMEDY_PAUSE_GOAL, "", 0);
    if (!flags->len || g_str_equal(text_of(first, "id"), "leak"))
        g_string_append(text, text_of(first, "advice"));
    else if (heap_bytes_of(flags->str) > max_heap_bytes)
        g_string_append_printf(text, "Its usual remedy, %s, is over --max-heap.", flags->str);
    else
        g_string_append_printf(text, "First try %s.", flags->str);
    double now_s = longest_s(trace, false), then_s = longest_s(trace, true);
    g_autofree char *now = text_quantity(now_s, UNIT_S), *then = text_quantity(then_s, UNIT_S);
    if (then_s < now_s && then_s > 0 && (find(trace, "explicit-gc") || find(trace, "metaspace")))
        g_string_append_printf(text,
                               " Without the forced collections, the log's longest pause is %s "
                               "rather than %s%s.",
                               then, now,
                               !isfinite(max_pause_s)  ? ""
                               : then_s <= max_pause_s ? ", which meets --max-pause"
                                                       : ", which is still over --max-pause");
    return g_string_free(text, FALSE);
}
