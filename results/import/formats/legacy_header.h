/* This reads the lines that HotSpot 7 and 8 write at the top of each log file. */
#pragma once

#include "results/import/parsing/piece.h"

extern const LogFormat LEGACY_FORMAT;

bool legacy_is_header(const char *line);
void legacy_read_header(Builder *builder, const char *line);
