/* The last step in reading a run. */
#pragma once

#include "results/import/parsing/piece.h"

/* Orders the events, moves overlapping pauses apart, fixes the interval that the log covers, and
 * says what the log can't tell. */
void timeline_settle(Piece *piece);
