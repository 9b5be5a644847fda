/* This parses the lines that Go 1.5 and later print under GODEBUG=gctrace=1.
 *
 *   gc N @STARTs P%: A+B+C ms clock, ... ms cpu, FIRST->LAST->LIVE MB, GOAL MB goal, ... [(forced)]
 *
 * The first and last terms of the clock stop the world, and those between them are concurrent.
 * Sizes are whole megabytes: as the cycle starts, as it ends, and what it found alive. */
#include "results/import/formats/go.h"

#include "results/import/parsing/parser.h"

static const LogFormat FORMAT = {.name = "go-gctrace", .runtime = "go"};

const char *go_read_start(const char *line, gint64 *number, gint64 *uptime_ns) {
    gint64 found;
    if (!scan_text(&line, "gc "))
        return NULL;
    line += *line == '#';
    if (!scan_integer(&line, number ?: &found) || !scan_text(&line, " @") ||
        !scan_decimal(&line, NS_PER_S, uptime_ns))
        return NULL;
    return scan_text(&line, "s") ? line : NULL;
}

typedef struct {
    gint64 first_ns, last_ns, whole_ns;
} Clock;

static bool scan_clock(const char **cursor, Clock *clock) {
    if (!scan_decimal(cursor, NS_PER_MS, &clock->first_ns))
        return false;
    int terms = 1;
    for (clock->whole_ns = clock->first_ns;
         scan_text(cursor, "+") && scan_decimal(cursor, NS_PER_MS, &clock->last_ns); terms++)
        clock->whole_ns = MIN(clock->whole_ns + clock->last_ns, SCAN_TIME_MAX_NS);
    return terms >= 3 && scan_text(cursor, " ms clock");
}

/* The goal stands for the heap's capacity. */
static Occupancy read_sizes(const char *at) {
    gint64 first, last, live, goal;
    if (!(at = find_after(at, " ms cpu, ")) || !scan_integer(&at, &first) ||
        !scan_text(&at, "->") || !scan_integer(&at, &last) || !scan_text(&at, "->") ||
        !scan_integer(&at, &live) || !scan_text(&at, " MB, "))
        return NO_OCCUPANCY;
    return (Occupancy){(double)last * MIB, (double)live * MIB,
                       scan_integer(&at, &goal) ? (double)goal * MIB : NAN};
}

static bool read_line(void *state G_GNUC_UNUSED, Builder *builder, const char *line,
                      size_t length) {
    gint64 number, start_ns;
    const char *at = NULL;
    for (const char *start = line; !at && (start = strstr(start, "gc ")); start++)
        at = go_read_start(start, &number, &start_ns);
    if (!at)
        return false;
    if (number <= builder_piece(builder, &FORMAT)->numbering.last + 1 &&
        builder->piece->run.pauses->len)
        builder_new_piece(builder, &FORMAT);
    builder_time(builder, &FORMAT, (Stamp){NO_TIME, start_ns, NO_TIME}, true);
    Piece *piece = builder->piece;
    numbering_note_start(&piece->numbering, MAX(number, 1) - 1);
    numbering_note_seen(&piece->numbering, MAX(number, 1) - 1);
    piece->run.collector = "go";
    piece->run.stalls_unknown = "Go does not log each time that a goroutine assists the collector";
    Clock clock;
    if (!(at = find_after(at, ": ")) || !scan_clock(&at, &clock)) {
        builder_unread(builder, &FORMAT, builder->line, "the cycle's clock times can't be read",
                       false);
        return true;
    }
    Occupancy heap = read_sizes(at);
    const char *cause = memmem(at, length - (size_t)(at - line), "(forced)", 8) ? "forced" : NULL;
    gint64 end_ns = start_ns + clock.whole_ns;
    piece_add_pause(piece, start_ns, clock.first_ns, "sweep-termination", cause, NO_OCCUPANCY);
    piece_add_pause(piece, end_ns - clock.last_ns, clock.last_ns, "mark-termination", cause, heap);
    piece_add_heap(piece, end_ns, "cycle", heap, NULL, true);
    return true;
}

const Parser GO_PARSER = {0, read_line, NULL};
