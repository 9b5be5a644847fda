#include "platforms/hardware/team.h"

#include <glib.h>
#include <math.h>
#include <pthread.h>

#include "platforms/probes/binding.h"

struct Team {
    GMutex start; /* is held until all the threads exist */
    bool is_complete;
    pthread_barrier_t barrier;
    TeamTask *task;
    void *data;
};

typedef struct {
    Team *team;
    unsigned index, cpu;
    double figure;
} Member;

/* A thread that can't be pinned still does its task, since the others wait for it. */
static gpointer work(gpointer data) {
    Member *self = data;
    Team *team = self->team;
    bool is_pinned = binding_pin_thread(&self->cpu, 1);
    g_mutex_lock(&team->start);
    g_mutex_unlock(&team->start);
    double figure = team->is_complete ? team->task(team, self->index, team->data) : NAN;
    self->figure = is_pinned ? figure : NAN;
    return NULL;
}

double team_run(const unsigned *cpus, unsigned count, TeamTask *task, void *data) {
    Team team = {.is_complete = true, .task = task, .data = data};
    g_autofree Member *members = g_new(Member, count);
    g_autofree GThread **threads = g_new0(GThread *, count);
    pthread_barrier_init(&team.barrier, NULL, count);
    g_mutex_init(&team.start);
    g_mutex_lock(&team.start);
    for (unsigned i = 0; i < count; i++) {
        members[i] = (Member){&team, i, cpus[i], NAN};
        threads[i] = g_thread_try_new("probe", work, &members[i], NULL);
        team.is_complete &= threads[i] != NULL;
    }
    g_mutex_unlock(&team.start);
    double sum = 0;
    for (unsigned i = 0; i < count; i++) {
        if (threads[i])
            g_thread_join(threads[i]);
        sum += members[i].figure;
    }
    g_mutex_clear(&team.start);
    pthread_barrier_destroy(&team.barrier);
    return sum;
}

void team_meet(Team *team) {
    pthread_barrier_wait(&team->barrier);
}
