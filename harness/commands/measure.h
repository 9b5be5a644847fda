/* What `run` and `minheap` share: they measure either on this machine or on a fleet. */
#pragma once

#include "harness/run/campaign.h"

/* Returns the exit status. */
int command_measure(int argc, char **argv, const Method *method);
