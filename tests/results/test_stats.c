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
    assert_false(stats_is_precise(steady, 7));
    assert_true(stats_is_precise(steady, 8));
    double one_outlier[] = {150, 101, 99, 100, 101, 99, 100, 100, 100, 100, 100};
    assert_false(stats_is_precise(one_outlier, 10));
    assert_true(stats_is_precise(one_outlier, 11));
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
