/* Which resource a gain is consistent with. That is evidence, and no proof. */
#pragma once

#include "platforms/hardware/hardware.h"
#include "results/analysis/gains.h"

const json_t *folder_probes(const Folder *folder);
/* Returns how many times better the other folder's machine did in a probe, or NAN. */
double probe_gain(const Folder *reference, const Folder *other, ProbeId id);

typedef enum { CAUSES_NO_GAIN, CAUSES_UNKNOWN, CAUSES_FOUND } CausesOutcome;

typedef struct {
    const char *id, *title;
    double ratio; /* how many times better it is, as a gain is */
} Cause;

enum { MOST_CAUSES = 6 };

typedef struct {
    CausesOutcome outcome;
    Cause causes[MOST_CAUSES]; /* the likeliest first */
    guint count;
} Causes;

Causes causes_of(const Gain *gain);

/* A Reach is a collector's best rate of marking or of copying on one machine, and that machine's
 * limit for as many threads. The limit is NAN without probes. */
typedef struct {
    const char *gc, *threads_spec;
    const Field *metric;
    double bytes_per_s, limit_bytes_per_s;
} Reach;

GArray *reaches_of(const Summary *summary, const Folder *folder);
