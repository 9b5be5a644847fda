/* A History is what a run's heap did: how fast it filled, and what its old collections left. */
#pragma once

#include "results/import/parsing/scan.h"

/* An OldCollection is a full collection, or a concurrent cycle with the pauses that finish it. */
typedef struct {
    gint64 start_ns, end_ns;
    double running_s;      /* the time before it in which the program was not paused */
    double survived_bytes; /* the least that the heap held until the next one */
    double capacity_bytes; /* the heap's limit or, where that is unknown, the most that it had */
    bool is_full;          /* it stopped the program throughout, and so left no floating garbage */
    bool is_forced;        /* something other than a full heap set it off */
} OldCollection;

typedef struct {
    const JvmRun *run;
    double paused_ns; /* in pauses and stalls */
    GArray *olds;     /* OldCollection; the last is left out until it has finished */

    double allocated_bytes_per_s; /* NAN where unknown */
    double promoted_share;        /* of what is allocated before young collections; likewise */
    bool promotion_is_estimate;   /* it is the whole heap's growth over young collections */

    /* This is the least that the heap held in the log's last tenth, and when. */
    double final_floor_bytes, final_running_s;
} History;

History history_of(const JvmRun *run);
void history_clear(History *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)

/* Returns the time in pauses and stalls between two times, counting overlapping ones once. */
gint64 history_paused_ns(const History *self, gint64 from_ns, gint64 to_ns);
