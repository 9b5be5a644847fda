/* Decorations are the bracketed fields that unified logging puts before each message. */
#pragma once

#include "results/import/parsing/piece.h"

typedef struct {
    Stamp stamp;
    bool verbose;     /* at level debug or trace */
    const char *tags; /* such as "gc,start ] ...", or NULL */
} Decorations;

/* Returns the line's message, or NULL if it has no decorations. Text before them, such as a
 * container's or syslog's prefix, is passed over. */
const char *decorations_read(const char *line, Decorations *found);

bool decorations_have_tag(const Decorations *decorations, const char *tag);
