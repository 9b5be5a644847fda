/* This parses HotSpot's -verbose:gc and -XX:+PrintGCDetails, up to JDK 8.
 *
 *   STAMPS [GC (CAUSE) [GENERATION: SIZES, LENGTH secs]... SIZES, LENGTH secs] [Times: ...]
 *
 * A record is written piece by piece while its pause runs, so it spans lines, and concurrent
 * threads, heap dumps and the application write into it. The parser therefore follows only '[', ']'
 * and "->", with a stack of open brackets, and reads the figures backwards from them. A bracket
 * that HotSpot is not known to keep open ends with its line. The pause is the length that closes
 * the record's own bracket, and the heap is the last sizes directly inside it. */
#include "results/import/formats/legacy_brackets.h"
#include "results/import/formats/legacy_header.h"
#include "results/import/formats/legacy_stamp.h"
#include "results/import/formats/pause_names.h"
#include "results/import/formats/safepoints.h"
#include "results/import/parsing/parser.h"

/* HotSpot itself nests brackets only five deep. */
#define MOST_BRACKETS 16
/* This bounds the length of the text "USED(COMMITTED)-". */
#define LONGEST_SIZE 48

typedef struct {
    Piece *piece; /* NULL while no record is open */
    guint64 line;
    size_t bytes;
    gint64 start_ns;
    const char *kind; /* NULL until the record's text shows the kind */
    const char *cause, *failure;
    bool ends_cycle, is_g1, in_ms, may_nest;
    bool is_stamped; /* or else `start_ns` is only the latest time before it */
    bool announced;  /* by Shenandoah's ", start]", which leaves the record open */
    Occupancy heap;
    Generations generations;
    gint64 inner_start_ns, inner_length_ns;
} Record;

typedef struct {
    Record record;
    Bracket open[MOST_BRACKETS];
    int depth;
    int unlisted;        /* brackets on this line past the stack's end */
    Piece *awaits_sizes; /* G1 gives the sizes of its last pause on a later line */
    Piece *awaits_times; /* a concurrent phase has a "[Times" too, which is not the pause's */
    Occupancy eden, survivors;
    bool recognised;
} Legacy;

typedef struct {
    Legacy *state;
    Builder *builder;
    const char *start;
    bool claimed;
} Line;

static Bracket top(const Legacy *state) {
    return state->depth && !state->unlisted ? state->open[state->depth - 1] : BRACKET_OTHER;
}

static void push(Legacy *state, Bracket bracket) {
    if (state->depth < MOST_BRACKETS)
        state->open[state->depth++] = bracket;
    else
        state->unlisted++;
}

static void pop(Legacy *state) {
    if (state->unlisted)
        state->unlisted--;
    else if (state->depth)
        state->depth--;
}

static bool lasts_one_line(Bracket bracket) {
    return bracket == BRACKET_OTHER || bracket == BRACKET_PS_YOUNG || bracket == BRACKET_PS_OLD;
}

static double rest(double whole, double part) {
    return whole >= part ? whole - part : NAN;
}

static void derive_generation(Occupancy *unknown, Occupancy heap, Occupancy other) {
    if (isnan(unknown->before_bytes))
        unknown->before_bytes = rest(heap.before_bytes, other.before_bytes);
    if (isnan(unknown->after_bytes))
        unknown->after_bytes = rest(heap.after_bytes, other.after_bytes);
    if (isnan(unknown->committed_bytes))
        unknown->committed_bytes = rest(heap.committed_bytes, other.committed_bytes);
}

static void add_pause(Record *record, gint64 start_ns, gint64 length_ns) {
    bool collected = !isnan(record->heap.before_bytes);
    /* Without PrintGCDetails, both marking pauses of CMS show only as one size instead of two. */
    const char *kind = record->kind ?: collected ? "minor" : "mark";
    derive_generation(&record->generations.old, record->heap, record->generations.young);
    derive_generation(&record->generations.young, record->heap, record->generations.old);
    piece_add_pause(record->piece, start_ns, length_ns, kind, record->cause, record->heap);
    if (record->failure)
        piece_add_failure(record->piece, record->failure);
    piece_add_heap(record->piece, start_ns + length_ns, kind, record->heap, &record->generations,
                   record->kind ? record->ends_cycle : collected);
}

static void abandon_record(Legacy *state, Builder *builder, const char *problem, bool at_edge) {
    Record *record = &state->record;
    state->depth = state->unlisted = 0;
    if (!record->piece)
        return;
    piece_add_unread(record->piece, (UnreadLine){builder->file, record->line, problem});
    if (!at_edge)
        record->piece->run.timeline_unknown = UNREAD_PAUSES;
    /* A collection that seemed to be nested in the abandoned record is a pause of its own. */
    if (record->inner_length_ns != NO_TIME) {
        record->kind = NULL;
        add_pause(record, record->inner_start_ns, record->inner_length_ns);
    }
    record->piece = NULL;
}

static void set_kind(Record *record, const char *kind, bool ends_cycle) {
    record->kind = kind;
    record->ends_cycle = ends_cycle;
}

/* Remarks such as G1's "(mixed)" come early in a record, but concurrent output can push them to the
 * next line. Of two failures, the later is the graver. */
static void note_remarks(Record *record, const char *text) {
    if (!record->piece)
        return;
    for (const char *at = text; (at = strchr(at, '(')); at++)
        if (g_ascii_islower(at[1]))
            record->failure = pause_name_failure(at, 1) ?: record->failure;
    if (!record->is_g1)
        return;
    size_t length = strcspn(text, "[");
    if (memmem(text, length, "(mixed)", strlen("(mixed)")) ||
        memmem(text, length, "(partial)", strlen("(partial)")))
        record->kind = "mixed";
}

/* `name` follows the bracket. */
static void name_record(Record *record, JvmRun *run, const char *name) {
    if (*name == 'F') {
        set_kind(record, "full", true);
    } else if (scan_text(&name, "Pause ")) {
        const PauseName *known = pause_name_find(name);
        set_kind(record, known->kind, known->ends_cycle || starts_with(name, "Final Mark"));
        record->in_ms = true;
        pause_name_collector(run, "shenandoah");
    } else if (scan_text(&name, "GC")) {
        name = skip_spaces(name);
        record->is_g1 = starts_with(name, "pause") || starts_with(name, "remark") ||
                        starts_with(name, "cleanup");
        if (record->is_g1) {
            run->collector = "g1";
            set_kind(record,
                     *name == 'p'   ? "minor"
                     : *name == 'r' ? "remark"
                                    : "cleanup",
                     *name != 'r');
        } else if (starts_with(name, "(CMS ")) {
            run->collector = "cms";
            bool remark = starts_with(name, "(CMS Final");
            set_kind(record, remark ? "remark" : "initial-mark", remark);
        }
        /* Without PrintGCDetails, nothing comes between a remark's bracket and the inner one. */
        record->may_nest = !record->is_g1 && (!record->kind || record->ends_cycle);
    }
}

/* Parallel marks a failed promotion as "[GC--", or as "[GC (CAUSE) --". */
static void read_cause(Record *record, Builder *builder, const char *name) {
    const char *at = name;
    while (g_ascii_isalpha(*at) || *at == ' ')
        at++;
    if (*at == '(' && !record->in_ms) {
        record->cause = pause_name_cause(builder, at, true);
        at += strcspn(at, "-[");
    }
    if (starts_with(at, "--"))
        record->failure = "promotion failure";
}

static void open_record(Line *line, const char *bracket, Stamp stamp) {
    Legacy *state = line->state;
    Record *record = &state->record;
    if (record->piece && record->may_nest && bracket[1] != 'F' && top(state) == BRACKET_RECORD &&
        (record->line == line->builder->line || record->kind)) {
        record->may_nest = false;
        record->inner_start_ns =
            stamp.uptime_ns != NO_TIME && record->piece->run.clock == LOG_CLOCK_UPTIME
                ? MAX(stamp.uptime_ns, record->start_ns)
                : record->start_ns;
        push(state, BRACKET_INNER_RECORD);
        return;
    }
    const char *name = bracket + 1;
    /* A pause that ", start]" announced may be closed by a whole new record of the same kind. */
    if (record->piece && record->announced && scan_text(&name, "Pause ") &&
        pause_name_find(name)->kind == record->kind && !strstr(name, ", start]"))
        record->piece = NULL;
    gint64 start_ns = builder_time(line->builder, &LEGACY_FORMAT, stamp, true);
    Piece *piece = builder_piece(line->builder, &LEGACY_FORMAT);
    abandon_record(state, line->builder, NEVER_ENDS, record->piece && record->piece != piece);
    *record = (Record){.piece = piece,
                       .line = line->builder->line,
                       .start_ns = start_ns,
                       .is_stamped = stamp_has_time(stamp),
                       .heap = NO_OCCUPANCY,
                       .generations = NO_GENERATIONS,
                       .inner_length_ns = NO_TIME};
    name_record(record, &piece->run, bracket + 1);
    read_cause(record, line->builder, bracket + 1);
    note_remarks(record, bracket + 1);
    state->awaits_sizes = state->awaits_times = NULL;
    state->recognised = line->claimed = true;
    push(state, BRACKET_RECORD);
}

/* Returns whether this text can follow "[GC" in a pause's record. Options such as
 * PrintFLSStatistics put other words there, and then only a timestamp tells the record from an
 * application's "[GC monitor]". */
static bool continues_as_record(const char *at) {
    at = skip_spaces(at);
    return is_digit(*at) || strchr("([{-,", *at) || starts_with(at, "pause") ||
           starts_with(at, "remark") || starts_with(at, "cleanup") ||
           starts_with(at, "Before GC") || starts_with(at, "AdaptiveSize") ||
           starts_with(at, "invoke=");
}

static bool try_record(Line *line, const char *bracket) {
    const char *at = bracket + 1;
    bool plain;
    if (scan_text(&at, "GC") || scan_text(&at, "Full GC") || scan_text(&at, "Inc GC") ||
        scan_text(&at, "Incremental GC")) {
        if (starts_with(at, " concurrent-") || starts_with(at, " ref-") ||
            starts_with(at, " Worker") || starts_with(at, " aggregate-"))
            return false;
        /* An indented "[GC" alone is G1's "[GC Worker" cut short, and not a record. */
        plain = *skip_spaces(at) ? continues_as_record(at) : *line->start != ' ';
    } else if (scan_text(&at, "ParNew")) {
        /* "[ParNew" is a record by itself only without PrintGCDetails, which adds a colon. */
        if (line->state->record.piece || *at == ':')
            return false;
        plain = *at == ' ' && is_digit(at[1]);
    } else if (scan_text(&at, "Pause ")) {
        const char *kind = pause_name_find(at)->kind;
        if (!kind || g_str_equal(kind, "other"))
            return false;
        plain = true;
    } else {
        return false;
    }
    Stamp stamp = legacy_stamp_before(line->start, bracket);
    if (!plain && !stamp_has_time(stamp))
        return false;
    open_record(line, bracket, stamp);
    return true;
}

static void read_cms_phase(Record *record, const char *name) {
    if (starts_with(name, "YG occupancy") && !record->kind) {
        set_kind(record, "remark", true);
    } else if (*name == '1') {
        bool remark = starts_with(name, "1 CMS-remark") || starts_with(name, "1 ASCMS-remark");
        set_kind(record, remark ? "remark" : "initial-mark", remark);
    }
}

static void open_bracket(Line *line, const char *bracket) {
    Legacy *state = line->state;
    Record *record = &state->record;
    const char *name = bracket + 1;
    if (try_record(line, bracket))
        return;
    if (state->awaits_times && starts_with(name, "Times: "))
        safepoints_read_cpu(g_steal_pointer(&state->awaits_times), name + strlen("Times: "));

    const BracketName *known = bracket_find(name);
    if (record->piece) {
        if (known->collector)
            bracket_refine_collector(&record->piece->run, known);
        if (*name == 'Y' || known->collector)
            read_cms_phase(record, name);
        record->may_nest &= known->bracket == BRACKET_OTHER;
    } else if (starts_with(name, "CMS-concurrent") || starts_with(name, "GC concurrent-")) {
        builder_time(line->builder, &LEGACY_FORMAT, legacy_stamp_before(line->start, bracket),
                     false);
        line->builder->piece->run.collector = *name == 'C' ? "cms" : "g1";
        state->awaits_times = *name == 'C' ? NULL : state->awaits_times;
        line->claimed = true;
    }
    push(state, known->bracket);
}

static const char *back_over_number(const char *line, const char *at) {
    at = back_over_digits(line, at);
    if (at - line >= 2 && (at[-1] == '.' || at[-1] == ',') && is_digit(at[-2]))
        return back_over_digits(line, at - 1);
    return at;
}

static bool ends_with(const char *line, const char *end, const char *text) {
    size_t length = strlen(text);
    return (size_t)(end - line) >= length && memcmp(end - length, text, length) == 0;
}

/* Reads the single size of a pause that frees nothing: "USED(COMMITTED), " before `length`. */
static void read_lone_size(const Line *line, const char *length) {
    Record *record = &line->state->record;
    const char *at = length;
    if (!isnan(record->heap.after_bytes) || !ends_with(line->start, at, "K), "))
        return;
    at = back_over_number(line->start, at - strlen("K), "));
    if (!ends_with(line->start, at, "K("))
        return;
    at = back_over_number(line->start, at - strlen("K("));
    Occupancy heap = NO_OCCUPANCY;
    if (scan_size(&at, &heap.after_bytes) && scan_text(&at, "(") &&
        scan_size(&at, &heap.committed_bytes))
        record->heap = heap;
}

static void close_record(Line *line, const char *number, gint64 length_ns) {
    Legacy *state = line->state;
    Record *record = &state->record;
    read_lone_size(line, number);
    if (record->inner_length_ns != NO_TIME)
        set_kind(record, "remark", true);
    bool is_new = !record->is_stamped ||
                  !piece_repeats_pause(record->piece, record->start_ns, length_ns, false);
    if (is_new)
        add_pause(record, record->start_ns, length_ns);
    if (is_new && record->kind && record->ends_cycle && (record->is_g1 || *record->kind == 'f'))
        state->awaits_sizes = record->piece;
    state->awaits_times = is_new ? record->piece : NULL;
    state->eden = state->survivors = NO_OCCUPANCY;
    record->piece = NULL;
    state->depth = 0;
}

/* `number` starts the length that closes the innermost bracket. */
static void close_with_length(Line *line, const char *number, gint64 unit_ns) {
    Legacy *state = line->state;
    const char *at = number;
    gint64 length_ns;
    bool readable = scan_decimal(&at, unit_ns, &length_ns) &&
                    (number == line->start || number[-1] == ' ' || number[-1] == ',');
    if (top(state) == BRACKET_RECORD) {
        if (readable)
            close_record(line, number, length_ns);
        else if (number == line->start || (number[-1] != '/' && number[-1] != '='))
            abandon_record(state, line->builder, "the pause's length is not a number", false);
    } else if (state->depth) {
        if (top(state) == BRACKET_INNER_RECORD && readable)
            state->record.inner_length_ns = length_ns;
        pop(state);
    } else if (readable && ends_with(line->start, number, ", ")) {
        builder_unread(line->builder, &LEGACY_FORMAT, line->builder->line,
                       "the pause ends, but its start is missing", !state->recognised);
        line->claimed = true;
    }
}

/* Shenandoah's "[NAME, start]" is closed by a later ", LENGTH ms]". */
static void keep_open(Legacy *state) {
    if (top(state) == BRACKET_RECORD)
        state->record.announced = true;
    else if (state->depth && !state->unlisted)
        state->open[state->depth - 1] = BRACKET_PHASE;
}

static void close_bracket(Line *line, const char *bracket) {
    Legacy *state = line->state;
    const char *start = line->start;
    if (ends_with(start, bracket, " secs"))
        close_with_length(line, back_over_number(start, bracket - strlen(" secs")), NS_PER_S);
    else if (state->record.piece && state->record.in_ms && ends_with(start, bracket, " ms"))
        close_with_length(line, back_over_number(start, bracket - strlen(" ms")), NS_PER_MS);
    else if (state->record.piece && state->record.in_ms && ends_with(start, bracket, ", start"))
        keep_open(state);
    else if (lasts_one_line(top(state)))
        pop(state);
}

static void amend_last_pause(Legacy *state, Occupancy heap) {
    Generations generations = {{state->eden.before_bytes + state->survivors.before_bytes,
                                state->eden.after_bytes + state->survivors.after_bytes,
                                state->eden.committed_bytes + state->survivors.after_bytes},
                               NO_OCCUPANCY};
    derive_generation(&generations.old, heap, generations.young);
    Piece *piece = g_steal_pointer(&state->awaits_sizes);
    GArray *events = piece->run.heap_events;
    Pause *pause = &g_array_index(piece->run.pauses, Pause, piece->run.pauses->len - 1);
    pause->before_bytes = heap.before_bytes;
    pause->after_bytes = heap.after_bytes;
    g_array_set_size(events, events->len - 1);
    piece_add_heap(piece, pause->end_ns, pause->kind, heap, &generations, true);
    piece->run.collector = "g1";
}

/* Reads G1's "[Eden: A(B)->C(D) Survivors: E->F Heap: G(H)->I(J)]", or before 7u2 "[ G->I(J)]". */
static void read_g1_sizes(const Line *line, const char *arrow) {
    Legacy *state = line->state;
    const char *start = arrow;
    while (start > line->start && arrow - start < LONGEST_SIZE && start[-1] != ' ' &&
           start[-1] != '[')
        start--;
    const char *at = start;
    Occupancy sizes;
    if (!scan_transition(&at, &sizes))
        return;
    if (ends_with(line->start, start, "Eden: "))
        state->eden = sizes;
    else if (ends_with(line->start, start, "Survivors: "))
        state->survivors = sizes;
    else if (ends_with(line->start, start, "Heap: ") ||
             (state->record.is_g1 && isnan(state->record.heap.after_bytes) &&
              isnan(state->eden.after_bytes) && !isnan(sizes.committed_bytes) &&
              (*at == ']' || *at == '[' || is_digit(*at))))
        amend_last_pause(state, sizes);
}

/* JDK 1.3 gives the heap first, and then each space after its name, with no bracket around it. */
static bool names_a_space(const char *line, const char *sizes) {
    static const char *const SPACES[] = {" eden ", " survivor ", " tenured ", " new ",
                                         " permanent "};
    for (size_t i = 0; sizes - line > 2 && g_ascii_islower(sizes[-2]) && i < G_N_ELEMENTS(SPACES);
         i++)
        if (ends_with(line, sizes, SPACES[i]))
            return true;
    return false;
}

/* `arrow` is the '>' of "->". */
static void read_sizes(const Line *line, const char *arrow) {
    Record *record = &line->state->record;
    Bracket bracket = top(line->state);
    if (!record->piece || bracket == BRACKET_OTHER || bracket == BRACKET_PHASE ||
        arrow - line->start < 3)
        return;
    const char *at = back_over_number(line->start, arrow - strlen("K-")), *at_start = at;
    Occupancy sizes;
    if (!scan_transition(&at, &sizes))
        return;
    record->may_nest = false;
    if (bracket == BRACKET_YOUNG || bracket == BRACKET_PS_YOUNG) {
        record->generations.young = sizes;
    } else if (bracket == BRACKET_OLD || bracket == BRACKET_PS_OLD) {
        /* After a failed young collection, the sizes between it and the full one are dropped. */
        if (bracket == BRACKET_OLD && !isnan(record->generations.young.after_bytes)) {
            record->generations.young.after_bytes = NAN;
            sizes.before_bytes = NAN;
        }
        record->generations.old = sizes;
        set_kind(record, "full", true);
    } else if (!names_a_space(line->start, at_start)) {
        record->heap = sizes;
    }
}

static void end_line(Legacy *state) {
    int kept = 0;
    for (int i = 0; i < state->depth; i++)
        if (!lasts_one_line(state->open[i]))
            state->open[kept++] = state->open[i];
    state->depth = kept;
    state->unlisted = 0;
}

static bool read_stop(Builder *builder, const char *line) {
    const char *text = strstr(line, "Total time for which");
    Stop stop;
    if (!text || (builder->piece && builder->piece->run.format != &LEGACY_FORMAT) ||
        !safepoints_read_stop(builder, text, &stop))
        return false;
    gint64 end_ns = builder_time(builder, &LEGACY_FORMAT, legacy_stamp_before(line, text), false);
    safepoints_add(builder->piece, end_ns, stop);
    return true;
}

static bool read_line(void *data, Builder *builder, const char *start, size_t length) {
    Legacy *state = data;
    Record *record = &state->record;
    if (legacy_is_header(start)) {
        abandon_record(state, builder, NEVER_ENDS, true);
        state->awaits_sizes = NULL;
        legacy_read_header(builder, start);
        return true;
    }
    /* The parser of another format has started a new piece, so this record can't end. */
    if (record->piece && record->piece != builder->piece)
        abandon_record(state, builder, NEVER_ENDS, true);
    if (state->awaits_sizes != builder->piece)
        state->awaits_sizes = NULL;
    if (state->awaits_times != builder->piece)
        state->awaits_times = NULL;
    if (length > 0 && start[length - 1] == 's' && !strchr(start, '[') && read_stop(builder, start))
        return true;

    Line line = {state, builder, start, false};
    note_remarks(record, start);
    for (const char *at = start; (at = strpbrk(at, "[]>")); at++) {
        if (*at == '[') {
            open_bracket(&line, at);
        } else if (*at == ']') {
            close_bracket(&line, at);
        } else if (state->awaits_sizes) {
            read_g1_sizes(&line, at);
        } else {
            read_sizes(&line, at);
        }
    }
    end_line(state);
    if (record->piece && (record->bytes += length) > RECORD_MAX_BYTES)
        builder->refusal = "the record is longer than the limit of 1 MiB for one log record";
    /* Indented lines that start with a bracket are G1's details, and so in this format. */
    return line.claimed || (state->recognised && *start == ' ' && *skip_spaces(start) == '[');
}

static void finish(void *state, Builder *builder) {
    abandon_record(state, builder, NEVER_ENDS, true);
}

const Parser LEGACY_PARSER = {sizeof(Legacy), read_line, finish};
