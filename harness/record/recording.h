/* A recording is one run of a real program, from its set-up to its stored trial. */
#pragma once

#include "harness/record/record_plan.h"
#include "results/folder/store.h"

/* Stores a trial, whatever becomes of the program, and sets `record`. Fails if no further recording
 * can be made. It also fails after an interruption, but stores what was recorded. */
bool recording_make(const RecordPlan *plan, const RecordJob *job, Store *store, json_t **record,
                    GError **error);
