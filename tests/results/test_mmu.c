#include "results/events/mmu.h"
#include "results/events/pauses.h"
#include "tests/seed.h"
#include "tests/support/checks.h"

#define MS INT64_C(1000000)

static void add(GArray *pauses, gint64 start_ns, gint64 end_ns, gint32 thread) {
    Pause pause = {.start_ns = start_ns, .end_ns = end_ns, .thread = thread};
    g_array_append_val(pauses, pause);
}

static GArray *pauses_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Pause));
}

/* Figure 4 of Bacon's "Realtime Garbage Collection": the same collector time, spread evenly, and
 * bunched so that the application runs for only 1 ms between times 3 and 7. */
static void metronome_figure_4(void **state) {
    g_autoptr(GArray) even = pauses_new();
    for (gint64 start = 3; start < 16; start += 4)
        add(even, start * MS, (start + 1) * MS, PAUSE_ALL_THREADS);
    assert_near(mmu_at(even, 16 * MS, 4 * MS), 0.75, 1e-12);

    g_autoptr(GArray) bunched = pauses_new();
    add(bunched, 3 * MS, 5 * MS, PAUSE_ALL_THREADS);
    add(bunched, 6 * MS, 7 * MS, PAUSE_ALL_THREADS);
    add(bunched, 15 * MS, 16 * MS, PAUSE_ALL_THREADS);
    assert_int_equal(pauses_covered_ns(bunched), pauses_covered_ns(even));
    assert_near(mmu_at(bunched, 16 * MS, 4 * MS), 0.25, 1e-12);
}

static void bmu_finds_a_window_that_was_not_asked_for(void **state) {
    g_autoptr(GArray) pauses = pauses_new();
    add(pauses, 10, 11, PAUSE_ALL_THREADS);
    add(pauses, 14, 15, PAUSE_ALL_THREADS);
    Utilization point = {.window_ns = 4};
    mmu_curve(pauses, 100, &point, 1);
    assert_near(point.mmu, 0.75, 1e-12);
    assert_near(point.bmu, 0.6, 1e-12);
}

static void no_pauses_and_no_such_window(void **state) {
    g_autoptr(GArray) pauses = pauses_new();
    assert_near(mmu_at(pauses, 100, 100), 1, 0);
    assert_true(isnan(mmu_at(pauses, 100, 101)));
}

enum { RUN = 90, THREADS = 3 };

/* All times are whole, so only windows at whole times matter. */
static void brute_force(const GArray *pauses, double mmu[RUN + 1]) {
    for (int window = 1; window <= RUN; window++)
        mmu[window] = 1;
    for (int thread = 0; thread < THREADS; thread++) {
        int paused_before[RUN + 1] = {0};
        for (int tick = 0; tick < RUN; tick++) {
            gboolean paused = FALSE;
            for (guint i = 0; i < pauses->len; i++) {
                const Pause *pause = &g_array_index(pauses, Pause, i);
                paused |= pause->start_ns <= tick && tick < pause->end_ns &&
                          (pause->thread == thread || pause->thread == PAUSE_ALL_THREADS);
            }
            paused_before[tick + 1] = paused_before[tick] + paused;
        }
        for (int from = 0; from < RUN; from++)
            for (int to = from + 1; to <= RUN; to++)
                mmu[to - from] =
                    fmin(mmu[to - from],
                         1 - (double)(paused_before[to] - paused_before[from]) / (to - from));
    }
}

static void curves_agree_with_brute_force(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    for (int round = 0; round < 1500; round++) {
        g_autoptr(GArray) pauses = pauses_new();
        int longest = g_rand_int_range(random, 2, 12), gap = g_rand_int_range(random, 3, 30);
        for (int at = g_rand_int_range(random, 0, gap); at < RUN;
             at += g_rand_int_range(random, 0, gap))
            add(pauses, at, at + g_rand_int_range(random, 0, longest),
                round % 2 ? g_rand_int_range(random, -1, THREADS) : PAUSE_ALL_THREADS);

        Utilization points[RUN];
        for (int i = 0; i < RUN; i++)
            points[i].window_ns = i + 1;
        mmu_curve(pauses, RUN, points, RUN);
        double mmu[RUN + 1], bmu = 1;
        brute_force(pauses, mmu);
        for (int window = RUN; window >= 1; window--) {
            bmu = fmin(bmu, mmu[window]);
            assert_near(points[window - 1].mmu, mmu[window], 1e-12);
            assert_near(points[window - 1].bmu, bmu, 1e-12);
        }
    }
}

enum { LONG_RUN_PAUSES = 600 };

/* The worst window at least this long runs from a pause's start to a pause's end, padded out. */
static double bmu_of_every_pair(const GArray *pauses, gint32 thread, gint64 window_ns) {
    const Pause *all = (const Pause *)pauses->data;
    double bmu = 1;
    for (guint first = 0; first < pauses->len; first++) {
        gint64 paused_ns = 0;
        for (guint last = first; last < pauses->len; last++) {
            if (all[last].thread == thread || all[last].thread == PAUSE_ALL_THREADS)
                paused_ns += all[last].end_ns - all[last].start_ns;
            gint64 length_ns = MAX(window_ns, all[last].end_ns - all[first].start_ns);
            bmu = MIN(bmu, 1 - (double)paused_ns / (double)length_ns);
        }
    }
    return bmu;
}

static double mmu_of_every_start(const GArray *pauses, gint32 thread, gint64 window_ns) {
    const Pause *all = (const Pause *)pauses->data;
    gint64 most_ns = 0;
    for (guint first = 0; first < pauses->len; first++) {
        gint64 paused_ns = 0, end_ns = all[first].start_ns + window_ns;
        for (guint i = first; i < pauses->len && all[i].start_ns < end_ns; i++)
            if (all[i].thread == thread || all[i].thread == PAUSE_ALL_THREADS)
                paused_ns += MIN(all[i].end_ns, end_ns) - all[i].start_ns;
        most_ns = MAX(most_ns, paused_ns);
    }
    return 1 - (double)most_ns / (double)window_ns;
}

/* Long enough for a pass to leap over many pauses, with rare long ones to be missed. */
static void leaps_miss_no_window(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_seed());
    for (int round = 0; round < 20; round++) {
        g_autoptr(GArray) pauses = pauses_new();
        gint64 now_ns = 0;
        for (int i = 0; i < LONG_RUN_PAUSES; i++) {
            gint64 start_ns = now_ns + g_rand_int_range(random, 0, 1000);
            int longest = g_rand_int_range(random, 0, 50) ? 100 : 300 * (round + 1);
            now_ns = start_ns + g_rand_int_range(random, 1, longest);
            add(pauses, start_ns, now_ns, g_rand_int_range(random, -1, round % THREADS + 1));
        }
        for (gint64 window_ns = 500 + 37 * round; window_ns < now_ns; window_ns *= 2) {
            Utilization point = {.window_ns = window_ns};
            mmu_curve(pauses, now_ns, &point, 1);
            double mmu = 1, bmu = 1;
            for (gint32 thread = 0; thread <= round % THREADS; thread++) {
                mmu = fmin(mmu, mmu_of_every_start(pauses, thread, window_ns));
                bmu = fmin(bmu, bmu_of_every_pair(pauses, thread, window_ns));
            }
            assert_near(point.mmu, mmu, 1e-12);
            assert_near(point.bmu, bmu, 1e-12);
        }
    }
}

/* Three pauses close together among sparse ones, at each place around the 4,096th, where one slice
 * of the timeline ends. */
static void the_worst_window_can_lie_across_slices(void **state) {
    for (gint64 place = 4090; place < 4100; place++) {
        g_autoptr(GArray) pauses = pauses_new();
        for (gint64 i = 0; i < 9000; i++) {
            add(pauses, i * 1000, i * 1000 + (i == place ? 10 : 1), PAUSE_ALL_THREADS);
            for (gint64 after = 30; i == place && after <= 60; after += 30)
                add(pauses, i * 1000 + after, i * 1000 + after + 10, PAUSE_ALL_THREADS);
        }
        Utilization points[] = {{.window_ns = 60}, {.window_ns = 65}};
        mmu_curve(pauses, 9000000, points, 2);
        assert_near(points[0].mmu, 1 - 20.0 / 60, 1e-12);
        assert_near(points[0].bmu, 1 - 30.0 / 70, 1e-12);
        assert_near(points[1].mmu, 1 - 25.0 / 65, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metronome_figure_4),
        cmocka_unit_test(bmu_finds_a_window_that_was_not_asked_for),
        cmocka_unit_test(no_pauses_and_no_such_window),
        cmocka_unit_test(curves_agree_with_brute_force),
        cmocka_unit_test(leaps_miss_no_window),
        cmocka_unit_test(the_worst_window_can_lie_across_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
