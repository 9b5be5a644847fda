#include "results/import/gc_log.h"

#include "results/base/error.h"
#include "results/import/join.h"
#include "results/import/mixture.h"
#include "results/import/parsing/parser.h"
#include "results/import/unwrap/unpack.h"
#include "results/import/unwrap/unwrap.h"

/* Each parser is in a file of formats/. */
extern const Parser UNIFIED_PARSER, LEGACY_PARSER, J9_PARSER, JROCKIT_PARSER, GO_PARSER, V8_PARSER;
static const Parser *const PARSERS[] = {&UNIFIED_PARSER, &V8_PARSER,      &GO_PARSER,
                                        &LEGACY_PARSER,  &JROCKIT_PARSER, &J9_PARSER};
#define PARSER_COUNT G_N_ELEMENTS(PARSERS)
#define MOST_WRITERS 100000

struct GcLog {
    GPtrArray *pieces, *files;
    Unpacker unpacker;
    bool joined;
};

/* A Reader parses the lines of one writer. */
typedef struct {
    Builder builder;
    void *states[PARSER_COUNT];
    size_t current;
} Reader;

typedef struct {
    const char *name; /* interned */
    GPtrArray *readers;
} File;

static const char *read_line(void *data, guint writer, const LogLine *line) {
    File *file = data;
    if (writer >= MOST_WRITERS)
        return "it has lines of more than the limit of " G_STRINGIFY(MOST_WRITERS) " processes";
    while (writer >= file->readers->len) {
        Reader *reader = g_new0(Reader, 1);
        reader->builder = (Builder){.pieces = g_ptr_array_new(), .file = file->name};
        for (size_t i = 0; i < PARSER_COUNT; i++)
            reader->states[i] = g_malloc0(PARSERS[i]->state_size);
        g_ptr_array_add(file->readers, reader);
    }
    Reader *reader = file->readers->pdata[writer];
    Builder *builder = &reader->builder;
    builder->line = line->number;
    builder->text = line->text;
    size_t current = reader->current;
    if (PARSERS[current]->read_line(reader->states[current], builder, line->text, line->length))
        return builder->refusal;
    for (size_t i = 0; i < PARSER_COUNT; i++) {
        if (i != current &&
            PARSERS[i]->read_line(reader->states[i], builder, line->text, line->length)) {
            reader->current = i;
            break;
        }
    }
    return builder->refusal;
}

/* Frees the reader, and returns what mixture_find() makes of its pieces. */
static const char *finish_reader(GcLog *log, Reader *reader, const char *writer) {
    for (size_t i = 0; i < PARSER_COUNT; i++) {
        reader->builder.text = ""; /* The last line has been freed. */
        if (PARSERS[i]->finish)
            PARSERS[i]->finish(reader->states[i], &reader->builder);
        g_free(reader->states[i]);
    }
    g_autoptr(GPtrArray) pieces = reader->builder.pieces;
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = pieces->pdata[i];
        piece->order = log->pieces->len;
        piece->run.writer = writer;
        g_ptr_array_add(log->pieces, piece);
    }
    g_free(reader);
    return mixture_find(pieces);
}

static bool read_file(void *data, const char *name, bool is_member, Source *text, GError **error) {
    GcLog *log = data;
    g_autoptr(GPtrArray) readers = g_ptr_array_new();
    File file = {g_intern_string(name), readers};
    Writers *writers = writers_new();
    g_autoptr(GError) cause = NULL;
    unwrap_file(name, text, writers, read_line, &file, &cause);
    guint pieces_before = log->pieces->len;
    const char *mixture = NULL;
    for (guint i = 0; i < readers->len; i++)
        mixture = finish_reader(log, readers->pdata[i], writers_name(writers, i)) ?: mixture;
    writers_free(writers);
    g_ptr_array_add(log->files, (gpointer)file.name);
    /* A folder or an archive may also hold a heap dump, which passes the limit for a line. */
    if (is_member && log->pieces->len == pieces_before &&
        g_error_matches(cause, RESULTS_ERROR, RESULTS_ERROR_FILE) &&
        strstr(cause->message, "the limit"))
        return true;
    if (!cause && mixture)
        g_set_error(
            &cause, RESULTS_ERROR, RESULTS_ERROR_FILE,
            "%s: %s, so it seems to mix several processes, and not every line tells whose "
            "it is. Give each a file of its own or, from JDK 9 on, log each line's pid with "
            "-Xlog:gc*::uptime,pid,level,tags",
            name, mixture);
    if (!cause)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

GcLog *gc_log_new(void) {
    GcLog *log = g_new(GcLog, 1);
    *log = (GcLog){g_ptr_array_new_with_free_func((GDestroyNotify)piece_free),
                   g_ptr_array_new(),
                   {read_file, log, g_ptr_array_new_with_free_func(g_free),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)},
                   false};
    return log;
}

void gc_log_free(GcLog *log) {
    g_ptr_array_unref(log->pieces);
    g_ptr_array_unref(log->files);
    g_ptr_array_unref(log->unpacker.warnings);
    g_hash_table_unref(log->unpacker.seen);
    g_free(log);
}

gboolean gc_log_read_file(GcLog *log, const char *path, GError **error) {
    g_return_val_if_fail(!log->joined, FALSE);
    return unpack_path(&log->unpacker, path, error);
}

gboolean gc_log_read_bytes(GcLog *log, const char *name, const void *bytes, size_t size,
                           GError **error) {
    g_return_val_if_fail(!log->joined, FALSE);
    return unpack_bytes(&log->unpacker, name, bytes, size, error);
}

const GPtrArray *gc_log_runs(GcLog *log) {
    if (!log->joined)
        join_pieces(log->pieces);
    log->joined = true;
    return log->pieces;
}

GPtrArray *gc_log_files_without(GcLog *log, bool events) {
    g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *runs = gc_log_runs(log);
    for (guint i = 0; i < runs->len; i++) {
        const JvmRun *run = runs->pdata[i];
        for (guint f = 0; (!events || jvm_run_has_events(run)) && f < run->files->len; f++)
            g_hash_table_add(families, join_family(run->files->pdata[f]));
    }
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < log->files->len; i++) {
        g_autofree char *family = join_family(log->files->pdata[i]);
        if (!g_hash_table_contains(families, family))
            g_ptr_array_add(names, log->files->pdata[i]);
    }
    return names;
}

const GPtrArray *gc_log_warnings(const GcLog *log) {
    return log->unpacker.warnings;
}
