/* Which machines a fleet has and how they are reached: from the options, and from DIR/fleet.json,
 * which keeps them for --resume. */
#pragma once

#include "harness/request/run_options.h"

#define ROSTER_FILE "fleet.json"

/* What gets a result folder: a host, or a kind of Slurm node. */
typedef struct {
    char *name;                          /* of its folder */
    char *host, *partition, *constraint; /* each may be NULL */
    bool chosen;                         /* for this run: a resumed one may name only some */
} Target;

typedef struct {
    GPtrArray *targets; /* Target */
    json_t *request;    /* as Request saves it, from the run that started the folder */
    bool slurm;
    char *remote_path; /* or NULL */
    char *time_limit;  /* as sbatch takes it, or NULL */
    guint split;       /* 0: each target runs the whole plan */
} Roster;

Roster *roster_new(void);
Roster *roster_read(const char *dir, GError **error);
/* Adds the options of a fleet that are `given`. A resumed `request` must be for the same work. */
bool roster_update(Roster *roster, const Request *request, const Section *given, GError **error);
bool roster_write(const Roster *roster, const char *dir, GError **error);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)
