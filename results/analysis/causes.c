/* What the trials themselves show is taken first: more CPUs, more of their time, huge pages, and
 * counts of events. The probes are then asked about what is left of the gain. */
#include "results/analysis/causes.h"

#include <math.h>

#include "results/analysis/event_meaning.h"

/* Two runs on one machine differ by a few percent, and its probes by more. */
#define LEAST_GAIN 1.05
#define LEAST_PROBE_GAIN 1.10

const json_t *folder_probes(const Folder *folder) {
    const json_t *probes = json_object_get(folder->manifest, "probes");
    return json_is_object(probes) ? probes : NULL;
}

double probe_gain(const Folder *reference, const Folder *other, ProbeId id) {
    double ratio =
        hardware_figure(folder_probes(other), id) / hardware_figure(folder_probes(reference), id);
    return PROBE_KINDS[id].is_cost ? 1 / ratio : ratio;
}

static double median_of(const Configuration *configuration, gconstpointer metric) {
    return configuration_estimate(configuration, metric).value;
}

static double cpus_of(const Configuration *configuration, gconstpointer data G_GNUC_UNUSED) {
    return fmin(trial_number(configuration->settings, FIELD(threads)),
                trial_number(configuration->settings, FIELD(cpus_available)));
}

/* The share of its threads' time in which they did not wait for a CPU. A quota counts as such a
 * wait. */
static double given_share(const Configuration *configuration, gconstpointer data G_GNUC_UNUSED) {
    double wall_s = median_of(configuration, FIELD(wall_s)), cpus = cpus_of(configuration, NULL);
    double idle_s = fmax(cpus * wall_s - median_of(configuration, FIELD(cpu_s)), 0);
    double lost_s = fmin(median_of(configuration, FIELD(run_delay_s)), idle_s) +
                    fmax(median_of(configuration, FIELD(steal_s)), 0);
    return isnan(median_of(configuration, FIELD(run_delay_s)))
               ? NAN
               : 1 - fmin(lost_s / (cpus * wall_s), 0.99);
}

static double huge_share_gained(const Gain *gain) {
    double sum = 0;
    for (guint i = 0; i < gain->matches->len; i++) {
        const Match *match = gain->matches->pdata[i];
        sum += match->other->huge_share - match->reference->huge_share;
    }
    return sum / gain->matches->len;
}

/* Whether a resource moved the same way as the gain, and far enough to account for this share of
 * it. */
static bool accounts_for(double ratio, double gain, double least_ratio, double share) {
    return fabs(log(ratio)) >= log(least_ratio) && log(ratio) / log(gain) >= share;
}

static void add(Causes *self, const char *id, const char *title, double ratio) {
    if (self->count < MOST_CAUSES)
        self->causes[self->count++] = (Cause){id, title, ratio};
}

static double per_work(const Configuration *configuration, gconstpointer metric) {
    return median_of(configuration, metric) / fmax(median_of(configuration, FIELD(iterations)), 1);
}

/* Misses are named only if they changed by far more than the time did. */
static void add_counters(Causes *self, const Gain *gain, double rest) {
    static const struct {
        const char *event, *title;
        double share;
    } EVENTS[] = {{"instructions", "fewer or more instructions", 0.5},
                  {"llc-misses", "misses of the last-level cache", 1.5},
                  {"dtlb-misses", "misses of the TLB", 1.5},
                  {"branch-misses", "mispredicted branches", 1.5}};
    const Match *any = gain->matches->pdata[0];
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++) {
        const Field *metric = metric_of_counter(EVENTS[i].event, PART_TOTAL);
        double ratio = 1 / gain_ratio(gain, per_work, metric);
        if (!event_why_unlike(metric, trial_folder(any->reference->settings),
                              trial_folder(any->other->settings)) &&
            accounts_for(ratio, rest, LEAST_PROBE_GAIN, EVENTS[i].share))
            add(self, EVENTS[i].event, EVENTS[i].title, ratio);
    }
}

static int nearest_first(gconstpointer left, gconstpointer right, gpointer gain) {
    double a = fabs(log(((const Cause *)left)->ratio / *(double *)gain)),
           b = fabs(log(((const Cause *)right)->ratio / *(double *)gain));
    return (a > b) - (a < b);
}

/* A program can't gain more from a resource than the resource itself gained. The clock is steady
 * enough to be judged more finely than memory. */
static void add_probes(Causes *self, const Gain *gain, double rest, double cpus_gained) {
    enum { MOST_NAMED = 2 };
    const Match *any = gain->matches->pdata[0];
    const Folder *a = trial_folder(any->reference->settings),
                 *b = trial_folder(any->other->settings);
    bool is_parallel = cpus_of(any->reference, NULL) > 1 || cpus_of(any->other, NULL) > 1;
    const Cause all[] = {
        {"clock", "the clock rate", probe_gain(a, b, PROBE_CLOCK)},
        {"cache", "the last-level cache", probe_gain(a, b, PROBE_CACHE_LATENCY)},
        {"latency", "memory latency", probe_gain(a, b, PROBE_LATENCY)},
        {"bandwidth", "memory bandwidth",
         is_parallel ? probe_gain(a, b, PROBE_COPY_ALL) / cpus_gained
                     : probe_gain(a, b, PROBE_COPY)},
        {"sharing", "contended cache lines", is_parallel ? probe_gain(a, b, PROBE_LINE) : NAN},
    };
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Cause));
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (accounts_for(all[i].ratio, rest, i == 0 ? LEAST_GAIN : LEAST_PROBE_GAIN, 0.6))
            g_array_append_val(found, all[i]);
    g_array_sort_with_data(found, nearest_first, &rest);
    for (guint i = 0; i < MIN(found->len, MOST_NAMED); i++) {
        const Cause *cause = &g_array_index(found, Cause, i);
        add(self, cause->id, cause->title, cause->ratio);
    }
}

Causes causes_of(const Gain *gain) {
    const double least_huge_share = 0.25, most_of_it = 0.7;
    Causes self = {.outcome = CAUSES_NO_GAIN};
    double total = gain->total.value, rest = total;
    if (fabs(log(total)) < log(LEAST_GAIN) || stats_order_of_ratio(gain->total) == ORDER_TIE)
        return self;
    double cpus = gain_ratio(gain, cpus_of, NULL), given = gain_ratio(gain, given_share, NULL);
    cpus = isnan(cpus) ? 1 : cpus;
    if (accounts_for(cpus, total, LEAST_GAIN, 0.2)) {
        add(&self, "cpus", "the number of CPUs", cpus);
        rest /= cpus;
    }
    if (accounts_for(given, rest, LEAST_GAIN, 0.2) && log(rest) / log(total) > 0) {
        add(&self, "cpu-time", "a CPU quota or other load", given);
        rest /= given;
    }
    double huge = huge_share_gained(gain);
    bool is_open = log(rest) / log(total) > 1 - most_of_it && fabs(log(rest)) >= log(LEAST_GAIN);
    if (is_open && fabs(huge) >= least_huge_share && (huge > 0) == (rest > 1)) {
        add(&self, "huge-pages", "huge pages", NAN);
    } else if (is_open) {
        add_counters(&self, gain, rest);
        add_probes(&self, gain, rest, cpus);
    }
    self.outcome = self.count ? CAUSES_FOUND : CAUSES_UNKNOWN;
    return self;
}

/* Marking is held to what random loads can fetch: a line for each miss, with as many misses at once
 * as the core allows. Copying is held to the bandwidth of memcpy. */
static double limit_of(const json_t *probes, const Field *metric, double cpus) {
    const double line_bytes = 64;
    if (metric == FIELD(copy_bytes_per_s))
        return fmin(cpus * hardware_figure(probes, PROBE_COPY),
                    cpus > 1 ? hardware_figure(probes, PROBE_COPY_ALL) : NAN);
    double one = line_bytes * 1e9 * hardware_figure(probes, PROBE_OVERLAP) /
                 hardware_figure(probes, PROBE_LATENCY);
    return isnan(one) ? NAN : fmin(cpus * one, hardware_figure(probes, PROBE_READ_ALL));
}

GArray *reaches_of(const Summary *summary, const Folder *folder) {
    static const Field *const METRICS[] = {FIELD(mark_bytes_per_s), FIELD(copy_bytes_per_s)};
    GArray *reaches = g_array_new(FALSE, FALSE, sizeof(Reach));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t m = 0; m < G_N_ELEMENTS(METRICS); m++) {
        for (guint i = 0; i < summary->configurations->len; i++) {
            const Configuration *each = summary->configurations->pdata[i];
            if (trial_folder(each->settings) != folder || !configuration_competes(each) ||
                !(median_of(each, METRICS[m]) > 0))
                continue;
            Reach reach = {each->gc, trial_text(each->settings, FIELD(threads_spec)) ?: "1",
                           METRICS[m], median_of(each, METRICS[m]),
                           limit_of(folder_probes(folder), METRICS[m], cpus_of(each, NULL))};
            char *key = g_strjoin("\n", reach.gc, reach.threads_spec, reach.metric->name, NULL);
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key))
                              ?: g_array_append_val(reaches, reach)->len;
            g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
            if (reach.bytes_per_s > g_array_index(reaches, Reach, place - 1).bytes_per_s)
                g_array_index(reaches, Reach, place - 1) = reach;
        }
    }
    return reaches;
}
