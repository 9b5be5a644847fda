/* This private command runs on each machine of a fleet. Both ends must have the same version.
 *
 * It keeps no files. Its task is one JSON object on standard input:
 *   task      "check" the plan; "plan" it, which may weigh a JVM's live set; or "run" it
 *   command   the user's argv          request   as Request saves it
 *   label     if there is one          split     how many parts a new plan gets
 *   manifest  of an earlier start      earlier   enough of each trial so far for rounds_run()
 *   part      which to run             slurm     whether a node that is alike will do
 *
 * Standard output has a JSON object a line, whose first member is "event":
 *   plan      node, size (for people); and unless checking, manifest
 *   progress  left, left_s
 *   file      id, name, data: a piece of a trial's file, in Base64
 *   trial     record, after its files
 *   done; or failed, with reason and usage
 *
 * Standard error has messages for the user. It stops when standard output has no reader. */
#pragma once

#define NODE_COMMAND "fleet-node"
#define EVENT_START "{\"event\":"

int node_main(void);
