/* Puts pieces together into JVM runs. */
#pragma once

#include "results/import/parsing/piece.h"

/* Replaces the array's Pieces by whole runs, in the order in which the files were given. */
void join_pieces(GPtrArray *pieces);

/* A path without the endings that rotation and compression add: "a/gc.log.3.current.gz" gives
 * "a/gc.log". */
char *join_family(const char *path);
