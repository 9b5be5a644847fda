#include "results/events/csv_rows.h"

#include "results/base/error.h"
#include "results/base/text.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#define ABSENT G_MAXUINT

typedef struct {
    const RowFormat *format;
    GString *text;    /* the cells of the current row, each ended by a zero byte */
    GArray *starts;   /* gsize: where each begins */
    guint *positions; /* of each column in a row, or ABSENT */
    gboolean has_header;
    GArray *rows;
    char *problem;
} Reader;

static const char *cell_at(const Reader *reader, guint position) {
    return position < reader->starts->len
               ? reader->text->str + g_array_index(reader->starts, gsize, position)
               : "";
}

static void try_header(Reader *reader) {
    const RowFormat *format = reader->format;
    for (size_t c = 0; c < format->column_count; c++) {
        reader->positions[c] = ABSENT;
        for (guint i = 0; i < reader->starts->len; i++) {
            g_autofree char *name = g_strstrip(g_strdup(cell_at(reader, i)));
            if (g_ascii_strcasecmp(g_strdelimit(name, " -", '_'), format->columns[c].name) == 0) {
                reader->positions[c] = i;
            }
        }
        if (reader->positions[c] == ABSENT && format->columns[c].required)
            return;
    }
    reader->has_header = TRUE;
}

/* Accepts only digits, and a final ".0" or ".00". "1.234" may be a fraction or a thousand, and
 * "1.2E+11" has lost digits. */
static gboolean parse_whole(const char *text, gint64 *value) {
    char *end = NULL;
    *value = g_ascii_strtoll(text, &end, 10);
    return end != text && *value >= 0 && *value < G_MAXINT64 / 4 &&
           (*end == '\0' || strcmp(end, ".0") == 0 || strcmp(end, ".00") == 0);
}

static gboolean store_cell(const Column *column, const char *text, gpointer row) {
    gpointer place = G_STRUCT_MEMBER_P(row, column->offset);
    if (column->type == CELL_TEXT) {
        *(const char **)place = *text ? g_intern_string(text) : NULL;
        return TRUE;
    }
    if (column->type == CELL_NAME) {
        g_autofree char *name = g_ascii_strdown(text, -1);
        *(const char **)place = g_intern_string(g_strstrip(name));
        return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_")];
    }
    gint64 value = -1;
    if (*text ? !parse_whole(text, &value) : column->type == CELL_INTEGER)
        return FALSE;
    if (column->type == CELL_INTEGER)
        *(gint64 *)place = value;
    else if (column->type == CELL_SIZE)
        *(double *)place = value < 0 ? NAN : (double)value;
    else if (value <= G_MAXINT32)
        *(gint32 *)place = (gint32)value;
    else
        return FALSE;
    return TRUE;
}

/* Returns what is wrong with the row, or NULL. */
static char *add_row(Reader *reader) {
    const RowFormat *format = reader->format;
    g_array_set_size(reader->rows, reader->rows->len + 1);
    gpointer row = reader->rows->data + (gsize)(reader->rows->len - 1) * format->row_size;
    for (size_t c = 0; c < format->column_count; c++) {
        const char *text = cell_at(reader, reader->positions[c]);
        if (!store_cell(&format->columns[c], text, row))
            return g_strdup_printf("%s: \"%.40s\" is not %s", format->columns[c].name, text,
                                   format->columns[c].type == CELL_NAME
                                       ? "a word of letters, digits and hyphens"
                                       : "a whole number in plain digits");
    }
    return format->finish ? g_strdup(format->finish(row)) : NULL;
}

static void on_cell(void *cell, size_t length, void *data) {
    Reader *reader = data;
    g_array_append_val(reader->starts, reader->text->len);
    g_string_append_len(reader->text, cell, (gssize)length);
    g_string_append_c(reader->text, '\0');
}

static void on_row(int terminator G_GNUC_UNUSED, void *data) {
    Reader *reader = data;
    gboolean empty = reader->text->len == reader->starts->len;
    if (!reader->has_header)
        try_header(reader);
    else if (!empty && !reader->problem)
        reader->problem = add_row(reader);
    g_string_truncate(reader->text, 0);
    g_array_set_size(reader->starts, 0);
}

/* Feeds the parser a line at a time, and returns the number of the line at which it stopped. */
static guint parse(Reader *reader, const char *text, char separator) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    guint line = 0;
    while (*text && !reader->problem) {
        size_t length = strcspn(text, "\r\n");
        length += g_str_has_prefix(text + length, "\r\n") ? 2 : text[length] != '\0';
        line++;
        if (csv_parse(&parser, text, length, on_cell, on_row, reader) != length)
            reader->problem = g_strdup(csv_strerror(csv_error(&parser)));
        text += length;
    }
    csv_fini(&parser, on_cell, on_row, reader);
    csv_free(&parser);
    return line;
}

static void sort_rows(GArray *rows, const RowFormat *format) {
    for (gsize i = 1; i < rows->len; i++) {
        const char *row = rows->data + i * format->row_size;
        if (format->order(row - format->row_size, row) > 0) {
            g_array_sort(rows, format->order);
            return;
        }
    }
}

static void refuse_headless(const char *path, const RowFormat *format, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t c = 0; c < format->column_count; c++)
        if (format->columns[c].required)
            g_string_append_printf(names, "%s%s", names->len ? "," : "", format->columns[c].name);
    g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s:1: no header with the columns %s",
                path, names->str);
}

GArray *csv_rows_read(const char *path, const RowFormat *format, GError **error) {
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    if (strlen(text) != length) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "%s: holds zero bytes, so it is damaged or is not saved as UTF-8", path);
        return NULL;
    }
    g_autoptr(GString) cells = g_string_new(NULL);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_autoptr(GArray) rows = g_array_new(FALSE, TRUE, format->row_size);
    g_autofree guint *positions = g_new(guint, format->column_count);
    Reader reader = {format, cells, starts, positions, .rows = rows};

    guint line = 0;
    for (const char *separator = ",;\t|"; *separator && !reader.has_header; separator++)
        line = parse(&reader, text + byte_order_mark_length(text), *separator);
    g_autofree char *problem = reader.problem;
    if (problem) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s:%u: %s", path, line, problem);
        return NULL;
    }
    if (!reader.has_header) {
        refuse_headless(path, format, error);
        return NULL;
    }
    sort_rows(rows, format);
    return g_steal_pointer(&rows);
}
