#pragma once

/* A workload's options that change how a program treats its collector, and not what it makes. */

#include "plots/charts/subject.h"

/* Of an array of Subject: the one that did the same as this, without its habits. NULL if there is
 * none, or if this has no habit. */
const Subject *habits_find_plain(const GArray *subjects, const Subject *subject);
