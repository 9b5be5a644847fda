/* One program's run, from its set-up to its trial. */
#pragma once

#include "harness/record/record_plan.h"
#include "results/folder/store.h"

/* Adds a trial to the store, whatever becomes of the program, and gives its record. Fails where the
 * run can't go on. After an interruption it fails too, with what was recorded until then stored. */
bool recording_make(const RecordPlan *plan, const RecordJob *job, Store *store, json_t **record,
                    GError **error);
