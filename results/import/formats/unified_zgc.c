#include "results/import/formats/unified_zgc.h"

#include "results/import/formats/pause_names.h"

/* The columns are the cycle's start, the end of marking, the start of relocation and the cycle's
 * end. A cell that does not apply is a dash, and reads as NAN. */
enum { MARK_START, MARK_END, RELOCATE_START, RELOCATE_END, COLUMN_COUNT };

static double read_cell(const char *text, int column) {
    double bytes = NAN;
    for (int i = 0; i <= column; i++) {
        text = skip_spaces(text);
        bytes = NAN;
        if (!scan_text(&text, "-") &&
            (!scan_size(&text, &bytes) || !(text = find_after(text, ")"))))
            return NAN;
    }
    return bytes;
}

static void read_cycle(const UnifiedLine *line, const char *text, const char *kind,
                       gint64 time_ns) {
    Unified *state = line->state;
    Piece *piece = line->builder->piece;
    bool is_minor = g_str_equal(kind, "minor");
    pause_name_collector(&piece->run, *text == 'G' ? "zgc" : "zgc-generational");
    state->cycles[is_minor] =
        (CycleCause){line->sequence, pause_name_cause(line->builder, strchr(text, '('), false)};
    Occupancy heap = unified_read_outcome(text).heap;
    heap.committed_bytes = state->z_committed_bytes > 0 ? state->z_committed_bytes : NAN;
    if (!g_str_equal(kind, "major"))
        numbering_note_start(&piece->numbering, line->sequence);
    if (!isnan(heap.after_bytes))
        unified_add_heap(line, time_ns, kind, heap, true);
}

static void add_tally(const UnifiedLine *line, Tally tally) {
    g_array_append_val(line->builder->piece->run.tallies, tally);
}

/* A major cycle marks the young generation (Y) and then the old one (O). */
static void read_live(const UnifiedLine *line, double bytes, gint64 time_ns) {
    if (line->generation == 'Y')
        line->state->z_young_live_bytes = bytes;
    else if (line->generation != 'y')
        add_tally(line, (Tally){time_ns, TALLY_LIVE, bytes + line->state->z_young_live_bytes});
}

void unified_read_zgc(const UnifiedLine *line, const char *text, gint64 time_ns) {
    static const Naming CYCLES[] = {{"Garbage Collection (", "cycle"},
                                    {"Minor Collection (", "minor"},
                                    {"Major Collection (", "major"},
                                    {NULL, NULL}};
    Unified *state = line->state;
    const char *kind = name_by_prefix(CYCLES, text);
    text = skip_spaces(text);
    if (kind) {
        read_cycle(line, text, kind, time_ns);
    } else if (scan_text(&text, "Max Capacity: ")) {
        scan_size(&text, &line->builder->piece->run.heap_max_bytes);
    } else if (scan_text(&text, "Capacity:")) {
        state->z_committed_bytes = read_cell(text, RELOCATE_END);
    } else if (starts_with(text, "Young Generation Statistics")) {
        state->z_table = &unified_generations(state)->young;
    } else if (starts_with(text, "Old Generation Statistics")) {
        state->z_table = &unified_generations(state)->old;
    } else if (state->z_table && scan_text(&text, "Used:")) {
        *state->z_table =
            (Occupancy){read_cell(text, MARK_START), read_cell(text, RELOCATE_END), NAN};
        state->z_table = NULL;
    } else if (scan_text(&text, "Live:")) {
        read_live(line, read_cell(text, MARK_END), time_ns);
    } else if (scan_text(&text, "Reclaimed:")) {
        add_tally(line, (Tally){time_ns, TALLY_RECLAIMED, read_cell(text, RELOCATE_END)});
    } else if (scan_text(&text, "Promoted:")) {
        add_tally(line, (Tally){time_ns, TALLY_PROMOTED, read_cell(text, RELOCATE_END)});
    }
}
