/* What the user asked for: a suite and flags, merged into sections that are each one matrix. */
#pragma once

#include <jansson.h>

#include "harness/request/options.h"

typedef struct {
    const Setting *settings[OPTION_TOTAL]; /* NULL where neither given nor defaulted */
} Section;

typedef struct {
    char *description;   /* of the suite, or NULL */
    char *directory;     /* where relative paths start */
    GPtrArray *sections; /* Section; at least one */
    GPtrArray *settings; /* owns what the sections point to */
    json_t *saved;       /* all that request_restore needs */
} Request;

Request *request_new(const Flags *flags, GError **error);
/* An earlier request, from its `saved`, with `flags` on top. */
Request *request_restore(const json_t *saved, const Flags *flags, GError **error);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* The first value of an option, or NULL. */
const OptionValue *section_value(const Section *section, OptionId id);
/* The size, count or switch of an option; 0 where it has none. */
uint64_t section_number(const Section *section, OptionId id);

/* Options of SCOPE_RUN are the same in every section, so this one stands for the run. */
static inline const Section *request_run(const Request *request) {
    return request->sections->pdata[0];
}
