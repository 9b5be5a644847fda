/* A UnifiedPiece holds the facts of G1 and Shenandoah that need all the files of a run. */
#pragma once

#include "results/import/parsing/piece.h"

typedef struct {
    /* These are Shenandoah's first and last cycle numbers, and the last one's final heap event. */
    bool has_cycles;
    gint64 first_cycle, last_cycle;
    guint last_cycle_event;
    /* G1's sizes count regions until the end, since only a run's first file has a region's size. */
    bool counts_regions;
    double region_bytes; /* 0 where it is unknown */
} UnifiedPiece;

extern const LogFormat UNIFIED_FORMAT;

static inline UnifiedPiece *unified_piece(const Piece *piece) {
    return piece->state;
}

/* No line marks the end of a Shenandoah cycle, so the last line with its number that frees memory
 * counts as the end. Call this before adding each such heap event. */
void unified_continue_cycle(Piece *piece, gint64 number);
