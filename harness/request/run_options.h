/* The options of `run` and `minheap`, which run_options.def lists, and the request that they make.
 */
#pragma once

#include "harness/request/request.h"

#define MAX_SPLIT 1000 /* the highest index of a job array that Slurm allows by default */

#define OPTION(id, ...) OPTION_##id,
typedef enum {
#include "harness/request/run_options.def"
    OPTION_TOTAL
} OptionId;
#undef OPTION

extern const Option run_options[OPTION_TOTAL];

bool flags_parse(Flags *flags, int argc, char **argv, const char *summary, GError **error);
/* Whether they name a suite or a matrix. */
bool flags_choose_work(const Flags *flags);

Request *request_new(const Flags *flags, GError **error);
/* An earlier request, from its `saved`, with `flags` on top. */
Request *request_restore(const json_t *saved, const Flags *flags, GError **error);
