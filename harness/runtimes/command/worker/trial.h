/* Runs the processes of one trial: --prepare, the command, and --load. */
#pragma once

#include "harness/runtimes/command/worker/outcome.h"

void trial_run(CommandTrial *self);
