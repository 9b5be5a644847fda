#include "results/events/pauses.h"

#include "results/events/csv_rows.h"

#include <string.h>

static const Column COLUMNS[] = {
    {"start_ns", CELL_INTEGER, offsetof(Pause, start_ns), TRUE},
    {"end_ns", CELL_INTEGER, offsetof(Pause, end_ns), TRUE},
    {"kind", CELL_NAME, offsetof(Pause, kind), TRUE},
    {"thread", CELL_INDEX, offsetof(Pause, thread), TRUE},
    {"before_bytes", CELL_SIZE, offsetof(Pause, before_bytes), FALSE},
    {"after_bytes", CELL_SIZE, offsetof(Pause, after_bytes), FALSE},
    {"cause", CELL_TEXT, offsetof(Pause, cause), FALSE},
};

static const char *finish_pause(gpointer row) {
    Pause *pause = row;
    pause->stall = strcmp(pause->kind, "stall") == 0;
    return pause->end_ns < pause->start_ns ? "end_ns is before start_ns" : NULL;
}

static int by_start(gconstpointer a, gconstpointer b) {
    const Pause *first = a, *second = b;
    return (first->start_ns > second->start_ns) - (first->start_ns < second->start_ns);
}

GArray *pauses_read(const char *path, GError **error) {
    static const RowFormat FORMAT = {COLUMNS, G_N_ELEMENTS(COLUMNS), sizeof(Pause), finish_pause,
                                     by_start};
    return csv_rows_read(path, &FORMAT, error);
}

static gint64 covered_ns(const GArray *pauses, gboolean world_stopped_only) {
    gint64 total_ns = 0, reached_ns = 0;
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        if (world_stopped_only && (pause->stall || pause->thread != PAUSE_ALL_THREADS))
            continue;
        total_ns += MAX(0, pause->end_ns - MAX(pause->start_ns, reached_ns));
        reached_ns = MAX(reached_ns, pause->end_ns);
    }
    return total_ns;
}

gint64 pauses_covered_ns(const GArray *pauses) {
    return covered_ns(pauses, FALSE);
}

gint64 pauses_world_stopped_ns(const GArray *pauses) {
    return covered_ns(pauses, TRUE);
}
