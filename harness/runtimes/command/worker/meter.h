/* Counts time and events over all the command's processes, between two moments. */
#pragma once

#include "harness/runtimes/worker/keys.h"

/* The command must not have been released yet, so that all its descendants inherit the events. */
void meter_open(char *const *words, pid_t command);
void meter_start(void);
/* Call this every few seconds. */
void meter_poll(void);
/* The first is called as the interval ends, and the second once the processes have been counted. */
void meter_stop_clock(void);
void meter_stop(void);

/* Without `is_whole_life`, the measured interval was a part of the processes' lives. */
void meter_put(json_t *answer, bool is_whole_life);
