#include "results/traces/phases.h"

G_DEFINE_QUARK(gcstress - phases - thin, phases_thin)

#define NS_PER_MS 1e6
#define KIB 1024.0
/* Logs round to megabytes. A greater fall of the heap between minor collections is reclamation. */
#define ROUNDING_BYTES (2 * KIB * KIB)
/* Numbers are capped here, so that a worker can scale them without integer overflow. */
#define MOST_NUMBER 0x1p36
enum { MOST_PHASES = 100, LEAST_COLLECTIONS = 3 };

static Phase *step_at(const Phases *phases, guint index) {
    return &g_array_index(phases->steps, Phase, index);
}

static double used_after(const TracePoint *point) {
    double parts = point->young.used_bytes + point->old.used_bytes;
    return isnan(parts) ? point->heap.used_bytes : parts;
}

static double kept_by(const TracePoint *point, EventClass kind, Derived row, double earlier_bytes) {
    if (kind != EVENT_MINOR)
        return NAN;
    if (!isnan(row.promoted_bytes + row.old_allocated_bytes))
        return row.promoted_bytes + row.old_allocated_bytes;
    double growth = used_after(point) - earlier_bytes;
    return growth >= -ROUNDING_BYTES ? growth : NAN;
}

/* Adds a step for each finished collection. Until estimate_live(), live sizes are heap sizes. */
static void find_steps(Phases *phases, const GArray *points) {
    Derivation so_far = DERIVATION_START;
    Phase step = {.start_ns = NAN};
    bool has_minors = false, has_generations = false;
    for (guint i = 0; i < points->len; i++) {
        const TracePoint *point = &g_array_index(points, TracePoint, i);
        EventClass kind;
        Derived row = trace_derive(&so_far, point, &kind);
        has_minors |= event_is_minor(kind);
        step.allocated_bytes += fmax(row.allocated_bytes, 0);
        step.majors += event_is_major(kind);
        phases->concurrent |= g_str_equal(point->event, "cycle") && !has_minors;
        bool settles =
            event_is_minor(kind) || kind == EVENT_MAJOR || (kind == EVENT_MARKED && !has_minors);
        if (!settles || isnan(used_after(point)))
            continue;
        step.end_ns = (double)point->time_ns;
        step.last_live_bytes = used_after(point);
        step.kept_bytes = trace_is_abandoned(&has_generations, point, kind)
                              ? NAN
                              : kept_by(point, kind, row, step.first_live_bytes);
        step.promoted_bytes = row.promoted_bytes;
        step.minors = event_is_minor(kind);
        step.collections = step.minors + step.majors;
        step.survivor_bytes = step.minors ? fmax(point->young.used_bytes, 0) : 0;
        if (!isnan(step.start_ns))
            g_array_append_val(phases->steps, step);
        step = (Phase){.start_ns = step.end_ns, .first_live_bytes = step.last_live_bytes};
    }
}

/* A major collection hides what it promoted, so the recent minor ones' promotion rate is used. */
static void estimate_kept(Phases *phases) {
    const double remembered = 0.75;
    double kept_bytes = 0, allocated_bytes = 0;
    for (guint i = 0; i < phases->steps->len; i++) {
        Phase *step = step_at(phases, i);
        if (isnan(step->kept_bytes)) {
            step->kept_bytes = step->allocated_bytes * kept_bytes / fmax(allocated_bytes, 1);
        } else {
            kept_bytes = kept_bytes * remembered + step->kept_bytes;
            allocated_bytes = allocated_bytes * remembered + step->allocated_bytes;
        }
    }
}

/* Returns the step with the least heap between the major collection in `first` and the next. */
static guint find_trough(const Phases *phases, guint first) {
    guint least = first;
    for (guint i = first + 1; i < phases->steps->len && !step_at(phases, i)->majors; i++)
        if (step_at(phases, i)->last_live_bytes < step_at(phases, least)->last_live_bytes)
            least = i;
    return least;
}

/* What was promoted since a concurrent cycle's snapshot is subtracted: the cycle can't free it. */
static double live_at_trough(const Phases *phases, guint first, guint trough) {
    double bytes = step_at(phases, trough)->last_live_bytes;
    for (guint i = first; i <= trough; i++)
        bytes -= step_at(phases, i)->minors ? fmax(step_at(phases, i)->kept_bytes, 0) : 0;
    return fmax(bytes, step_at(phases, trough)->survivor_bytes);
}

/* Lowers the live sizes of the steps to a straight line, but never raises one above the heap's. */
static void lower_to_line(Phases *phases, guint first, guint last, double from, double to) {
    for (guint i = first; i <= last; i++) {
        double line = from + (to - from) * (i + 1 - first) / (last + 1 - first);
        step_at(phases, i)->last_live_bytes = fmin(step_at(phases, i)->last_live_bytes, line);
    }
}

/* The live size is known at the trough after each major collection. It is joined by lines, and held
 * level before the first trough and after the last. */
static void estimate_live(Phases *phases) {
    guint next = 0, count = phases->steps->len;
    double known = NAN;
    for (guint i = 0; i < count; i++) {
        if (!step_at(phases, i)->majors)
            continue;
        guint trough = find_trough(phases, i);
        const Phase *found = step_at(phases, trough);
        /* The trace ends before the garbage of a concurrent cycle is reclaimed, unless a second
         * cycle followed that one. */
        if (trough + 1 == count && found->minors && found->majors < 2)
            break;
        double live = live_at_trough(phases, i, trough);
        lower_to_line(phases, next, trough, isnan(known) ? live : known, live);
        known = live;
        next = trough + 1;
    }
    phases->live_is_bound = isnan(known);
    if (!isnan(known) && next < count) {
        phases->unjudged_ns = step_at(phases, count - 1)->end_ns - step_at(phases, next)->start_ns;
        lower_to_line(phases, next, count - 1, known, known);
    }
    for (guint i = 0; i < count; i++) {
        Phase *step = step_at(phases, i);
        step->first_live_bytes = i ? step_at(phases, i - 1)->last_live_bytes
                                   : fmin(step->first_live_bytes, step->last_live_bytes);
        phases->peak_live_bytes = fmax(phases->peak_live_bytes, step->last_live_bytes);
    }
}

static void add_part(Phase *sum, const Phase *step, double part, bool has_its_end) {
    sum->allocated_bytes += part * step->allocated_bytes;
    sum->kept_bytes += part * step->kept_bytes;
    if (!has_its_end)
        return;
    if (!isnan(step->promoted_bytes))
        sum->promoted_bytes = fmax(sum->promoted_bytes, 0) + step->promoted_bytes;
    sum->survivor_bytes += step->survivor_bytes;
    sum->minors += step->minors;
    sum->majors += step->majors;
    sum->collections += step->collections;
}

Phase phases_between(const Phases *phases, double start_ns, double end_ns) {
    Phase sum = {.start_ns = fmax(start_ns, step_at(phases, 0)->start_ns),
                 .end_ns = fmin(end_ns, step_at(phases, phases->steps->len - 1)->end_ns),
                 .promoted_bytes = NAN};
    for (guint i = 0; i < phases->steps->len; i++) {
        const Phase *step = step_at(phases, i);
        double shared_ns = fmin(step->end_ns, end_ns) - fmax(step->start_ns, start_ns);
        if (shared_ns < 0 || (shared_ns == 0 && step->end_ns > step->start_ns))
            continue;
        add_part(&sum, step, shared_ns > 0 ? shared_ns / (step->end_ns - step->start_ns) : 1,
                 step->end_ns <= end_ns);
        sum.first_live_bytes += (step->first_live_bytes + step->last_live_bytes) / 2 * shared_ns /
                                fmax(sum.end_ns - sum.start_ns, 1);
    }
    sum.last_live_bytes = sum.first_live_bytes;
    return sum;
}

static Phases *refuse(const Trace *trace, const char *lack, GError **error) {
    g_set_error(error, PHASES_ERROR_THIN, 0, "%s %s", trace->origin, lack);
    return NULL;
}

Phases *phases_new(const Trace *trace, GError **error) {
    g_autoptr(Phases) phases = g_new0(Phases, 1);
    phases->steps = g_array_new(FALSE, FALSE, sizeof(Phase));
    find_steps(phases, trace->points);
    if (phases->steps->len + 1 < LEAST_COLLECTIONS)
        return refuse(trace, "has fewer than 3 collections with the heap's size", error);
    if (!trace->timed)
        return refuse(trace, "has no timestamps, and so no allocation rate", error);
    estimate_kept(phases);
    estimate_live(phases);
    phases->whole = phases_between(phases, 0, INFINITY);
    if (phases->whole.allocated_bytes == 0)
        return refuse(trace, "shows no allocation: it needs sizes before collections, and after",
                      error);
    return g_steal_pointer(&phases);
}

void phases_free(Phases *phases) {
    g_array_unref(phases->steps);
    g_free(phases);
}

/* Returns the bytes that survive a minor collection but die young. Of the survivors, as many as are
 * promoted are taken to be on their way to the old space. */
static double flight_bytes(const Phase *phase) {
    return fmax(phase->survivor_bytes - phase->kept_bytes, 0) / MAX(phase->minors, 1);
}

/* Merges steps into phases of whole milliseconds, whose live sizes count only old objects. */
static GArray *merge_steps(const Phases *phases) {
    GArray *merged = g_array_new(FALSE, FALSE, sizeof(Phase));
    double least_ns = (phases->whole.end_ns - phases->whole.start_ns) / MOST_PHASES;
    Phase phase = {0};
    for (guint i = 0; i < phases->steps->len; i++) {
        const Phase *step = step_at(phases, i);
        add_part(&phase, step, 1, true);
        phase.last_live_bytes = fmax(phase.last_live_bytes, step->last_live_bytes);
        phase.end_ns = round((step->end_ns - phases->whole.start_ns) / NS_PER_MS) * NS_PER_MS;
        if (phase.end_ns - phase.start_ns < fmax(least_ns, 1) && i + 1 < phases->steps->len)
            continue;
        /* A phase that holds the peak live size ends on it. Otherwise a heap could suit the replay
         * and yet be too small for the program. */
        if (phase.last_live_bytes < phases->peak_live_bytes)
            phase.last_live_bytes = step->last_live_bytes;
        phase.kept_bytes = fmax(phase.kept_bytes, 0);
        phase.last_live_bytes -= flight_bytes(&phase);
        phase.first_live_bytes = merged->len
                                     ? g_array_index(merged, Phase, merged->len - 1).last_live_bytes
                                     : step_at(phases, 0)->first_live_bytes - flight_bytes(&phase);
        g_array_append_val(merged, phase);
        phase = (Phase){.start_ns = phase.end_ns};
    }
    return merged;
}

/* The old objects can't grow by more than is promoted, so a dip before such growth is noise. */
static void fill_dips(GArray *merged) {
    for (guint i = merged->len; i-- > 0;) {
        Phase *phase = &g_array_index(merged, Phase, i);
        phase->first_live_bytes =
            fmax(phase->first_live_bytes, phase->last_live_bytes - phase->kept_bytes);
        if (i > 0)
            phase[-1].last_live_bytes = phase->first_live_bytes;
    }
}

static void append_phase(GString *text, const Phase *phase) {
    double ms = fmax((phase->end_ns - phase->start_ns) / NS_PER_MS, 1);
    const double numbers[] = {ms,
                              phase->allocated_bytes / ms,
                              phase->kept_bytes / ms,
                              flight_bytes(phase) / KIB,
                              phase->allocated_bytes / MAX(phase->minors, 1) / KIB,
                              phase->first_live_bytes / KIB,
                              phase->last_live_bytes / KIB};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        g_string_append_printf(text, "%.0f%c", fabs(CLAMP(numbers[i], 0, MOST_NUMBER)),
                               i + 1 < G_N_ELEMENTS(numbers) ? ',' : ';');
}

char *phases_text(const Phases *phases) {
    GString *text = g_string_new(NULL);
    g_autoptr(GArray) merged = merge_steps(phases);
    fill_dips(merged);
    for (guint i = 0; i < merged->len; i++)
        append_phase(text, &g_array_index(merged, Phase, i));
    return g_string_free(text, FALSE);
}
