/* Target: a curve of 40 windows, MMU and BMU, over a million pauses in under a second. */
#include "results/events/mmu.h"
#include "results/events/pauses.h"

#include <math.h>
#include <stdio.h>

enum { PAUSES = 1000000, WINDOWS = 40, RUNS = 3 };
#define TARGET_S 1.0

typedef struct {
    const char *name;
    gint32 threads;     /* 0: every pause stops all threads */
    gint32 shared_each; /* otherwise one pause in this many does */
    double drift;       /* how much longer the last pauses are than the first */
    gboolean periodic;  /* like a metronome, so that every window is nearly the worst */
} Shape;

static GArray *make_pauses(const Shape *shape, gint64 *run_ns) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GArray *pauses = g_array_sized_new(FALSE, FALSE, sizeof(Pause), PAUSES);
    gint64 now_ns = 0;
    for (gint32 i = 0; i < PAUSES; i++) {
        double length_ns =
            -10000 * log(1 - g_rand_double(random)) * (1 + shape->drift * i / PAUSES);
        gint64 gap_ns = g_rand_int_range(random, 1, 180000);
        if (shape->periodic) {
            length_ns = 10000 + length_ns / 1000;
            gap_ns = 100000 - now_ns % 100000;
        }
        gboolean shared = !shape->threads || i % shape->shared_each == 0;
        Pause pause = {.start_ns = now_ns + gap_ns,
                       .thread = shared ? PAUSE_ALL_THREADS
                                        : g_rand_int_range(random, 0, shape->threads)};
        now_ns = pause.end_ns = pause.start_ns + 1 + (gint64)length_ns;
        g_array_append_val(pauses, pause);
    }
    *run_ns = now_ns;
    return pauses;
}

static double best_time_s(const Shape *shape) {
    gint64 run_ns;
    g_autoptr(GArray) pauses = make_pauses(shape, &run_ns);
    Utilization points[WINDOWS];
    for (int i = 0; i < WINDOWS; i++)
        points[i].window_ns = (gint64)(1e5 * pow((double)run_ns / 1e5, (double)i / WINDOWS));
    double best_s = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        gint64 start_us = g_get_monotonic_time();
        mmu_curve(pauses, run_ns, points, WINDOWS);
        best_s = fmin(best_s, (double)(g_get_monotonic_time() - start_us) / 1e6);
    }
    return best_s;
}

int main(void) {
    static const Shape SHAPES[] = {
        {"all threads stop", 0, 0, 0, FALSE},
        {"all threads stop, for ever longer", 0, 0, 9, FALSE},
        {"all threads stop, periodically", 0, 0, 0, TRUE},
        {"8 threads, 1% of pauses stop all", 8, 100, 0, FALSE},
        {"64 threads, 0.1% of pauses stop all", 64, 1000, 0, FALSE},
        {"8 threads, half of pauses stop all", 8, 2, 0, FALSE},
    };
    int missed = 0;
    printf("%d windows over %d pauses, best of %d; target %.0f s\n", WINDOWS, PAUSES, RUNS,
           TARGET_S);
    for (size_t i = 0; i < G_N_ELEMENTS(SHAPES); i++) {
        double time_s = best_time_s(&SHAPES[i]);
        printf("%-38s %.3f s  %s\n", SHAPES[i].name, time_s, time_s < TARGET_S ? "met" : "MISSED");
        missed |= time_s >= TARGET_S;
    }
    return missed;
}
