/* The timestamps that HotSpot's legacy format puts before a record: "DATE: UPTIME: #ID: ", each of
 * them optional. */
#pragma once

#include "results/import/parsing/piece.h"

/* Reads backwards from the record's bracket, since anything at all may come before the stamps. */
Stamp legacy_stamp_before(const char *line, const char *bracket);
