/* This turns a JVM run from a log into a trial of a result folder. */
#pragma once

#include "results/import/parsing/jvm_run.h"

#include <jansson.h>
#include <stdio.h>

/* Makes the run's times count from the start of the interval that it covers, writes pauses.csv and
 * trace.csv in `trial_dir`, and returns the complete record. */
json_t *log_trial_write(JvmRun *run, const char *id, const char *source, guint rep,
                        const char *trial_dir, GError **error);

/* Does the same for a JVM that we watched. `fields` are added to the record, and override the
 * log's. `samples` holds TracePoints in order, with times by the log's clock. */
json_t *log_trial_write_watched(JvmRun *run, json_t *fields, FILE *samples, const char *trial_dir,
                                GError **error);

/* This is the part of that which a worker needs. It adds what the log tells to an answer, and
 * leaves it to the driver to complete the record. */
gboolean log_trial_put(JvmRun *run, json_t *record, FILE *samples, const char *trial_dir,
                       GError **error);

/* Shenandoah stalls allocating threads in many short waits, and logs only each thread's sum for a
 * cycle. So `gc_time_s` is set to the pauses plus the waits of the thread that waited longest, but
 * at most `most_ns`, and MMU is made null. Returns the sum over all threads. */
double log_trial_put_pacing(json_t *record, const GArray *delays, const GArray *pauses,
                            gint64 most_ns);

/* Metronome's quanta count as pauses, but can't be rows of pauses.csv. Sets a record's pause
 * measures from arrays of PauseSum and Pause. */
void log_trial_put_pause_sums(json_t *record, const GArray *sums, const GArray *pauses);
