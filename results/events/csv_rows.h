/* Reads a CSV file into an array of structs, finding columns by name. */
#pragma once

#include <glib.h>

typedef enum {
    CELL_INTEGER, /* gint64; must not be empty */
    CELL_INDEX,   /* gint32 from 0 up; -1 where empty */
    CELL_SIZE,    /* a whole number as a double; NAN where empty */
    CELL_NAME,    /* an interned string in lower case; must not be empty */
    CELL_TEXT,    /* an interned string; NULL where empty */
} CellType;

typedef struct {
    const char *name;
    CellType type;
    size_t offset;
    gboolean required; /* in the header; an absent column reads as empty */
} Column;

typedef struct {
    const Column *columns;
    size_t column_count;
    guint row_size;
    /* This optional function finishes a row, and returns what is wrong with it, or NULL. */
    const char *(*finish)(gpointer row);
    GCompareFunc order; /* the rows come back sorted by this */
} RowFormat;

/* Also accepts the file as a spreadsheet saves it: with a byte order mark, any line ending, another
 * separator, empty rows, or text above the header. Errors name the file and line. */
GArray *csv_rows_read(const char *path, const RowFormat *format, GError **error);
