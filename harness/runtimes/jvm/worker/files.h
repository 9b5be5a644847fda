/* The files of a trial's folder. Each function answers `error` where one can't be written. */
#pragma once

#include "harness/runtimes/jvm/worker/events.h"

/* `samples` are RssSample; `latency` has pairs of a bucket and its count. */
void files_write(const char *dir, const Events *events, Interval interval, const GArray *samples,
                 const json_t *latency);

/* A file for the JVM to log to. It is in memory, so that no pause waits for a disk. */
int files_open_log(void);
GBytes *files_read_log(int log);
/* Copies it to gc.log. */
void files_keep_log(const char *dir, int log);
