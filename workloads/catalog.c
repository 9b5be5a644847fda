#include "workloads/catalog.h"

#include "workloads/api.h"

extern const workload workload_paper, workload_bosl, workload_boll, workload_sosl, workload_soll,
    workload_gcbench, workload_handoff, workload_mutate, workload_fragment, workload_large,
    workload_cache, workload_splay, workload_queue, workload_server, workload_graph,
    workload_buffers, workload_replay;

WORKLOADS(&workload_paper, &workload_bosl, &workload_boll, &workload_sosl, &workload_soll,
          &workload_gcbench, &workload_handoff, &workload_mutate, &workload_fragment,
          &workload_large, &workload_cache, &workload_splay, &workload_queue, &workload_server,
          &workload_graph, &workload_buffers, &workload_replay);
