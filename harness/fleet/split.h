/* --split divides a plan into parts for identical nodes. A manifest's "parts" has the part of each
 * configuration, from 1. All collectors and heaps for one piece of work share a part. */
#pragma once

#include "harness/plan/plan.h"

/* Makes at most `most` parts, none empty, which take about the same time. */
json_t *split_assign(const Plan *plan, guint most);

/* Returns the part of the configuration with this number, or 1 if `parts` is NULL. */
guint split_part_of(const json_t *parts, guint64 number);
guint split_count(const json_t *parts);

/* Drops the other parts' jobs. The rest keep their numbers. */
void split_keep(Plan *plan, const json_t *parts, guint part);
