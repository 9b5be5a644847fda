#include "results/import/gc_log.h"

#include "results/base/error.h"
#include "results/import/join.h"
#include "results/import/parsing/lines.h"
#include "results/import/parsing/parser.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <unistd.h>

/* Each parser is in a file of formats/. */
extern const Parser UNIFIED_PARSER, LEGACY_PARSER, J9_PARSER, JROCKIT_PARSER;
static const Parser *const PARSERS[] = {&UNIFIED_PARSER, &LEGACY_PARSER, &J9_PARSER,
                                        &JROCKIT_PARSER};
#define PARSER_COUNT G_N_ELEMENTS(PARSERS)

struct GcLog {
    GPtrArray *pieces;
    GPtrArray *warnings;
    bool joined;
};

GcLog *gc_log_new(void) {
    GcLog *log = g_new0(GcLog, 1);
    log->pieces = g_ptr_array_new_with_free_func((GDestroyNotify)piece_free);
    log->warnings = g_ptr_array_new_with_free_func(g_free);
    return log;
}

void gc_log_free(GcLog *log) {
    g_ptr_array_unref(log->pieces);
    g_ptr_array_unref(log->warnings);
    g_free(log);
}

/* Skips a UTF-8 or UTF-16 mark on any line, since concatenated files have one each. */
static const char *skip_byte_order_mark(const char *line) {
    if ((guchar)*line >= 0xef && !scan_text(&line, "\xef\xbb\xbf") && !scan_text(&line, "\xff\xfe"))
        scan_text(&line, "\xfe\xff");
    return line;
}

static void parse_lines(Builder *builder, Lines *lines, GError **error) {
    void *states[PARSER_COUNT];
    for (size_t i = 0; i < PARSER_COUNT; i++)
        states[i] = g_malloc0(PARSERS[i]->state_size);
    size_t current = 0, length;
    const char *line;
    while (!builder->refusal && (builder->line++, line = lines_next(lines, &length, error))) {
        line = skip_byte_order_mark(line);
        if (PARSERS[current]->read_line(states[current], builder, line, length))
            continue;
        for (size_t i = 0; i < PARSER_COUNT; i++) {
            if (i != current && PARSERS[i]->read_line(states[i], builder, line, length)) {
                current = i;
                break;
            }
        }
    }
    for (size_t i = 0; i < PARSER_COUNT; i++) {
        if (PARSERS[i]->finish)
            PARSERS[i]->finish(states[i], builder);
        g_free(states[i]);
    }
}

static gboolean read_stream(GcLog *log, const char *name, GInputStream *stream, GError **error) {
    g_return_val_if_fail(!log->joined, FALSE);
    Builder builder = {.pieces = log->pieces, .file = g_intern_string(name)};
    g_autoptr(Lines) lines = lines_new(stream);
    g_autoptr(GError) cause = NULL;
    parse_lines(&builder, lines, &cause);
    if (cause || builder.refusal) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s:%" G_GUINT64_FORMAT ": %s", name,
                    builder.line, cause ? cause->message : builder.refusal);
        return FALSE;
    }
    if (lines_were_cut(lines))
        g_ptr_array_add(log->warnings,
                        g_strdup_printf("%s: the gzip data ends early, at line %" G_GUINT64_FORMAT
                                        "; what came before was read",
                                        name, builder.line - 1));
    return TRUE;
}

const char *gc_log_file_name(const char *path) {
    return g_str_equal(path, "-") ? "stdin" : path;
}

gboolean gc_log_read_file(GcLog *log, const char *path, GError **error) {
    bool standard = g_str_equal(path, "-");
    int fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return results_fail_errno(error, "read", path);
    g_autoptr(GInputStream) stream = g_unix_input_stream_new(fd, !standard);
    return read_stream(log, gc_log_file_name(path), stream, error);
}

gboolean gc_log_read_bytes(GcLog *log, const char *name, const void *bytes, size_t size,
                           GError **error) {
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(bytes, (gssize)size, NULL);
    return read_stream(log, name, stream, error);
}

const GPtrArray *gc_log_runs(GcLog *log) {
    if (!log->joined)
        join_pieces(log->pieces);
    log->joined = true;
    return log->pieces;
}

const GPtrArray *gc_log_warnings(const GcLog *log) {
    return log->warnings;
}
