/* The two JSON files of a result folder, as both the store and the loader read them. */
#pragma once

#include <glib.h>
#include <jansson.h>

#define RESULTS_FORMAT 1

#define MANIFEST_FILE "manifest.json"
#define JOURNAL_FILE "trials.jsonl"
#define TRIALS_DIR "trials"

/* Enough for any measurement, and few enough that 0.1 is written as 0.1. */
#define JSON_DIGITS JSON_REAL_PRECISION(15)

/* Refuses a folder of a format that this version does not know. */
json_t *manifest_read(const char *folder, GError **error);

typedef struct {
    gint64 intact_bytes;    /* up to the end of the last whole record */
    gboolean needs_newline; /* that record is whole, but its line is not ended */
    guint torn_line;        /* the number of an unfinished last line, or 0 */
} JournalEnd;

typedef gboolean JournalVisitor(json_t *record, gpointer data, GError **error);

/* Visits each record, whose id is valid and not seen before. Errors name the file and line. */
gboolean journal_read(const char *folder, JournalVisitor *visit, gpointer data, JournalEnd *end,
                      GError **error);

gboolean trial_id_is_valid(const char *id);
