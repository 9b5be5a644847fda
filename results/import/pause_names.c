#include "results/import/pause_names.h"

#include "results/import/parser.h"

const PauseName *pause_name_find(const char *name) {
    static const PauseName NAMES[] = {
        {"Young (Normal)", "minor", "g1", true},
        {"Young (Mixed)", "mixed", "g1", true},
        {"Young (Concurrent ", "minor", "g1", true},
        {"Young (Prepare Mixed)", "minor", "g1", true},
        {"Young (G1", "minor", "g1", true},
        {"Young", "minor", NULL, true},
        {"Full (G1", "full", "g1", true},
        {"Full", "full", NULL, true},
        {"Mixed", "mixed", "g1", true},
        {"Initial Mark (", "minor", "g1", true},
        {"Initial Mark", "initial-mark", "cms", false},
        {"Remark", "remark", NULL, false},
        {"Cleanup", "cleanup", "g1", true},
        {"Mark Start", "mark-start", "zgc", false},
        {"Mark End", "mark-end", "zgc", false},
        {"Relocate Start", "relocate-start", "zgc", false},
        {"Init Mark", "initial-mark", "shenandoah", false},
        {"Final Mark", "final-mark", "shenandoah", false},
        {"Init Update", "initial-update", "shenandoah", false},
        {"Final Update", "final-update", "shenandoah", false},
        {"Final Roots", "final-roots", "shenandoah", false},
        {"Final Evac", "final-evacuation", "shenandoah", false},
        {"Degenerated", "degenerated", "shenandoah", true},
        {"Roots", NULL, NULL, false},
        {"Weak Roots", NULL, NULL, false},
        {"Mark ", NULL, NULL, false},
        {"Remap", NULL, NULL, false},
        {"", "other", NULL, false},
    };
    const PauseName *found = NAMES;
    while (!starts_with(name, found->prefix))
        found++;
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
