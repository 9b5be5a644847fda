#include "workloads/catalog.h"

extern const workload workload_paper, workload_bosl, workload_boll, workload_sosl, workload_soll,
    workload_gcbench, workload_handoff, workload_mutate, workload_fragment, workload_large,
    workload_replay;

const workload *const workloads[] = {
    &workload_paper,    &workload_bosl,    &workload_boll,    &workload_sosl,
    &workload_soll,     &workload_gcbench, &workload_handoff, &workload_mutate,
    &workload_fragment, &workload_large,   &workload_replay,  NULL,
};
