#include "results/base/text.h"
#include "results/output/output.h"
#include "tests/support/checks.h"
#include "tests/support/table_rows.h"

static char *summarise(const char *path, Format format) {
    g_autoptr(Results) results = results_load((const char *[]){path, NULL}, NULL);
    g_autoptr(Summary) summary = summary_new(results, NULL);
    return summary_render(summary, format);
}

static void assert_summary(const char *path, const char *keys, const char *expected) {
    g_autofree char *text = summarise(path, FORMAT_JSON);
    json_auto_t *rows = json_loads(text, 0, NULL);
    assert_rows(rows, keys, expected);
}

static void an_mmu_of_nothing_is_no_upper_bound(void **state) {
    FOLDER("a", "{'gc': 'some', 'rate': 9, 'mmu_upper_bound': true, 'mmu_40ms': 0.25}",
           "{'gc': 'none', 'rate': 9, 'mmu_upper_bound': true, 'mmu_40ms': 0}");
    g_autofree char *text = summarise("a", FORMAT_TABLE);
    assert_non_null(strstr(text, "<25.0%"));
    assert_non_null(strstr(text, " 0%"));
    assert_null(strstr(text, "<0%"));
}

static void lbo_follows_the_worked_example(void **state) {
    FOLDER("a", "{'gc': 'a', 'wall_s': 108.33, 'stw_wall_s': 4.46}",
           "{'gc': 'b', 'wall_s': 108.12, 'stw_wall_s': 2.75}",
           "{'gc': 'c', 'wall_s': 218.72, 'stw_wall_s': 0.03}");
    assert_summary("a", "lbo_wall lbo_wall_baseline", "1.043 a; 1.041 a; 2.106 a");
}

static void lbo_spans_heaps_but_not_runtimes_or_work(void **state) {
    FOLDER("a", "{'heap_spec': '1M', 'heap_bytes': 1, 'cpu_s': 8, 'stw_cpu_s': 5}",
           "{'heap_spec': '2M', 'heap_bytes': 2, 'cpu_s': 3, 'stw_cpu_s': 1}",
           "{'gc': 'glibc', 'cpu_s': 4, 'gc_time_s': 3.5, 'gc_time_estimated': true}",
           "{'gc': 'jvm', 'runtime': 'jvm', 'cpu_s': 20, 'stw_cpu_s': 4}",
           "{'gc': 'verified', 'verify': true, 'cpu_s': 0.1}",
           "{'threads': 2, 'threads_spec': '2', 'cpu_s': 0.5}");
    assert_summary("a", "lbo_cpu lbo_cpu_baseline",
                   "4 gen at 2M; 1.5 gen at 2M; 2 gen at 2M; 1.25 jvm; null null; 1 gen");
}

static void a_tie_is_a_range_of_places(void **state) {
    FOLDER("a", "{'gc': 'a'}", "{'gc': 'b', 'wall_s': 2}", "{'gc': 'c', 'walls': [0.5, 3, 9]}",
           "{'gc': 'd', 'wall_s': 900}");
    assert_summary("a", "rank last_rank tied ratio",
                   "1 2 true 1; 2 3 true 2; 1 3 true 3; 4 4 false 900");
    g_autofree char *table = summarise("a", FORMAT_TABLE);
    assert_holds(table, "1-3  c ");
}

static void what_failed_or_is_unsure_has_no_rank(void **state) {
    FOLDER("a", "{'gc': 'a', 'wall_s': 0.1}", "{'gc': 'a', 'status': 'oom', 'walls': [null]}",
           "{'gc': 'b'}");
    assert_summary("a", "status rank", "oom null; ok 1");
    FOLDER("b", "{'gc': 'a', 'walls': [1, 1]}", "{'gc': 'b', 'wall_s': 5}");
    assert_summary("b", "rank ratio ratio_low", "null 1 1; null 5 null");
}

static void estimated_gcr_is_ranked_apart(void **state) {
    FOLDER("a", "{'gc': 'a', 'gcr': 1}", "{'gc': 'b', 'gcr': 2}",
           "{'gc': 'c', 'gcr': 3, 'gc_time_estimated': true}");
    assert_summary("a", "gcr_rank", "2; 1; 1");
}

static void the_overall_mean_is_over_work_that_all_finished(void **state) {
    FOLDER("a", "{'count': 1}", "{'count': 1, 'gc': 'b', 'wall_s': 2}", "{'count': 2}",
           "{'count': 2, 'gc': 'b', 'wall_s': 8}", "{'count': 3, 'wall_s': 100}",
           "{'count': 3, 'gc': 'b', 'status': 'oom'}");
    g_autofree char *table = summarise("a", FORMAT_TABLE);
    assert_holds(table, "the 2 of 3 groups");
    assert_holds(table, "2  b          4.00");
}

#define LOG "'workload': null, 'threads': null, 'threads_spec': null, 'walls': "

static void logs_are_neither_pooled_nor_ranked_together(void **state) {
    FOLDER("a", "{'source': 'x.log', " LOG "[1]}",
           "{'source': 'y.log', " LOG "[4], 'stw_wall_s': 2}",
           "{'source': 'z.log', 'gc': 'other', " LOG "[9]}");
    assert_summary("a", "source trials ratio lbo_wall", "x.log 1 1 1; y.log 1 1 2; z.log 1 1 1");
    g_autofree char *table = summarise("a", FORMAT_TABLE);
    assert_holds(table, "\ny.log");
    assert_null(strstr(table, "verall"));
}

static void a_long_table_is_digested(void **state) {
    synthetic_write("a", &(Synthetic){.collectors = "a,b,c,d,e,glibc",
                                      .counts = "1,2,3,4,5,6",
                                      .reps = 3,
                                      .noise = 1e-9,
                                      .pauses = 5});
    g_autoptr(Results) results = results_load((const char *[]){"a", NULL}, NULL);
    g_autoptr(Summary) summary = summary_new(results, NULL);
    g_autofree char *digest = summary_brief(summary);
    assert_true(g_regex_match_simple("count 2, heap 64M +5.66 us +1.00 +1.25 +1.56 +1.95 +2.44\n",
                                     digest, 0, 0));
    assert_true(g_regex_match_simple("count 2, heap 64M +5.66 us +3.05\n", digest, 0, 0));
}

static void text_stays_text_in_a_spreadsheet(void **state) {
    static const char *const CASES[][2] = {
        {"=1+1", "'=1+1"},      {"+1", "'+1"},
        {"-x", "'-x"},          {"@SUM(A1)", "'@SUM(A1)"},
        {"\t=1", "' =1"},       {"a\r\n=1", "a  =1"},
        {"a;=1", "\"a;=1\""},   {"=\"a\",1", "\"'=\"\"a\"\",1\""},
        {"gen:a=1", "gen:a=1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *cell = text_csv_cell(CASES[i][0]);
        assert_string_equal(cell, CASES[i][1]);
    }
    FOLDER("=cmd", "{'gc': '@x|<b>', 'counters': {'=e': {'total': 1}}}");
    g_autofree char *csv = summarise("=cmd", FORMAT_CSV);
    assert_false(g_regex_match_simple("(^|,)\"?[=@]", csv, G_REGEX_MULTILINE, 0));
    g_autofree char *markdown = summarise("=cmd", FORMAT_MARKDOWN);
    assert_holds(markdown, "| @x\\|\\<b\\> |");
}

static void a_bound_near_one_shows_its_side(void **state) {
    g_autofree char *text = text_ratio((Estimate){1.16, 1.003, 1.36});
    assert_string_equal(text, "1.160 [1.003, 1.360]");
}

/* Compares the folders a and b, with a gate at 10%. */
static json_t *compare(const char *metric, const char *baseline, GError **error) {
    g_autoptr(Results) results = results_load((const char *[]){"a", "b", NULL}, NULL);
    g_autoptr(Comparison) comparison = comparison_new(results, metric_find(metric), baseline, NULL);
    comparison_gate(comparison, 10, error);
    g_autofree char *text = comparison_render(comparison, FORMAT_JSON);
    return json_loads(text, 0, NULL);
}

static void matches_go_by_request(void **state) {
    FOLDER("a", "{'threads': 8, 'threads_spec': 'all', 'heap_spec': '3x', 'heap_bytes': 1024}",
           "{'workload': 'v'}", "{'workload': 'w', 'threads': 32, 'threads_spec': '32'}");
    FOLDER("b",
           "{'threads': 32, 'threads_spec': 'all', 'heap_spec': '3x', 'heap_bytes': 2048, "
           "'wall_s': 0.5}",
           "{'workload': 'v', 'workload_version': 2}",
           "{'workload': 'w', 'threads': 32, 'threads_spec': 'all'}");
    json_auto_t *all = compare("wall_s", NULL, NULL);
    assert_rows(json_object_get(all, "matches"), "threads_spec ratio change", "all 0.5 better");
    assert_rows(json_object_get(all, "unmatched"), "folder reason",
                "b workload_version is 2 there, not 1; b threads_spec is all there, not 32; "
                "a workload_version is 1 there, not 2; a threads_spec is 32 there, not all");
    assert_rows(json_object_get(all, "differences"), "setting values",
                "paper: threads [\"8\",\"32\"]; gen: heap_bytes [\"1K\",\"2K\"]");
}

static void a_regression_is_beyond_both_the_noise_and_the_limit(void **state) {
    FOLDER("a", "{'gc': 'a'}", "{'gc': 'b'}", "{'gc': 'c'}", "{'gc': 'd'}",
           "{'gc': 'e', 'status': 'oom'}");
    FOLDER("b", "{'gc': 'a', 'wall_s': 1.09}", "{'gc': 'b', 'wall_s': 1.11}",
           "{'gc': 'c', 'walls': [0.9, 1.5, 2]}", "{'gc': 'd', 'status': 'crash'}", "{'gc': 'e'}");
    json_auto_t *all = compare("wall_s", NULL, NULL);
    assert_rows(json_object_get(all, "matches"), "change regression",
                "worse false; worse true; tie false; broke true; fixed false");
}

static void less_of_a_gain_is_worse(void **state) {
    FOLDER("a", "{'gc': 'a', 'gcr': 100}", "{'gc': 'b', 'gcr': 100}");
    FOLDER("b", "{'gc': 'a', 'gcr': 89}", "{'gc': 'b', 'gcr': 200}");
    json_auto_t *all = compare("gcr", NULL, NULL);
    assert_rows(json_object_get(all, "matches"), "change regression", "worse true; better false");
}

static void the_gate_does_not_pass_what_it_cannot_judge(void **state) {
    FOLDER("a", "{'walls': [1]}");
    FOLDER("b", "{'walls': [2]}");
    GError *error = NULL;
    json_decref(compare("wall_s", NULL, &error));
    assert_error(error, "too few repetitions");
    json_decref(compare("ipc", NULL, &error));
    assert_error(error, "no matching configuration has ipc");
}

static void a_baseline_cancels_the_machines_speed(void **state) {
    FOLDER("a", "{'gc': 'a'}", "{'gc': 'b', 'wall_s': 2}", "{'gc': 'c', 'wall_s': 3}");
    FOLDER("b", "{'gc': 'a', 'wall_s': 10}", "{'gc': 'b', 'wall_s': 20}",
           "{'gc': 'c', 'wall_s': 15}");
    json_auto_t *all = compare("wall_s", "a", NULL);
    assert_rows(json_object_get(all, "matches"), "ratio change", "1 tie; 1 tie; 0.5 better");
    assert_rows(json_object_get(all, "ranking_changes"), "was_ahead now_ahead", "b c");
}

static void logs_match_alone_or_by_name(void **state) {
    FOLDER("a", "{'source': 'old', " LOG "[1]}", "{'gc': 'z', 'source': 'x', " LOG "[1]}",
           "{'gc': 'z', 'source': 'y', " LOG "[2]}");
    FOLDER("b", "{'source': 'new', " LOG "[3]}", "{'gc': 'z', 'source': 'y', " LOG "[1]}");
    json_auto_t *all = compare("wall_s", NULL, NULL);
    assert_rows(json_object_get(all, "matches"), "gc source ratio", "gen old 3; z y 0.5");
    assert_rows(json_object_get(all, "unmatched"), "source", "x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_mmu_of_nothing_is_no_upper_bound),
        scratch_test(lbo_follows_the_worked_example),
        scratch_test(lbo_spans_heaps_but_not_runtimes_or_work),
        scratch_test(a_tie_is_a_range_of_places),
        scratch_test(what_failed_or_is_unsure_has_no_rank),
        scratch_test(estimated_gcr_is_ranked_apart),
        scratch_test(the_overall_mean_is_over_work_that_all_finished),
        scratch_test(logs_are_neither_pooled_nor_ranked_together),
        scratch_test(a_long_table_is_digested),
        scratch_test(text_stays_text_in_a_spreadsheet),
        scratch_test(a_bound_near_one_shows_its_side),
        scratch_test(matches_go_by_request),
        scratch_test(a_regression_is_beyond_both_the_noise_and_the_limit),
        scratch_test(less_of_a_gain_is_worse),
        scratch_test(the_gate_does_not_pass_what_it_cannot_judge),
        scratch_test(a_baseline_cancels_the_machines_speed),
        scratch_test(logs_match_alone_or_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
