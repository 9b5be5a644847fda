#pragma once

#include "results/import/parsing/piece.h"

/* Finishes a run: orders the events, moves overlapping pauses apart, fixes the interval that the
 * log covers, and notes what the log can't tell. */
void timeline_settle(Piece *piece);
