/* A parser reads one family of formats, a line at a time, into a Builder. A line goes first to the
 * parser that last claimed one, then to the others, so a file needs no header to be recognised, may
 * hold an application's output, and may change format. */
#pragma once

#include "results/import/parsing/piece.h"

/* This limits the length of a line, and of a record that spans lines. */
#define RECORD_MAX_BYTES (1 << 20)

typedef struct {
    size_t state_size; /* the state starts zeroed for each file */
    /* Returns whether the line was in this format. */
    bool (*read_line)(void *state, Builder *builder, const char *line, size_t length);
    /* This optional function is called at the end of the file. */
    void (*finish)(void *state, Builder *builder);
} Parser;

/* This is why a concurrent collector's heap figures don't give the bytes collected. */
#define CONCURRENT_FIGURES "the log's heap figures include what was allocated during each cycle"
