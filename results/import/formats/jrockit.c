/* This parses JRockit's -Xverbose:memory and -Xverbose:gcpause. Each line starts with bracketed
 * decorations, one of which is the module.
 *
 *   [memory ] START-END: GC BEFOREK->AFTERK (HEAPK), [sum of pauses] LENGTH ms      up to R27
 *   [memory ] START: [parallel] nursery GC BEFOREK->AFTERK (HEAPK), LENGTH ms
 *   [gcpause] old collection phase N pause time: LENGTH ms, (start time: START s)
 *   [memory ] [OC#N] START-END: OC BEFOREKB->AFTERKB (HEAPKB), T s, sum of pauses LENGTH ms, ...
 * R28 [gcpause] [OC#N] [pau] LENGTH ms (START-END) OC:PHASE
 *
 * A collection's gcpause lines come before its memory line, which then adds no pause. */
#include "results/import/parsing/parser.h"

static const LogFormat FORMAT = {.name = "jrockit", .runtime = "jvm"};
static const char NO_STARTS[] = "the log does not say when its pauses start";

/* Timestamps are rounded, and a stop-the-world collection has short phases outside its pause. */
#define UNPAUSED_SLACK_NS (20 * NS_PER_MS)
/* JRockit's [memory] lines round lengths to this. */
#define ROUNDING_NS 1000

typedef struct {
    bool itemised[2];  /* indexed by `young`: [gcpause] lines gave the collection's pauses */
    gint64 nursery_ns; /* the length on the last nursery line, if that added a pause */
    bool is_repeated;  /* the last of those pauses had been read before */
    bool awaits_start; /* only the last pause lacks a start, which its nursery line will give */
} JRockit;

typedef struct {
    JRockit *state;
    Builder *builder;
    gint64 date_ns;
} Line;

/* Pauses are logged late, so only the time of a collection's end can reveal a new JVM. */
static Piece *note_time(const Line *line, gint64 uptime_ns, bool ends_collection) {
    Piece *piece = builder_piece(line->builder, &FORMAT);
    if (ends_collection || uptime_ns > piece->run.last_ns)
        builder_time(line->builder, &FORMAT, (Stamp){NO_TIME, uptime_ns, NO_TIME}, ends_collection);
    piece = line->builder->piece;
    piece->is_unordered = true;
    if (piece->run.first_date_ns == NO_TIME && line->date_ns != NO_TIME && ends_collection)
        piece->run.first_date_ns = line->date_ns - (uptime_ns - piece->run.first_ns);
    return piece;
}

static void unread(const Line *line, const char *problem) {
    builder_unread(line->builder, &FORMAT, line->builder->line, problem, false);
}

static bool scan_ms(const char **cursor, gint64 *length_ns) {
    *cursor = skip_spaces(*cursor);
    return scan_decimal(cursor, NS_PER_MS, length_ns) && scan_text(cursor, " ms");
}

static bool scan_span(const char **cursor, gint64 *start_ns, gint64 *end_ns) {
    *end_ns = NO_TIME;
    return scan_decimal(cursor, NS_PER_S, start_ns) &&
           (!scan_text(cursor, "-") || scan_decimal(cursor, NS_PER_S, end_ns));
}

static void read_strategy(JvmRun *run, const char *text) {
    static const Naming STRATEGIES[] = {
        {"Generational Concurrent Mark & Sweep", "gencon"},
        {"Generational Concurrent Mark, Parallel Sweep", "genconpar"},
        {"Generational Parallel Mark & Sweep", "genpar"},
        {"Generational Parallel Mark, Concurrent Sweep", "genparcon"},
        {"Concurrent Mark & Sweep", "singlecon"},
        {"Concurrent Mark, Parallel Sweep", "singleconpar"},
        {"Parallel Mark & Sweep", "singlepar"},
        {"Parallel Mark, Concurrent Sweep", "singleparcon"},
        {"genconpar", "genconpar"},
        {"gencon", "gencon"},
        {"genparcon", "genparcon"},
        {"genpar", "genpar"},
        {"singleconpar", "singleconpar"},
        {"singlecon", "singlecon"},
        {"singleparcon", "singleparcon"},
        {"singlepar", "singlepar"},
        {"parallel", "parallel"},
        {"System optimized over pausetime", "pausetime"},
        {"System optimized over throughput", "throughput"},
        {NULL, NULL}};
    run->collector = name_by_prefix(STRATEGIES, find_after(text, "trategy: ") ?: "");
    if (run->collector && (strstr(run->collector, "con") || strstr(run->collector, "pausetime")))
        run->collected_unknown = CONCURRENT_FIGURES;
}

static void read_collection(const Line *line, const char *text) {
    gint64 start_ns, end_ns, length_ns, longest_ns;
    Occupancy heap;
    const char *at = text;
    bool readable = scan_span(&at, &start_ns, &end_ns) && scan_text(&at, ": ");
    bool young = end_ns == NO_TIME || starts_with(at, "YC") || strstr(at, "ursery GC");
    at += strcspn(at, G_CSET_DIGITS);
    readable = readable && scan_transition(&at, &heap) && scan_text(&at, ",");
    at = find_after(at, "sum of pauses") ?: at;
    if (!readable || !scan_ms(&at, &length_ns)) {
        unread(line, "the collection's times or sizes can't be read");
        return;
    }
    end_ns = end_ns == NO_TIME ? MIN(start_ns + length_ns, SCAN_TIME_MAX_NS) : end_ns;
    Piece *piece = note_time(line, end_ns, true);
    JvmRun *run = &piece->run;
    bool concurrent = !young && (end_ns - start_ns - UNPAUSED_SLACK_NS) / 2 > length_ns;
    if (concurrent)
        run->collected_unknown = CONCURRENT_FIGURES;
    const char *kind = young ? "minor" : concurrent || run->collected_unknown ? "major" : "full";
    bool is_repeated = line->state->itemised[young]
                           ? line->state->is_repeated
                           : piece_repeats_pause(piece, start_ns, length_ns, false);
    if (!is_repeated)
        piece_add_heap(piece, end_ns, kind, heap, NULL, true);

    line->state->nursery_ns = 0;
    if (line->state->itemised[young]) {
        line->state->itemised[young] = false;
        Pause *last =
            run->pauses->len ? &g_array_index(run->pauses, Pause, run->pauses->len - 1) : NULL;
        if (young && line->state->awaits_start && last && !last->stall) {
            last->end_ns += start_ns - last->start_ns;
            last->start_ns = start_ns;
            if (run->timeline_unknown == NO_STARTS)
                run->timeline_unknown = NULL;
        }
        line->state->awaits_start = false;
        if (last && !last->stall && !run->collected_unknown) {
            last->before_bytes = heap.before_bytes;
            last->after_bytes = heap.after_bytes;
        }
        return;
    }
    if (!is_repeated)
        piece_add_pause(piece, start_ns, length_ns, kind, NULL, heap);
    line->state->nursery_ns = young ? length_ns : 0;
    bool several = scan_text(&at, ", longest pause") && scan_ms(&at, &longest_ns)
                       ? longest_ns + ROUNDING_NS < length_ns
                       : !young && run->collected_unknown;
    if (several) {
        run->has_summed_pauses = true;
        run->stalls_unknown = "waits for memory are logged only by -Xverbose:gcpause";
        run->timeline_unknown = "the log sums each collection's pauses; add -Xverbose:gcpause";
    }
}

static void read_memory(const Line *line, const char *text) {
    const char *at;
    if (starts_with(text, "GC strategy: ") || starts_with(text, "GC mode: ")) {
        *line->state = (JRockit){0};
        read_strategy(&builder_start_jvm(line->builder, &FORMAT)->run, text);
    } else if ((at = find_after(text, "maximal heap size: "))) {
        scan_size(&at, &builder_piece(line->builder, &FORMAT)->run.heap_max_bytes);
    } else if (*text != '<' &&
               (strstr(text, "K->") || strstr(text, "KB->") ||
                (is_digit(*text) && strstr(text, "C ") && !strstr(text, "started")))) {
        /* The legend is skipped: its lines start with '<', or have lost their <placeholders>. */
        if (is_digit(*text) || (strstr(text, " ms") && strpbrk(text, G_CSET_DIGITS)))
            read_collection(line, text);
    }
}

static void add_itemised(const Line *line, gint64 start_ns, gint64 length_ns, bool young) {
    if (young && ABS(length_ns - line->state->nursery_ns) <= ROUNDING_NS &&
        line->state->nursery_ns) {
        line->state->nursery_ns = 0;
        return;
    }
    Piece *piece = note_time(line, start_ns, false);
    line->state->awaits_start = young && start_ns == NO_TIME && !piece->run.timeline_unknown;
    line->state->is_repeated =
        start_ns != NO_TIME && piece_repeats_pause(piece, start_ns, length_ns, false);
    if (start_ns == NO_TIME) {
        start_ns = piece->run.last_ns;
        piece->run.timeline_unknown = NO_STARTS;
    }
    if (!line->state->is_repeated)
        piece_add_pause(piece, start_ns, length_ns, young ? "minor" : "major", NULL, NO_OCCUPANCY);
    line->state->itemised[young] = true;
}

/* A stall is "LENGTH ms starting at START s" up to R27, and "LENGTH ms from START s" in R28. */
static void read_stall(const Line *line, const char *at, const char *thread, size_t thread_length) {
    gint64 start_ns, length_ns;
    if (!scan_ms(&at, &length_ns) ||
        !(scan_text(&at, " starting at ") || scan_text(&at, " from ")) ||
        !scan_decimal(&at, NS_PER_S, &start_ns)) {
        unread(line, "the stall's length or start can't be read");
        return;
    }
    Piece *piece = note_time(line, start_ns, false);
    piece_add_stall(piece, start_ns, length_ns, piece_thread(piece, thread, thread_length), STALL);
}

static void read_gcpause(const Line *line, const char *text) {
    gint64 start_ns = NO_TIME, end_ns, length_ns;
    const char *at = text;
    bool whole = scan_text(&at, "[---]");
    if (whole || scan_text(&at, "[pau]")) {
        if (!scan_ms(&at, &length_ns) || !scan_text(&at, " (") ||
            !scan_span(&at, &start_ns, &end_ns))
            unread(line, "the pause's length or start can't be read");
        else if (whole)
            note_time(line, end_ns, true);
        else
            add_itemised(line, start_ns, length_ns, strstr(at, " YC"));
    } else if (scan_text(&at, "Threads waited for memory")) {
        static const char WAITING[] = "waiting threads";
        read_stall(line, at, WAITING, strlen(WAITING));
    } else if (scan_text(&at, "Thread \"")) {
        const char *name_end = strstr(at, "\" id=");
        const char *wait = name_end ? strstr(name_end, " was in ") : NULL;
        if (wait)
            read_stall(line, wait + strcspn(wait, G_CSET_DIGITS), at, (size_t)(name_end - at));
    } else if (*text != '(' && !starts_with(text, "total") &&
               (at = find_after(text, "pause time"))) {
        const char *start = find_after(at, "start time: ");
        if (scan_text(&at, ":") && scan_ms(&at, &length_ns) &&
            (!start || scan_decimal(&start, NS_PER_S, &start_ns)))
            add_itemised(line, start_ns, length_ns, !strstr(text, "old collection"));
        else
            unread(line, "the pause's length or start can't be read");
    }
}

static bool read_line(void *state, Builder *builder, const char *start,
                      size_t length G_GNUC_UNUSED) {
    Line line = {state, builder, NO_TIME};
    const char *memory = strstr(start, "[memory ]");
    const char *at = memory ?: strstr(start, "[gcpause]");
    if (!at)
        return false;
    /* The order of the decorations is the user's choice. */
    for (const char *field = start; (field = strchr(field, '['));) {
        const char *date = ++field;
        if (g_ascii_isupper(date[0]) && g_ascii_islower(date[1]) &&
            scan_ctime_date(&date, &line.date_ns))
            break;
    }
    while (*at == '[' && strchr(at, ']'))
        at = strchr(at, ']') + 1;
    at = skip_spaces(at);
    if (starts_with(at, "[OC#") || starts_with(at, "[YC#"))
        at = find_after(at, "] ") ?: at;
    (memory ? read_memory : read_gcpause)(&line, at);
    return true;
}

const Parser JROCKIT_PARSER = {sizeof(JRockit), read_line, NULL};
