/* A preview tells what is known of a fleet's plan before anything is measured. */
#pragma once

#include "harness/fleet/member.h"

/* Slurm's nodes answer only after a wait in the queue. So this makes the plan locally, without the
 * settings that depend on a machine, to find a mistyped name at once. */
bool preview_here(const Request *request, GError **error);

/* Prints what each ready member would run. A dry run prints it on standard output. */
void preview_members(const GPtrArray *members, bool is_dry_run);
