#include "results/base/stats.h"
#include "tests/seed.h"
#include "tests/support/checks.h"
#include "tests/support/simulation.h"

#define MEDIAN(...) stats_median((double[]){__VA_ARGS__}, G_N_ELEMENTS(((double[]){__VA_ARGS__})))

static void too_few_values_give_no_interval(void **state) {
    assert_true(isnan(stats_median(NULL, 0).value));
    Estimate two = MEDIAN(3, 1);
    assert_near(two.value, 2, 0);
    assert_true(isnan(two.low) && isnan(two.high));
    assert_true(isnan(stats_ratio(two, MEDIAN(1, 1, 1)).low));
    assert_int_equal(stats_order(two, MEDIAN(100, 100, 100)), ORDER_UNKNOWN);
}

static void three_values_give_students_interval_of_the_logarithms(void **state) {
    Estimate median = MEDIAN(exp(0.1), 1, exp(-0.1));
    assert_near(median.value, 1, 0);
    assert_near(log(median.high), 4.302653 * 0.1 / sqrt(3), 1e-6);
    assert_near(log(median.low), -4.302653 * 0.1 / sqrt(3), 1e-6);
}

static void more_values_give_the_sign_tests_ranks(void **state) {
    static const int RANKS[][2] = {{6, 1},  {8, 1},  {9, 2},    {12, 3},
                                   {17, 5}, {20, 6}, {100, 40}, {1000, 469}};
    double values[1000];
    for (int i = 0; i < 1000; i++)
        values[i] = i + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(RANKS); i++) {
        Estimate median = stats_median(values, RANKS[i][0]);
        assert_near(median.low, RANKS[i][1], 0);
        assert_near(median.high, RANKS[i][0] + 1 - RANKS[i][1], 0);
    }
}

static void zeros_are_ordered_without_a_ratio(void **state) {
    Estimate none = MEDIAN(0, 0, 0), some = MEDIAN(10, 11, 12);
    assert_true(isnan(stats_ratio(some, none).value));
    assert_near(stats_ratio(none, some).high, 0, 0);
    assert_int_equal(stats_order(none, some), ORDER_LOWER);
    assert_int_equal(stats_order(some, none), ORDER_HIGHER);
    assert_int_equal(stats_order(none, none), ORDER_TIE);
    assert_int_equal(stats_order(none, MEDIAN(0, 1, 1)), ORDER_TIE);
}

static void ratios_combine_opposite_arms(void **state) {
    Estimate a = {2, 2 / exp(0.3), 2 * exp(0.5)}, b = {4, 4 / exp(1.2), 4 * exp(0.4)};
    Estimate ratio = stats_ratio(a, b);
    assert_near(ratio.low, 0.5 / exp(0.5), 1e-12);
    assert_near(ratio.high, 0.5 * exp(1.3), 1e-12);
}

static void percentiles_take_the_nearest_rank(void **state) {
    assert_near(stats_rank(100, 0.07), 7, 0);
    assert_near(stats_rank(1000, 0.999), 999, 0);
    assert_near(stats_rank(1001, 0.999), 1000, 0);
    assert_near(stats_percentile((double[]){1, 2, 3, 4}, 4, 0.5), 2, 0);
}

static void precision_must_hold_three_times_running(void **state) {
    double steady[] = {100, 101, 99, 100, 101, 99, 100, 100};
    assert_false(stats_is_precise(steady, 7, 0.02));
    assert_true(stats_is_precise(steady, 8, 0.02));
    double one_outlier[] = {150, 101, 99, 100, 101, 99, 100, 100, 100, 100, 100};
    assert_false(stats_is_precise(one_outlier, 10, 0.02));
    assert_true(stats_is_precise(one_outlier, 11, 0.02));
}

/* Each bound is at least six standard errors from the rate in docs/method.md, so no seed fails. */
static void intervals_cover_what_they_claim(void **state) {
    guint64 seed = test_seed();
    for (Noise noise = 0; noise < NOISE_COUNT; noise++) {
        for (const guint *count = (guint[]){3, 4, 5, 6, 17, 0}; *count; count++) {
            Outcome outcome = simulate(noise, 0.05, *count, 8000, seed);
            assert_near(outcome.median_covered, 0.955, 0.03);
            assert_true(outcome.ratio_covered > 0.95);
            assert_true(outcome.false_winners < 0.045);
        }
    }
}

static void stopping_early_keeps_the_coverage(void **state) {
    guint64 seed = test_seed();
    for (Noise noise = 0; noise < NOISE_COUNT; noise++) {
        Outcome outcome = simulate(noise, 0.02, 0, 2000, seed);
        assert_true(outcome.median_covered > 0.925);
        assert_true(outcome.false_winners < 0.06);
        assert_in_range((guint)outcome.mean_repetitions, 10, 30);
    }
}

static void overall_winners_between_equals_are_rare(void **state) {
    guint64 seed = test_seed();
    for (Noise noise = 0; noise < NOISE_COUNT; noise++)
        assert_true(simulate_overall_winners(noise, 5, 10, 1000, seed) < 0.05);
}

/* By hand from the likelihood ratio: at either end of the interval, it is one over the risk. */
static void a_sequential_interval_ends_where_the_evidence_reaches_the_risk(void **state) {
    double values[] = {1.02, 0.99, 1.05, 1.01, 1.00, 1.03};
    Estimate mean = stats_sequential_mean(values, 6, 0.05);
    for (const double *end = (double[]){mean.low, mean.high, 0}; *end; end++) {
        double sum = 0, squares = 0;
        for (int i = 0; i < 6; i++) {
            sum += log(values[i] / *end);
            squares += pow(log(values[i] / *end), 2);
        }
        assert_near(sqrt(0.25 / 6.25) * pow(1 - sum * sum / (6.25 * squares), -3), 20, 1e-6);
    }
    assert_true(isnan(stats_sequential_mean(values, 3, 0.05).low));
}

static void paired_intervals_cover_while_the_noise_drifts(void **state) {
    guint64 seed = test_seed();
    for (int row = 0; row < 2 * NOISE_COUNT; row++) {
        Drift drift = {row / 2, row % 2};
        for (const guint *rounds = (guint[]){3, 6, 17, 0}; *rounds; rounds++)
            assert_true(simulate_pairs(drift, *rounds, 4000, seed).covered > 0.925);
        assert_true(simulate_pairs(drift, 0, 2000, seed).covered > 0.915);
    }
    PairedOutcome turns = simulate_pairs((Drift){NOISE_NORMAL, TRUE}, 6, 1000, seed);
    assert_true(turns.arm < turns.unpaired_arm / 5);
}

static void a_gate_that_looks_after_every_round_is_seldom_wrong(void **state) {
    guint64 seed = test_seed();
    for (int row = 0; row < 2 * NOISE_COUNT; row++) {
        GateShares at_limit = simulate_gates((Drift){row / 2, row % 2}, 1.05, 2000, seed);
        assert_true(at_limit.passed < 0.045 && at_limit.regressed < 0.045);
    }
    for (Noise noise = 0; noise < NOISE_COUNT; noise++) {
        assert_true(simulate_gates((Drift){noise, TRUE}, 1, 500, seed).passed > 0.97);
        assert_true(simulate_gates((Drift){noise, TRUE}, 1.1, 500, seed).regressed > 0.97);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_few_values_give_no_interval),
        cmocka_unit_test(three_values_give_students_interval_of_the_logarithms),
        cmocka_unit_test(more_values_give_the_sign_tests_ranks),
        cmocka_unit_test(zeros_are_ordered_without_a_ratio),
        cmocka_unit_test(ratios_combine_opposite_arms),
        cmocka_unit_test(percentiles_take_the_nearest_rank),
        cmocka_unit_test(precision_must_hold_three_times_running),
        cmocka_unit_test(intervals_cover_what_they_claim),
        cmocka_unit_test(stopping_early_keeps_the_coverage),
        cmocka_unit_test(overall_winners_between_equals_are_rare),
        cmocka_unit_test(a_sequential_interval_ends_where_the_evidence_reaches_the_risk),
        cmocka_unit_test(paired_intervals_cover_while_the_noise_drifts),
        cmocka_unit_test(a_gate_that_looks_after_every_round_is_seldom_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
