#include "harness/runtimes/jvm/worker/files.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/mman.h>

#include "harness/runtimes/jvm/worker/meter.h"
#include "harness/worker/histogram.h"
#include "results/events/columns.h"
#include "results/events/event_writer.h"

static GString *format_latency(const json_t *pairs) {
    GString *text = g_string_new(LATENCY_HEADER);
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        size_t bucket = (size_t)json_integer_value(json_array_get(pair, 0));
        g_string_append_printf(text, "%" PRIu64 ",%" PRIu64 ",%lld\n", histogram_low_ns(bucket),
                               histogram_low_ns(bucket + 1) - 1,
                               json_integer_value(json_array_get(pair, 1)));
    }
    return text;
}

static GArray *with_samples(GArray *collections, Interval interval, const GArray *samples) {
    const TraceSpace unknown = {NAN, NAN, NAN, NAN};
    GArray *trace = g_array_copy(collections);
    for (guint i = 0; i < samples->len; i++) {
        const RssSample *sample = &g_array_index(samples, RssSample, i);
        gint64 time_ns = CLAMP((gint64)sample->time_ns, interval.start_ns, interval.end_ns);
        TracePoint point = {time_ns - interval.start_ns,
                            "sample",
                            (double)sample->bytes,
                            unknown,
                            unknown,
                            unknown};
        g_array_append_val(trace, point);
    }
    g_array_sort(trace, trace_by_time);
    return trace;
}

static void write_file(const char *dir, const char *name, GString *text) {
    g_autofree char *path = g_build_filename(dir, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text->str, (gssize)text->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        reply_status("error", "%s", error->message);
    g_string_free(text, TRUE);
}

void files_write(const char *dir, const Events *events, Interval interval, const GArray *samples,
                 const json_t *latency) {
    g_autoptr(GArray) trace = with_samples(events->trace, interval, samples);
    g_autoptr(GError) error = NULL;
    EventWriter *writer = event_writer_open(dir, &error);
    for (guint i = 0; writer && i < events->pauses->len; i++)
        event_writer_add_pause(writer, &g_array_index(events->pauses, Pause, i));
    for (guint i = 0; writer && i < trace->len; i++)
        event_writer_add_point(writer, &g_array_index(trace, TracePoint, i));
    if (!writer || !event_writer_close(writer, &error))
        reply_status("error", "%s", error->message);
    write_file(dir, "latency.csv", format_latency(latency));
}

int files_open_log(void) {
    int log = memfd_create("gc.log", MFD_CLOEXEC);
    if (log < 0)
        reply_status("crash", "no file could be made for the JVM's log: %s", g_strerror(errno));
    return log;
}

GBytes *files_read_log(int log) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(log, FALSE, &error);
    if (!file)
        reply_status("crash", "the JVM's log: %s", error->message);
    return g_mapped_file_get_bytes(file);
}

void files_keep_log(const char *dir, int log) {
    g_autoptr(GBytes) bytes = files_read_log(log);
    write_file(dir, "gc.log",
               g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes)));
}
