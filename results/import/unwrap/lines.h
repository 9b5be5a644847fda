/* Turns a stream of bytes into lines. LF, CRLF and CR all end a line. NUL bytes are dropped:
 * logrotate's copytruncate leaves runs of them, and they are all that sets a log saved as UTF-16
 * apart from ASCII. A no-break space, as in a log copied from a web page, becomes a space. */
#pragma once

#include "results/import/unwrap/source.h"

typedef struct Lines Lines;

/* Free it with g_free(). */
Lines *lines_new(Source *source);

/* Returns the next line, without its ending or a byte order mark, and valid until the next call.
 * Returns NULL at the end or on an error. */
char *lines_next(Lines *lines, size_t *length, GError **error);

/* Returns the unread text, which ends with NUL, or NULL on an error. It has `wanted` bytes or more
 * unless the stream ends first. `wanted` is at most RECORD_MAX_BYTES. */
const char *lines_peek(Lines *lines, size_t wanted, size_t *size, GError **error);
void lines_skip(Lines *lines, size_t size);

/* Returns the number of the line that was returned last, or that could not be. */
guint64 lines_number(const Lines *lines);

/* Returns the length of the UTF-8 or UTF-16 byte order mark that starts a text, or 0. */
size_t lines_mark_length(const char *text);
