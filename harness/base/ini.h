/* INI text as people type it. GKeyFile is not used, since it drops duplicate keys silently, keeps
 * inline comments and refuses keys above the first section. */
#pragma once

#include <glib.h>

typedef struct {
    guint line;
    char *key;   /* NULL for a section header */
    char *value; /* for a header, the section's name; NULL for a key alone */
    char *raw;   /* the rest of the key's line as it stands, for values in the shell's syntax */
} IniEntry;

/* The IniEntry of each header and key in valid UTF-8 `text`, or NULL with a usage error that
 * starts with `name` and the line. */
GPtrArray *ini_parse(const char *name, const char *text, GError **error);
