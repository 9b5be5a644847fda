/* The options of `record`, as text: from flags, else from a suite, else their defaults. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* The one built-in suite of recordings. */
#define RECORD_SUITE "hermes"

enum {
    GIVEN_PROGRAM,
    GIVEN_JVM,
    GIVEN_GC,
    GIVEN_HEAP,
    GIVEN_DURATION,
    GIVEN_INTERVAL,
    GIVEN_EXPLICIT_GC,
    GIVEN_FLAGS,
    GIVEN_REPS,
    GIVEN_FORECAST,
    GIVEN_WINDOW,
    GIVEN_KNOWLEDGE,
    GIVEN_LABEL,
    GIVEN_OUTPUT,
    GIVEN_DRY_RUN,
    GIVEN_KEYS
};

typedef struct {
    char *text[GIVEN_KEYS];
    GStrv command; /* what follows --, or NULL; borrowed */
} Given;

bool given_read(Given *given, int argc, char **argv, GError **error);
void given_clear(Given *given);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, given_clear)

/* Puts an option's name before the error, and returns false. */
bool given_blame(int key, GError **error);

/* The built-in suite, for `list`. */
json_t *given_describe_suite(void);
