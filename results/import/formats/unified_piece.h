/* A UnifiedPiece holds the facts of G1 and Shenandoah that need all the files of a run. */
#pragma once

#include "results/import/parsing/piece.h"

typedef struct {
    /* These are Shenandoah's first and last cycle numbers. */
    bool has_cycles;
    gint64 first_cycle, last_cycle;
    /* G1's sizes count regions until the end, since only a run's first file has a region's size. */
    bool counts_regions;
    gint64 next_young, young_end_ns; /* the number after the last young collection, and its end */
} UnifiedPiece;

extern const LogFormat UNIFIED_FORMAT;

static inline UnifiedPiece *unified_piece(const Piece *piece) {
    return piece->state;
}

/* No line marks the end of a Shenandoah cycle, so the last line with its number that frees memory
 * counts as the end. Call this before adding each such heap event. */
void unified_continue_cycle(Piece *piece, gint64 number);
