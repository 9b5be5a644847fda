/* Prints the table of measured coverage in docs/method.md. */
#include "tests/support/simulation.h"

#include <stdio.h>

enum { EXPERIMENTS = 20000, SEED = 1, GROUPS = 30 };

int main(void) {
    static const struct {
        guint repetitions;
        double spread;
    } CASES[] = {{3, 0.05}, {5, 0.05}, {6, 0.05}, {17, 0.05}, {0, 0.03}};
    puts("| Noise | Spread | Repetitions | Median covered | Ratio covered | False winners | "
         "False overall winners |\n|---|--:|--:|--:|--:|--:|--:|");
    for (Noise noise = 0; noise < NOISE_COUNT; noise++) {
        for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
            guint repetitions = CASES[i].repetitions;
            Outcome outcome = simulate(noise, CASES[i].spread, repetitions, EXPERIMENTS, SEED);
            printf("| %s | %.0f%% | %s%.0f | %.1f%% | %.1f%% | %.1f%% |", NOISE_NAMES[noise],
                   100 * CASES[i].spread, repetitions ? "" : "auto: ", outcome.mean_repetitions,
                   100 * outcome.median_covered, 100 * outcome.ratio_covered,
                   100 * outcome.false_winners);
            if (repetitions)
                printf(" %.1f%%", 100 * simulate_overall_winners(noise, repetitions, GROUPS,
                                                                 EXPERIMENTS / 10, SEED));
            puts(" |");
        }
    }
    return 0;
}
