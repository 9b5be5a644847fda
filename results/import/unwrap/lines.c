#include "results/import/unwrap/lines.h"

#include "results/base/error.h"
#include "results/import/parsing/parser.h"

#define CHUNK_BYTES ((size_t)128 * 1024)
#define NO_BREAK_SPACE "\xc2\xa0"

struct Lines {
    Source *source;
    gboolean ended, after_cr;
    guint64 number;
    char *next, *end; /* the text not yet returned */
    char text[];
};

Lines *lines_new(Source *source) {
    Lines *lines = g_malloc(sizeof(Lines) + RECORD_MAX_BYTES + CHUNK_BYTES + 2);
    *lines = (Lines){.source = source, .next = lines->text, .end = lines->text};
    return lines;
}

guint64 lines_number(const Lines *lines) {
    return lines->number;
}

size_t lines_mark_length(const char *text) {
    const char *at = text;
    if ((guchar)*at >= 0xef && !scan_text(&at, "\xef\xbb\xbf") && !scan_text(&at, "\xff\xfe"))
        scan_text(&at, "\xfe\xff");
    return (size_t)(at - text);
}

/* Takes in the `size` bytes at `end`, leaving LF as the only line ending, and no NUL. */
static void normalize(Lines *lines, size_t size) {
    char *out = lines->end;
    if (!lines->after_cr && !memchr(out, '\r', size) && !memchr(out, '\0', size) &&
        !memchr(out, NO_BREAK_SPACE[1], size)) {
        lines->end += size;
        return;
    }
    gboolean after_cr = lines->after_cr;
    for (const char *in = out, *stop = out + size; in < stop; in++) {
        char c = *in;
        if (c == '\0')
            continue;
        if (c == NO_BREAK_SPACE[1] && out > lines->next && out[-1] == NO_BREAK_SPACE[0])
            out[-1] = ' ';
        else if (c != '\n' || !after_cr)
            *out++ = (char)(c == '\r' ? '\n' : c);
        after_cr = c == '\r';
    }
    lines->after_cr = after_cr;
    lines->end = out;
}

static gboolean refill(Lines *lines, GError **error) {
    size_t kept = (size_t)(lines->end - lines->next);
    if (lines->next != lines->text)
        memmove(lines->text, lines->next, kept);
    lines->next = lines->text;
    lines->end = lines->text + kept;
    gssize got = source_read(lines->source, lines->end, CHUNK_BYTES, error);
    if (got < 0)
        return FALSE;
    lines->ended = got == 0;
    normalize(lines, (size_t)got);
    if (lines->ended && kept && lines->end[-1] != '\n')
        *lines->end++ = '\n';
    return TRUE;
}

const char *lines_peek(Lines *lines, size_t wanted, size_t *size, GError **error) {
    while (!lines->ended && (size_t)(lines->end - lines->next) < wanted)
        if (!refill(lines, error))
            return NULL;
    *lines->end = '\0';
    *size = (size_t)(lines->end - lines->next);
    return lines->next;
}

void lines_skip(Lines *lines, size_t size) {
    const char *end = lines->next + size;
    for (const char *at = lines->next; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        lines->number++;
    lines->next += size;
}

/* A byte order mark is skipped on any line, since concatenated files have one each. */
char *lines_next(Lines *lines, size_t *length, GError **error) {
    lines->number++;
    for (size_t searched = 0;;) {
        size_t held = (size_t)(lines->end - lines->next);
        char *newline = memchr(lines->next + searched, '\n', held - searched);
        *length = newline ? (size_t)(newline - lines->next) : held;
        if (*length > RECORD_MAX_BYTES) {
            g_set_error_literal(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                                "the line is longer than the limit of 1 MiB for one log record");
            return NULL;
        }
        if (newline) {
            *newline = '\0';
            char *line = lines->next + lines_mark_length(lines->next);
            *length = (size_t)(newline - line);
            lines->next = newline + 1;
            return line;
        }
        if (lines->ended || !refill(lines, error))
            return NULL;
        searched = held;
    }
}
