/* Which CPU each thread of a trial runs on. */
#pragma once

#include "platforms/topology.h"

typedef enum {
    PIN_CORES, /* the default */
    PIN_SMT,
    PIN_SPREAD,
    PIN_PCORES,
    PIN_ECORES,
    PIN_NONE,
    PIN_POLICY_COUNT
} pin_policy;

/* What --pin takes, indexed by policy and NULL-terminated. */
extern const char *const pin_policy_names[PIN_POLICY_COUNT + 1];

typedef struct {
    char *skip_reason; /* if set, why the threads can't be placed; the rest is then empty */
    bool pinned;       /* false under PIN_NONE, where the three arrays are NULL */
    unsigned threads;
    unsigned *cpus;  /* OS CPU number of each mutator */
    unsigned *nodes; /* OS NUMA node number of each mutator, or TOPOLOGY_NO_NODE */
    unsigned spares;
    unsigned *spare_cpus; /* never a mutator's CPU; too few free CPUs set skip_reason */
    bool oversubscribed;  /* some mutators share a CPU */
} placement;

/* The result is never NULL. `threads` is at least 1, and `spares` is --gc-cpus. */
placement *placement_by_policy(const topology *machine, pin_policy policy, unsigned threads,
                               unsigned spares);
/* Mutators take `cpus` (from placement_parse_cpus) in order, starting again when it runs out. The
 * spares are the next ones in it. */
placement *placement_by_list(const topology *machine, const GArray *cpus, unsigned threads,
                             unsigned spares);
void placement_free(placement *placed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(placement, placement_free)

/* Reads --cpus ("0,2,8-11", or "0-14:2" with a stride) into an array of unsigned, in the order
 * written. Bad syntax, or a CPU outside `machine`, is a PLATFORM_ERROR_USAGE; the caller prefixes
 * the message with the option or suite key. */
GArray *placement_parse_cpus(const topology *machine, const char *text, GError **error);
