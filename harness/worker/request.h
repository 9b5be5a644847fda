/* What the driver asks of a worker: see docs/worker-protocol.md. */
#pragma once

#include "platforms/probes/counter_plan.h"
#include "workloads/core/workload.h"

enum { MAX_THREADS = 1024 };

typedef struct cpu_list {
    size_t count;
    unsigned cpus[MAX_THREADS];
} cpu_list;

typedef struct request {
    gc_config gc; /* the collector is null if none was named */
    work work;    /* and so is the workload */
    const char *dir;
    uint64_t deadline_ns; /* UINT64_MAX for none */
    bool pretouch, huge_pages;
    cpu_list cpus, spare_cpus; /* empty when nothing is pinned */
    counter_plan events;
} request;

/* Reads KEY=VALUE words, and fills in defaults. Exits with status 2 on a word that it can't use. */
void request_parse(request *into, char **words);
