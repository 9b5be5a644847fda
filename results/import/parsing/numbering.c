#include "results/import/parsing/numbering.h"

/* This many of the latest ranges are searched, which is more than the cycles that run at once. */
#define RANGES_TRIED 4

typedef struct {
    gint64 low, high;
} Range;

void numbering_clear(Numbering *numbering) {
    g_clear_pointer(&numbering->seen, g_array_unref);
}

void numbering_note_start(Numbering *numbering, gint64 sequence) {
    if (numbering->first == NO_SEQUENCE)
        numbering->first = sequence;
    numbering->last = MAX(numbering->last, sequence);
}

static GArray *ranges_of(Numbering *numbering) {
    if (!numbering->seen)
        numbering->seen = g_array_new(FALSE, FALSE, sizeof(Range));
    return numbering->seen;
}

void numbering_note_seen(Numbering *numbering, gint64 sequence) {
    GArray *seen = ranges_of(numbering);
    for (guint i = seen->len; i > 0 && seen->len - i < RANGES_TRIED; i--) {
        Range *range = &g_array_index(seen, Range, i - 1);
        if (sequence >= range->low - 1 && sequence <= range->high + 1) {
            *range = (Range){MIN(range->low, sequence), MAX(range->high, sequence)};
            return;
        }
    }
    Range range = {sequence, sequence};
    g_array_append_val(seen, range);
}

void numbering_append(Numbering *head, const Numbering *tail) {
    if (tail->first != NO_SEQUENCE) {
        numbering_note_start(head, tail->first);
        numbering_note_start(head, tail->last);
    }
    if (tail->seen)
        g_array_append_vals(ranges_of(head), tail->seen->data, tail->seen->len);
}

static int by_low(gconstpointer a, gconstpointer b) {
    const Range *first = a, *second = b;
    return (first->low > second->low) - (first->low < second->low);
}

bool numbering_has_gap(Numbering *numbering, bool from_zero) {
    if (!numbering->seen || numbering->first == NO_SEQUENCE)
        return false;
    g_array_sort(numbering->seen, by_low);
    gint64 reached = from_zero ? -1 : numbering->first;
    for (guint i = 0; i < numbering->seen->len; i++) {
        const Range *range = &g_array_index(numbering->seen, Range, i);
        if (range->low > reached + 1)
            return true;
        reached = MAX(reached, range->high);
    }
    return false;
}
