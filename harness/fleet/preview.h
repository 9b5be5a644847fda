/* What is known of a fleet's plan before anything is measured. */
#pragma once

#include "harness/fleet/member.h"

/* For Slurm, whose nodes are asked only after a wait in the queue: plans on this machine, without
 * the settings that depend on a machine, so that a mistyped name is found at once. */
bool preview_here(const Request *request, GError **error);

/* Says what each member that is ready would run: for a dry run, on standard output. */
void preview_members(const GPtrArray *members, bool is_dry_run);
