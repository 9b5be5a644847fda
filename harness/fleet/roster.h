/* A Roster lists a fleet's machines and how to reach them. It is made from the options, and kept in
 * DIR/fleet.json for --resume. */
#pragma once

#include "harness/request/run_options.h"

#define ROSTER_FILE "fleet.json"

/* A Target is a host, or a kind of Slurm node. Each gets a result folder. */
typedef struct {
    char *name;                          /* of its folder */
    char *host, *partition, *constraint; /* each may be NULL */
    bool chosen;                         /* false if a resumed run leaves it out */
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
/* Applies the fleet options in `given`. A resumed `request` must ask for the same work. */
bool roster_update(Roster *roster, const Request *request, const Section *given, GError **error);
bool roster_write(const Roster *roster, const char *dir, GError **error);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)
