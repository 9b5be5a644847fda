/* Makes the answer from what happened in a trial of a command. */
#pragma once

#include "harness/runtimes/command/worker/child.h"
#include "harness/runtimes/command/worker/logs.h"
#include "harness/runtimes/command/worker/manager.h"

typedef struct {
    char *const *words;
    const Manager *manager; /* NULL for the plain run, whose output is the expected one */
    json_t *answer;
    Child command, load; /* the second has no argv without --load */
    Watch watch;
    Times times;
} CommandTrial;

/* Answers with a failure of one of the trial's processes, and the end of its standard error. */
_Noreturn void outcome_fail(const CommandTrial *self, const Child *child, const char *what);
_Noreturn void outcome_reply(CommandTrial *self);
