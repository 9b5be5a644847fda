/* This parses HotSpot's unified logging (-Xlog:gc, JDK 9 and later).
 *
 *   [DECORATIONS] GC(ID) [Y: ]Pause NAME (CAUSE)... [BEFORE->AFTER(COMMITTED)] LENGTHms
 *
 * The line is written when the pause ends. The same line without a length announces its start. The
 * sizes of generations come on lines of their own before it. */
#include "results/import/formats/pause_names.h"
#include "results/import/formats/safepoints.h"
#include "results/import/formats/unified_piece.h"
#include "results/import/formats/unified_zgc.h"
#include "results/import/parsing/parser.h"

static gint64 note_time(const UnifiedLine *line, bool of_pause) {
    gint64 time_ns =
        builder_time(line->builder, &UNIFIED_FORMAT, line->decorations.stamp, of_pause);
    if (line->sequence != NO_SEQUENCE)
        numbering_note_seen(&line->builder->piece->numbering, line->sequence);
    return time_ns;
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
static bool is_inside_open_pause(const UnifiedLine *line, const PauseName *name) {
    const Piece *piece = line->builder->piece;
    return piece->open_pause.line && line->sequence == piece->open_sequence + 1 &&
           g_str_equal(name->kind, "full");
}

static void begin_pause(const UnifiedLine *line, const PauseName *name) {
    Piece *piece = line->builder->piece;
    if (is_inside_open_pause(line, name))
        return;
    abandon_open_pause(piece);
    piece->open_pause = (UnreadLine){line->builder->file, line->builder->line, NEVER_ENDS};
    piece->open_sequence = line->sequence;
}

/* ZGC and Shenandoah give a cycle's cause as it starts, and not with each of its pauses. */
static const char *cause_of(const UnifiedLine *line, const PauseName *name, const char *text) {
    Unified *state = line->state;
    if (unified_is_collector(line, "shenandoah")) {
        if (state->cycles[0].sequence != line->sequence || state->trigger)
            state->cycles[0] = (CycleCause){line->sequence, g_steal_pointer(&state->trigger)};
    } else if (!unified_is_collector(line, "zgc")) {
        return name->starts_collection ? pause_name_cause(line->builder, strchr(text, '('), true)
                                       : NULL;
    }
    const CycleCause *cycle = &state->cycles[state->cycles[0].sequence != line->sequence];
    return cycle->sequence == line->sequence ? cycle->cause : NULL;
}

/* Returns whether a pause of this name has already had the line's number. An older number than
 * these starts a new piece. ZGC may really need several tries to end marking. */
static bool has_old_number(const UnifiedLine *line, const PauseName *name) {
    const Piece *piece = line->builder->piece;
    const GArray *pauses = piece->run.pauses;
    if (line->sequence + 1 == piece->last_pause_sequence)
        return name->starts_collection && piece->run.clock != LOG_CLOCK_NONE;
    return line->sequence == piece->last_pause_sequence && !g_str_equal(name->kind, "mark-end") &&
           pauses->len && g_array_index(pauses, Pause, pauses->len - 1).kind == name->kind;
}

static void end_pause(const UnifiedLine *line, const PauseName *name, const char *text,
                      const Outcome *outcome, gint64 end_ns) {
    Piece *piece = line->builder->piece;
    UnifiedPiece *own = unified_piece(piece);
    if (has_old_number(line, name) &&
        piece_repeats_pause(piece, end_ns - outcome->length_ns, outcome->length_ns, true)) {
        line->state->has_generations = false;
        return;
    }
    piece_add_pause(piece, end_ns - outcome->length_ns, outcome->length_ns, name->kind,
                    cause_of(line, name, text), outcome->heap);
    const char *failure = g_steal_pointer(&line->state->failure);
    if (failure || (name->collector && (failure = pause_name_failure(text, strlen(text)))))
        piece_add_failure(piece, failure);
    if (starts_with(text, "Young")) {
        piece->reused_numbers += line->sequence < own->next_young && end_ns != own->young_end_ns;
        own->next_young = line->sequence + 1;
        own->young_end_ns = end_ns;
    }
    if (!unified_is_collector(line, "zgc"))
        unified_add_heap(line, end_ns, name->kind, outcome->heap,
                         name->ends_cycle || (g_str_equal(name->kind, "remark") &&
                                              unified_is_collector(line, "cms")));
    if (line->sequence + 1 == piece->last_pause_sequence)
        piece_absorb_full(piece, piece->run.pauses->len - 1, piece->run.heap_events->len - 1);
    if (piece->first_pause_sequence == NO_SEQUENCE)
        piece->first_pause_sequence = line->sequence;
    piece->last_pause_sequence = line->sequence;
}

/* Returns whether the GC numbers have started again, which is the only sign of a second JVM in a
 * log without uptime and without start-up lines. */
static bool numbering_restarts(const UnifiedLine *line, const PauseName *name) {
    const Piece *piece = builder_piece(line->builder, &UNIFIED_FORMAT);
    /* A second fetch may begin amid a cycle, and must not be taken for a clock that was set back.
     */
    bool may_restart = name->starts_collection || piece_goes_back(piece, line->decorations.stamp);
    /* A nested full collection is logged before the young one, which has the number before it. */
    return may_restart && line->sequence + 1 < piece->numbering.last;
}

/* Shenandoah's statistics have a gross and a net row for each pause. */
static bool is_statistic(const char *text) {
    return *text != 'Y' && (strstr(text, " (G) ") || strstr(text, " (N) "));
}

static void read_pause(const UnifiedLine *line, const char *text) {
    const PauseName *name = pause_name_find(text);
    if (!name->kind || line->decorations.verbose || is_statistic(text))
        return;
    Outcome outcome = unified_read_outcome(text);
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
        end_pause(line, name, text, &outcome, time_ns);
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
static bool read_stall(const UnifiedLine *line, const char *text) {
    const char *kind = *text == 'R' ? RELOCATION_STALL : STALL;
    if (!scan_text(&text, "Allocation Stall (") && !scan_text(&text, "Relocation Stall ("))
        return false;
    const char *name_end = strrchr(text, ')');
    Outcome outcome = unified_read_outcome(name_end ? name_end + 1 : "");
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
static bool read_pacing(const UnifiedLine *line, const char *text) {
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
    Occupancy *sizes =
        young ? &unified_generations(state)->young : &unified_generations(state)->old;
    add_size(&sizes->before_bytes, (double)before);
    add_size(&sizes->after_bytes, (double)after);
    if (young) {
        bool has_target = first && scan_text(&text, "(") && scan_integer(&text, &target);
        add_size(&sizes->committed_bytes, (double)(has_target ? target : after));
    }
}

/* The old generation also has humongous regions, whose reclaiming would hide what was promoted. */
static void note_old_regions(const UnifiedLine *line, const char *text, gint64 time_ns) {
    gint64 before, after;
    if (!scan_integer(&text, &before) || !scan_text(&text, "->") || !scan_integer(&text, &after))
        return;
    Tally promoted = {time_ns, TALLY_PROMOTED, (double)(after - before)};
    g_array_append_val(line->builder->piece->run.tallies, promoted);
}

static bool read_generation(const UnifiedLine *line, const char *text, gint64 time_ns) {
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
            Generations *sizes = unified_generations(state);
            return scan_transition(&text, SPACES[i].young ? &sizes->young : &sizes->old);
        }
    }
    unified_piece(line->builder->piece)->counts_regions |= starts_with(text, "Eden regions: ");
    if (starts_with(text, "Old regions: "))
        note_old_regions(line, text + strlen("Old regions: "), time_ns);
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

static bool read_failure(const UnifiedLine *line, const char *text) {
    static const Naming FAILURES[] = {{"To-space exhausted", "evacuation failure"},
                                      {"Promotion failed", "promotion failure"},
                                      {"Concurrent mode failure", "concurrent mode failure"},
                                      {NULL, NULL}};
    const char *failure = name_by_prefix(FAILURES, text);
    line->state->failure = failure ?: line->state->failure;
    return failure != NULL;
}

/* Reads a message that follows "GC(ID) ". */
static void read_collection_line(UnifiedLine *line, const char *text) {
    bool generational =
        (*text == 'Y' || *text == 'y' || *text == 'O') && starts_with(text + 1, ": ");
    line->generation = (char)(generational ? *text : 0);
    text += generational ? 3 : 0;
    if (scan_text(&text, "Pause ")) {
        read_pause(line, text);
    } else if (!read_stall(line, text)) {
        gint64 time_ns = note_time(line, false);
        if (scan_text(&text, "Concurrent cleanup")) {
            Occupancy heap = unified_read_outcome(text).heap;
            pause_name_collector(&line->builder->piece->run, "shenandoah");
            if (!isnan(heap.after_bytes))
                unified_add_heap(line, time_ns, "cycle", heap, true);
        } else if (*text == 'U' && safepoints_read_cpu(line->builder->piece, text)) {
            return;
        } else if (!read_generation(line, text, time_ns) && !read_failure(line, text)) {
            unified_read_zgc(line, text, time_ns);
        }
    }
    if (generational)
        pause_name_collector(&builder_piece(line->builder, &UNIFIED_FORMAT)->run,
                             "zgc-generational");
}

static JvmRun *start_jvm(const UnifiedLine *line) {
    Piece *before = line->builder->piece;
    if (builder_start_jvm(line->builder, &UNIFIED_FORMAT) != before)
        *line->state = (Unified){0};
    note_time(line, false);
    line->builder->piece->starts_jvm = true;
    return &line->builder->piece->run;
}

static bool read_start_up(const UnifiedLine *line, const char *text) {
    const char *collector = decorations_announced_collector(text);
    const Piece *piece = line->builder->piece;
    bool starting = piece && piece->run.format == &UNIFIED_FORMAT && !piece->numbering.seen;
    double bytes;
    if (collector) {
        start_jvm(line)->collector = NULL;
        pause_name_collector(&line->builder->piece->run, collector);
    } else if ((scan_text(&text, "Heap region size: ") || scan_text(&text, "Heap Region Size: ")) &&
               scan_size(&text, &bytes)) {
        start_jvm(line);
        line->builder->piece->run.region_bytes = bytes;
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

/* Reads Shenandoah's "Trigger: REASON". A request names the JVM's own cause in parentheses. */
static void read_trigger(const UnifiedLine *line, const char *text) {
    if (!scan_text(&text, "Trigger") || !(text = find_after(text, ": ")))
        return;
    const char *request = find_after(text, "equest ");
    line->state->trigger = request ? pause_name_cause(line->builder, request, false)
                           : strpbrk(text, G_CSET_DIGITS)
                               ? NULL
                               : builder_name(line->builder, text, strlen(text));
}

static bool read_safepoint(const UnifiedLine *line, const char *text) {
    Unified *state = line->state;
    Stop stop;
    if (scan_text(&text, "Entering safepoint region: ")) {
        state->operation = builder_name(line->builder, text, strlen(text));
        return true;
    }
    if (!safepoints_read_stop(line->builder, text, &stop))
        return false;
    stop.operation = stop.operation ?: g_steal_pointer(&state->operation);
    gint64 end_ns = note_time(line, false);
    safepoints_add(line->builder->piece, end_ns, stop);
    return true;
}

/* Detects a pause whose line has lost its start, or has had other output written into it. */
static bool looks_like_pause(const char *text) {
    const char *name = find_after(text, "Pause ");
    return name && !g_str_equal(pause_name_find(name)->kind ?: "other", "other") &&
           unified_read_outcome(name).length_ns != NO_TIME && name - text >= 6 &&
           (name - text == 6 || name[-7] == ' ') && !strchr(text, '[');
}

static bool read_line(void *state, Builder *builder, const char *start,
                      size_t length G_GNUC_UNUSED) {
    UnifiedLine line = {.state = state, .builder = builder, .sequence = NO_SEQUENCE};
    const char *text = decorations_read(start, &line.decorations);
    if (!text) {
        line.decorations = (Decorations){.stamp = NO_STAMP};
        text = start;
    }
    const char *numbered = *text == 'G' ? text : strstr(text, "GC(");
    bool in_format = !builder->piece || builder->piece->run.format == &UNIFIED_FORMAT;
    if (numbered && decorations_scan_sequence(&numbered, &line.sequence)) {
        /* An application that prints "GC(1)" must not end a log in another format. */
        if (!in_format && text == start && !strstr(numbered, "Pause "))
            return false;
        read_collection_line(&line, numbered);
        return true;
    }
    if (read_stall(&line, text) || read_start_up(&line, text))
        return true;
    if (in_format && (text != start || builder->piece) && read_safepoint(&line, text))
        return true;
    if (in_format && builder->piece)
        read_trigger(&line, text);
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
