/* Each new stretch of the log is parsed on its own, after the start-up lines. Samples wait until
 * the collections around them are known, so the forecaster sees what trace.csv will hold. */
#include "harness/record/live_forecast.h"

#include "harness/base/command_line.h"
#include "results/import/gc_log.h"
#include "results/traces/forecast.h"

#include <unistd.h>

/* A stretch that ends inside a collection waits for the rest, unless it has grown this long. */
enum { LONGEST_WAITING_BYTES = 1 << 20, READ_BYTES = 65536 };

struct LiveForecast {
    int log;
    FILE *out;
    guint window;
    off_t offset;
    GString *text;       /* the start-up lines, then what has not been used */
    gssize header_bytes; /* -1 until the first collection */
    gint64 origin_ns;
    GArray *waiting; /* TracePoint */
    Forecaster *forecaster;
};

LiveForecast *live_forecast_new(int log, FILE *out, guint window) {
    LiveForecast *self = g_new(LiveForecast, 1);
    *self = (LiveForecast){log,
                           out,
                           window,
                           0,
                           g_string_new(NULL),
                           -1,
                           NO_TIME,
                           g_array_new(FALSE, FALSE, sizeof(TracePoint)),
                           forecaster_new()};
    fputs("made_s,forecast_s\n", out);
    return self;
}

void live_forecast_free(LiveForecast *self) {
    g_string_free(self->text, TRUE);
    g_array_unref(self->waiting);
    forecaster_free(self->forecaster);
    g_free(self);
}

static void read_more(LiveForecast *self) {
    for (ssize_t got = READ_BYTES; got == READ_BYTES; self->offset += got) {
        gsize length = self->text->len;
        g_string_set_size(self->text, length + READ_BYTES);
        got = pread(self->log, self->text->str + length, READ_BYTES, self->offset);
        got = MAX(got, 0);
        g_string_truncate(self->text, length + (gsize)got);
    }
    const char *first = self->header_bytes < 0 ? strstr(self->text->str, " GC(") : NULL;
    const char *end = first ? g_strrstr_len(self->text->str, first - self->text->str, "\n") : NULL;
    if (end)
        self->header_bytes = end + 1 - self->text->str;
}

static void announce(const LiveForecast *self) {
    guint major = forecaster_majors(self->forecaster) - 1;
    double made_s = forecaster_major_s(self->forecaster, major);
    double next_s = forecaster_next_s(self->forecaster, major, self->window);
    if (isnan(next_s)) {
        command_message("major collection at %.2f s; the window shows no growth to forecast from",
                        made_s);
        fprintf(self->out, "%.9f,\n", made_s);
    } else {
        command_message("major collection at %.2f s; the next is due at %.2f s", made_s, next_s);
        fprintf(self->out, "%.9f,%.9f\n", made_s, next_s);
    }
    fflush(self->out);
}

/* Parses the log's new text, and returns whether there may be new collections. */
static bool take_collections(LiveForecast *self, bool is_last) {
    if (self->header_bytes < 0 || !g_str_has_suffix(self->text->str, "\n"))
        return false;
    if (self->text->len == (gsize)self->header_bytes)
        return false;
    g_autoptr(GcLog) log = gc_log_new();
    gc_log_read_bytes(log, "gc.log", self->text->str, self->text->len, NULL);
    const GPtrArray *runs = gc_log_runs(log);
    const JvmRun *run = runs->len ? runs->pdata[0] : NULL;
    if (run && (run->unread_count || run->ends_amid_sizes) && !is_last &&
        self->text->len < LONGEST_WAITING_BYTES)
        return false;
    if (run && self->origin_ns == NO_TIME)
        self->origin_ns = run->first_ns;
    for (guint i = 0; run && i < run->heap_events->len; i++) {
        TracePoint point = jvm_run_trace_point(run, i);
        g_array_append_val(self->waiting, point);
    }
    g_string_truncate(self->text, (gsize)self->header_bytes);
    return true;
}

void live_forecast_update(LiveForecast *self, const TracePoint *sample) {
    if (sample)
        g_array_append_vals(self->waiting, sample, 1);
    read_more(self);
    if (!take_collections(self, !sample) || self->origin_ns == NO_TIME)
        return;
    g_array_sort(self->waiting, trace_by_time);
    guint ready = self->waiting->len;
    while (ready > 0 &&
           g_str_equal(g_array_index(self->waiting, TracePoint, ready - 1).event, "sample"))
        ready--;
    for (guint i = 0; i < ready; i++) {
        TracePoint *point = &g_array_index(self->waiting, TracePoint, i);
        point->time_ns -= self->origin_ns;
        if (forecaster_add(self->forecaster, point))
            announce(self);
    }
    g_array_remove_range(self->waiting, 0, ready);
}
