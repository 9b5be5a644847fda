/* The arguments that a worker is given, and the JSON that it answers with. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

void arguments_add(GPtrArray *arguments, const char *format, ...) G_GNUC_PRINTF(2, 3);
void arguments_extend(GPtrArray *arguments, const GPtrArray *more);

json_t *answer_new(const char *status, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool answer_is(const json_t *answer, const char *status);
void answer_free(gpointer answer);

/* A member as text, or "" where it is no string. */
const char *member_text(const json_t *object, const char *key);
/* A member as a count, or 0 where it is no integer. */
guint64 member_count(const json_t *object, const char *key);
/* A member as a number, or NAN where it is none. */
double member_number(const json_t *object, const char *key);
