/* This is the stage before the parsers. It turns a file as people hold it into the lines that each
 * process wrote: out of their envelopes, without prefixes, oldest first, and once each. */
#pragma once

#include "results/import/unwrap/source.h"
#include "results/import/unwrap/writers.h"

/* Receives a line of one writer. Returns why the file must be refused, or NULL. */
typedef const char *LineVisitor(void *data, guint writer, const LogLine *line);

/* An error starts with the file's name and the line's number. */
bool unwrap_file(const char *name, Source *source, Writers *writers, LineVisitor *visit, void *data,
                 GError **error);
