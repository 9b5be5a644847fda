/* HotSpot's legacy format puts "DATE: UPTIME: #ID: " before a record. Each field is optional. */
#pragma once

#include "results/import/parsing/piece.h"

/* Reads backwards from the record's bracket, since anything at all may come before the stamps. */
Stamp legacy_stamp_before(const char *line, const char *bracket);
