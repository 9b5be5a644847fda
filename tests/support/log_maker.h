/* Makes GC logs of any length, and knows what they hold. */
#pragma once

#include <glib.h>

typedef enum {
    MADE_LEGACY_PLAIN,
    MADE_LEGACY_CMS,
    MADE_LEGACY_G1,
    MADE_UNIFIED_PLAIN,
    MADE_UNIFIED_G1,
    MADE_J9,
    MADE_JROCKIT,
    MADE_FORMAT_COUNT,
} MadeFormat;

extern const char *const MADE_FORMAT_NAMES[MADE_FORMAT_COUNT];

/* Start with the first two or three set, and the rest zero. */
typedef struct {
    MadeFormat format;
    GRand *random;
    gboolean is_dense; /* nearly every pause shares its millisecond with others */
    gint64 last_start_us, now_us;
    gint64 pauses;
    gint64 total_us;
    gint64 longest_us;
    gint64 collected_kb;
} LogMaker;

/* Appends the lines of one more pause. */
void log_maker_add(LogMaker *maker, GString *log);
