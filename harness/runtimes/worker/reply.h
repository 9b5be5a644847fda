/* The worker's one answer, which ends it. A JVM that is still running dies with it. */
#pragma once

#include <stdint.h>

#include "harness/base/answer.h"
#include "platforms/probes/counters.h"
#include "platforms/probes/energy.h"
#include "results/folder/record.h"

_Noreturn void reply(const json_t *answer);
_Noreturn void reply_status(const char *status, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The protocol has no answer for a crash: it is an exit status, and the end of standard error. */
_Noreturn void reply_crash(const char *format, ...) G_GNUC_PRINTF(1, 2);

void put_count(json_t *answer, const Field *field, uint64_t count);
void put_seconds(json_t *answer, const Field *field, uint64_t ns);
/* Adds `counters` and `counters_by_thread`, as counters_write_json() writes them. */
void put_counters(json_t *answer, const counter_plan *plan, counter_thread *const *threads,
                  size_t count, bool split);
void put_energy(json_t *answer, const energy_meter *meter);
