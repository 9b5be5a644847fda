/* Shares a plan among identical nodes. A manifest's "parts" has the part of each configuration,
 * from 1. All collectors and heaps on one piece of work are in one part. */
#pragma once

#include "harness/plan/plan.h"

/* At most `most` parts, none empty, which take about the same time. */
json_t *split_assign(const Plan *plan, guint most);

/* Of the configuration with this number. Where there are no `parts`, all are in part 1. */
guint split_part_of(const json_t *parts, guint64 number);
guint split_count(const json_t *parts);

/* Drops the other parts' jobs. The rest keep their numbers. */
void split_keep(Plan *plan, const json_t *parts, guint part);
