#include "results/import/diagnosis/diagnosis.h"

#include "results/folder/record.h"
#include "results/import/diagnosis/heap_rules.h"
#include "results/import/diagnosis/pause_rules.h"
#include "results/import/diagnosis/remedies.h"
#include "results/import/diagnosis/unchecked.h"

static void put_rate(json_t *record, const Field *field, const JvmRun *run, double rate,
                     const char *unknown) {
    record_explain(record, field,
                   run->clock == LOG_CLOCK_NONE ? "the log has no timestamps" : NULL);
    record_derive(record, field, rate, unknown);
}

static void put_rates(json_t *record, const Examination *found) {
    const History *history = &found->history;
    const JvmRun *run = history->run;
    const char *gap = run->has_gap ? "the log has a gap, in which collections are missing" : NULL;
    record_explain(record, FIELD(allocation_bytes_per_s), gap);
    record_explain(record, FIELD(promotion_bytes_per_s), gap);
    put_rate(record, FIELD(allocation_bytes_per_s), run, history->allocated_bytes_per_s,
             run->collected_unknown ?: "it takes two collections that give the heap's size");
    put_rate(record, FIELD(promotion_bytes_per_s), run,
             history->promotion_is_estimate
                 ? NAN
                 : history->promoted_share * history->allocated_bytes_per_s,
             "the log does not give the old generation's size around young collections");
    put_rate(record, FIELD(live_growth_bytes_per_s), run, found->growth.bytes_per_s,
             "it takes three finished old collections");
}

static void put_cpu_times(json_t *record, const GArray *times) {
    double user_ns = 0, system_ns = 0, real_ns = 0;
    for (guint i = 0; i < times->len; i++) {
        const CpuTime *cpu = &g_array_index(times, CpuTime, i);
        user_ns += (double)cpu->user_ns;
        system_ns += (double)cpu->system_ns;
        real_ns += (double)cpu->real_ns;
    }
    const char *unknown = "the log does not give its pauses' CPU times";
    double scale = times->len ? 1e9 : NAN;
    record_derive(record, FIELD(gc_user_s), user_ns / scale, unknown);
    record_derive(record, FIELD(gc_system_s), system_ns / scale, unknown);
    record_derive(record, FIELD(gc_real_s), real_ns / scale, unknown);
}

static void put_stops(json_t *record, const JvmRun *run) {
    double reach_ns = NAN, longest_reach_ns = NAN, others = 0, other_ns = 0, longest_other_ns = NAN;
    for (guint i = 0; i < run->stops->len; i++) {
        const Stop *stop = &g_array_index(run->stops, Stop, i);
        if (stop->reach_ns != NO_TIME) {
            reach_ns = fmax(reach_ns, 0) + (double)stop->reach_ns;
            longest_reach_ns = fmax(longest_reach_ns, (double)stop->reach_ns);
        }
        if (!stop->is_collection) {
            others++;
            other_ns += (double)stop->length_ns;
            longest_other_ns = fmax(longest_other_ns, (double)stop->length_ns);
        }
    }
    const char *unknown = "the log does not give the time to reach safepoints";
    record_derive(record, FIELD(time_to_safepoint_total_ms), reach_ns / 1e6, unknown);
    record_derive(record, FIELD(time_to_safepoint_max_ms), longest_reach_ns / 1e6, unknown);
    bool lists_all = run->stops->len && !run->lists_only_gc_stops;
    unknown = lists_all ? "there was no such stop" : "the log does not list the safepoints";
    record_derive(record, FIELD(other_stops), lists_all ? others : NAN, unknown);
    record_derive(record, FIELD(other_stop_total_ms), lists_all ? other_ns / 1e6 : NAN, unknown);
    record_derive(record, FIELD(other_stop_max_ms), longest_other_ns / 1e6, unknown);
}

static Setup setup_of(const JvmRun *run) {
    Setup setup = {run->format->name, run->collector, 0, run->heap_max_bytes, NAN,
                   run->region_bytes};
    const char *version = run->jvm_version ?: "";
    gint64 release = 0;
    scan_text(&version, "1.");
    setup.jdk = scan_integer(&version, &release) && release < G_MAXINT8 ? (int)release : 0;
    for (guint i = 0; isnan(run->heap_max_bytes) && i < run->heap_events->len; i++)
        setup.heap_bytes = fmax(setup.heap_bytes,
                                g_array_index(run->heap_events, HeapEvent, i).heap.committed_bytes);
    for (guint i = 0; i < run->generations->len; i++)
        setup.young_bytes =
            fmax(setup.young_bytes,
                 g_array_index(run->generations, Generations, i).young.committed_bytes);
    return setup;
}

/* A leak comes first, since it ends in a crash, and then a small heap, which brings the other
 * faults with it. The rest go by their share of the paused time. */
static double rank_of(const Examination *found, Fault fault) {
    return fault == FAULT_LEAK             ? 3
           : fault == FAULT_HEAP_TOO_SMALL ? 2
                                           : fmax(found->symptoms[fault].share, 0);
}

static json_t *take_findings(Examination *found) {
    json_t *findings = json_array();
    Setup setup = {0};
    for (;;) {
        Fault first = FAULT_COUNT;
        for (Fault each = 0; each < FAULT_COUNT; each++)
            if (found->symptoms[each].evidence &&
                (first == FAULT_COUNT || rank_of(found, each) > rank_of(found, first)))
                first = each;
        if (first == FAULT_COUNT)
            return findings;
        Symptom *symptom = &found->symptoms[first];
        g_autoptr(GString) evidence = g_steal_pointer(&symptom->evidence);
        json_t *finding = json_pack(
            "{s:s, s:s, s:s, s:o?, s:o}", "id", FAULT_NAMES[first].id, "title",
            FAULT_NAMES[first].title, "evidence", evidence->str, "paused_share",
            isnan(symptom->share) ? NULL : json_real(symptom->share), "figures", symptom->figures);
        setup = setup.format ? setup : setup_of(found->history.run);
        remedy_put(finding, &setup);
        json_array_append_new(findings, finding);
    }
}

void diagnosis_put(json_t *record, const JvmRun *run) {
    g_auto(History) history = history_of(run);
    Examination found = {.history = history, .growth = growth_of(&history)};
    pause_rules_apply(&found);
    heap_rules_apply(&found);
    put_rates(record, &found);
    put_cpu_times(record, run->cpu_times);
    put_stops(record, run);
    record_put(record, FIELD(unchecked), unchecked_list(&found));
    record_put(record, FIELD(findings), take_findings(&found));
    growth_clear(&found.growth);
}
