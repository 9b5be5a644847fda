#include "results/events/pauses.h"
#include "results/events/trace.h"
#include "results/folder/fields.h"
#include "results/folder/measures.h"
#include "tests/support/checks.h"

#define PAUSE_HEADER "start_ns,end_ns,kind,thread,before_bytes,after_bytes\n"

static const char ANSWER[] =
    "{'id': 'a', 'status': 'ok', 'gc': 'gen', 'gc_kind': 'tracing', 'threads': 2,"
    " 'cpus_available': 2, 'wall_s': 1.0, 'cpu_s': 1.0, 'iterations': 1000, 'objects': 500,"
    " 'collections': 9, 'collected_bytes': 1126400, 'pauses_observed': true,"
    " 'latency_max_us': 7.5, 'run_delay_s': 0.0, 'steal_s': 0.0, 'extra': 7}";

/* Completes the answer with `changes`, and checks that every null has its reason. */
static json_t *complete(const char *changes, const char *pauses) {
    g_autofree char *file = g_strconcat(PAUSE_HEADER, pauses, NULL);
    write_text("pauses.csv", file);
    write_text("latency.csv", "low_ns,high_ns,count\n900,1000,500\n1900,2000,490\n7000,8000,10\n");
    json_t *record = parse_json(ANSWER);
    json_object_update_new(record, parse_json(changes));
    assert_true(record_complete(record, ".", NULL));
    FOR_EACH_FIELD (field) {
        const json_t *value = json_object_get(record, field->name);
        const json_t *reason =
            json_object_get(json_object_get(record, "null_reasons"), field->name);
        assert_non_null(value);
        assert_int_equal(json_is_string(reason),
                         json_is_null(value) && !g_str_equal(field->name, "reason"));
    }
    return record;
}

static double number(const json_t *record, const char *name) {
    const json_t *value = json_object_get(record, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *why_null(const json_t *record, const char *name) {
    return json_string_value(json_object_get(json_object_get(record, "null_reasons"), name));
}

static void measures_follow_their_definitions(void **state) {
    json_auto_t *record = complete("{'counters': {'cycles': {'total': 1000},"
                                   " 'instructions': {'total': 2500}}}",
                                   "0,2000000,minor,,,\n"
                                   "1000000,5000000,stall,0,,\n"
                                   "4000000,7000000,increment,1,,\n"
                                   "50000000,54000000,full,,,\n");
    static const struct {
        const char *name;
        double value;
    } EXPECTED[] = {
        {"pauses", 3},
        {"pause_total_ms", 9},
        {"pause_p50_ms", 3},
        {"pause_p99_ms", 4},
        {"pause_max_ms", 4},
        {"stalls", 1},
        {"stall_total_ms", 4},
        {"gc_time_s", 0.011},
        {"stw_wall_s", 0.006},
        {"mmu_10ms", 0.5},
        {"reclaim_kb_per_s", 1e5},
        {"gcr", 1e8},
        {"gcr_per_iteration", 100},
        {"latency_p50_us", 1},
        {"latency_p99_us", 2},
        {"latency_p999_us", 7.5},
        {"ns_per_object", 2e6},
        {"ipc", 2.5},
        {"extra", 7},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(EXPECTED); i++)
        assert_near(number(record, EXPECTED[i].name), EXPECTED[i].value, EXPECTED[i].value * 1e-12);
    assert_near(number(json_object_get(record, "per_object"), "cycles"), 2, 0);
}

static void malloc_has_an_estimated_gcr_and_no_pauses(void **state) {
    json_auto_t *record =
        complete("{'gc_kind': 'malloc', 'pauses_observed': false, 'collections': 0,"
                 " 'gc_time_s': 0.11, 'gc_time_estimated': true,"
                 " 'null_reasons': {'library': 'built in'}}",
                 "");
    assert_near(number(record, "reclaim_kb_per_s"), 1e4, 1e-6);
    assert_holds(why_null(record, "pauses"), "no pauses");
    assert_holds(why_null(record, "mmu_10ms"), "no pauses");
    assert_string_equal(why_null(record, "library"), "built in");
    assert_int_equal(json_array_size(json_object_get(record, "flags")), 0);
}

static void an_estimate_longer_than_the_run_is_dropped(void **state) {
    json_auto_t *record = complete("{'pauses_observed': false, 'gc_time_s': 1.1, 'gc_work_s': 2.2,"
                                   " 'gc_time_estimated': true}",
                                   "");
    assert_holds(why_null(record, "gc_time_s"), "above the wall time");
    assert_holds(why_null(record, "gcr"), "above the wall time");
}

static void mmu_is_an_upper_bound_in_other_runtimes(void **state) {
    static const char *const CASES[] = {"{'runtime': 'jvm'}", "{'runtime': 'c'}",
                                        "{'runtime': 'jvm', 'mmu_upper_bound': false}"};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        json_auto_t *record = complete(CASES[i], "");
        assert_int_equal(json_is_true(json_object_get(record, "mmu_upper_bound")), i == 0);
    }
}

/* The article's example: 100 MB alive, 2 s of collection, 30 MB a second of the mutator's, 50%. */
static void the_space_bound_is_the_articles(void **state) {
    json_auto_t *record =
        complete("{'promised_window_ms': 40.0, 'promised_utilization': 0.5,"
                 " 'cycle_live_bytes': 100000000, 'cycle_time_s': 2.0,"
                 " 'wall_s': 10.02, 'allocated_bytes': 300000000, 'fallbacks': 0}",
                 "0,20000000,last-quantum,,,\n");
    assert_true(number(record, "predicted_heap_bytes") == 160e6);
    assert_true(number(record, "promised_mmu") == 0.5 && number(record, "mmu_40ms") == 0.5);
    assert_int_equal(json_array_size(json_object_get(record, "flags")), 0);
}

static void a_fallback_or_a_late_quantum_is_a_miss(void **state) {
    static const char *const CASES[][2] = {{"1", "0,1000,fallback,,,\n"},
                                           {"0", "0,3000001,mark-quantum,,,\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *answer = g_strdup_printf(
            "{'promised_window_ms': 10.0, 'promised_utilization': 0.7, 'fallbacks': %s}",
            CASES[i][0]);
        json_auto_t *record = complete(answer, CASES[i][1]);
        assert_string_equal(json_string_value(json_array_get(json_object_get(record, "flags"), 0)),
                            "promise-missed");
    }
}

static void no_collection_means_no_gcr(void **state) {
    json_auto_t *record = complete("{'collections': 0, 'wall_s': 0.005}", "");
    assert_holds(why_null(record, "gcr"), "no collection");
    assert_holds(why_null(record, "pause_max_ms"), "no pause");
    assert_holds(why_null(record, "mmu_10ms"), "shorter than 10 ms");
    assert_near(number(record, "pauses"), 0, 0);
}

static void a_failed_trial_is_complete_too(void **state) {
    json_auto_t *record = complete("{'status': 'oom'}", "damaged");
    assert_holds(why_null(record, "gcr"), "not ok");
}

static void flags_follow_the_rule(void **state) {
    static const char *const CASES[][2] = {
        {"{'collections': 5}", "[]"},
        {"{'collections': 4}", "['few-collections']"},
        {"{'collections': 0, 'gc_kind': 'none'}", "[]"},
        {"{'run_delay_s': 0.09}", "[]"},
        {"{'run_delay_s': 0.11}", "['disturbed']"},
        {"{'run_delay_s': null, 'steal_s': null}", "[]"},
        /* The CPUs were busy with the trial's own collector threads. */
        {"{'run_delay_s': 0.5, 'cpu_s': 1.98}", "[]"},
        {"{'threads': 4, 'run_delay_s': 2.0}", "['oversubscribed']"},
        {"{'threads': 4, 'run_delay_s': 2.5}", "['disturbed', 'oversubscribed']"},
        /* One tick on each CPU may be no steal at all. */
        {"{'wall_s': 0.05, 'steal_s': 0.02}", "[]"},
        {"{'wall_s': 0.05, 'steal_s': 0.03}", "['disturbed']"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        json_auto_t *record = complete(CASES[i][0], "");
        json_auto_t *expected = parse_json(CASES[i][1]);
        if (!json_equal(json_object_get(record, "flags"), expected))
            fail_msg("%s is not flagged %s", CASES[i][0], CASES[i][1]);
    }
}

static void files_saved_by_a_spreadsheet_read_the_same(void **state) {
    static const char *const FILES[] = {
        PAUSE_HEADER "10,20,full,,5,\n30,45,stall,1,,\n",
        "\xEF\xBB\xBFStart_NS;End ns;Kind;Thread;before_bytes\r\n10;20;Full;;5\r\n;;;;\r\n"
        "30;45;STALL;1;\r\n",
        "Pauses of trial 7\n\nnote\tthread\tkind\tend_ns\tstart_ns\tbefore_bytes\n"
        "x\t1\t\"stall\"\t45\t30.0\n\t\tfull\t 20 \t10\t5",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        write_text("pauses.csv", FILES[i]);
        g_autoptr(GArray) pauses = pauses_read("pauses.csv", NULL);
        assert_int_equal(pauses ? pauses->len : 0, 2);
        const Pause *pause = (const Pause *)pauses->data;
        assert_true(pause[0].start_ns == 10 && pause[0].end_ns == 20 && !pause[0].stall);
        assert_true(pause[0].thread == PAUSE_ALL_THREADS && pause[0].before_bytes == 5);
        assert_true(pause[1].start_ns == 30 && pause[1].stall && pause[1].thread == 1);
        assert_true(isnan(pause[1].before_bytes));
    }
}

static void damaged_files_are_named_with_their_line(void **state) {
    static const char *const CASES[][2] = {
        {"", "pauses.csv:1: no header with the columns start_ns,end_ns,kind,thread"},
        {PAUSE_HEADER "1,2,full,,,\r\n\r\n3,1.2E+11,full,,,\r\n",
         "pauses.csv:4: end_ns: \"1.2E+11\""},
        {PAUSE_HEADER "1.000,2.000,full,,,\n", "pauses.csv:2: start_ns"},
        {PAUSE_HEADER "5,4,full,,,\n", "pauses.csv:2: end_ns is before start_ns"},
        {PAUSE_HEADER "1,2,full,,,\n3,45", "pauses.csv:3: kind"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        write_text("pauses.csv", CASES[i][0]);
        GError *error = NULL;
        json_auto_t *record = parse_json(ANSWER);
        assert_false(record_complete(record, ".", &error));
        assert_error(error, CASES[i][1]);
        assert_holds(why_null(record, "pauses"), "could not be read");
    }
}

static void trace_columns_are_found_by_name(void **state) {
    write_text("trace.csv", "event,old_used_bytes,time_ns,young_max_bytes\nminor,7,5,9\n");
    g_autoptr(GArray) trace = trace_read("trace.csv", NULL);
    const TracePoint *point = (const TracePoint *)trace->data;
    assert_string_equal(point->event, "minor");
    assert_true(point->time_ns == 5 && point->old.used_bytes == 7 && point->young.max_bytes == 9);
    assert_true(isnan(point->rss_bytes) && isnan(point->heap.used_bytes));
}

static void the_manual_lists_exactly_the_fields(void **state) {
    g_autofree char *manual = read_text("docs/results.md");
    FOR_EACH_FIELD (field) {
        g_autofree char *row = g_strdup_printf("| `%s` | %s |", field->name, field->help);
        if (!strstr(manual, row))
            fail_msg("docs/results.md lacks: %s", row);
    }
    g_auto(GStrv) parts =
        g_regex_split_simple("^## (?:Fields|summary)$", manual, G_REGEX_MULTILINE, 0);
    assert_int_equal(g_strv_length(parts), 3);
    g_auto(GStrv) rows = g_strsplit(parts[1], "\n| `", -1);
    assert_int_equal(g_strv_length(rows) - 1, FIELD_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(measures_follow_their_definitions),
        scratch_test(malloc_has_an_estimated_gcr_and_no_pauses),
        scratch_test(an_estimate_longer_than_the_run_is_dropped),
        scratch_test(mmu_is_an_upper_bound_in_other_runtimes),
        scratch_test(the_space_bound_is_the_articles),
        scratch_test(a_fallback_or_a_late_quantum_is_a_miss),
        scratch_test(no_collection_means_no_gcr),
        scratch_test(a_failed_trial_is_complete_too),
        scratch_test(flags_follow_the_rule),
        scratch_test(files_saved_by_a_spreadsheet_read_the_same),
        scratch_test(damaged_files_are_named_with_their_line),
        scratch_test(trace_columns_are_found_by_name),
        cmocka_unit_test(the_manual_lists_exactly_the_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
