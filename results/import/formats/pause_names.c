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

void pause_name_collector(JvmRun *run, const char *collector) {
    /* Generational ZGC introduces itself as ZGC. */
    if (!run->collector || (g_str_equal(run->collector, "zgc") && starts_with(collector, "zgc")))
        run->collector = collector;
    if (starts_with(collector, "zgc") || g_str_equal(collector, "shenandoah"))
        run->collected_unknown = CONCURRENT_FIGURES;
    if (g_str_equal(collector, "shenandoah"))
        run->stalls_unknown = "Shenandoah does not log each wait for memory";
}
