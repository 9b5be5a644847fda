/* What a unified log says of G1 and Shenandoah that can be settled only across a run's files. */
#pragma once

#include "results/import/parsing/piece.h"

typedef struct {
    /* The numbers of Shenandoah's first and last cycle, and the heap event that ends the last. */
    bool has_cycles;
    gint64 first_cycle, last_cycle;
    guint last_cycle_event;
    /* G1's generations stay in regions until the end, since only a run's first file has their size.
     */
    bool counts_regions;
    double region_bytes; /* 0 where it is unknown */
} UnifiedPiece;

extern const LogFormat UNIFIED_FORMAT;

static inline UnifiedPiece *unified_piece(const Piece *piece) {
    return piece->state;
}

/* No line marks the end of a Shenandoah cycle: it is the last with its number that frees memory.
 * Call this before adding each such heap event. */
void unified_continue_cycle(Piece *piece, gint64 number);
