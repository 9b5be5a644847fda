/* Progress on standard error: a bar on a terminal, otherwise a line now and then. It is drawn only
 * between trials, so that the driver sleeps while one runs. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *unit; /* what a step is: "trials" */
    guint steps_done, steps_left;
    /* Estimates, which are scaled by how far off they have been so far. */
    double estimate_done_s, estimate_left_s;
    double budget_s; /* not 0: more steps may be added until this much time has passed */

    gint64 start_us, last_line_us;
    guint last_tenth;
    bool on_terminal, drawn;
} Progress;

void progress_start(Progress *progress, const char *unit);
void progress_expect(Progress *progress, guint steps, double estimate_s);
/* Takes back steps that were expected and will not happen. */
void progress_cancel(Progress *progress, guint steps, double estimate_s);
void progress_advance(Progress *progress, guint steps, double estimate_s);

double progress_elapsed_s(const Progress *progress);
double progress_left_s(const Progress *progress);
/* From now on, progress_show() calls this and draws nothing. */
void progress_divert(void (*show)(const Progress *progress));
void progress_show(Progress *progress, const char *activity);
/* An empty bar, for a time in which the steps are not known. */
void progress_show_waiting(Progress *progress, const char *activity);
/* Removes the bar, to make way for a message. */
void progress_hide(Progress *progress);
