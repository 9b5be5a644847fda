#include "results/import/timeline.h"

/* A log without start-up lines is taken to begin with its JVM if its first event comes this early.
 */
#define EARLY_UPTIME_NS (60 * NS_PER_S)
/* The times of a damaged log are capped here, so that none overflows. */
#define LAST_TIME_NS (G_MAXINT64 / 4 * 3)

static int by_time(gconstpointer a, gconstpointer b) {
    gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;
    return (first > second) - (first < second);
}

static void sort_by_time(GArray *events) {
    size_t size = g_array_get_element_size(events);
    for (guint i = 1; i < events->len; i++) {
        if (by_time(events->data + (i - 1) * size, events->data + i * size) > 0) {
            g_array_sort(events, by_time);
            return;
        }
    }
}

/* Generational ZGC logs a relocation stall, and then the same thread's allocation stall that it
 * was part of. Other stalls that overlap stay apart, since threads can share a name. The pauses
 * must still be in the log's order. */
static void drop_inner_stalls(JvmRun *run) {
    if (!run->threads->len)
        return;
    g_autofree Pause *next_stalls = g_new0(Pause, run->threads->len);
    Pause *pauses = (Pause *)run->pauses->data;
    guint first_kept = run->pauses->len;
    for (guint i = run->pauses->len; i-- > 0;) {
        Pause pause = pauses[i];
        if (pause.kind == RELOCATION_STALL) {
            const Pause *outer = &next_stalls[pause.thread];
            if (run->clock != LOG_CLOCK_NONE && outer->stall && pause.end_ns > outer->start_ns &&
                pause.end_ns - pause.start_ns <= outer->end_ns - outer->start_ns)
                continue;
            pause.kind = STALL;
        } else if (pause.stall) {
            next_stalls[pause.thread] = pause;
        }
        pauses[--first_kept] = pause;
    }
    if (first_kept)
        g_array_remove_range(run->pauses, 0, first_kept);
}

/* Lengths are exact and timestamps are not, so an overlapping pause keeps its length and is moved
 * later. Heap events that were at a pause's end move with it. */
static void separate_pauses(JvmRun *run) {
    bool timed = run->clock != LOG_CLOCK_NONE;
    gint64 free_from_ns = timed && run->clock != LOG_CLOCK_UPTIME ? -SCAN_TIME_MAX_NS : 0;
    HeapEvent *events = (HeapEvent *)run->heap_events->data;
    guint next = 0;
    for (guint i = 0; i < run->pauses->len; i++) {
        Pause *pause = &g_array_index(run->pauses, Pause, i);
        if (pause->stall && timed)
            continue;
        gint64 length_ns = pause->end_ns - pause->start_ns, logged_end_ns = pause->end_ns;
        pause->start_ns = timed ? MAX(pause->start_ns, free_from_ns) : free_from_ns;
        pause->start_ns = MIN(pause->start_ns, LAST_TIME_NS - length_ns);
        free_from_ns = pause->end_ns = pause->start_ns + length_ns;
        while (timed && next < run->heap_events->len && events[next].time_ns < logged_end_ns)
            next++;
        if (timed && next < run->heap_events->len && events[next].time_ns == logged_end_ns &&
            events[next].kind == pause->kind)
            events[next++].time_ns = pause->end_ns;
    }
    /* Without timestamps, only the order of the heap events is known. */
    for (guint i = 0; !timed && i < run->heap_events->len; i++)
        events[i].time_ns = 0;
}

static void fix_interval(Piece *piece) {
    JvmRun *run = &piece->run;
    gint64 stamped_ns = run->first_ns;
    run->shows_start = piece->starts_jvm;
    bool late = piece->starts_late || (piece->numbering.seen && piece->numbering.first != 0);
    if (run->clock == LOG_CLOCK_UPTIME &&
        (piece->starts_jvm || (!late && run->first_ns < EARLY_UPTIME_NS)))
        run->first_ns = 0;
    for (guint i = 0; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        run->first_ns = MIN(run->first_ns, pause->start_ns);
        run->last_ns = MAX(run->last_ns, pause->end_ns);
    }
    for (guint i = 0; i < run->heap_events->len; i++) {
        gint64 time_ns = g_array_index(run->heap_events, HeapEvent, i).time_ns;
        run->first_ns = MIN(run->first_ns, time_ns);
        run->last_ns = MAX(run->last_ns, time_ns);
    }
    for (guint i = 0; run->clock != LOG_CLOCK_NONE && i < run->pause_sums->len; i++) {
        const PauseSum *sum = &g_array_index(run->pause_sums, PauseSum, i);
        run->first_ns = MIN(run->first_ns, sum->time_ns - sum->total_ns);
    }
    if (run->first_date_ns != NO_TIME)
        run->first_date_ns -= stamped_ns - run->first_ns;
}

static bool has_pause(const JvmRun *run) {
    for (guint i = 0; i < run->pauses->len; i++)
        if (!g_array_index(run->pauses, Pause, i).stall)
            return true;
    return run->pause_sums->len > 0;
}

void timeline_settle(Piece *piece) {
    JvmRun *run = &piece->run;
    if (piece->open_pause.line)
        piece_add_unread(piece, piece->open_pause);
    drop_inner_stalls(run);
    if (piece->is_unordered)
        sort_by_time(run->pauses);
    separate_pauses(run);
    for (size_t i = 0; i < SERIES_COUNT; i++)
        sort_by_time(run->series[i]);
    fix_interval(piece);
    if (run->format->settle)
        run->format->settle(piece);

    run->has_gap |= numbering_has_gap(&piece->numbering, piece->starts_jvm);
    if (!has_pause(run) && run->unread_count)
        run->pauses_unknown = "none of the log's pauses could be read";
    else if (!has_pause(run) && jvm_run_has_events(run))
        run->pauses_unknown = "the log has cycles but not their pauses; use -Xlog:gc*";
    if (run->clock == LOG_CLOCK_NONE)
        run->timeline_unknown = "the log has no timestamps";
    else if (run->has_gap)
        run->timeline_unknown = "the log has a gap, in which collections are missing";
    else if (run->pause_sums->len)
        run->timeline_unknown = "the log gives sums of pauses, and not each pause";
}
