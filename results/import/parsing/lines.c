#include "results/import/parsing/lines.h"

#include "results/base/error.h"

#include <string.h>

#define CHUNK_BYTES (128 * 1024)
#define NO_BREAK_SPACE "\xc2\xa0"

struct Lines {
    GBufferedInputStream *input;
    GConverter *gunzip; /* NULL for plain text */
    gboolean started, ended, in_member, after_cr;
    char *next, *end; /* the text not yet returned */
    char text[];
};

Lines *lines_new(GInputStream *stream) {
    Lines *lines = g_malloc(sizeof(Lines) + RECORD_MAX_BYTES + CHUNK_BYTES + 1);
    *lines = (Lines){.next = lines->text, .end = lines->text};
    lines->input = G_BUFFERED_INPUT_STREAM(g_buffered_input_stream_new_sized(stream, CHUNK_BYTES));
    return lines;
}

void lines_free(Lines *lines) {
    g_object_unref(lines->input);
    g_clear_object(&lines->gunzip);
    g_free(lines);
}

gboolean lines_were_cut(const Lines *lines) {
    return lines->in_member;
}

/* Returns the buffered input, at least `wanted` bytes unless it ends first, or NULL on error. */
static const char *peek(Lines *lines, gsize wanted, gsize *size, GError **error) {
    gssize got = 1;
    while (got > 0 && g_buffered_input_stream_get_available(lines->input) < wanted)
        got = g_buffered_input_stream_fill(lines->input, -1, NULL, error);
    return got < 0 ? NULL : g_buffered_input_stream_peek_buffer(lines->input, size);
}

static gboolean has_magic(const char *bytes, gsize size, const char *magic) {
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

#define GZIP_MAGIC "\x1f\x8b"
#define LONGEST_MAGIC 5

static gboolean start(Lines *lines, GError **error) {
    static const char *const PACKED[][2] = {
        {"PK\3\4", "zip"}, {"BZh", "bzip2"}, {"\3757zXZ", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"}};
    gsize size;
    const char *bytes = peek(lines, LONGEST_MAGIC, &size, error);
    if (!bytes)
        return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(PACKED); i++) {
        if (has_magic(bytes, size, PACKED[i][0])) {
            g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                        "this is a %s file; unpack it first (only gzip is read directly)",
                        PACKED[i][1]);
            return FALSE;
        }
    }
    if (has_magic(bytes, size, GZIP_MAGIC))
        lines->gunzip = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
    lines->started = TRUE;
    return TRUE;
}

/* GConverterInputStream would stop after the first member of `cat a.gz b.gz`. */
static gssize read_gzip(Lines *lines, GError **error) {
    gsize written = 0;
    while (written == 0) {
        gsize size, used;
        const char *bytes = peek(lines, 1, &size, error);
        if (!bytes || size == 0)
            return bytes ? 0 : -1;
        GConverterResult result =
            g_converter_convert(lines->gunzip, bytes, size, lines->end, CHUNK_BYTES,
                                G_CONVERTER_NO_FLAGS, &used, &written, error);
        if (result == G_CONVERTER_ERROR ||
            g_input_stream_skip(G_INPUT_STREAM(lines->input), used, NULL, error) < 0)
            return -1;
        lines->in_member = result != G_CONVERTER_FINISHED;
        if (!lines->in_member)
            g_converter_reset(lines->gunzip);
    }
    return (gssize)written;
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
    if (!lines->started && !start(lines, error))
        return FALSE;
    size_t kept = (size_t)(lines->end - lines->next);
    if (lines->next != lines->text)
        memmove(lines->text, lines->next, kept);
    lines->next = lines->text;
    lines->end = lines->text + kept;
    gssize got = lines->gunzip ? read_gzip(lines, error)
                               : g_input_stream_read(G_INPUT_STREAM(lines->input), lines->end,
                                                     CHUNK_BYTES, NULL, error);
    if (got < 0)
        return FALSE;
    lines->ended = got == 0;
    normalize(lines, (size_t)got);
    if (lines->ended && kept)
        *lines->end++ = '\n';
    return TRUE;
}

const char *lines_next(Lines *lines, size_t *length, GError **error) {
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
            const char *line = lines->next;
            *newline = '\0';
            lines->next = newline + 1;
            return line;
        }
        if (lines->ended || !refill(lines, error))
            return NULL;
        searched = held;
    }
}
