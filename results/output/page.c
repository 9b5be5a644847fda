#include "results/output/page.h"

#include "results/base/text.h"
#include "results/base/values.h"
#include "results/output/latex.h"

#include <string.h>

#define PAGE_WIDTH 100
#define GAP 2
/* A long table repeats its headings about once a screen. */
#define LINES_PER_HEADING 40
#define NARROWEST_COLUMN 8
/* In LaTeX, a cell and a text across the columns wrap at this many characters. */
#define LATEX_CELL_WIDTH 40
#define LATEX_SPAN_WIDTH 80

typedef struct {
    char *group; /* set on the first row of a group */
    GPtrArray *cells;
    gboolean spans; /* the last cell is a remark */
} Row;

struct Grid {
    GString *alignments;
    GPtrArray *rows; /* the headings first */
    char *next_group;
    gboolean grouped;
};

static guint character_width(const char *at) {
    gunichar character = g_utf8_get_char(at);
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

static guint width_of(const char *text) {
    guint width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(text);
    return width;
}

/* Cuts off the first line of `*text`, at a space where there is one. */
static char *take_line(const char **text, guint width) {
    const char *start = *text, *end = start, *space = NULL;
    for (guint used = 0; *end; end = g_utf8_next_char(end)) {
        space = *end == ' ' && end > start ? end : space;
        used += character_width(end);
        if (used > width && end > start)
            break;
    }
    end = *end && space ? space : end;
    *text = end + strspn(end, " ");
    return g_strndup(start, (gsize)(end - start));
}

static void append_markdown(GString *out, const char *text) {
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~#$", *text))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *text);
    }
}

static void append_wrapped(GString *out, const char *text, const char *first, const char *indent) {
    do {
        g_autofree char *line = take_line(&text, PAGE_WIDTH - (guint)strlen(first));
        g_string_append_printf(out, "%s%s\n", first, line);
        first = indent;
    } while (*text);
}

static void leave_space(Page *page) {
    if (page->text->len > 0 && !g_str_has_suffix(page->text->str, "\n\n"))
        g_string_append_c(page->text, '\n');
}

G_GNUC_PRINTF(4, 0)
static void append_block(Page *page, const char *marker, const char *indent, const char *format,
                         va_list arguments) {
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *text = text_printable(raw);
    if (page->style == PAGE_LATEX) {
        g_string_append(page->text, *marker == '#' ? "\\par\\medskip{\\raggedright\\bfseries "
                                                   : "\\par{\\raggedright\\footnotesize ");
        latex_append(page->text, text);
        g_string_append(page->text, *marker == '#' ? "\\par}\\nobreak\n" : "\\par}\n");
    } else if (page->style == PAGE_MARKDOWN) {
        g_string_append(page->text, marker);
        append_markdown(page->text, text);
        g_string_append_c(page->text, '\n');
    } else {
        append_wrapped(page->text, text, "", indent);
    }
}

void page_heading(Page *page, const char *format, ...) {
    leave_space(page);
    va_list arguments;
    va_start(arguments, format);
    append_block(page, "## ", "", format, arguments);
    va_end(arguments);
    if (page->style == PAGE_MARKDOWN)
        leave_space(page);
}

void page_paragraph(Page *page, const char *format, ...) {
    leave_space(page);
    va_list arguments;
    va_start(arguments, format);
    append_block(page, "", "", format, arguments);
    va_end(arguments);
}

/* Markdown takes an indented block as it stands. */
void page_code(Page *page, const char *label, const char *code) {
    if (page->style == PAGE_LATEX) {
        page_item(page, "%s %s", label, code);
        return;
    }
    g_autofree char *printable = value_printable(code);
    g_autoptr(GString) text = g_string_new(printable);
    if (page->style == PAGE_MARKDOWN)
        g_string_replace(text, "\n", "\n      ", 0);
    g_string_append_printf(
        page->text, page->style == PAGE_MARKDOWN ? "\n  %s\n\n      %s\n" : "    %s\n      %s\n",
        label, text->str);
}

void page_item(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_block(page, "- ", "    ", format, arguments);
    va_end(arguments);
}

static void row_free(Row *row) {
    g_ptr_array_unref(row->cells);
    g_free(row->group);
    g_free(row);
}

static Row *open_row(Grid *grid) {
    Row *row = grid->rows->len ? grid->rows->pdata[grid->rows->len - 1] : NULL;
    if (!row || row->spans || row->cells->len == grid->alignments->len) {
        row = g_new(Row, 1);
        *row = (Row){g_steal_pointer(&grid->next_group), g_ptr_array_new_with_free_func(g_free),
                     FALSE};
        g_ptr_array_add(grid->rows, row);
    }
    return row;
}

void grid_cell(Grid *grid, char *text) {
    g_ptr_array_add(open_row(grid)->cells, text_printable(text));
    g_free(text);
}

void grid_remark(Grid *grid, char *text) {
    Row *row = open_row(grid);
    grid_cell(grid, text);
    row->spans = TRUE;
}

void grid_group(Grid *grid, const char *title) {
    g_free(grid->next_group);
    grid->next_group = text_printable(title);
    grid->grouped = TRUE;
}

Grid *grid_new(const char *const *headings) {
    Grid *grid = g_new0(Grid, 1);
    grid->alignments = g_string_new(NULL);
    grid->rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    for (const char *const *heading = headings; *heading; heading++)
        g_string_append_c(grid->alignments, **heading);
    for (const char *const *heading = headings; *heading; heading++)
        grid_cell(grid, g_strdup(*heading + 1));
    return grid;
}

void grid_free(Grid *grid) {
    g_string_free(grid->alignments, TRUE);
    g_ptr_array_unref(grid->rows);
    g_free(grid->next_group);
    g_free(grid);
}

static void append_markdown_row(GString *out, const Grid *grid, const Row *row, const char *group) {
    g_string_append_c(out, '|');
    for (guint column = grid->grouped ? 0 : 1; column <= grid->alignments->len; column++) {
        g_string_append_c(out, ' ');
        if (column <= row->cells->len)
            append_markdown(out, column ? row->cells->pdata[column - 1] : group);
        g_string_append(out, " |");
    }
    g_string_append_c(out, '\n');
}

static void append_markdown_grid(GString *out, const Grid *grid) {
    append_markdown_row(out, grid, grid->rows->pdata[0], "work");
    g_string_append(out, grid->grouped ? "|---|" : "|");
    for (const char *alignment = grid->alignments->str; *alignment; alignment++)
        g_string_append(out, *alignment == '>' ? "--:|" : "---|");
    g_string_append_c(out, '\n');
    for (guint i = 1; i < grid->rows->len; i++) {
        const Row *row = grid->rows->pdata[i];
        append_markdown_row(out, grid, row, row->group ? row->group : "");
    }
}

static void append_latex_line(GString *out, const char **text, guint width) {
    g_autofree char *line = take_line(text, width);
    latex_append(out, line);
}

/* Long text goes on in further lines of the table. Returns how many lines the row took. */
static guint append_latex_row(GString *out, const Grid *grid, const Row *row, const char *title) {
    guint columns = (guint)grid->alignments->len, lines = 0;
    for (; title && *title; lines++) {
        g_string_append_printf(out, "\\multicolumn{%u}{l}{\\emph{", columns);
        append_latex_line(out, &title, LATEX_SPAN_WIDTH);
        g_string_append(out, "}} \\\\\n");
    }
    g_autofree const char **rest = g_memdup2(row->cells->pdata, row->cells->len * sizeof(char *));
    for (gboolean more = TRUE; more; lines++) {
        more = FALSE;
        for (guint c = 0; c < row->cells->len; c++) {
            gboolean remark = row->spans && c + 1 == row->cells->len;
            g_string_append(out, c ? " & " : "");
            if (remark)
                g_string_append_printf(out, "\\multicolumn{%u}{l}{", columns - c);
            append_latex_line(out, &rest[c], remark ? LATEX_SPAN_WIDTH : LATEX_CELL_WIDTH);
            g_string_append(out, remark ? "}" : "");
            more |= *rest[c] != '\0';
        }
        g_string_append(out, " \\\\\n");
    }
    return lines;
}

/* The rules are those of the package booktabs. A page can't break inside a tabular, so a long table
 * becomes several. One that is too wide is scaled down, in a document that has graphicx. */
static void append_latex_grid(GString *out, const Grid *grid) {
    const char *group = NULL;
    for (guint next = 1; next < grid->rows->len;) {
        g_string_append(out, "\\noindent{\\footnotesize\\sbox0{\\begin{tabular}{");
        for (const char *alignment = grid->alignments->str; *alignment; alignment++)
            g_string_append_c(out, *alignment == '>' ? 'r' : 'l');
        g_string_append(out, "}\n\\toprule\n");
        append_latex_row(out, grid, grid->rows->pdata[0], NULL);
        g_string_append(out, "\\midrule\n");
        for (guint lines = 0; next < grid->rows->len && lines < LINES_PER_HEADING; next++) {
            const Row *row = grid->rows->pdata[next];
            group = row->group ?: group;
            lines += append_latex_row(out, grid, row, lines == 0 ? group : row->group);
        }
        g_string_append(
            out, "\\bottomrule\n\\end{tabular}}%\n\\ifdefined\\resizebox\\ifdim\\wd0>\\linewidth"
                 "\\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}\\fi\\fi\\usebox0}\\par\n");
    }
}

/* Each column as wide as its cells; then the widest gives way until the page holds them all. */
static guint *column_widths(const Grid *grid) {
    guint columns = (guint)grid->alignments->len, total = GAP * columns;
    guint *widths = g_new0(guint, columns);
    for (guint i = 0; i < grid->rows->len; i++) {
        const Row *row = grid->rows->pdata[i];
        for (guint c = 0; c < row->cells->len - (row->spans ? 1 : 0); c++)
            widths[c] = MAX(widths[c], MIN(PAGE_WIDTH, width_of(row->cells->pdata[c])));
    }
    for (guint c = 0; c < columns; c++)
        total += widths[c];
    for (; total > PAGE_WIDTH; total--) {
        guint widest = 0;
        for (guint c = 0; c < columns; c++)
            widest = widths[c] > widths[widest] ? c : widest;
        if (widths[widest] <= NARROWEST_COLUMN)
            break;
        widths[widest]--;
    }
    return widths;
}

/* Appends the next line of each cell. Returns whether any has more. */
static gboolean append_row_line(GString *out, const Grid *grid, const Row *row, const guint *widths,
                                const char **rest) {
    g_autoptr(GString) line = g_string_new(NULL);
    gboolean more = FALSE;
    for (guint c = 0, used = GAP; c < row->cells->len; used += widths[c++] + GAP) {
        gboolean remark = row->spans && c == row->cells->len - 1;
        guint width = remark ? PAGE_WIDTH - MIN(used, PAGE_WIDTH - NARROWEST_COLUMN) : widths[c];
        g_autofree char *piece = take_line(&rest[c], width);
        int padding = (int)width - (int)width_of(piece);
        int before = !remark && grid->alignments->str[c] == '>' ? padding : 0;
        g_string_append_printf(line, "%*s%s%*s", GAP + before, "", piece, padding - before, "");
        more |= *rest[c] != '\0';
    }
    g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    return more;
}

static void append_plain_row(GString *out, const Grid *grid, const Row *row, const guint *widths) {
    if (row->group)
        append_wrapped(out, row->group, "", "");
    g_autofree const char **rest = g_memdup2(row->cells->pdata, row->cells->len * sizeof(char *));
    while (append_row_line(out, grid, row, widths, rest))
        continue;
}

static void append_plain_grid(GString *out, const Grid *grid) {
    g_autofree guint *widths = column_widths(grid);
    append_plain_row(out, grid, grid->rows->pdata[0], widths);
    for (guint i = 1, lines = 0; i < grid->rows->len; i++, lines++) {
        const Row *row = grid->rows->pdata[i];
        if (row->group && lines++ >= LINES_PER_HEADING) {
            g_string_append_c(out, '\n');
            append_plain_row(out, grid, grid->rows->pdata[0], widths);
            lines = 0;
        }
        append_plain_row(out, grid, row, widths);
    }
}

void page_grid(Page *page, const Grid *grid) {
    if (grid->rows->len < 2)
        return;
    if (page->style == PAGE_LATEX) {
        leave_space(page);
        append_latex_grid(page->text, grid);
    } else if (page->style == PAGE_MARKDOWN) {
        leave_space(page);
        append_markdown_grid(page->text, grid);
    } else {
        append_plain_grid(page->text, grid);
    }
}
