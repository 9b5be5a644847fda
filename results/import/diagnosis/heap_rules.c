#include "results/import/diagnosis/heap_rules.h"

#include "results/base/text.h"
#include "results/import/diagnosis/causes.h"

enum { SURVIVORS_LISTED = 6, LEAST_TIGHT_COLLECTIONS = 4, LEAST_RECLAIMING_COLLECTIONS = 3 };
/* A collection is tight if it leaves this share of the heap in use. Serial's and Parallel's old
 * generation is two thirds of the heap, and the others can use all of it. */
#define TIGHT_SHARE 0.6
#define CONCURRENT_TIGHT_SHARE 0.7
/* Tight collections follow one another if pauses take this share of their time, or cycles that. */
#define PAUSED_SHARE 0.2
#define CYCLING_SHARE 0.6
#define STALLED_SHARE 0.5
/* A heap that grows by more than this factor meanwhile is not at its limit. */
#define STEADY_CAPACITY 1.15
/* Go's heap goal is never below 4 MB, so a tiny heap always looks full. */
#define LEAST_TIGHT_BYTES (8 * MIB)
#define WARM_UP_NS (600 * NS_PER_S)
#define PROMOTED_SHARE 0.1
#define DYING_SHARE 0.7

static const OldCollection *old_at(const History *history, guint index) {
    return &g_array_index(history->olds, OldCollection, index);
}

/* Returns the time in pauses that work on the old generation because it has filled up. */
static double old_pauses_ns(const JvmRun *run) {
    double sum_ns = 0;
    for (guint i = 0; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        if (!g_str_equal(pause->kind, "minor") && !cause_is_forced(pause->cause))
            sum_ns += (double)(pause->end_ns - pause->start_ns);
    }
    return sum_ns;
}

static char *list_survivors(const GArray *olds) {
    guint count = olds->len, listed = MIN(count, SURVIVORS_LISTED);
    g_autoptr(GPtrArray) sizes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < listed; i++) {
        guint index = (guint)((guint64)i * (count - 1) / (listed - 1));
        g_ptr_array_add(
            sizes,
            text_quantity(g_array_index(olds, OldCollection, index).survived_bytes, UNIT_BYTES));
    }
    return text_join(sizes, ", ");
}

static void find_leak(Examination *self) {
    const History *history = &self->history;
    const GArray *rising = self->growth.rising;
    if (!rising)
        return;
    const OldCollection *last = &g_array_index(rising, OldCollection, rising->len - 1);
    Symptom *leak = symptom_start(self, FAULT_LEAK, old_pauses_ns(history->run));
    g_autofree char *sizes = list_survivors(rising);
    symptom_say(leak, "What survives old collections keeps rising: {} over {collections} of them.",
                sizes, (double)rising->len);
    json_object_set_new(leak->figures, "live_bytes", json_real(last->survived_bytes));
    if (self->growth.filled_heap) {
        symptom_say(leak,
                    " That filled the heap of {heap_bytes}, and most of it was then freed, as when "
                    "an OutOfMemoryError ends a thread.",
                    last->capacity_bytes);
        return;
    }
    if (history->run->clock == LOG_CLOCK_UPTIME && history->run->last_ns < WARM_UP_NS)
        symptom_say(leak, " The log ends at an uptime of {uptime_s}, so this may also be warm-up.",
                    (double)history->run->last_ns / 1e9);
    double rate = self->growth.bytes_per_s;
    if (!(rate > 0))
        return;
    symptom_say(leak, " It grows by {growth_bytes_per_s} a second.", rate);
    /* The capacity of Go and V8 follows the live size, and so is no limit. */
    bool has_limit = history->run->heap_max_bytes > 0;
    if (!has_limit && !g_str_equal(history->run->format->runtime, "jvm")) {
        symptom_say(leak, " The log does not give a limit for the heap.");
        return;
    }
    double since_s = (double)(history->run->last_ns - last->end_ns) / 1e9;
    if (last->capacity_bytes > 0)
        symptom_say(leak,
                    " At that pace, {} of {heap_bytes} is full {full_in_s} after the log ends{}.",
                    has_limit ? "the heap" : "the committed heap", last->capacity_bytes,
                    fmax((last->capacity_bytes - last->survived_bytes) / rate - since_s, 0),
                    has_limit ? "" : ", unless it can still grow");
}

static bool is_tight(const History *history, const OldCollection *old) {
    const JvmRun *run = history->run;
    bool is_concurrent = run->collected_unknown || g_strcmp0(run->collector, "g1") == 0 ||
                         !g_str_equal(run->format->runtime, "jvm");
    return old->survived_bytes >= LEAST_TIGHT_BYTES &&
           old->survived_bytes >=
               (is_concurrent ? CONCURRENT_TIGHT_SHARE : TIGHT_SHARE) * old->capacity_bytes;
}

/* Returns whether the collections from `first` to `last` leave the program little time. */
static bool are_back_to_back(const History *history, guint first, guint last) {
    const OldCollection *start = old_at(history, first), *end = old_at(history, last);
    if (end->capacity_bytes > STEADY_CAPACITY * start->capacity_bytes)
        return false;
    double span_ns = (double)(end->end_ns - start->end_ns), cycling_ns = 0;
    for (guint i = first + 1; i <= last; i++)
        cycling_ns += (double)(old_at(history, i)->end_ns - old_at(history, i)->start_ns);
    return cycling_ns >= CYCLING_SHARE * span_ns ||
           span_ns - (end->running_s - start->running_s) * 1e9 >= PAUSED_SHARE * span_ns;
}

/* Returns how many of the collections up to `last` follow one another, or 0. Two are enough if the
 * program hardly runs between them, as when generational ZGC stalls through many minor cycles. */
static guint count_crowded(const History *history, guint last, guint streak) {
    if (streak >= LEAST_TIGHT_COLLECTIONS &&
        are_back_to_back(history, last + 1 - LEAST_TIGHT_COLLECTIONS, last))
        return LEAST_TIGHT_COLLECTIONS;
    if (streak < 2)
        return 0;
    const OldCollection *end = old_at(history, last), *start = end - 1;
    double between_ns = (double)(end->start_ns - start->end_ns);
    return history->run->collected_unknown && between_ns > 0 &&
                   (double)history_paused_ns(history, start->end_ns, end->start_ns) >=
                       STALLED_SHARE * between_ns
               ? 2
               : 0;
}

static void find_small_heap(Examination *self) {
    const History *history = &self->history;
    double paused_ns = 0, span_ns = 0, survived_bytes = 0, capacity_bytes = 0;
    guint count = 0;
    for (guint i = 0, streak = 0, counted = 0;
         history->run->clock != LOG_CLOCK_NONE && i < history->olds->len; i++) {
        const OldCollection *old = old_at(history, i);
        streak = is_tight(history, old) && !old->is_forced ? streak + 1 : 0;
        guint crowded = count_crowded(history, i, streak);
        if (crowded == 0)
            continue;
        guint first = MAX(counted, i + 1 - crowded);
        gint64 from_ns = first == counted && first > 0 && count > 0
                             ? old_at(history, first - 1)->end_ns
                             : old_at(history, first)->start_ns;
        paused_ns += (double)history_paused_ns(history, from_ns, old->end_ns);
        span_ns += (double)(old->end_ns - from_ns);
        for (guint each = first; each <= i; each++, count++)
            survived_bytes += old_at(history, each)->survived_bytes;
        capacity_bytes = old->capacity_bytes;
        counted = i + 1;
    }
    if (count == 0)
        return;
    symptom_say(symptom_start(self, FAULT_HEAP_TOO_SMALL, paused_ns),
                "{collections} old collections followed one another, and left {live_bytes} of "
                "{heap_bytes} in use on average. Pauses and stalls took {time_share} of those "
                "{lasted_s}.",
                (double)count, survived_bytes / count, capacity_bytes, paused_ns / span_ns,
                span_ns / 1e9);
}

/* A full old generation and forced collections both promote whatever happens to be alive. */
static void find_premature_promotion(Examination *self) {
    const History *history = &self->history;
    guint unforced = 0;
    for (guint i = 0; i < history->olds->len; i++)
        unforced += !old_at(history, i)->is_forced;
    if (unforced < LEAST_RECLAIMING_COLLECTIONS || history->run->clock == LOG_CLOCK_NONE ||
        self->symptoms[FAULT_HEAP_TOO_SMALL].evidence ||
        (history->promotion_is_estimate && self->symptoms[FAULT_HUMONGOUS].evidence))
        return;
    const OldCollection *first = old_at(history, 0),
                        *last = old_at(history, history->olds->len - 1);
    double share = history->promoted_share, rate = share * history->allocated_bytes_per_s;
    double promoted_bytes = rate * (double)(last->end_ns - first->end_ns) / 1e9;
    double dying = 1 - fmax(last->survived_bytes - first->survived_bytes, 0) / promoted_bytes;
    if (!(share >= PROMOTED_SHARE && dying >= DYING_SHARE))
        return;
    symptom_say(symptom_start(self, FAULT_PREMATURE_PROMOTION, old_pauses_ns(history->run)),
                "Young collections {} {promoted_share} of what is allocated, "
                "{promoted_bytes_per_s} a second. Of that, {dying_share} dies in the old "
                "generation, which took {collections} collections.",
                history->promotion_is_estimate ? "leave behind" : "promote", fmin(share, 1), rate,
                dying, (double)unforced);
}

void heap_rules_apply(Examination *self) {
    find_leak(self);
    find_small_heap(self);
    find_premature_promotion(self);
}
