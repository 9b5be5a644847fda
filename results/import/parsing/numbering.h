/* The numbers that a log gives its collections. They tell a new JVM from the same one, and show
 * where collections are missing. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define NO_SEQUENCE (-1)

typedef struct {
    /* Of the lines that start a collection. Those come in order, whereas a concurrent cycle goes on
     * logging under its old number. */
    gint64 first, last;
    GArray *seen; /* ranges of all numbers; NULL where the format's numbers may skip */
} Numbering;

#define NO_NUMBERING ((Numbering){NO_SEQUENCE, NO_SEQUENCE, NULL})

void numbering_clear(Numbering *numbering);

void numbering_note_start(Numbering *numbering, gint64 sequence);
/* For any line of a format that gives every number to a collection. */
void numbering_note_seen(Numbering *numbering, gint64 sequence);

void numbering_append(Numbering *head, const Numbering *tail);

/* Whether a number was never seen: from 0 up, or else from `first` up. */
bool numbering_has_gap(Numbering *numbering, bool from_zero);
