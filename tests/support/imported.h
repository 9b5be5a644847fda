/* Logs imported into a scratch folder, for tests to look at. */
#pragma once

#include "results/events/pauses.h"
#include "results/events/trace.h"

#include <jansson.h>

typedef struct {
    char *scratch;
    json_t *records; /* an array; empty if the logs were refused */
    char *messages;  /* the notes and the error, a line each */
} Imported;

Imported *imported_paths(const char *const *paths);
/* `files` is NAME, TEXT, NAME, TEXT and so on. */
Imported *imported_texts(const char *const *files);
#define IMPORTED(...) imported_texts((const char *const[]){__VA_ARGS__, NULL})

void imported_free(Imported *imported);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Imported, imported_free)

/* A field of the first trial, as a number; NAN where it is null. */
double imported_number(const Imported *imported, const char *name);
/* The same as compact JSON, valid until the next call. `name` may be "outer.inner". */
const char *imported_json(const Imported *imported, const char *name);
/* A field of every trial, joined by spaces, valid until the next call. */
const char *imported_column(const Imported *imported, const char *name);

/* The first trial's files. */
GArray *imported_pauses(const Imported *imported);
GArray *imported_trace(const Imported *imported);
