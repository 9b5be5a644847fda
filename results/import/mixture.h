#pragma once

#include "results/import/parsing/piece.h"

/* Takes the Pieces of one writer in the order of its file. Returns what shows that they are really
 * the interleaved lines of several processes, or NULL. */
const char *mixture_find(const GPtrArray *pieces);
