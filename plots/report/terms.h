/* The terms that a newcomer won't know. Each is explained where it appears, and in a list of those
 * that the page has used. page/terms.txt has their meanings. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Terms Terms;

Terms *terms_new(void);
void terms_free(Terms *terms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terms, terms_free)

/* Appends the text as HTML, with its terms marked. A term that is also an ordinary word, such as
 * "cache", counts only in a text that `names_settings`. */
void terms_append(Terms *terms, GString *out, const char *text, bool names_settings);
/* Appends a list of the terms that have been marked so far. */
void terms_append_used(const Terms *terms, GString *out);
