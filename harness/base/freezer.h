/* Stops and continues a process group, with its leader's other descendants, and keeps the time in
 * which it was not stopped. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct Freezer Freezer;

Freezer *freezer_new(GError **error);
/* Kills what is left of the group. The kernel does so too if the driver dies. */
void freezer_free(Freezer *freezer);

/* Changes an environment so that the wall clocks of a process stand still while it is stopped.
 * `clock_fd` is the open library of platforms/turn_clock/. Takes the environment. */
GStrv freezer_share_clock(const Freezer *freezer, int clock_fd, GStrv environment);

/* Starts the group's own time. */
void freezer_attach(Freezer *freezer, GPid group);
/* Returns once none of the group's threads runs. */
void freezer_stop(Freezer *freezer);
/* Each CPU has noise of its own. So a group that had one busy thread is continued on `cpu`, if that
 * is not negative, and if the thread may run there. */
void freezer_continue(Freezer *freezer, int cpu);
/* Returns the CPU on which the one busy thread of the last turn stopped, or -1. */
int freezer_lone_cpu(const Freezer *freezer);

double freezer_own_s(const Freezer *freezer);
