#include "harness/runtimes/command/worker/output.h"

#include <string.h>

#include "harness/runtimes/command/worker/child.h"

typedef void LineVisitor(const char *line, size_t size, void *data);

static void visit_lines(int file, const char *pattern, bool wanted, LineVisitor *visit,
                        void *data) {
    g_autoptr(GBytes) bytes = child_file_read(file);
    g_autoptr(GRegex) regex =
        pattern ? g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL) : NULL;
    gsize size = 0;
    const char *line = g_bytes_get_data(bytes, &size), *end = size ? line + size : line;
    while (line < end) {
        const char *newline = memchr(line, '\n', (size_t)(end - line)),
                   *next = newline ? newline + 1 : end;
        if ((regex && g_regex_match_full(regex, line, next - line, 0, 0, NULL, NULL)) == wanted)
            visit(line, (size_t)(next - line), data);
        line = next;
    }
}

typedef struct {
    GString *text;
    size_t most_bytes;
} Tail;

static void add_to_tail(const char *line, size_t size, void *data) {
    Tail *tail = data;
    g_string_append_len(tail->text, line, (gssize)size);
    if (tail->text->len / 2 > tail->most_bytes)
        g_string_erase(tail->text, 0, (gssize)(tail->text->len - tail->most_bytes));
}

char *output_pick(int file, const char *pattern, bool wanted, size_t most_bytes) {
    GString *picked = g_string_new(NULL);
    visit_lines(file, pattern, wanted, add_to_tail, &(Tail){picked, most_bytes});
    size_t skipped = picked->len - MIN(picked->len, most_bytes);
    char *text = g_utf8_make_valid(picked->str + skipped, (gssize)(picked->len - skipped));
    g_string_free(picked, TRUE);
    return g_strchomp(text);
}

static void add_to_digest(const char *line, size_t size, void *digest) {
    g_checksum_update(digest, (const guchar *)line, (gssize)size);
}

char *output_digest(int file, const char *ignored) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    visit_lines(file, ignored, false, add_to_digest, digest);
    return g_strdup(g_checksum_get_string(digest));
}
