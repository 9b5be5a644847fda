#include "results/import/diagnosis/history.h"

#include "results/import/diagnosis/causes.h"

/* A Cursor walks the pauses, up to the time of each heap event in turn. */
typedef struct {
    const GArray *pauses;
    guint next;
    gint64 covered_ns, reached_ns;
    gint64 cycle_start_ns; /* of the concurrent cycle that is running, or NO_TIME */
    const char *cycle_cause;
    const Pause *last; /* the latest that stopped all threads */
} Cursor;

static bool starts_cycle(const Pause *pause) {
    return (*pause->kind == 'i' && g_str_equal(pause->kind, "initial-mark")) ||
           (*pause->kind == 's' && g_str_equal(pause->kind, "sweep-termination")) ||
           (pause->kind[1] == 'a' && g_str_equal(pause->kind, "mark-start"));
}

static void advance(Cursor *cursor, gint64 time_ns) {
    for (; cursor->next < cursor->pauses->len; cursor->next++) {
        const Pause *pause = &g_array_index(cursor->pauses, Pause, cursor->next);
        if (pause->start_ns >= time_ns && pause->end_ns > time_ns)
            return;
        cursor->covered_ns += MAX(0, pause->end_ns - MAX(pause->start_ns, cursor->reached_ns));
        cursor->reached_ns = MAX(cursor->reached_ns, pause->end_ns);
        cursor->last = pause->stall ? cursor->last : pause;
        if (starts_cycle(pause) && cursor->cycle_start_ns == NO_TIME) {
            cursor->cycle_start_ns = pause->start_ns;
            cursor->cycle_cause = pause->cause;
        }
    }
}

gint64 history_paused_ns(const History *self, gint64 from_ns, gint64 to_ns) {
    const GArray *pauses = self->run->pauses;
    guint low = 0, high = pauses->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (series_time_ns(pauses, middle) < from_ns)
            low = middle + 1;
        else
            high = middle;
    }
    Cursor cursor = {pauses, low, 0, from_ns, NO_TIME, NULL, NULL};
    advance(&cursor, to_ns);
    return cursor.covered_ns;
}

typedef struct {
    double part, whole;
} Ratio;

typedef struct {
    History *history;
    Cursor cursor;
    Derivation so_far;
    gint64 sized_ns; /* the last collection that gave the heap's size */
    double after_bytes, allocated_bytes, allocating_s;
    Ratio promoted,
        grown; /* bytes that young collections added, and that were allocated for them */
    bool awaits_reclaiming; /* the last old collection only marked */
    guint next_tally;
} Walk;

static double running_s(const Walk *walk, gint64 time_ns) {
    return (double)(time_ns - walk->history->run->first_ns - walk->cursor.covered_ns) / 1e9;
}

/* Sets the latest tally of each kind up to a time, or NAN. */
static void take_tallies(Walk *walk, gint64 time_ns, double bytes[TALLY_KINDS]) {
    const GArray *tallies = walk->history->run->tallies;
    for (size_t kind = 0; kind < TALLY_KINDS; kind++)
        bytes[kind] = NAN;
    for (; walk->next_tally < tallies->len && series_time_ns(tallies, walk->next_tally) <= time_ns;
         walk->next_tally++) {
        const Tally *tally = &g_array_index(tallies, Tally, walk->next_tally);
        bytes[tally->kind] = tally->bytes;
    }
}

static void add_old(Walk *walk, const HeapEvent *event, EventClass kind, double live_bytes) {
    const JvmRun *run = walk->history->run;
    Cursor *cursor = &walk->cursor;
    bool is_pause = cursor->last && cursor->last->end_ns == event->time_ns;
    bool is_cycle = cursor->cycle_start_ns != NO_TIME;
    OldCollection old = {.start_ns = is_cycle   ? cursor->cycle_start_ns
                                     : is_pause ? cursor->last->start_ns
                                                : event->time_ns,
                         .end_ns = event->time_ns,
                         .running_s = running_s(walk, event->time_ns),
                         .survived_bytes = fmin(event->heap.after_bytes, live_bytes),
                         .capacity_bytes =
                             run->heap_max_bytes > 0
                                 ? run->heap_max_bytes
                                 : fmax(event->heap.committed_bytes, event->heap.before_bytes),
                         .is_full = g_str_equal(event->kind, "full"),
                         .is_forced = cause_is_forced(is_cycle   ? cursor->cycle_cause
                                                      : is_pause ? cursor->last->cause
                                                                 : NULL)};
    /* A full collection that cuts a cycle short does that cycle's reclaiming too. */
    GArray *olds = walk->history->olds;
    if (walk->awaits_reclaiming && kind == EVENT_MAJOR)
        g_array_index(olds, OldCollection, olds->len - 1).survived_bytes = fmin(
            g_array_index(olds, OldCollection, olds->len - 1).survived_bytes, old.survived_bytes);
    cursor->cycle_start_ns = NO_TIME;
    walk->awaits_reclaiming = kind == EVENT_MARKED;
    g_array_append_val(olds, old);
}

static void ratio_add(Ratio *ratio, double part, double whole) {
    if (!isnan(part + whole))
        *ratio = (Ratio){ratio->part + part, ratio->whole + whole};
}

static void add_rates(Walk *walk, const TracePoint *point, Derived row, EventClass kind) {
    if (!isnan(row.allocated_bytes)) {
        walk->allocated_bytes += row.allocated_bytes;
        walk->allocating_s += (double)(point->time_ns - walk->sized_ns) / 1e9;
    }
    if (kind == EVENT_MINOR) {
        ratio_add(&walk->promoted, row.promoted_bytes, row.allocated_bytes);
        ratio_add(&walk->grown, point->heap.used_bytes - walk->after_bytes, row.allocated_bytes);
    }
    if (!isnan(row.allocated_bytes) || walk->allocating_s == 0)
        walk->sized_ns = point->time_ns;
    if (!isnan(point->heap.before_bytes + point->heap.used_bytes))
        walk->after_bytes =
            kind == EVENT_MINOR || kind == EVENT_MIXED || kind == EVENT_MAJOR
                ? point->heap.used_bytes
                : walk->after_bytes - fmax(point->heap.before_bytes - point->heap.used_bytes, 0);
}

static void add_event(Walk *walk, guint index) {
    History *history = walk->history;
    const JvmRun *run = history->run;
    const HeapEvent *event = &g_array_index(run->heap_events, HeapEvent, index);
    TracePoint point = jvm_run_trace_point(run, index);
    EventClass kind;
    Derived row = trace_derive(&walk->so_far, &point, &kind);
    double tallies[TALLY_KINDS];
    take_tallies(walk, event->time_ns, tallies);
    row.promoted_bytes =
        tallies[TALLY_PROMOTED] >= 0 ? tallies[TALLY_PROMOTED] : row.promoted_bytes;
    add_rates(walk, &point, row, kind);
    advance(&walk->cursor, event->time_ns);
    GArray *olds = history->olds;
    if (event_is_major(kind) && (event->ends_cycle || kind == EVENT_MARKED)) {
        add_old(walk, event, kind, tallies[TALLY_LIVE]);
    } else if (olds->len && (walk->awaits_reclaiming || run->collected_unknown)) {
        double *survived = &g_array_index(olds, OldCollection, olds->len - 1).survived_bytes;
        *survived = fmin(*survived, event->heap.after_bytes);
    }
    if (event->time_ns >= run->last_ns - (run->last_ns - run->first_ns) / 10 &&
        event->heap.after_bytes <= fmin(history->final_floor_bytes, INFINITY)) {
        history->final_floor_bytes = event->heap.after_bytes;
        history->final_running_s = running_s(walk, event->time_ns);
    }
}

/* Returns the sum of the tallies of a kind after the first heap event, or NAN if there is none. */
static double sum_tallies(const JvmRun *run, TallyKind kind) {
    double sum = NAN;
    for (guint i = 0; i < run->tallies->len; i++) {
        const Tally *tally = &g_array_index(run->tallies, Tally, i);
        if (tally->kind == kind && tally->time_ns > series_time_ns(run->heap_events, 0) &&
            tally->time_ns <= series_time_ns(run->heap_events, run->heap_events->len - 1))
            sum = fmax(sum, 0) + tally->bytes;
    }
    return sum;
}

/* The sizes of a concurrent collector hide what was allocated while it ran, but ZGC counts it. */
static void count_concurrent(History *self) {
    const GArray *events = self->run->heap_events;
    const HeapEvent *first = &g_array_index(events, HeapEvent, 0), *last = first + events->len - 1;
    double bytes =
        last->heap.after_bytes - first->heap.after_bytes + sum_tallies(self->run, TALLY_RECLAIMED);
    self->allocated_bytes_per_s =
        bytes >= 0 ? bytes * 1e9 / (double)(last->time_ns - first->time_ns) : NAN;
    self->promoted_share = sum_tallies(self->run, TALLY_PROMOTED) / bytes;
}

History history_of(const JvmRun *run) {
    History self = {run, .olds = g_array_new(FALSE, FALSE, sizeof(OldCollection)),
                    .final_floor_bytes = NAN};
    for (guint i = 0; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        self.paused_ns += (double)(pause->end_ns - pause->start_ns);
    }
    Walk walk = {&self,
                 {run->pauses, 0, 0, run->first_ns, NO_TIME, NULL, NULL},
                 DERIVATION_START,
                 .sized_ns = run->first_ns,
                 .after_bytes = NAN};
    for (guint i = 0; i < run->heap_events->len; i++)
        add_event(&walk, i);
    g_array_set_size(self.olds, self.olds->len - walk.awaits_reclaiming);
    guint kept = 0;
    for (guint i = 0; i < self.olds->len; i++)
        if (!isnan(g_array_index(self.olds, OldCollection, i).survived_bytes))
            g_array_index(self.olds, OldCollection, kept++) =
                g_array_index(self.olds, OldCollection, i);
    g_array_set_size(self.olds, kept);

    self.allocated_bytes_per_s = walk.allocated_bytes / walk.allocating_s;
    self.promotion_is_estimate = walk.promoted.whole == 0 && !run->collected_unknown;
    Ratio promoted = self.promotion_is_estimate ? walk.grown : walk.promoted;
    self.promoted_share = promoted.whole > 0 ? fmax(promoted.part, 0) / promoted.whole : NAN;
    if (run->collected_unknown && run->heap_events->len)
        count_concurrent(&self);
    return self;
}

void history_clear(History *self) {
    g_clear_pointer(&self->olds, g_array_unref);
}
