#include "results/import/overlap.h"

#include <math.h>

#define NOT_FOUND G_MAXUINT
/* Two threads seldom write their lines further out of order than this. */
#define DISORDER_NS (10 * NS_PER_MS)
/* Stalls are logged as they end, so starts are only roughly in order. */
enum { NEIGHBOURS_TRIED = 256 };

static const Pause *pause_at(const Piece *piece, guint index) {
    return &g_array_index(piece->run.pauses, Pause, index);
}

/* Two real pauses can have the same times only if they are this brief. */
static bool is_brief(const Pause *pause) {
    return pause->end_ns - pause->start_ns <= STAMP_STEP_NS;
}

static bool are_alike(const Pause *a, const Pause *b) {
    return a->start_ns == b->start_ns && a->end_ns == b->end_ns && a->stall == b->stall &&
           (!is_brief(a) || g_str_equal(a->kind, b->kind));
}

/* A record that a fetch cut may lack its sizes. If it is the head's last, it may also have taken
 * the sizes and length of the record in which the next fetch began. */
static bool agree_from(const Piece *head, guint seam, const Piece *tail) {
    guint shared = head->run.pauses->len - seam;
    for (guint i = 0; i < MIN(shared, tail->run.pauses->len); i++) {
        const Pause *a = pause_at(head, seam + i), *b = pause_at(tail, i);
        bool is_last = i + 1 == shared;
        if (is_last && i > 0 && a->start_ns == b->start_ns)
            break;
        if (!are_alike(a, b) ||
            ((!is_last || is_brief(a)) && islessgreater(a->before_bytes, b->before_bytes)))
            return false;
    }
    return true;
}

/* Returns the index in the head of the tail's first pause, if the two agree from there on. */
static guint find_seam(const Piece *head, const Piece *tail) {
    const Pause *first = pause_at(tail, 0);
    guint low = 0, high = head->run.pauses->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (pause_at(head, middle)->end_ns < first->end_ns)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low - MIN(low, NEIGHBOURS_TRIED);
         i < MIN(head->run.pauses->len, low + NEIGHBOURS_TRIED); i++)
        if (agree_from(head, i, tail))
            return i;
    return NOT_FOUND;
}

/* A file may be rotated between two pauses that differ only in their collections' numbers. */
static bool are_neighbours(const Piece *head, const Piece *tail) {
    return is_brief(pause_at(tail, 0)) && !pause_at(tail, 0)->stall &&
           head->last_pause_sequence != NO_SEQUENCE && tail->first_pause_sequence != NO_SEQUENCE &&
           head->last_pause_sequence != tail->first_pause_sequence;
}

bool overlap_exists(const Piece *head, const Piece *tail) {
    const JvmRun *first = &head->run, *second = &tail->run;
    if (first->format != second->format || first->clock != second->clock ||
        first->clock == LOG_CLOCK_NONE || !second->pauses->len ||
        pause_at(tail, 0)->start_ns > first->last_ns)
        return false;
    if (head->first_birth_ns != NO_TIME && tail->first_birth_ns != NO_TIME &&
        ABS(head->first_birth_ns - tail->first_birth_ns) > MAX(first->last_ns / 100, NS_PER_S))
        return false;
    guint seam = find_seam(head, tail);
    return seam != NOT_FOUND && !(seam + 1 == first->pauses->len && are_neighbours(head, tail));
}

bool overlap_is_whole(const Piece *head, const Piece *tail) {
    return head->run.pauses->len == tail->run.pauses->len && agree_from(head, 0, tail);
}

/* The record that a fetch cut at its edge is whole in the other fetch. */
static void forgive_edge(JvmRun *run, bool at_end) {
    if (run->timeline_unknown == UNREAD_PAUSES || run->unread->len == 0)
        return;
    guint index = at_end ? run->unread->len - 1 : 0;
    if ((g_array_index(run->unread, UnreadLine, index).problem == NEVER_ENDS) == at_end) {
        g_array_remove_index(run->unread, index);
        run->unread_count--;
    }
}

static bool ends_with_event(const GArray *events, const HeapEvent *wanted) {
    for (guint i = events->len - MIN(events->len, NEIGHBOURS_TRIED); i < events->len; i++) {
        const HeapEvent *event = &g_array_index(events, HeapEvent, i);
        if (event->time_ns == wanted->time_ns &&
            !islessgreater(event->heap.before_bytes, wanted->heap.before_bytes) &&
            !islessgreater(event->heap.after_bytes, wanted->heap.after_bytes))
            return true;
    }
    return false;
}

/* Where two fetches are in one file, the head also has the second's lines up to its first pause.
 * They are early by their times, so they are found by their place. */
static void cut_head(GArray *series, gint64 cut_ns) {
    guint count = 0;
    while (count < series->len && series_time_ns(series, count) <= cut_ns + DISORDER_NS)
        count++;
    g_array_set_size(series, count);
    series_keep(series, G_MININT64, cut_ns);
}

/* With rounded times, a collection that only the tail has can seem to end just before the cut. */
static void cut_heap_events(GArray *head, GArray *tail, gint64 cut_ns) {
    cut_head(head, cut_ns);
    series_keep(tail, cut_ns - STAMP_STEP_NS, G_MAXINT64);
    HeapEvent *events = (HeapEvent *)tail->data;
    guint kept = 0;
    for (guint i = 0; i < tail->len; i++)
        if (events[i].time_ns > cut_ns || !ends_with_event(head, &events[i]))
            events[kept++] = events[i];
    g_array_set_size(tail, kept);
}

/* The head is cut, since its last record may lack the lines that follow a pause. */
bool overlap_remove(Piece *head, Piece *tail) {
    JvmRun *first = &head->run, *second = &tail->run;
    guint seam = find_seam(head, tail), shared = first->pauses->len - seam;
    first->repeated_count += MIN(shared, second->pauses->len);
    if (second->pauses->len < shared ||
        (second->pauses->len == shared && second->last_ns <= first->last_ns))
        return false;
    /* With rounded starts, an earlier pause can seem to end after the shared one. */
    gint64 cut_ns = G_MININT64;
    for (guint i = seam - MIN(seam, NEIGHBOURS_TRIED); i <= seam; i++)
        cut_ns = MAX(cut_ns, pause_at(head, i)->end_ns);
    g_array_set_size(first->pauses, seam + 1);
    g_array_remove_index(second->pauses, 0);
    cut_heap_events(first->heap_events, second->heap_events, cut_ns);
    for (size_t i = SERIES_HEAP_EVENTS + 1; i < SERIES_COUNT; i++) {
        cut_head(first->series[i], cut_ns);
        series_keep(second->series[i], cut_ns + 1, G_MAXINT64);
    }
    head->open_pause.line = 0;
    head->last_pause_sequence = NO_SEQUENCE;
    forgive_edge(first, true);
    forgive_edge(second, false);
    return true;
}
