/* An imported log can have tens of millions of rows, so they are formatted without printf. */
#include "results/events/event_writer.h"

#include "results/base/error.h"
#include "results/events/columns.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_KIND 64
#define LONGEST_NUMBER 20
/* A row of trace.csv has 21 columns. */
#define LONGEST_ROW (LONGEST_KIND + 21 * (LONGEST_NUMBER + 1))
#define BUFFER_BYTES (256 * 1024)

typedef struct {
    char *path;
    FILE *file;
    char *end;
    char rows[BUFFER_BYTES + LONGEST_ROW];
} Output;

struct EventWriter {
    Output pauses;
    Output trace;
    Derivation so_far;
};

static gboolean open_output(Output *output, const char *dir, const char *name, const char *header,
                            GError **error) {
    output->path = g_build_filename(dir, name, NULL);
    output->file = fopen(output->path, "we");
    output->end = stpcpy(output->rows, header);
    return output->file || results_fail_errno(error, "write", output->path);
}

static void flush_output(Output *output) {
    fwrite(output->rows, 1, (size_t)(output->end - output->rows), output->file);
    output->end = output->rows;
}

static gboolean close_output(Output *output, GError **error) {
    g_autofree char *path = output->path;
    if (!output->file)
        return TRUE;
    flush_output(output);
    gboolean failed = ferror(output->file);
    return (fclose(output->file) == 0 && !failed) || results_fail_errno(error, "write", path);
}

EventWriter *event_writer_open(const char *trial_dir, GError **error) {
    EventWriter *writer = g_new0(EventWriter, 1);
    writer->so_far = DERIVATION_START;
    if (open_output(&writer->pauses, trial_dir, "pauses.csv", PAUSES_HEADER, error) &&
        open_output(&writer->trace, trial_dir, "trace.csv", TRACE_HEADER, error))
        return writer;
    event_writer_close(writer, NULL);
    return NULL;
}

#define GROUP 10000

/* This table has the four digits of each number below GROUP, one a byte from the lowest up. */
static guint32 group_digits[GROUP];

__attribute__((constructor)) static void fill_group_digits(void) {
    for (guint32 i = 0; i < GROUP; i++)
        group_digits[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
}

/* Writes eight bytes, of which those after the digits are overwritten later. */
static inline char *put_eight(char *at, guint32 number, gboolean padded) {
    static const guint64 ZEROS = 0x3030303030303030, LAST_DIGIT = (guint64)1 << 56;
    guint64 digits = group_digits[number / GROUP] | (guint64)group_digits[number % GROUP] << 32;
    unsigned skipped = padded ? 0 : (unsigned)__builtin_ctzll(digits | LAST_DIGIT) / 8;
    digits = GUINT64_TO_LE((digits + ZEROS) >> 8 * skipped);
    memcpy(at, &digits, sizeof digits);
    return at + 8 - skipped;
}

static char *put_digits(char *at, guint64 number) {
    static const guint64 EIGHT = (guint64)GROUP * GROUP;
    if (number < EIGHT)
        return put_eight(at, (guint32)number, FALSE);
    guint64 high = number / EIGHT;
    if (high < EIGHT)
        at = put_eight(at, (guint32)high, FALSE);
    else
        at =
            put_eight(put_eight(at, (guint32)(high / EIGHT), FALSE), (guint32)(high % EIGHT), TRUE);
    return put_eight(at, (guint32)(number % EIGHT), TRUE);
}

/* Each of these writes a cell and its comma, and returns where the next cell goes. */
static char *put_number(char *at, guint64 number) {
    at = put_digits(at, number);
    *at++ = ',';
    return at;
}

static inline char *put_size(char *at, double bytes) {
    if (bytes >= 0 && bytes < 0x1p63)
        return put_number(at, (guint64)(gint64)bytes);
    *at++ = ',';
    return at;
}

static char *put_name(char *at, const char *name) {
    at = mempcpy(at, name, strnlen(name, LONGEST_KIND));
    *at++ = ',';
    return at;
}

static void end_row(Output *output, char *at) {
    at[-1] = '\n';
    output->end = at;
    if (at - output->rows >= BUFFER_BYTES)
        flush_output(output);
}

void event_writer_add_pause(EventWriter *writer, const Pause *pause) {
    char *at = put_number(writer->pauses.end, (guint64)pause->start_ns);
    at = put_number(at, (guint64)pause->end_ns);
    at = put_name(at, pause->kind);
    at = put_size(at, pause->thread == PAUSE_ALL_THREADS ? NAN : (double)pause->thread);
    at = put_size(at, pause->before_bytes);
    at = put_size(at, pause->after_bytes);
    end_row(&writer->pauses, put_name(at, pause->cause ?: ""));
}

static char *put_space(char *at, const TraceSpace *space) {
    at = put_size(at, space->before_bytes);
    at = put_size(at, space->used_bytes);
    at = put_size(at, space->committed_bytes);
    return put_size(at, space->max_bytes);
}

void event_writer_add_point(EventWriter *writer, const TracePoint *point) {
    char *at = put_number(writer->trace.end, (guint64)point->time_ns);
    at = put_name(at, point->event);
    at = put_size(at, point->rss_bytes);
    at = put_space(at, &point->heap);
    at = put_space(at, &point->young);
    at = put_space(at, &point->old);
    Derived row = trace_derive(&writer->so_far, point, NULL);
    for (size_t i = 0; i < DERIVED_COUNT; i++)
        at = put_size(at, row.all[i]);
    end_row(&writer->trace, at);
}

gboolean event_writer_close(EventWriter *writer, GError **error) {
    gboolean ok = close_output(&writer->pauses, error);
    ok = close_output(&writer->trace, ok ? error : NULL) && ok;
    g_free(writer);
    return ok;
}
