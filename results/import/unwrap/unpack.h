/* This finds the plain files in a folder, an archive or a compressed file. All is streamed, and
 * nothing is written to disk. */
#pragma once

#include "results/import/unwrap/source.h"

/* Each archive and each compression is a layer, so a .tar.gz of .gz files has three. */
enum { UNPACK_MOST_LAYERS = 8 };

typedef struct {
    /* Reads one plain file. `is_member` tells that it was found in a folder or an archive. A member
     * of an archive is named ARCHIVE/MEMBER. */
    bool (*visit)(void *data, const char *name, bool is_member, Source *text, GError **error);
    void *data;
    GPtrArray *warnings; /* strings for the user, such as that a file ends early */
    GHashTable *seen;    /* owns a key for each file on disk, so that none is read twice */
} Unpacker;

/* "-" is standard input, which is named "stdin". */
bool unpack_path(const Unpacker *self, const char *path, GError **error);
bool unpack_bytes(const Unpacker *self, const char *name, const void *bytes, size_t size,
                  GError **error);
