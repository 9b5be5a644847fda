/* What the user asked for: a suite and flags, merged into sections that are each one matrix. */
#pragma once

#include <jansson.h>

#include "harness/request/flags.h"

typedef struct {
    const OptionTable *table;
    char *description;   /* of the suite, or NULL */
    GPtrArray *sections; /* Section; at least one */
    GPtrArray *settings; /* owns what the sections point to */
    /* Only a request of `run` has these two. */
    char *directory; /* where relative paths start */
    json_t *saved;   /* all that request_restore needs */
} Request;

/* A flag overrides the suite, a section of the suite overrides its top, and all override the
 * defaults. `suite` names `suite_text` in errors, and both may be NULL. */
Request *request_merge(const OptionTable *table, const Flags *flags, const char *suite,
                       const char *suite_text, GError **error);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* Options of SCOPE_RUN are the same in every section, so this one stands for the run. */
static inline const Section *request_run(const Request *request) {
    return request->sections->pdata[0];
}
