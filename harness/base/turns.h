/* Runs several programs in short turns, one at a time, so that all meet the same noise. Turns are
 * sized so that the programs end together. */
#pragma once

#include "harness/base/process.h"

typedef struct {
    GStrv argv;
    GStrv environment;      /* NULL for the driver's */
    bool small_pages;       /* as in ProcessOptions */
    double expected_s;      /* of its measured interval */
    double shortest_turn_s; /* that would not distort it */
    double timeout_s;       /* of its own time, from its start to its end */
    /* Whether it calls turn_await_rivals() around its measured interval. What comes before and
     * after then runs alone, and its clocks stand still while it is stopped. Any other program
     * takes turns from its start to its end, and is not changed in any way. */
    bool cooperates;

    /* The rest starts zeroed, and is set by turns_run(). */
    Process process;
    guint turns;
    double own_s;  /* the sum of its turns */
    double cycles; /* that sum over the length of its turn: equal for those that ended together */
} Contender;

/* The turns start with contender `first`. `clock_library` is the file built from
 * platforms/turn_clock/, which those that cooperate need. Fails as process_run does. No process is
 * left behind, even if the driver is killed. */
bool turns_run(Contender *contenders, guint count, guint first, const char *clock_library,
               GError **error);
