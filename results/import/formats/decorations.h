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

/* Sets `name` to the host and the first bare number among a line's decorations, which is a pid or
 * a thread's id. Returns false if there is no such number. */
bool decorations_read_process(const char *line, GString *name);

/* Reads the "GC(NUMBER) " that starts a collection's message. */
bool decorations_scan_sequence(const char **cursor, gint64 *sequence);

/* Returns the collector that a JVM's first message announces, or NULL for any other message. */
const char *decorations_announced_collector(const char *text);
