#include "results/import/diagnosis/unchecked.h"

#define ONLY(fault) (1U << FAULT_##fault)

typedef struct {
    const Examination *found;
    json_t *list;
    unsigned settled; /* the faults that were found, are listed, or can't occur */
} Listing;

static void add(Listing *listing, unsigned faults, const char *reason, const char *flags) {
    json_auto_t *ids = json_array();
    for (Fault each = 0; each < FAULT_COUNT; each++)
        if ((faults & ~listing->settled & 1U << each) && !listing->found->symptoms[each].evidence)
            json_array_append_new(ids, json_string(FAULT_NAMES[each].id));
    listing->settled |= faults;
    if (json_array_size(ids))
        json_array_append_new(listing->list, json_pack("{s:O, s:s, s:s?}", "ids", ids, "reason",
                                                       reason, "flags", flags));
}

static bool has_causes(const JvmRun *run) {
    for (guint i = 0; i < run->pauses->len; i++)
        if (g_array_index(run->pauses, Pause, i).cause)
            return true;
    return false;
}

static void list_hotspot(Listing *listing, const JvmRun *run) {
    bool is_unified = g_str_equal(run->format->name, "hotspot-unified");
    const char *collector = run->collector ?: "g1";
    const char *details = is_unified ? "-Xlog:gc*" : "-XX:+PrintGCDetails";
    bool is_shenandoah = g_str_equal(collector, "shenandoah");
    bool is_concurrent = is_shenandoah || starts_with(collector, "zgc");
    listing->settled |= g_str_equal(collector, "g1") ? 0 : ONLY(HUMONGOUS);
    if (run->clock == LOG_CLOCK_NONE)
        add(listing, ONLY(HEAP_TOO_SMALL) | ONLY(PREMATURE_PROMOTION), "the log has no timestamps",
            is_unified ? "-Xlog:gc*::uptime,level,tags" : "-XX:+PrintGCTimeStamps");
    if (run->pauses_unknown)
        add(listing, ONLY(EXPLICIT_GC) | ONLY(METASPACE) | ONLY(HEAP_TOO_SMALL),
            "the log does not list the pauses", details);
    if (!has_causes(run) && !is_concurrent)
        add(listing, ONLY(EXPLICIT_GC) | ONLY(METASPACE) | ONLY(HUMONGOUS),
            "the log does not give the causes of pauses",
            is_unified ? details : "-XX:+PrintGCCause");
    if (!run->cpu_times->len)
        add(listing, ONLY(CPU_STARVED),
            is_concurrent ? "this collector does not log CPU times" : "the log has no CPU times",
            is_concurrent ? NULL : details);
    if (!run->stops->len)
        add(listing, ONLY(SLOW_SAFEPOINTS), "the log does not list safepoints",
            is_unified ? "-Xlog:safepoint" : "-XX:+PrintGCApplicationStoppedTime");
}

json_t *unchecked_list(const Examination *found) {
    const JvmRun *run = found->history.run;
    Listing listing = {found, json_array(), 0};
    if (starts_with(run->format->name, "hotspot"))
        list_hotspot(&listing, run);
    else if (g_str_equal(run->format->name, "jrockit"))
        add(&listing, ONLY(EXPLICIT_GC) | ONLY(CPU_STARVED) | ONLY(SLOW_SAFEPOINTS),
            "JRockit's causes, CPU times and safepoints are not read", NULL);
    else if (!run->cpu_times->len)
        add(&listing, ONLY(CPU_STARVED), "the log has no measured CPU times", NULL);
    if (found->history.olds->len < GROWTH_LEAST_COLLECTIONS)
        add(&listing, ONLY(LEAK),
            "it takes four finished old collections to tell a leak from garbage, so "
            "log for longer",
            NULL);
    return listing.list;
}
