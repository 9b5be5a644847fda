#pragma once

#include "results/import/parsing/piece.h"

/* Joins the array's Pieces into whole JVM runs, in the order in which the files were named. */
void join_pieces(GPtrArray *pieces);

/* Strips the suffixes of rotation and compression: "a/gc.log.3.current.gz" gives "a/gc.log". */
char *join_family(const char *path);
