/* This reads HotSpot's lines about safepoints and CPU time, which are alike in both its formats. */
#pragma once

#include "results/import/parsing/piece.h"

/* Reads `Safepoint "NAME", ... Reaching safepoint: N ns, ... Total: N ns` of JDK 13 and later, or
 * the earlier "Total time for which application threads were stopped". Sets all but the time. */
bool safepoints_read_stop(Builder *builder, const char *text, Stop *stop);

/* Adds a stop that has just ended. */
void safepoints_add(Piece *piece, gint64 end_ns, Stop stop);

/* Reads "User=0.01s Sys=0.00s Real=0.01s" or "user=0.01 sys=0.00, real=0.01", of the last pause. */
bool safepoints_read_cpu(Piece *piece, const char *text);
