#include "tests/support/checks.h"

#include <fcntl.h>
#include <unistd.h>

#include "harness/record/live_forecast.h"
#include "results/traces/diversity.h"
#include "results/traces/forecast.h"
#include "results/traces/phases.h"
#include "tests/seed.h"

#define MIB 1048576.0

static const TraceSpace UNKNOWN = {NAN, NAN, NAN, NAN};

static TracePoint whole_heap(double time_s, const char *event, double before, double after) {
    return (TracePoint){
        llround(time_s * 1e9), event, NAN, {before * MIB, after * MIB, NAN, NAN}, UNKNOWN, UNKNOWN};
}

/* Sizes are in MiB, before and after. */
static TracePoint generations(double time_s, const char *event, const double young[2],
                              const double old[2], double old_capacity) {
    TracePoint point = whole_heap(time_s, event, young[0] + old[0], young[1] + old[1]);
    point.young = (TraceSpace){young[0] * MIB, young[1] * MIB, NAN, NAN};
    point.old = (TraceSpace){old[0] * MIB, old[1] * MIB, old_capacity * MIB, NAN};
    return point;
}

/* Fills `young` MiB each period, and promotes some. A full old space falls back to `live`. */
typedef struct {
    double period_s, young, promoted, live, capacity;
    double time_s, old;
} Program;

static const Program STEADY = {0.1, 10, 1, 20, 50, 0, 20};

static void play(Program *program, guint minors, GArray *points) {
    for (guint i = 0; i < minors; i++) {
        program->time_s += program->period_s;
        double old[] = {program->old, program->old + program->promoted};
        TracePoint minor = generations(program->time_s, "minor", (double[]){program->young, 0}, old,
                                       program->capacity);
        g_array_append_val(points, minor);
        program->old = old[1];
        if (program->old < program->capacity)
            continue;
        TracePoint full = generations(program->time_s, "full", (double[]){0, 0},
                                      (double[]){program->old, program->live}, program->capacity);
        g_array_append_val(points, full);
        program->old = program->live;
    }
}

static Trace *trace_of(Program program, guint minors) {
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.origin = g_strdup("made"),
                     .name = g_strdup("made"),
                     .heap_bytes = NAN,
                     .timed = true,
                     .points = g_array_new(FALSE, FALSE, sizeof(TracePoint))};
    play(&program, minors, trace->points);
    return trace;
}

static Forecaster *forecaster_of(const GArray *points, guint length) {
    Forecaster *forecaster = forecaster_new();
    for (guint i = 0; i < length; i++)
        forecaster_add(forecaster, &g_array_index(points, TracePoint, i));
    return forecaster;
}

static Derived next(Derivation *so_far, TracePoint point) {
    return trace_derive(so_far, &point, NULL);
}

static void measures_follow_from_the_generations(void **state) {
    Derivation so_far = DERIVATION_START;
    Derived row = next(&so_far, generations(1, "minor", (double[]){8, 2}, (double[]){0, 1}, 64));
    assert_true(isnan(row.allocated_bytes) && isnan(row.since_minor_ns));
    assert_near(row.promoted_bytes, MIB, 0);
    assert_true(isnan(next(&so_far, whole_heap(1.2, "sample", NAN, 7)).allocated_bytes));

    row = next(&so_far, generations(1.5, "minor", (double[]){10, 1}, (double[]){4, 6}, 64));
    assert_near(row.young_allocated_bytes, 8 * MIB, 0);
    assert_near(row.old_allocated_bytes, 3 * MIB, 0);
    assert_near(row.allocated_bytes, 11 * MIB, 0);
    assert_near(row.promoted_bytes, 2 * MIB, 0);
    assert_near(row.since_minor_ns, 5e8, 0);

    row = next(&so_far, generations(2, "full", (double[]){5, 0}, (double[]){6, 3}, 64));
    assert_near(row.allocated_bytes, 4 * MIB, 0);
    assert_true(isnan(row.promoted_bytes) && isnan(row.minors_per_major));
    next(&so_far, whole_heap(3, "minor", 9, 4));
    next(&so_far, whole_heap(4, "mixed", 9, 4));
    assert_near(next(&so_far, whole_heap(5, "full", 9, 4)).minors_per_major, 2, 0);
}

static void what_a_remark_frees_is_not_taken_from_the_allocation(void **state) {
    Derivation so_far = DERIVATION_START;
    next(&so_far, generations(1, "minor", (double[]){8, 0}, (double[]){30, 30}, 64));
    assert_true(isnan(next(&so_far, whole_heap(2, "remark", 34, 24)).allocated_bytes));
    Derived row = next(&so_far, generations(3, "minor", (double[]){8, 0}, (double[]){22, 22}, 64));
    assert_near(row.allocated_bytes, 10 * MIB, 0);
}

static void a_steady_program_is_forecast_exactly(void **state) {
    g_autoptr(Trace) trace = trace_of(STEADY, 300);
    g_autoptr(Forecaster) forecaster = forecaster_of(trace->points, trace->points->len);
    assert_int_equal(forecaster_majors(forecaster), 10);
    assert_near(forecaster_next_s(forecaster, 9, 20), 33, 1e-6);
    for (guint window = 2; window < 400; window += 37) {
        ForecastScore score = forecaster_score(forecaster, window);
        assert_int_equal(score.forecasts, 9);
        assert_near(score.mean_absolute_error, 0, 1e-4);
    }
    assert_int_equal(forecaster_score(forecaster, WINDOW_NAIVE).forecasts, 8);
}

/* The second cycle takes 2 s + 0.5 s, and the third 1.5 s. */
static void a_short_window_follows_a_change_of_pace(void **state) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TracePoint));
    Program program = STEADY;
    play(&program, 50, points);
    program.period_s /= 2;
    play(&program, 40, points);
    g_autoptr(Forecaster) forecaster = forecaster_of(points, points->len);
    assert_near(forecaster_error(forecaster, 1, 10), 0, 1e-4);
    assert_near(forecaster_error(forecaster, 1, WINDOW_NAIVE), 100 * (2.5 - 1.5) / 1.5, 1e-4);
    assert_true(forecaster_error(forecaster, 1, 60) > 50);
}

static void a_forecast_never_looks_ahead(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TracePoint));
    for (Program program = STEADY; points->len < 600; play(&program, 7, points)) {
        program.period_s = g_rand_double_range(random, 0.01, 1);
        program.promoted = g_rand_double_range(random, 0.5, 4);
    }
    g_autoptr(Forecaster) whole = forecaster_of(points, points->len);
    for (guint i = 0, major = 0; i < points->len; i++) {
        if (!g_str_equal(g_array_index(points, TracePoint, i).event, "full"))
            continue;
        g_autoptr(Forecaster) so_far = forecaster_of(points, i + 1);
        guint window = (guint)g_rand_int_range(random, 2, 700);
        assert_near(forecaster_next_s(so_far, major, window),
                    forecaster_next_s(whole, major, window), 0);
        major++;
    }
    assert_true(forecaster_majors(whole) >= 10);
}

/* Serial, promoting 1M every 100 ms into an old space of 8M. Survivors come and go, so the whole
 * heap's sizes would give another forecast. */
static char *growing_log(void) {
    GString *log = g_string_new("[0.003s][info][gc] Using Serial\n");
    for (int i = 0; i < 27; i++) {
        int old = i % 9, old_after = (i + 1) % 9, young = 4 + i % 3, young_after = (i + 1) % 3;
        g_string_append_printf(log,
                               "[%1$dms][info][gc,heap] GC(%2$d) DefNew: %3$dM(6M)->%4$dM(6M)\n"
                               "[%1$dms][info][gc,heap] GC(%2$d) Tenured: %5$dM(8M)->%6$dM(8M)\n"
                               "[%1$dms][info][gc] GC(%2$d) Pause %7$s %8$dM->%9$dM(14M) 1.000ms\n",
                               100 * (i + 1), i, young, young_after, old, old_after,
                               old_after ? "Young" : "Full", young + old, young_after + old_after);
    }
    return g_string_free(log, FALSE);
}

static char *forecast_live(const char *log, size_t bytes_at_a_time) {
    int file = open("gc.log", O_RDWR | O_CREAT | O_TRUNC, 0600);
    char *forecasts;
    size_t length;
    FILE *out = open_memstream(&forecasts, &length);
    g_autoptr(LiveForecast) live_forecast = live_forecast_new(file, out, 5);
    const TracePoint sample = {0, "sample", NAN, UNKNOWN, UNKNOWN, UNKNOWN};
    for (size_t done = 0; done < strlen(log); done += bytes_at_a_time) {
        assert_true(write(file, log + done, MIN(bytes_at_a_time, strlen(log) - done)) > 0);
        live_forecast_update(live_forecast, &sample);
    }
    live_forecast_update(live_forecast, NULL);
    fclose(out);
    close(file);
    return forecasts;
}

static void a_live_forecast_is_the_same_wherever_the_log_is_cut(void **state) {
    g_autofree char *log = growing_log();
    g_autofree char *at_once = forecast_live(log, strlen(log));
    g_autofree char *by_bytes = forecast_live(log, 1);
    assert_string_equal(at_once, "made_s,forecast_s\n0.900000000,1.700000000\n"
                                 "1.800000000,2.600000000\n2.700000000,3.500000000\n");
    assert_string_equal(by_bytes, at_once);
}

static void without_growth_there_is_no_forecast(void **state) {
    Program program = STEADY;
    program.promoted = 0;
    g_autoptr(Trace) trace = trace_of(program, 50);
    TracePoint asked = generations(5.1, "full", (double[]){3, 0}, (double[]){20, 20}, 50);
    g_array_append_val(trace->points, asked);
    g_autoptr(Forecaster) forecaster = forecaster_of(trace->points, trace->points->len);
    assert_true(isnan(forecaster_next_s(forecaster, 0, 30)));
}

static void a_minor_collection_that_gives_way_to_a_full_one_promotes_nothing(void **state) {
    g_autoptr(Trace) trace = trace_of(STEADY, 301);
    for (guint i = 0; i < trace->points->len; i++) {
        TracePoint *point = &g_array_index(trace->points, TracePoint, i);
        if (!g_str_equal(point->event, "full"))
            continue;
        double time_s = (double)point->time_ns / 1e9;
        *point = generations(time_s, "full", (double[]){10, 0}, (double[]){50, 20}, 50);
        TracePoint abandoned = whole_heap(time_s, "minor", 60, 60);
        g_array_insert_val(trace->points, i++, abandoned);
    }
    g_autoptr(Forecaster) forecaster = forecaster_of(trace->points, trace->points->len);
    assert_near(forecaster_score(forecaster, 20).mean_absolute_error, 0, 1e-4);
    g_autoptr(Phases) phases = phases_new(trace, NULL);
    assert_near(phases->whole.kept_bytes, phases->whole.allocated_bytes / 10, MIB);
}

static void two_cycles_after_the_last_but_one_minor_tell_the_live_size(void **state) {
    const TracePoint points[] = {whole_heap(1, "minor", 50, 20),  whole_heap(2, "full", 52, 10),
                                 whole_heap(3, "minor", 90, 80),  whole_heap(4, "remark", 85, 85),
                                 whole_heap(5, "remark", 88, 88), whole_heap(6, "minor", 99, 82)};
    g_autoptr(Trace) trace = trace_of(STEADY, 0);
    g_array_append_vals(trace->points, points, G_N_ELEMENTS(points));
    g_autoptr(Phases) phases = phases_new(trace, NULL);
    assert_near(phases->peak_live_bytes, 80 * MIB, 1);
}

static void phases_tell_what_is_alive_from_what_is_promoted(void **state) {
    g_autoptr(Trace) trace = trace_of(STEADY, 301);
    g_autoptr(Phases) phases = phases_new(trace, NULL);
    assert_near(phases->whole.end_ns - phases->whole.start_ns, 30e9, 1);
    assert_near(phases->whole.allocated_bytes, 3000 * MIB, 1);
    assert_near(phases->whole.kept_bytes, 300 * MIB, 1);
    assert_near(phases->peak_live_bytes, 20 * MIB, 1);
    assert_false(phases->live_is_bound);
    assert_near(phases_between(phases, 1.05e9, 1.3e9).allocated_bytes, 25 * MIB, 1);
    g_autofree char *text = phases_text(phases);
    assert_true(g_str_has_prefix(text, "300,104858,10486,0,10240,20480,20480;"));

    g_autoptr(Trace) early = trace_of(STEADY, 25);
    g_autoptr(Phases) bound = phases_new(early, NULL);
    assert_true(bound->live_is_bound);
    assert_near(bound->peak_live_bytes, 45 * MIB, 1);
}

static void survivors_that_come_and_go_do_not_make_old_objects_die(void **state) {
    g_autoptr(Trace) trace = trace_of(STEADY, 20);
    for (guint i = 1; i < trace->points->len; i += 2)
        g_array_index(trace->points, TracePoint, i).young.used_bytes = 4 * MIB;
    g_autoptr(Phases) phases = phases_new(trace, NULL);
    g_autofree char *text = phases_text(phases);
    g_auto(GStrv) numbers = g_strsplit_set(text, ",;", -1);
    assert_int_equal(g_strv_length(numbers), 19 * 7 + 1);
    for (char **phase = numbers; **phase; phase += 7)
        assert_near(g_ascii_strtod(phase[6], NULL) - g_ascii_strtod(phase[5], NULL), 512, 512);
}

static void what_is_promoted_during_a_cycle_is_not_known_to_be_alive(void **state) {
    const TracePoint points[] = {whole_heap(1, "minor", 50, 40),    whole_heap(2, "minor", 52, 42),
                                 whole_heap(2.5, "remark", 47, 27), whole_heap(3, "minor", 34, 24),
                                 whole_heap(4, "minor", 36, 26),    whole_heap(5, "minor", 38, 28)};
    g_autoptr(Trace) trace = trace_of(STEADY, 0);
    g_array_append_vals(trace->points, points, G_N_ELEMENTS(points));
    g_autoptr(Phases) phases = phases_new(trace, NULL);
    assert_near(phases->peak_live_bytes, 22 * MIB, 1);
}

static void a_thin_trace_says_what_it_lacks(void **state) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Trace) brief = trace_of(STEADY, 2), untimed = trace_of(STEADY, 9);
    untimed->timed = false;
    assert_null(phases_new(brief, &error));
    assert_error(error, "fewer than 3 collections");
    assert_null(phases_new(untimed, &error));
    assert_error(error, "no timestamps");
}

static double z_score(const Diversity *diversity, guint specimen, guint feature) {
    const Specimen *all = (const Specimen *)diversity->specimens->data;
    double count = diversity->specimens->len, mean = 0, variance = 0;
    for (guint i = 0; i < count; i++)
        mean += all[i].features[feature] / count;
    for (guint i = 0; i < count; i++)
        variance += pow(all[i].features[feature] - mean, 2) / (count - 1);
    return (all[specimen].features[feature] - mean) / sqrt(variance);
}

/* These define principal components: they are uncorrelated, have the stated variances in falling
 * order, and with the loadings give the standardised features back. */
static void components_are_principal(void **state) {
    enum { TRACES = 25 };
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    g_autoptr(Diversity) diversity = diversity_new();
    for (guint i = 0; i < TRACES; i++) {
        Program program = {g_rand_double_range(random, 0.01, 1), g_rand_double_range(random, 4, 99),
                           g_rand_double_range(random, 1, 3), g_rand_double_range(random, 5, 30),
                           50};
        diversity_add(trace_of(program, 200), diversity);
    }
    assert_true(diversity_analyse(diversity, NULL));
    assert_true(diversity->components >= 4);
    const Specimen *all = (const Specimen *)diversity->specimens->data;
    for (guint a = 0; a < diversity->components; a++) {
        assert_true(a == 0 || diversity->variance_share[a] <= diversity->variance_share[a - 1]);
        for (guint b = 0; b <= a; b++) {
            double covariance = 0;
            for (guint i = 0; i < TRACES; i++)
                covariance += all[i].scores[a] * all[i].scores[b] / (TRACES - 1);
            assert_near(covariance / diversity->used_count,
                        a == b ? diversity->variance_share[a] : 0, 1e-9);
        }
    }
    for (guint cell = 0; cell < TRACES * diversity->used_count; cell++) {
        guint i = cell % TRACES, f = cell / TRACES;
        double rebuilt = 0;
        for (guint c = 0; c < diversity->components; c++)
            rebuilt += all[i].scores[c] * diversity->loadings[c][f];
        assert_near(rebuilt, z_score(diversity, i, diversity->used[f]), 1e-3);
    }
}

/* The deviation of a steady measure is rounding, which standardising must not blow up. */
static void traces_that_differ_in_pace_alone_differ_in_two_features(void **state) {
    g_autoptr(Diversity) diversity = diversity_new();
    for (guint i = 1; i <= 4; i++) {
        Program program = STEADY;
        program.period_s *= i;
        diversity_add(trace_of(program, 20), diversity);
    }
    assert_true(diversity_analyse(diversity, NULL));
    assert_int_equal(diversity->used_count, 2);
    assert_string_equal(diversity_feature_name(diversity->used[0]), "mean_allocation_rate");
    assert_string_equal(diversity_feature_name(diversity->used[1]), "mean_since_minor_ns");
    assert_near(g_array_index(diversity->specimens, Specimen, 1).features[0], 50 * MIB, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_follow_from_the_generations),
        cmocka_unit_test(what_a_remark_frees_is_not_taken_from_the_allocation),
        cmocka_unit_test(a_steady_program_is_forecast_exactly),
        cmocka_unit_test(a_short_window_follows_a_change_of_pace),
        cmocka_unit_test(a_forecast_never_looks_ahead),
        scratch_test(a_live_forecast_is_the_same_wherever_the_log_is_cut),
        cmocka_unit_test(without_growth_there_is_no_forecast),
        cmocka_unit_test(a_minor_collection_that_gives_way_to_a_full_one_promotes_nothing),
        cmocka_unit_test(two_cycles_after_the_last_but_one_minor_tell_the_live_size),
        cmocka_unit_test(phases_tell_what_is_alive_from_what_is_promoted),
        cmocka_unit_test(survivors_that_come_and_go_do_not_make_old_objects_die),
        cmocka_unit_test(what_is_promoted_during_a_cycle_is_not_known_to_be_alive),
        cmocka_unit_test(a_thin_trace_says_what_it_lacks),
        cmocka_unit_test(components_are_principal),
        cmocka_unit_test(traces_that_differ_in_pace_alone_differ_in_two_features),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
