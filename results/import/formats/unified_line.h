/* These are what the readers of unified logging's lines share. */
#pragma once

#include "results/import/formats/decorations.h"

typedef struct {
    gint64 sequence;
    const char *cause;
} CycleCause;

typedef struct {
    Generations generations; /* gathered for the next pause or cycle */
    bool has_generations;
    Occupancy *z_table; /* the generation whose ZGC statistics are being printed */
    double z_committed_bytes, z_young_live_bytes;
    bool in_pacing_report;
    CycleCause cycles[2];  /* ZGC can run a major and a minor cycle at once */
    const char *trigger;   /* of Shenandoah's next cycle */
    const char *failure;   /* of the pause that is running */
    const char *operation; /* of the safepoint that is running, up to JDK 12 */
} Unified;

typedef struct {
    Unified *state;
    Builder *builder;
    Decorations decorations;
    gint64 sequence;
    char generation; /* ZGC's Y, y or O; or 0 */
} UnifiedLine;

/* An Outcome is the sizes and the length that follow a phase's name. */
typedef struct {
    Occupancy heap;
    gint64 length_ns; /* NO_TIME where there is none */
    bool has_figures;
} Outcome;

Outcome unified_read_outcome(const char *at);

bool unified_is_collector(const UnifiedLine *line, const char *collector);

/* Returns the sizes that are being gathered. */
Generations *unified_generations(Unified *state);

/* Adds a heap event with the gathered sizes. */
void unified_add_heap(const UnifiedLine *line, gint64 time_ns, const char *kind, Occupancy heap,
                      bool ends_cycle);
