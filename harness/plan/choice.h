/* A collector or workload as the user chose it, checked against what the workers offer. */
#pragma once

#include "harness/plan/workers.h"
#include "harness/request/run_options.h"

typedef struct {
    const Offer *offer;
    char *text;           /* as written, with the name as the worker spells it */
    GPtrArray *arguments; /* for the worker: "gc=gen", "gc.nursery=2097152" */
    GPtrArray *files;     /* the values of its path options */
    GPtrArray *variables; /* the NAME=VALUE of each env option */
    bool is_from_group;   /* a word such as `all` chose it */
} Choice;

/* A Choice for each distinct value of the setting. `key` is "gc" or "workload", and relative paths
 * start at `directory`. A word such as `all` stands for the offers of that group that need no
 * option. */
GPtrArray *choices_resolve(const Setting *setting, const GPtrArray *offers, const char *key,
                           const char *directory, GError **error);

/* A Choice for each command of the section, which takes the place of a workload. */
GPtrArray *choices_of_commands(const Section *section, const Offer *offer, const char *directory);

bool offer_needs_option(const Offer *offer);
/* For each word such as `all`, the array of the names that it stands for. */
json_t *offers_by_group(const GPtrArray *offers);
