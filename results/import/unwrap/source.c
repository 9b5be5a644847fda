#include "results/import/unwrap/source.h"

#include <string.h>

Source *source_new(SourceRead *read, void *from) {
    Source *self = g_new(Source, 1);
    self->read = read;
    self->from = from;
    self->ended = false;
    self->start = self->end = 0;
    return self;
}

const char *source_peek(Source *self, size_t wanted, size_t *size, GError **error) {
    while (!self->ended && self->end - self->start < wanted) {
        self->end -= self->start;
        memmove(self->buffer, self->buffer + self->start, self->end);
        self->start = 0;
        gssize got = self->read(self->from, self->buffer + self->end,
                                SOURCE_BUFFER_BYTES - self->end, error);
        if (got < 0)
            return NULL;
        self->end += (size_t)got;
        self->ended = got == 0;
    }
    *size = self->end - self->start;
    return self->buffer + self->start;
}

void source_skip(Source *self, size_t size) {
    self->start += size;
}

gssize source_read(Source *self, char *into, size_t size, GError **error) {
    if (self->start == self->end)
        return self->ended ? 0 : self->read(self->from, into, size, error);
    size = MIN(size, self->end - self->start);
    memcpy(into, self->buffer + self->start, size);
    self->start += size;
    return (gssize)size;
}
