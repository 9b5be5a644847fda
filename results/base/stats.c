#include "results/base/stats.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define TAIL 0.025 /* on each side of a 95% interval */

Estimate estimate_unknown(void) {
    return (Estimate){NAN, NAN, NAN};
}

void stats_sort(double *values, size_t count) {
    gsl_sort(values, 1, count);
}

double stats_rank(double count, double share) {
    /* 0.07 × 100 comes to a hair over 7. */
    return MAX(1, ceil(share * count * (1 - 1e-14)));
}

double stats_percentile(double *values, size_t count, double share) {
    return count ? gsl_stats_select(values, 1, count, (size_t)stats_rank((double)count, share) - 1)
                 : NAN;
}

/* How many values can be left out at each end, with the rest still spanning the median 95% of the
 * time. The number of values below the median is binomial, whatever their distribution. */
static size_t spare_values(size_t count) {
    enum { LEAST_WITH_A_SPARE = 9 };
    size_t spare = (size_t)MAX(0, floor((double)count / 2 - sqrt((double)count)) - 2);
    while (count >= LEAST_WITH_A_SPARE &&
           gsl_cdf_binomial_P((unsigned)spare + 1, 0.5, (unsigned)count) <= TAIL)
        spare++;
    return spare;
}

/* Half the width of Student's interval of a mean, in standard deviations. A ranking asks for the
 * same count once for each pair of contenders, so the last answer is kept. */
static double student_arm(size_t count) {
    static _Thread_local size_t last_count;
    static _Thread_local double last_arm;
    if (count != last_count)
        last_arm = gsl_cdf_tdist_Qinv(TAIL, (double)count - 1) / sqrt((double)count);
    last_count = count;
    return last_arm;
}

/* Five values or fewer span the median less than 95% of the time. Widen their range to Student's
 * interval, for the logarithms where they exist: a lognormal's median is its geometric mean. */
static void widen_to_student(Estimate *median, double *sorted, size_t count) {
    gboolean logarithmic = sorted[0] > 0;
    for (size_t i = 0; logarithmic && i < count; i++)
        sorted[i] = log(sorted[i]);
    double mean = gsl_stats_mean(sorted, 1, count);
    double half = student_arm(count) * gsl_stats_sd_m(sorted, 1, count, mean);
    median->low = MIN(median->low, logarithmic ? exp(mean - half) : 0);
    median->high = MAX(median->high, logarithmic ? exp(mean + half) : mean + half);
}

Estimate stats_median(const double *values, size_t count) {
    Estimate median = estimate_unknown();
    if (count == 0)
        return median;
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    stats_sort(sorted, count);
    median.value = gsl_stats_median_from_sorted_data(sorted, 1, count);
    if (count < STATS_MIN_VALUES)
        return median;
    size_t spare = spare_values(count);
    median.low = sorted[spare];
    median.high = sorted[count - 1 - spare];
    if (count < STATS_DISTRIBUTION_FREE_VALUES && median.low < median.high)
        widen_to_student(&median, sorted, count);
    return median;
}

/* Ratios and means combine the arms of their parts' intervals in quadrature, on a logarithmic
 * scale: Zou and Donner's method of variance estimates recovery. */
static double lower_arm(Estimate estimate) {
    return log(estimate.value / estimate.low);
}

static double upper_arm(Estimate estimate) {
    return log(estimate.high / estimate.value);
}

static gboolean has_interval(Estimate estimate) {
    return !isnan(estimate.low) && !isnan(estimate.high);
}

Estimate stats_ratio(Estimate a, Estimate b) {
    if (isnan(a.value) || !(b.value > 0))
        return estimate_unknown();
    double ratio = a.value / b.value;
    if (!has_interval(a) || !has_interval(b))
        return (Estimate){ratio, NAN, NAN};
    if (ratio == 0)
        return (Estimate){0, 0, a.high > 0 ? a.high / b.low : 0};
    return (Estimate){ratio, ratio / exp(hypot(lower_arm(a), upper_arm(b))),
                      ratio * exp(hypot(upper_arm(a), lower_arm(b)))};
}

Estimate stats_geometric_mean(const Estimate *estimates, const double *weights, size_t count) {
    double total = 0, logarithm = 0, below = 0, above = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(estimates[i].value > 0))
            return estimate_unknown();
        total += weights[i];
        logarithm += weights[i] * log(estimates[i].value);
        below += pow(weights[i] * lower_arm(estimates[i]), 2);
        above += pow(weights[i] * upper_arm(estimates[i]), 2);
    }
    if (total == 0)
        return estimate_unknown();
    double mean = exp(logarithm / total);
    return (Estimate){mean, mean / exp(sqrt(below) / total), mean * exp(sqrt(above) / total)};
}

Order stats_order(Estimate a, Estimate b) {
    if (!has_interval(a) || !has_interval(b))
        return ORDER_UNKNOWN;
    /* A ranking asks this of every pair, and most pairs need no logarithm: the ratio's arms are no
     * longer than the sum of the two estimates', and no shorter than either. */
    if (a.high < b.low || a.low > b.high)
        return a.high < b.low ? ORDER_LOWER : ORDER_HIGHER;
    if (a.value == 0 || b.value == 0 || (a.value > b.low && a.value < b.high))
        return ORDER_TIE;
    return stats_order_of_ratio(stats_ratio(a, b));
}

Order stats_order_of_ratio(Estimate ratio) {
    if (!has_interval(ratio))
        return ORDER_UNKNOWN;
    return ratio.high < 1 ? ORDER_LOWER : ratio.low > 1 ? ORDER_HIGHER : ORDER_TIE;
}

/* Under normal noise, a median's interval tends to √(π/2) times the width of a mean's. */
double stats_median_arm(size_t count) {
    return student_arm(count) * (count < STATS_DISTRIBUTION_FREE_VALUES ? 1 : sqrt(M_PI / 2));
}

/* This is Lai's confidence sequence (1976) for a normal mean with unknown variance. It holds the
 * means that a mixture of likelihood ratios does not reject. The mixture is over effects of about
 * two standard deviations, which sets only where the interval is narrowest. */
Estimate stats_sequential_mean(const double *values, size_t count, double risk) {
    const double prior_precision = 0.25;
    if (count == 0)
        return estimate_unknown();
    g_autofree double *logarithms = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logarithms[i] = log(values[i]);
    double n = (double)count, mean = gsl_stats_mean(logarithms, 1, count);
    double prior_share = prior_precision / (n + prior_precision);
    double root = pow(risk * risk * prior_share, 1 / n);
    if (root <= prior_share)
        return (Estimate){exp(mean), NAN, NAN};
    double variance = gsl_stats_tss_m(logarithms, 1, count, mean) / n;
    double arm = sqrt(variance * (1 - root) / (root - prior_share));
    return (Estimate){exp(mean), exp(mean - arm), exp(mean + arm)};
}

/* The logarithm of the evidence that a coin is unfair, from `few` heads in `count` throws. It is a
 * mixture of likelihood ratios, with Jeffreys's prior. */
static double sign_evidence(size_t few, size_t count) {
    return (double)count * M_LN2 + gsl_sf_lnbeta((double)few + 0.5, (double)(count - few) + 0.5) -
           log(M_PI);
}

Estimate stats_sequential_median(const double *values, size_t count, double risk) {
    if (count == 0)
        return estimate_unknown();
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    stats_sort(sorted, count);
    Estimate median = {gsl_stats_median_from_sorted_data(sorted, 1, count), NAN, NAN};
    for (size_t spare = 0; 2 * spare < count && sign_evidence(spare, count) >= -log(risk);
         spare++) {
        median.low = sorted[spare];
        median.high = sorted[count - 1 - spare];
    }
    return median;
}

static gboolean is_narrow(const double *values, size_t count, double precision) {
    Estimate median = stats_median(values, count);
    return median.low >= median.value * (1 - precision) &&
           median.high <= median.value * (1 + precision);
}

/* Stopping at the first narrow interval would favour samples that are narrow by luck, and those
 * miss the median more often. So it must have been narrow three times running. */
gboolean stats_is_precise(const double *values, size_t count, double precision) {
    enum { RUNNING = 3 };
    if (count < STATS_DISTRIBUTION_FREE_VALUES + RUNNING - 1)
        return FALSE;
    for (size_t back = 0; back < RUNNING; back++)
        if (!is_narrow(values, count - back, precision))
            return FALSE;
    return TRUE;
}

Estimate estimate_scaled(Estimate estimate, double factor) {
    return (Estimate){estimate.value * factor, estimate.low * factor, estimate.high * factor};
}
