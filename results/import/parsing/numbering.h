/* A Numbering tracks the numbers that a log gives its collections. They tell a new JVM from the
 * same one, and show where collections are missing. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define NO_SEQUENCE (-1)

typedef struct {
    /* These count only lines that start a collection. Those come in order, whereas a concurrent
     * cycle goes on logging under its old number. */
    gint64 first, last;
    GArray *seen; /* ranges of all numbers; NULL where the format's numbers may skip */
} Numbering;

#define NO_NUMBERING ((Numbering){NO_SEQUENCE, NO_SEQUENCE, NULL})

void numbering_clear(Numbering *numbering);

void numbering_note_start(Numbering *numbering, gint64 sequence);
/* Call this for every numbered line, in a format whose numbers never skip. */
void numbering_note_seen(Numbering *numbering, gint64 sequence);

void numbering_append(Numbering *head, const Numbering *tail);

/* Returns whether a number was never seen, counting from 0 or else from `first`. */
bool numbering_has_gap(Numbering *numbering, bool from_zero);
