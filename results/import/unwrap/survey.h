/* A survey looks at a file's first lines, to tell how it was put together. */
#pragma once

#include "results/import/parsing/piece.h"

typedef struct {
    const char *origin; /* who wrote it, as far as its envelope and prefix tell; empty if unknown */
    const char *text;
    size_t length;
    guint64 number;   /* of the line in the file */
    guint64 envelope; /* the same for all the lines that came in one envelope */
} LogLine;

/* The two copies of a doubled line are at most this many lines apart. */
enum { TWIN_WITHIN_LINES = 32 };

typedef struct {
    guint stamped; /* how many of the lines have a time */
    bool is_newest_first;
    bool is_doubled;
    bool mixes_births; /* JVMs that started at different times take turns */
} Survey;

Survey survey_lines(const LogLine *lines, size_t count);

/* Returns the timestamps of a line in any format that is read. */
Stamp survey_stamp(const char *line);

/* Returns whether two starts of a JVM, each a date less an uptime, can be those of one JVM. */
bool survey_is_same_birth(gint64 first_ns, gint64 second_ns);
