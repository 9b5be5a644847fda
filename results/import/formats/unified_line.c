#include "results/import/formats/unified_line.h"

#include "results/import/formats/unified_piece.h"

Outcome unified_read_outcome(const char *at) {
    Outcome outcome = {NO_OCCUPANCY, NO_TIME, false};
    const char *start = at;
    for (int depth = 0; *(at += strcspn(at, "()" G_CSET_DIGITS)); at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth > 0 || !is_digit(*at) || at == start || at[-1] != ' ')
            continue;
        outcome.has_figures = true;
        const char *figure = at;
        gint64 length_ns;
        if (isnan(outcome.heap.after_bytes) && scan_transition(&figure, &outcome.heap)) {
            at = figure - 1;
        } else if (scan_decimal(&figure, NS_PER_MS, &length_ns) && starts_with(figure, "ms")) {
            outcome.length_ns = length_ns;
            break;
        }
    }
    return outcome;
}

bool unified_is_collector(const UnifiedLine *line, const char *collector) {
    const char *known = line->builder->piece->run.collector;
    return known && starts_with(known, collector);
}

Generations *unified_generations(Unified *state) {
    if (!state->has_generations)
        state->generations = NO_GENERATIONS;
    state->has_generations = true;
    return &state->generations;
}

void unified_add_heap(const UnifiedLine *line, gint64 time_ns, const char *kind, Occupancy heap,
                      bool ends_cycle) {
    Unified *state = line->state;
    Piece *piece = line->builder->piece;
    if (ends_cycle && unified_is_collector(line, "shenandoah"))
        unified_continue_cycle(piece, line->sequence);
    piece_add_heap(piece, time_ns, kind, heap, state->has_generations ? &state->generations : NULL,
                   ends_cycle);
    state->has_generations = false;
}
