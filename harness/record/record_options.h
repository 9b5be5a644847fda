#pragma once

#include "harness/request/request.h"

/* This is the only built-in suite of recordings. */
#define RECORD_SUITE "hermes"

typedef enum {
    RECORD_PROGRAM,
    RECORD_JVM,
    RECORD_GC,
    RECORD_HEAP,
    RECORD_DURATION,
    RECORD_INTERVAL,
    RECORD_EXPLICIT_GC,
    RECORD_FLAGS,
    RECORD_REPS,
    RECORD_FORECAST,
    RECORD_WINDOW,
    RECORD_KNOWLEDGE,
    RECORD_LABEL,
    RECORD_OUTPUT,
    RECORD_DRY_RUN,
    RECORD_OPTIONS
} RecordOption;

/* Reads the flags and the suite. `command` is set to what follows --, or to NULL. */
Request *record_request_parse(int argc, char **argv, GStrv *command, GError **error);
/* Describes the built-in suite, for `list`. */
json_t *record_suite_describe(void);
