/* The content of manifest.json, and whether a run may be added to a folder that has one. */
#pragma once

#include "harness/plan/plan.h"

/* argv starts with the command's name. */
json_t *manifest_new(char **argv, const Request *request, const Plan *plan, const Workers *workers,
                     const topology *machine);

/* Fails with a usage error that says what differs: the command, machine, build or plan. */
bool manifest_check_resume(const json_t *before, const json_t *now, GError **error);

/* For a command that runs no workers. It has an empty `machine`. A NULL label is the host's name.
 */
json_t *manifest_without_plan(char **argv, const char *label);

/* Adds `energy` and `probes`, which take seconds. `estimate_s` is the length of the run. */
void manifest_add_measurements(json_t *manifest, const Request *request, const topology *machine,
                               double estimate_s);
