/* Medians and ratios with 95% intervals. docs/method.md says what they assume. */
#pragma once

#include <glib.h>

/* With fewer values there is no interval. */
#define STATS_MIN_VALUES 3
/* From here on an interval assumes nothing about the distribution. */
#define STATS_DISTRIBUTION_FREE_VALUES 6

/* Each part is NAN where nothing can be claimed. */
typedef struct {
    double value;
    double low;
    double high;
} Estimate;

typedef enum {
    ORDER_UNKNOWN, /* a value or an interval is missing */
    ORDER_TIE,
    ORDER_LOWER,
    ORDER_HIGHER,
} Order;

Estimate estimate_unknown(void);
Estimate estimate_scaled(Estimate estimate, double factor);

/* The median of values that are not negative. */
Estimate stats_median(const double *values, size_t count);

/* a / b, for independent estimates. */
Estimate stats_ratio(Estimate a, Estimate b);

/* The weighted geometric mean of independent estimates. */
Estimate stats_geometric_mean(const Estimate *estimates, const double *weights, size_t count);

/* Whether a is lower or higher than b beyond the noise. */
Order stats_order(Estimate a, Estimate b);

/* The same, from the ratio of a to b. */
Order stats_order_of_ratio(Estimate ratio);

/* About half the width of a median's interval for this many values, in standard deviations. */
double stats_median_arm(size_t count);

/* How narrow --reps auto makes the interval of a median, and that of a ratio under --turns. */
#define STATS_MEDIAN_PRECISION 0.02
#define STATS_RATIO_PRECISION 0.01
/* For --reps auto: whether the median is known to this share, given the values in the order they
 * were measured. Ask after every repetition; the rule allows for that. */
gboolean stats_is_precise(const double *values, size_t count, double precision);

/* The geometric mean of positive values, with an interval that may be looked at after every value:
 * the chance that it ever misses is at most `risk`. The first few values give no interval. */
Estimate stats_sequential_mean(const double *values, size_t count, double risk);
/* The same for the median. It needs more values, but assumes nothing of their distribution. */
Estimate stats_sequential_median(const double *values, size_t count, double risk);

/* The nearest-rank percentile: the value of rank ceil(share × count). Reorders the values. */
double stats_percentile(double *values, size_t count, double share);

/* That rank, from 1. */
double stats_rank(double count, double share);

void stats_sort(double *values, size_t count);
