/* A configuration to be run: its settings as a worker's arguments, as a record, and as a title. */
#pragma once

#include "harness/plan/matrix.h"
#include "platforms/placement.h"

#define REPS_AUTO 0

typedef struct {
    MatrixPoint point;
    guint number;        /* from 1, in the order of the plan */
    guint reps;          /* or REPS_AUTO */
    const json_t *check; /* the worker's answer */
    const json_t *size;  /* the worker's answer; NULL where it has no such workload */
    const placement *placed;
    const char *pin; /* a policy, or "cpus:0,2" */
    unsigned cpus_available;
    uint64_t cache_bytes;  /* of the last-level caches that its mutators use; 0 if unknown */
    const char *heap_spec; /* NULL for an unbounded collector */
    uint64_t heap_min_bytes, heap_max_bytes;
    uint64_t peak_live_bytes; /* what a multiple multiplies; 0 where the heap is none */
    bool takes_turns;
    const char *skip_reason; /* NULL unless it is known in advance that it can't run */
} Job;

/* Adds NAME=VALUE for each axis of that role whose values go to the worker as they are. */
void point_add_arguments(const MatrixPoint *point, Role role, GPtrArray *arguments);
/* The arguments of `size`, which name the work. */
GPtrArray *point_work_arguments(const MatrixPoint *point);
/* Adds the arguments of `run` that say where its threads go. */
void job_add_placement(const Job *job, GPtrArray *arguments);

uint64_t job_deadline_ns(const Job *job);

/* Whether --huge-pages gives it this word. */
bool job_has_pages(const Job *job, const char *word);
/* The environment of its worker, or NULL for the driver's own. */
GStrv job_environment(const Job *job);

/* A command has one only under --same-output. */
bool job_has_checksum(const Job *job);
/* Equal for jobs that must give the same checksum. */
char *job_work_key(const Job *job);

/* One if it is skipped; for REPS_AUTO, enough for an interval. */
guint job_least_trials(const Job *job);
char *job_trial_id(const Job *job, guint rep);
/* A record with the settings of one trial. */
json_t *job_record(const Job *job, guint rep);

/* For people: the collector, the work, the heap, and any setting that is not the usual one. */
char *job_title(const Job *job);
/* The title and every other setting that shapes a trial, but not the repetitions. */
char *job_identity(const Job *job);

/* The memory that it takes, apart from its runtime. A heap that can grow counts at its least. */
uint64_t job_memory_bytes(const Job *job);

double job_work_estimate_s(const Job *job);
double job_trial_estimate_s(const Job *job);
double job_default_timeout_s(const Job *job);
double job_timeout_s(const Job *job);
