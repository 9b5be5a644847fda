/* A Source is a stream of bytes whose next few can be looked at before they are read. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { SOURCE_BUFFER_BYTES = 64 * 1024 };

/* Returns the number of bytes read, 0 at the end, or -1 on an error. */
typedef gssize SourceRead(void *from, char *into, size_t size, GError **error);

typedef struct {
    SourceRead *read;
    void *from;
    bool ended;
    size_t start, end; /* the part of `buffer` that is not read yet */
    char buffer[SOURCE_BUFFER_BYTES];
} Source;

/* Free it with g_free(). */
Source *source_new(SourceRead *read, void *from);

/* Returns the next bytes, at least `wanted` of them unless the stream ends first, or NULL on an
 * error. They stay unread until source_skip(). */
const char *source_peek(Source *self, size_t wanted, size_t *size, GError **error);
void source_skip(Source *self, size_t size);

/* This is a SourceRead. */
gssize source_read(Source *self, char *into, size_t size, GError **error);
