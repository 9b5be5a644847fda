#include "harness/plan/score_plan.h"

#include "results/folder/fields.h"

/* `reference` is the value that scores 100 on one thread. */
static const struct {
    const char *part, *gc, *workload;
    const Field *metric;
    double reference;
} ITEMS[] = {
    {"allocation", "gen", "bosl", FIELD(wall_s), 0.6},
    {"allocation", "gen", "sosl", FIELD(wall_s), 0.6},
    {"allocation", "gen", "server", FIELD(wall_s), 0.6},
    {"tracing", "marksweep", "boll", FIELD(mark_bytes_per_s), 8e9},
    {"tracing", "marksweep", "graph", FIELD(mark_bytes_per_s), 0.7e9},
    {"copying", "gen", "server", FIELD(copy_bytes_per_s), 5.5e9},
    {"copying", "gen", "cache", FIELD(copy_bytes_per_s), 3.4e9},
    {"copying", "gen", "splay", FIELD(copy_bytes_per_s), 2.1e9},
    {"pauses", "gen", "server", FIELD(pause_p50_ms), 0.013},
    {"pauses", "gen", "cache", FIELD(pause_p50_ms), 0.08},
    {"pauses", "gen", "splay", FIELD(pause_max_ms), 16},
    {"pauses", "marksweep", "graph", FIELD(pause_p50_ms), 47},
    {"malloc", "glibc", "bosl", FIELD(wall_s), 0.5},
    {"malloc", "glibc", "soll", FIELD(wall_s), 0.6},
    {"malloc", "glibc", "cache", FIELD(wall_s), 0.8},
    {"malloc", "glibc", "buffers", FIELD(wall_s), 0.5},
};

static bool leaves_work_alone(OptionId id) {
    return run_options[id].scope == SCOPE_RUN || id == OPTION_REPS || id == OPTION_TIMEOUT ||
           id == OPTION_NO_TURNS || id == OPTION_VERBOSE_GC;
}

/* One --pin or --huge-pages is a setting of the machine, which a score may well be of. */
json_t *score_plan_describe(const Request *request) {
    const char *suite = json_string_value(json_object_get(request->saved, "suite"));
    g_autofree char *name = suite ? value_canonical_name(suite) : NULL;
    if (g_strcmp0(name, SCORE_SUITE) != 0)
        return NULL;
    for (OptionId id = 0; id < OPTION_TOTAL; id++) {
        const Setting *setting = request_run(request)->settings[id];
        bool is_one_setting =
            setting && setting->values->len == 1 && (id == OPTION_PIN || id == OPTION_HUGE_PAGES);
        if (setting && setting->level == LEVEL_FLAG && !is_one_setting &&
            (!leaves_work_alone(id) || id == OPTION_FAIL_ABOVE))
            return NULL;
    }
    json_t *items = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(ITEMS); i++)
        json_array_append_new(items,
                              json_pack("{s:s, s:s, s:s, s:s, s:f}", "part", ITEMS[i].part, "gc",
                                        ITEMS[i].gc, "workload", ITEMS[i].workload, "metric",
                                        ITEMS[i].metric->name, "reference", ITEMS[i].reference));
    return json_pack("{s:i, s:o}", "version", SCORE_VERSION, "items", items);
}
