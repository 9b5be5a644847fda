/* Turns a stream of bytes, plain or gzip, into lines. LF, CRLF and CR all end a line. NUL bytes are
 * dropped: logrotate's copytruncate leaves runs of them, and they are all that sets a log saved as
 * UTF-16 apart from ASCII. A no-break space, as in a log copied from a web page, becomes a space.
 */
#pragma once

#include <gio/gio.h>

/* This limits the length of a line, and of a record that spans lines. */
#define RECORD_MAX_BYTES (1 << 20)

typedef struct Lines Lines;

Lines *lines_new(GInputStream *stream);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

/* Returns the next line, without its ending and valid until the next call. Returns NULL at the end
 * or on an error. */
const char *lines_next(Lines *lines, size_t *length, GError **error);

/* Returns whether the input was gzip that ended early. All that it held has been returned. */
gboolean lines_were_cut(const Lines *lines);
