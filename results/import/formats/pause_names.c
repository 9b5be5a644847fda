#include "results/import/formats/pause_names.h"

#include "results/import/parsing/parser.h"

const PauseName *pause_name_find(const char *name) {
    static const PauseName NAMES[] = {
        {"Young (Normal)", "minor", "g1", true, true},
        {"Young (Mixed)", "mixed", "g1", true, true},
        {"Young (Concurrent ", "minor", "g1", true, true},
        {"Young (Prepare Mixed)", "minor", "g1", true, true},
        {"Young (G1", "minor", "g1", true, true},
        {"Young", "minor", NULL, true, true},
        {"Full (G1", "full", "g1", true, true},
        {"Full", "full", NULL, true, true},
        {"Incremental GC", "minor", NULL, true, true},
        {"Mixed", "mixed", "g1", true, true},
        {"Initial Mark (", "minor", "g1", true, true},
        {"Initial Mark", "initial-mark", "cms", true, false},
        {"Remark", "remark", NULL, false, false},
        {"Cleanup", "cleanup", "g1", false, true},
        {"Mark Start (Major)", "mark-start", "zgc", false, false},
        {"Mark Start", "mark-start", "zgc", true, false},
        {"Mark End", "mark-end", "zgc", false, false},
        {"Relocate Start", "relocate-start", "zgc", false, false},
        {"Init Mark", "initial-mark", "shenandoah", true, false},
        {"Final Mark", "final-mark", "shenandoah", false, false},
        {"Init Update", "initial-update", "shenandoah", false, false},
        {"Final Update", "final-update", "shenandoah", false, false},
        {"Final Roots", "final-roots", "shenandoah", false, false},
        {"Final Evac", "final-evacuation", "shenandoah", false, false},
        {"Degenerated", "degenerated", "shenandoah", true, true},
        {"Roots", NULL, NULL, false, false},
        {"Weak Roots", NULL, NULL, false, false},
        {"Mark ", NULL, NULL, false, false},
        {"Remap", NULL, NULL, false, false},
        {"", "other", NULL, false, false},
    };
    const PauseName *found = NAMES;
    while (!starts_with(name, found->prefix))
        found++;
    return found;
}

static bool is_subtype(const char *text) {
    return starts_with(text, "(Normal)") || starts_with(text, "(Mixed)") ||
           starts_with(text, "(Concurrent ") || starts_with(text, "(Prepare Mixed)") ||
           starts_with(text, "(young)") || starts_with(text, "(mixed)") ||
           starts_with(text, "(partial)");
}

const char *pause_name_cause(Builder *builder, const char *text, bool has_subtype) {
    if (text && has_subtype && is_subtype(text))
        text = find_after(text, ") ");
    if (!text || *text != '(' || starts_with(text, "(initial-mark") ||
        starts_with(text, "(to-space"))
        return NULL;
    const char *end = strchr(text, ')');
    if (end && end[-1] == '(' && end[1] == ')')
        end++;
    return end ? builder_name(builder, text + 1, (size_t)(end - text - 1)) : NULL;
}

const char *pause_name_failure(const char *text, size_t length) {
    static const Naming FAILURES[] = {{"concurrent mode failure", "concurrent mode failure"},
                                      {"promotion failed", "promotion failure"},
                                      {"to-space ", "evacuation failure"},
                                      {"Evacuation Failure", "evacuation failure"},
                                      {NULL, NULL}};
    const char *end = text + length, *found = NULL;
    for (; !found && (text = memchr(text, '(', (size_t)(end - text))); text++)
        found = starts_with(text, "(Evacuation Failure: Pinned)")
                    ? NULL
                    : name_by_prefix(FAILURES, text + 1);
    return found;
}

void pause_name_collector(JvmRun *run, const char *collector) {
    /* Generational ZGC introduces itself as ZGC. */
    if (!run->collector || (g_str_equal(run->collector, "zgc") && starts_with(collector, "zgc")))
        run->collector = collector;
    if (starts_with(collector, "zgc") || g_str_equal(collector, "shenandoah"))
        run->collected_unknown = CONCURRENT_FIGURES;
    if (g_str_equal(collector, "shenandoah"))
        run->stalls_unknown = "Shenandoah does not log each wait for memory";
}
