/* A JVM run from a log, as a trial of a result folder. */
#pragma once

#include "results/import/jvm_run.h"

#include <jansson.h>
#include <stdio.h>

/* Makes the run's times count from the start of the interval that it covers, writes pauses.csv and
 * trace.csv in `trial_dir`, and returns the complete record. */
json_t *log_trial_write(JvmRun *run, const char *id, const char *source, guint rep,
                        const char *trial_dir, GError **error);

/* Likewise for a JVM that we watched. `fields` are added to the record, and stand. `samples` holds
 * TracePoints in order, with times by the log's clock. */
json_t *log_trial_write_watched(JvmRun *run, json_t *fields, FILE *samples, const char *trial_dir,
                                GError **error);

/* A file's name or other bytes of the user's, as a JSON string. */
json_t *log_trial_text(const char *text);

/* Metronome's quanta count as pauses, but can't be rows of pauses.csv. Sets the pause measures of a
 * record that has `null_reasons`, from arrays of PauseSum and Pause. */
void log_trial_put_pause_sums(json_t *record, const GArray *sums, const GArray *pauses);
