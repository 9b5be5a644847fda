/* Finds the options that a user gave and that change none of the plan's trials. */
#pragma once

#include "harness/plan/job.h"

typedef struct Ignored Ignored;

Ignored *ignored_new(const Request *request);
void ignored_free(Ignored *ignored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ignored, ignored_free)

/* Call it for every point of every matrix, whether or not its job is folded into another. */
void ignored_observe(Ignored *ignored, const Job *job);
/* A sentence for each option that had no effect on any of those jobs. */
GStrv ignored_warnings(const Ignored *ignored);
