/* Runs a function on several pinned threads at once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Team Team;

/* `index` is the thread's place in the list of CPUs. It returns the thread's figure. */
typedef double TeamTask(Team *team, unsigned index, void *data);

/* Returns the sum of the figures, or NAN if the system refused a thread or a CPU. */
double team_run(const unsigned *cpus, unsigned count, TeamTask *task, void *data);
/* Waits until every thread of the team has called it. */
void team_meet(Team *team);
