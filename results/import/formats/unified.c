/* This parses HotSpot's unified logging (-Xlog:gc, JDK 9 and later).
 *
 *   [DECORATIONS] GC(ID) [Y: ]Pause NAME (CAUSE)... [BEFORE->AFTER(COMMITTED)] LENGTHms
 *
 * The line is written when the pause ends. The same line without a length announces its start. The
 * sizes of generations come on lines of their own before it. */
#include "results/import/formats/decorations.h"
#include "results/import/formats/pause_names.h"
#include "results/import/formats/unified_piece.h"
#include "results/import/parsing/parser.h"

typedef struct {
    Generations generations; /* gathered for the next pause or cycle */
    bool has_generations;
    Occupancy *z_table; /* the generation whose ZGC statistics are being printed */
    double z_committed_bytes;
    bool in_pacing_report;
} Unified;

typedef struct {
    Unified *state;
    Builder *builder;
    Decorations decorations;
    gint64 sequence;
} Line;

/* An Outcome is the sizes and the length that follow a phase's name. */
typedef struct {
    Occupancy heap;
    gint64 length_ns; /* NO_TIME where there is none */
    bool has_figures;
} Outcome;

static Outcome read_outcome(const char *at) {
    Outcome outcome = {NO_OCCUPANCY, NO_TIME, false};
    for (int depth = 0; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth > 0 || *at != ' ' || !is_digit(at[1]))
            continue;
        outcome.has_figures = true;
        const char *figure = at + 1;
        gint64 length_ns;
        if (scan_transition(&figure, &outcome.heap)) {
            at = figure - 1;
        } else if (scan_decimal(&figure, NS_PER_MS, &length_ns) && starts_with(figure, "ms")) {
            outcome.length_ns = length_ns;
            break;
        }
    }
    return outcome;
}

static gint64 note_time(const Line *line, bool of_pause) {
    gint64 time_ns =
        builder_time(line->builder, &UNIFIED_FORMAT, line->decorations.stamp, of_pause);
    if (line->sequence != NO_SEQUENCE)
        numbering_note_seen(&line->builder->piece->numbering, line->sequence);
    return time_ns;
}

static bool is_collector(const Line *line, const char *collector) {
    const char *known = line->builder->piece->run.collector;
    return known && starts_with(known, collector);
}

static Generations *generations(Unified *state) {
    if (!state->has_generations)
        state->generations = NO_GENERATIONS;
    state->has_generations = true;
    return &state->generations;
}

static void add_heap(const Line *line, gint64 time_ns, const char *kind, Occupancy heap,
                     bool ends_cycle) {
    Unified *state = line->state;
    Piece *piece = line->builder->piece;
    if (ends_cycle && is_collector(line, "shenandoah"))
        unified_continue_cycle(piece, line->sequence);
    piece_add_heap(piece, time_ns, kind, heap, state->has_generations ? &state->generations : NULL,
                   ends_cycle);
    state->has_generations = false;
}

/* Reports the pause that began and never ended. */
static void abandon_open_pause(Piece *piece) {
    if (!piece->open_pause.line)
        return;
    piece_add_unread(piece, piece->open_pause);
    piece->run.timeline_unknown = UNREAD_PAUSES;
    piece->open_pause.line = 0;
}

/* Serial and CMS can run a full collection, under the next number, inside a young one. */
static bool is_inside_open_pause(const Line *line, const PauseName *name) {
    const Piece *piece = line->builder->piece;
    return piece->open_pause.line && line->sequence == piece->open_sequence + 1 &&
           g_str_equal(name->kind, "full");
}

static void begin_pause(const Line *line, const PauseName *name) {
    Piece *piece = line->builder->piece;
    if (is_inside_open_pause(line, name))
        return;
    abandon_open_pause(piece);
    piece->open_pause = (UnreadLine){line->builder->file, line->builder->line, NEVER_ENDS};
    piece->open_sequence = line->sequence;
}

/* Two outputs that go to one place, such as stdout and stderr, print each line twice. */
static bool repeats_last_pause(const Line *line, const Outcome *outcome, const char *kind,
                               gint64 end_ns) {
    const Piece *piece = line->builder->piece;
    const GArray *pauses = piece->run.pauses;
    if (line->sequence != piece->last_pause_sequence || !pauses->len)
        return false;
    const Pause *last = &g_array_index(pauses, Pause, pauses->len - 1);
    /* ZGC may really need several tries to end marking. */
    return last->end_ns == end_ns && last->end_ns - last->start_ns == outcome->length_ns &&
           g_str_equal(last->kind, kind) && !g_str_equal(kind, "mark-end");
}

static void end_pause(const Line *line, const PauseName *name, const Outcome *outcome,
                      gint64 end_ns) {
    Piece *piece = line->builder->piece;
    if (repeats_last_pause(line, outcome, name->kind, end_ns))
        return;
    piece_add_pause(piece, end_ns - outcome->length_ns, outcome->length_ns, name->kind,
                    outcome->heap);
    if (!is_collector(line, "zgc"))
        add_heap(line, end_ns, name->kind, outcome->heap,
                 name->ends_cycle ||
                     (g_str_equal(name->kind, "remark") && is_collector(line, "cms")));
    if (line->sequence + 1 == piece->last_pause_sequence)
        piece_absorb_full(piece, piece->run.pauses->len - 1, piece->run.heap_events->len - 1);
    if (piece->first_pause_sequence == NO_SEQUENCE)
        piece->first_pause_sequence = line->sequence;
    piece->last_pause_sequence = line->sequence;
}

/* Returns whether the GC numbers have started again, which is the only sign of a second JVM in a
 * log without uptime and without start-up lines. */
static bool numbering_restarts(const Line *line, const PauseName *name) {
    /* A nested full collection is logged before the young one, which has the number before it. */
    return name->starts_collection &&
           line->sequence + 1 < builder_piece(line->builder, &UNIFIED_FORMAT)->numbering.last;
}

static void read_pause(const Line *line, const char *text) {
    const PauseName *name = pause_name_find(text);
    /* Shenandoah's statistics have a gross and a net row for each pause. */
    if (!name->kind || line->decorations.verbose || strstr(text, " (G) ") || strstr(text, " (N) "))
        return;
    Outcome outcome = read_outcome(text);
    bool ended = outcome.length_ns != NO_TIME;
    if (numbering_restarts(line, name))
        builder_new_piece(line->builder, &UNIFIED_FORMAT);
    gint64 time_ns = note_time(line, ended);
    Piece *piece = line->builder->piece;
    if (name->starts_collection)
        numbering_note_start(&piece->numbering, line->sequence);
    if (name->collector)
        pause_name_collector(&piece->run, name->collector);

    /* CMS can run a young collection inside its remark, whose length includes it. */
    if (starts_with(text, "Young (CMS Final Remark)")) {
        pause_name_collector(&piece->run, "cms");
        return;
    }

    bool may_be_start =
        !line->decorations.tags || decorations_have_tag(&line->decorations, "start");
    if (!outcome.has_figures && may_be_start) {
        begin_pause(line, name);
        return;
    }
    if (line->sequence == piece->open_sequence)
        piece->open_pause.line = 0;
    else if (!is_inside_open_pause(line, name))
        abandon_open_pause(piece);
    if (ended)
        end_pause(line, name, &outcome, time_ns);
    else
        builder_unread(line->builder, &UNIFIED_FORMAT, line->builder->line,
                       "the pause has no length in ms", false);
}

/* ZGC's own threads stall too, while they relocate, but the program does not wait for that. From
 * Java 21, non-generational ZGC starts their names with X. */
static bool is_collector_thread(const char *name) {
    return starts_with(name, "RuntimeWorker#") ||
           ((*name == 'Z' || *name == 'X') &&
            (starts_with(name + 1, "Worker") || starts_with(name + 1, "Driver")));
}

/* Reads "Allocation Stall (THREAD) 1.234ms". A thread's name may hold any character. */
static bool read_stall(const Line *line, const char *text) {
    const char *kind = *text == 'R' ? RELOCATION_STALL : STALL;
    if (!scan_text(&text, "Allocation Stall (") && !scan_text(&text, "Relocation Stall ("))
        return false;
    const char *name_end = strrchr(text, ')');
    Outcome outcome = read_outcome(name_end ? name_end + 1 : "");
    gint64 end_ns = note_time(line, false);
    Piece *piece = line->builder->piece;
    pause_name_collector(&piece->run, "zgc");
    if (is_collector_thread(text))
        return true;
    if (name_end && outcome.length_ns != NO_TIME)
        piece_add_stall(piece, end_ns - outcome.length_ns, outcome.length_ns,
                        piece_thread(piece, text, (size_t)(name_end - text)), kind);
    else if (!line->decorations.verbose && (line->decorations.tags || outcome.has_figures))
        builder_unread(line->builder, &UNIFIED_FORMAT, line->builder->line,
                       "the stall has no length in ms", false);
    return true;
}

/* Reads Shenandoah's "12 of 345 ms (3.5%): THREAD", under "Allocation pacing accrued:". */
static bool read_pacing(const Line *line, const char *text) {
    text = skip_spaces(text);
    PauseSum delay = {.max_ns = NO_TIME};
    const char *name;
    if (!scan_decimal(&text, NS_PER_MS, &delay.total_ns) || !scan_text(&text, " of ") ||
        !(name = find_after(text, "%): ")))
        return false;
    line->state->in_pacing_report = !starts_with(name, "<total>");
    if (line->state->in_pacing_report) {
        delay.time_ns = note_time(line, false);
        delay.thread = piece_thread(line->builder->piece, name, strlen(name));
        g_array_append_val(line->builder->piece->run.pacing, delay);
    }
    return true;
}

static void add_size(double *sum, double bytes) {
    *sum = isnan(*sum) ? bytes : *sum + bytes;
}

/* Reads G1's "Eden regions: 6->0(5)", whose last figure is the next collection's target. */
static void read_regions(Unified *state, const char *text, bool first, bool young) {
    gint64 before, after, target;
    if (!scan_integer(&text, &before) || !scan_text(&text, "->") || !scan_integer(&text, &after))
        return;
    if (first)
        state->has_generations = false;
    else if (!state->has_generations)
        return;
    Occupancy *sizes = young ? &generations(state)->young : &generations(state)->old;
    add_size(&sizes->before_bytes, (double)before);
    add_size(&sizes->after_bytes, (double)after);
    if (young) {
        bool has_target = first && scan_text(&text, "(") && scan_integer(&text, &target);
        add_size(&sizes->committed_bytes, (double)(has_target ? target : after));
    }
}

static bool read_generation(const Line *line, const char *text) {
    static const struct {
        const char *label, *collector;
        bool young;
    } SPACES[] = {{"DefNew: ", "serial", true},
                  {"Tenured: ", "serial", false},
                  {"PSYoungGen: ", "parallel", true},
                  {"ParOldGen: ", "parallel", false},
                  {"PSOldGen: ", "parallel", false},
                  {"ParNew: ", "cms", true},
                  {"CMS: ", "cms", false}};
    Unified *state = line->state;
    for (size_t i = 0; i < G_N_ELEMENTS(SPACES); i++) {
        if (scan_text(&text, SPACES[i].label)) {
            pause_name_collector(&line->builder->piece->run, SPACES[i].collector);
            Generations *sizes = generations(state);
            return scan_transition(&text, SPACES[i].young ? &sizes->young : &sizes->old);
        }
    }
    unified_piece(line->builder->piece)->counts_regions |= starts_with(text, "Eden regions: ");
    if (scan_text(&text, "Eden regions: "))
        read_regions(state, text, true, true);
    else if (scan_text(&text, "Survivor regions: "))
        read_regions(state, text, false, true);
    else if (scan_text(&text, "Old regions: ") || scan_text(&text, "Archive regions: ") ||
             scan_text(&text, "Humongous regions: "))
        read_regions(state, text, false, false);
    else
        return false;
    return true;
}

/* Reads a row of ZGC's heap table, whose first column is the cycle's start and fourth its end. */
static Occupancy read_z_row(const char *text) {
    double columns[4];
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        text = skip_spaces(text);
        if (!scan_size(&text, &columns[i]) || !(text = find_after(text, ")")))
            return NO_OCCUPANCY;
    }
    return (Occupancy){columns[0], columns[3], NAN};
}

static void read_z_cycle(const Line *line, const char *text, gint64 time_ns) {
    static const Naming CYCLES[] = {{"Garbage Collection (", "cycle"},
                                    {"Minor Collection (", "minor"},
                                    {"Major Collection (", "major"},
                                    {NULL, NULL}};
    Unified *state = line->state;
    JvmRun *run = &line->builder->piece->run;
    const char *kind = name_by_prefix(CYCLES, text);
    text = skip_spaces(text);
    if (kind) {
        pause_name_collector(run, *text == 'G' ? "zgc" : "zgc-generational");
        Occupancy heap = read_outcome(text).heap;
        heap.committed_bytes = state->z_committed_bytes > 0 ? state->z_committed_bytes : NAN;
        if (!g_str_equal(kind, "major"))
            numbering_note_start(&line->builder->piece->numbering, line->sequence);
        if (!isnan(heap.after_bytes))
            add_heap(line, time_ns, kind, heap, true);
    } else if (scan_text(&text, "Max Capacity: ")) {
        scan_size(&text, &run->heap_max_bytes);
    } else if (scan_text(&text, "Capacity:")) {
        state->z_committed_bytes = read_z_row(text).after_bytes;
    } else if (starts_with(text, "Young Generation Statistics")) {
        state->z_table = &generations(state)->young;
    } else if (starts_with(text, "Old Generation Statistics")) {
        state->z_table = &generations(state)->old;
    } else if (state->z_table && scan_text(&text, "Used:")) {
        *state->z_table = read_z_row(text);
        state->z_table = NULL;
    }
}

/* Reads a message that follows "GC(ID) ". */
static void read_collection_line(const Line *line, const char *text) {
    bool generational =
        (*text == 'Y' || *text == 'y' || *text == 'O') && starts_with(text + 1, ": ");
    text += generational ? 3 : 0;
    if (scan_text(&text, "Pause ")) {
        read_pause(line, text);
    } else if (!read_stall(line, text)) {
        gint64 time_ns = note_time(line, false);
        if (scan_text(&text, "Concurrent cleanup")) {
            Occupancy heap = read_outcome(text).heap;
            pause_name_collector(&line->builder->piece->run, "shenandoah");
            if (!isnan(heap.after_bytes))
                add_heap(line, time_ns, "cycle", heap, true);
        } else if (!read_generation(line, text)) {
            read_z_cycle(line, text, time_ns);
        }
    }
    if (generational)
        pause_name_collector(&builder_piece(line->builder, &UNIFIED_FORMAT)->run,
                             "zgc-generational");
}

static JvmRun *start_jvm(const Line *line) {
    Piece *before = line->builder->piece;
    if (builder_start_jvm(line->builder, &UNIFIED_FORMAT) != before)
        *line->state = (Unified){0};
    note_time(line, false);
    line->builder->piece->starts_jvm = true;
    return &line->builder->piece->run;
}

/* The name must end the message: "Using Parallel streams" is the application's. */
static const char *announced_collector(const char *text) {
    static const Naming COLLECTORS[] = {{"Using Serial", "serial"},
                                        {"Using Parallel", "parallel"},
                                        {"Using G1", "g1"},
                                        {"Using Concurrent Mark Sweep", "cms"},
                                        {"Using The Z Garbage Collector", "zgc"},
                                        {"Initializing The Z Garbage Collector", "zgc"},
                                        {"Using Shenandoah", "shenandoah"},
                                        {"Using Epsilon", "epsilon"},
                                        {NULL, NULL}};
    for (const Naming *row = COLLECTORS; row->prefix; row++)
        if (scan_text(&text, row->prefix))
            return g_ascii_isalnum(*skip_spaces(text)) ? NULL : row->name;
    return NULL;
}

static bool read_start_up(const Line *line, const char *text) {
    const char *collector = announced_collector(text);
    const Piece *piece = line->builder->piece;
    bool starting = piece && piece->run.format == &UNIFIED_FORMAT && !piece->numbering.seen;
    double bytes;
    if (collector) {
        start_jvm(line)->collector = NULL;
        pause_name_collector(&line->builder->piece->run, collector);
    } else if ((scan_text(&text, "Heap region size: ") || scan_text(&text, "Heap Region Size: ")) &&
               scan_size(&text, &bytes)) {
        start_jvm(line);
        unified_piece(line->builder->piece)->region_bytes = bytes;
    } else if (starting &&
               (scan_text(&text, "Heap Max Capacity: ") || scan_text(&text, "Max Capacity: ") ||
                (scan_text(&text, "Heap address: ") && (text = find_after(text, "size: "))))) {
        /* The address line gives the reservation, which is rounded up. */
        scan_size(&text, &line->builder->piece->run.heap_max_bytes);
    } else if (starting && text && decorations_have_tag(&line->decorations, "init") &&
               scan_text(&text, "Version: ")) {
        JvmRun *run = &line->builder->piece->run;
        g_free(run->jvm_version);
        run->jvm_version = g_utf8_make_valid(text, (gssize)strcspn(text, " "));
    } else {
        return false;
    }
    return true;
}

static bool scan_sequence(const char **cursor, gint64 *sequence) {
    const char *at = *cursor;
    gint64 number;
    if (!scan_text(&at, "GC(") || !scan_integer(&at, &number) || number > G_MAXUINT32 ||
        !scan_text(&at, ") "))
        return false;
    *sequence = number;
    *cursor = at;
    return true;
}

/* Detects a pause whose line has lost its start, or has had other output written into it. */
static bool looks_like_pause(const char *text) {
    const char *name = find_after(text, "Pause ");
    return name && !g_str_equal(pause_name_find(name)->kind ?: "other", "other") &&
           read_outcome(name).length_ns != NO_TIME && name - text >= 6 &&
           (name - text == 6 || name[-7] == ' ') && !strchr(text, '[');
}

static bool read_line(void *state, Builder *builder, const char *start,
                      size_t length G_GNUC_UNUSED) {
    Line line = {.state = state, .builder = builder, .sequence = NO_SEQUENCE};
    const char *text = decorations_read(start, &line.decorations);
    if (!text) {
        line.decorations = (Decorations){.stamp = NO_STAMP};
        text = start;
    }
    const char *numbered = *text == 'G' ? text : strstr(text, "GC(");
    bool in_format = !builder->piece || builder->piece->run.format == &UNIFIED_FORMAT;
    if (numbered && scan_sequence(&numbered, &line.sequence)) {
        /* An application that prints "GC(1)" must not end a log in another format. */
        if (!in_format && text == start && !strstr(numbered, "Pause "))
            return false;
        read_collection_line(&line, numbered);
        return true;
    }
    if (read_stall(&line, text) || read_start_up(&line, text))
        return true;
    if (starts_with(text, "Allocation pacing accrued"))
        return line.state->in_pacing_report = true;
    if (line.state->in_pacing_report && read_pacing(&line, text))
        return true;
    if (in_format && text != start && !line.decorations.tags &&
        strstr(text, "messages dropped due to async logging")) {
        builder_piece(builder, &UNIFIED_FORMAT)->run.has_gap = TRUE;
        return true;
    }
    if (line.decorations.tags) {
        if (in_format)
            note_time(&line, false);
        return true;
    }
    if (!looks_like_pause(text))
        return false;
    builder_unread(builder, &UNIFIED_FORMAT, builder->line, "the pause has no GC(number) before it",
                   builder->line == 1);
    return true;
}

static void finish(void *data, Builder *builder) {
    const Unified *state = data;
    if (state->has_generations)
        builder->piece->run.ends_amid_sizes = TRUE;
}

const Parser UNIFIED_PARSER = {sizeof(Unified), read_line, finish};
