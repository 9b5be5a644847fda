/* Prints the tables of measured coverage in docs/method.md. */
#include "tests/support/simulation.h"

#include <stdio.h>

enum { EXPERIMENTS = 20000, SEED = 1, GROUPS = 30 };

static void print_steady(void) {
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
}

static void print_drifting(void) {
    puts("\n| Noise | Run | Covered in 3 rounds | In 6 | Width in 6 | Unpaired | Covered under "
         "auto | "
         "Gate: unchanged passes | 5% slower passes | 5% slower fails | 10% slower fails |\n"
         "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (int row = 0; row < 2 * NOISE_COUNT; row++) {
        Drift drift = {(Noise)(row / 2), row % 2};
        PairedOutcome six = simulate_pairs(drift, 6, EXPERIMENTS, SEED);
        GateShares at_limit = simulate_gates(drift, 1.05, EXPERIMENTS, SEED);
        printf(
            "| %s | %s | %.1f%% | %.1f%% | ±%.1f%% | ±%.0f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% | "
            "%.1f%% |\n",
            NOISE_NAMES[drift.noise], drift.in_turns ? "turns" : "plain",
            100 * simulate_pairs(drift, 3, EXPERIMENTS, SEED).covered, 100 * six.covered,
            100 * six.arm, 100 * six.unpaired_arm,
            100 * simulate_pairs(drift, 0, EXPERIMENTS, SEED).covered,
            100 * simulate_gates(drift, 1, EXPERIMENTS, SEED).passed, 100 * at_limit.passed,
            100 * at_limit.regressed,
            100 * simulate_gates(drift, 1.1, EXPERIMENTS, SEED).regressed);
    }
}

int main(void) {
    print_steady();
    print_drifting();
    return 0;
}
