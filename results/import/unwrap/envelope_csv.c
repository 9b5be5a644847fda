#include "results/base/error.h"
#include "results/import/parsing/parser.h"
#include "results/import/unwrap/envelope.h"

#include <csv.h>

/* A title and empty rows may come before the header. */
enum { HEADER_WITHIN_LINES = 10 };

typedef struct {
    MessageVisitor *visit;
    void *data;
    char separator;
    GArray *uses; /* FieldUse of each column; empty until a header is found */
    GArray *row_uses;
    guint rows, column, message_column;
    GString *message, *origin;
    bool stopped;
} Table;

/* Indentation is part of a log's line. */
static int is_never_space(unsigned char c G_GNUC_UNUSED) {
    return 0;
}

/* Without a header, the longest cell is the message. */
static void on_cell(void *cell, size_t length, void *data) {
    Table *table = data;
    const char *text = cell ?: "";
    guint column = table->column++;
    if (table->uses->len == 0) {
        FieldUse use = envelope_field_use(text);
        g_array_append_val(table->row_uses, use);
        if (length > table->message->len)
            g_string_assign(table->message, text);
    } else if (column == table->message_column) {
        g_string_assign(table->message, text);
    } else if (column < table->uses->len) {
        if (g_array_index(table->uses, FieldUse, column) == FIELD_ORIGIN)
            envelope_add_origin(table->origin, text);
    } else if (table->message_column + 1 == table->uses->len) {
        g_string_append(g_string_append_c(table->message, table->separator), text);
    }
}

static void try_header(Table *table) {
    for (guint i = 0; i < table->row_uses->len && table->uses->len == 0; i++) {
        if (g_array_index(table->row_uses, FieldUse, i) == FIELD_MESSAGE) {
            table->message_column = i;
            g_array_append_vals(table->uses, table->row_uses->data, table->row_uses->len);
        }
    }
}

static void on_row(int terminator G_GNUC_UNUSED, void *data) {
    Table *table = data;
    if (table->rows++ < HEADER_WITHIN_LINES)
        try_header(table);
    if (table->visit && !table->stopped)
        table->stopped = !table->visit(table->data, table->origin->str, table->message->str);
    g_array_set_size(table->row_uses, 0);
    g_string_truncate(table->message, 0);
    g_string_truncate(table->origin, 0);
    table->column = 0;
}

static Table table_open(struct csv_parser *parser, char separator) {
    csv_init(parser, CSV_APPEND_NULL);
    csv_set_delim(parser, (unsigned char)separator);
    csv_set_space_func(parser, is_never_space);
    csv_set_blk_size(parser, SOURCE_BUFFER_BYTES);
    return (Table){.separator = separator,
                   .uses = g_array_new(FALSE, FALSE, sizeof(FieldUse)),
                   .row_uses = g_array_new(FALSE, FALSE, sizeof(FieldUse)),
                   .message = g_string_new(NULL),
                   .origin = g_string_new(NULL)};
}

static void table_close(Table *table, struct csv_parser *parser) {
    csv_fini(parser, on_cell, on_row, table);
    csv_free(parser);
    g_array_unref(table->uses);
    g_array_unref(table->row_uses);
    g_string_free(table->message, TRUE);
    g_string_free(table->origin, TRUE);
}

/* A header's names are short words, unlike the parts of a line that has a comma in it. */
static guint header_columns(const char *line, char separator) {
    if (strpbrk(line, "[]{}<>:="))
        return 0;
    struct csv_parser parser;
    Table table = table_open(&parser, separator);
    csv_parse(&parser, line, strlen(line), on_cell, on_row, &table);
    csv_parse(&parser, "\n", 1, on_cell, on_row, &table);
    guint columns = table.uses->len;
    table_close(&table, &parser);
    return columns;
}

static bool ends_with_quoted_cell(const char *line, char separator) {
    const char opening[] = {separator, '"', '\0'};
    return g_str_has_suffix(line, "\"") && *line != '{' && (*line == '"' || strstr(line, opening));
}

char envelope_csv_separator(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", HEADER_WITHIN_LINES + 1);
    guint count = MIN(g_strv_length(lines), HEADER_WITHIN_LINES), best_score = 0;
    char best = 0;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        guint columns = 0, quoted = 0, filled = 0, split = 0;
        for (guint i = 0; i < count; i++) {
            columns = MAX(columns, header_columns(lines[i], *separator));
            quoted += ends_with_quoted_cell(lines[i], *separator);
            split += strchr(lines[i], *separator) != NULL;
            filled += *lines[i] != '\0';
        }
        guint score = columns > 1 ? 2 * count + columns : 2 * quoted > filled ? quoted + split : 0;
        if (score > best_score) {
            best_score = score;
            best = *separator;
        }
    }
    return best;
}

bool envelope_read_csv(Lines *lines, char separator, MessageVisitor *visit, void *data,
                       GError **error) {
    struct csv_parser parser;
    Table table = table_open(&parser, separator);
    table.visit = visit;
    table.data = data;
    g_autoptr(GError) cause = NULL;
    size_t length;
    for (char *line; !cause && !table.stopped && (line = lines_next(lines, &length, &cause));) {
        line[length] = '\n';
        csv_parse(&parser, line, length + 1, on_cell, on_row, &table);
        if (csv_get_buffer_size(&parser) > RECORD_MAX_BYTES)
            g_set_error_literal(&cause, RESULTS_ERROR, RESULTS_ERROR_FILE,
                                "a quoted cell of the CSV runs past the limit of 1 MiB");
    }
    bool ok = !cause;
    table.stopped |= !ok;
    table_close(&table, &parser);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return ok;
}
