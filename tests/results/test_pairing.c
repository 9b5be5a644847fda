/* Paired ratios, verdicts, the gate of `run`, and the names of libraries. */
#include "results/analysis/naming.h"
#include "results/output/output.h"
#include "tests/support/checks.h"
#include "tests/support/table_rows.h"

#define IN_ROUNDS(gc, walls) "{'gc': '" gc "', 'in_rounds': true, 'walls': " walls "}"

static void assert_summary(const char *baseline, const char *keys, const char *expected) {
    g_autoptr(Results) results = results_load((const char *[]){"run", NULL}, NULL);
    g_autoptr(Summary) summary = summary_new(results, baseline);
    g_autofree char *text = summary_render(summary, FORMAT_JSON);
    json_auto_t *rows = json_loads(text, 0, NULL);
    assert_rows(rows, keys, expected);
}

static void noise_that_falls_on_a_whole_round_cancels(void **state) {
    FOLDER("run", IN_ROUNDS("a", "[1, 2, 3, 1, 4, 2]"),
           IN_ROUNDS("b", "[1.1, 2.2, 3.3, 1.12, 4.32, 2.2]"),
           IN_ROUNDS("c", "[1.01, 2, 2.97, 1, 4, 2]"),
           IN_ROUNDS("d", "[0.9, 2.4, 3, 1.2, 4.4, 2.2]"),
           "{'gc': 'e', 'walls': [1.1, 2.2, 3.3, 1.12, 4.32, 2.2]}");
    assert_summary("a", "gc ratio ratio_low ratio_high verdict paired",
                   "a 1 1 1 null null; b 1.1 1.08 1.12 slower true; c 1 0.99 1.01 same true; "
                   "d 1.1 0.9 1.2 inconclusive true; e 1.1 0.4127 2.894 inconclusive false");
    assert_summary("b", "gc verdict", "a faster; b null; c faster; d inconclusive; e inconclusive");
}

/* The medians alone would put b first. */
static void the_order_follows_the_paired_ratios(void **state) {
    FOLDER("run", IN_ROUNDS("a", "[1, 1, 1, 1, 2, 3, 3, 3, 3]"),
           IN_ROUNDS("b", "[1.2, 1.2, 1.2, 1.2, 1.9, 3.6, 3.6, 3.6, 3.6]"));
    assert_summary(NULL, "gc rank tied ratio lbo_wall", "a 1 false 1 1; b 2 false 1.2 1");
}

static void groups_of_one_round_are_compared_through_their_baseline(void **state) {
    FOLDER("run", "{'gc': 'base', 'id': '1-1', 'rep': 1, 'turn_group': '1-1', 'walls': [1]}",
           "{'gc': 'a', 'id': '2-1', 'rep': 1, 'turn_group': '1-1', 'walls': [2]}",
           "{'gc': 'base', 'id': '1-1-2', 'rep': 1, 'turn_group': '1-1-2', 'walls': [5]}",
           "{'gc': 'b', 'id': '3-1', 'rep': 1, 'turn_group': '1-1-2', 'walls': [15]}");
    assert_summary("base", "gc ratio", "a 2; b 3; base 1");
    assert_summary("a", "gc ratio", "a 1; b 1.5; base 0.5");
}

static void an_overall_ratio_is_paired_too(void **state) {
#define ON_BOSL(gc, walls)                                                                         \
    "{'workload': 'bosl', 'gc': '" gc "', 'in_rounds': true, 'walls': " walls "}"
    FOLDER("run", IN_ROUNDS("a", "[1, 2, 4]"), IN_ROUNDS("b", "[2, 4, 8]"),
           ON_BOSL("a", "[3, 1, 9]"), ON_BOSL("b", "[24, 8, 72]"));
    g_autoptr(Results) results = results_load((const char *[]){"run", NULL}, NULL);
    g_autoptr(Summary) summary = summary_new(results, NULL);
    g_autoptr(Overall) overall = summary_overall(summary, "run", FIELD(wall_s));
    const Standing *second = &g_array_index(overall->standings, Standing, 1);
    assert_near(second->ratio.low, 4, 1e-9);
    assert_near(second->ratio.high, 4, 1e-9);
    assert_string_equal(second->judgement.word, "slower");
}

static void more_repetitions_are_those_that_would_settle_it(void **state) {
    /* An interval shrinks about as the root of the repetitions, so half the width takes four times
     * as many. */
    Estimate wide = {1.1, 1, 1.21}, wider = {1.1, 1 / 1.1, 1.331}, around_one = {1, 1 / 1.04, 1.04};
    assert_in_range(judgement_of(wide, 100, FIELD(wall_s)).more_reps, 1, 2);
    assert_in_range(judgement_of(wider, 100, FIELD(wall_s)).more_reps, 280, 320);
    assert_in_range(judgement_of(around_one, 100, FIELD(wall_s)).more_reps, 280, 320);
    assert_int_equal(judgement_of((Estimate){2, NAN, NAN}, 1, FIELD(wall_s)).more_reps, 2);
    Estimate twice = {2, 1.9, 2.1};
    assert_string_equal(judgement_of(twice, 5, FIELD(max_rate)).word, "faster");
    assert_string_equal(judgement_of(twice, 5, FIELD(peak_rss_bytes)).word, "worse");
    assert_null(judgement_of(estimate_unknown(), 5, FIELD(wall_s)).word);
}

static void a_gate_has_an_outcome_for_each_collector(void **state) {
    FOLDER("run", IN_ROUNDS("base", "[1, 2, 3, 1, 4, 2, 1, 1]"),
           IN_ROUNDS("equal", "[1.01, 2, 2.97, 1, 4, 2, 1, 1]"),
           IN_ROUNDS("noisy", "[0.8, 2.6, 3, 1.2, 4.4, 2.2, 0.9, 1]"),
           IN_ROUNDS("slow", "[1.1, 2.2, 3.3, 1.11, 4.36, 2.2, 1.1, 1.1]"),
           "{'gc': 'unfit', 'status': 'oom', 'reason': 'full'}",
           "{'gc': 'without', 'status': 'skipped', 'reason': 'not installed'}");
    g_autoptr(Results) results = results_load((const char *[]){"run", NULL}, NULL);
    g_autoptr(Summary) summary = summary_new(results, "base");
    g_autoptr(Gate) gate = gate_new(summary, 5);
    assert_int_equal(gate->outcome, GATE_REGRESSED);
    g_autofree char *text = gate_render(gate, FORMAT_JSON);
    json_auto_t *all = json_loads(text, 0, NULL);
    assert_rows(json_object_get(all, "comparisons"), "gc outcome rounds",
                "equal passed 8; noisy inconclusive 8; slow regression 8; unfit regression 0; "
                "without unmeasured 0");
    g_autoptr(Summary) broken = summary_new(results, "unfit");
    g_autoptr(Gate) no_baseline = gate_new(broken, 5);
    assert_int_equal(no_baseline->outcome, GATE_UNMEASURED);
}

static void a_library_is_labelled_and_found_by_its_file(void **state) {
    char *names[] = {"malloc:lib=/a/old/libx.so", "malloc:lib=/a/new/libx.so",
                     "malloc:lib=./liby.so",      "malloc:lib=libz.so",
                     "malloc:lib=/b/libz.so",     "gen:nursery=1M"};
    const char *labels[] = {"old/libx.so", "new/libx.so", "liby.so", "libz.so", "b/libz.so", NULL};
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_ptr_array_add(all, names[i]);
    g_autoptr(GHashTable) found = collector_labels(all);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_int_equal(g_strcmp0(g_hash_table_lookup(found, names[i]), labels[i]), 0);
        assert_ptr_equal(collector_find(labels[i] ?: "GEN", all, NULL), names[i]);
    }
    g_autoptr(GError) error = NULL;
    assert_null(collector_find("libx.so", all, &error));
    assert_holds(error->message, "could be any of");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(noise_that_falls_on_a_whole_round_cancels),
        scratch_test(the_order_follows_the_paired_ratios),
        scratch_test(groups_of_one_round_are_compared_through_their_baseline),
        scratch_test(an_overall_ratio_is_paired_too),
        cmocka_unit_test(more_repetitions_are_those_that_would_settle_it),
        scratch_test(a_gate_has_an_outcome_for_each_collector),
        cmocka_unit_test(a_library_is_labelled_and_found_by_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
