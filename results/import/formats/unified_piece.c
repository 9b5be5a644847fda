#include "results/import/formats/unified_piece.h"

#include <math.h>

void unified_continue_cycle(Piece *piece, gint64 number) {
    UnifiedPiece *own = unified_piece(piece);
    GArray *events = piece->run.heap_events;
    for (guint i = events->len; own->has_cycles && number == own->last_cycle && i-- > 0;) {
        HeapEvent *event = &g_array_index(events, HeapEvent, i);
        if (event->ends_cycle) {
            event->ends_cycle = FALSE;
            event->kind = g_str_equal(event->kind, "cycle") ? "early-cleanup" : event->kind;
            break;
        }
    }
    if (!own->has_cycles)
        own->first_cycle = number;
    own->has_cycles = true;
    own->last_cycle = number;
}

static void join(Piece *head, const Piece *tail) {
    UnifiedPiece *own = unified_piece(head);
    const UnifiedPiece *next = unified_piece(tail);
    own->counts_regions |= next->counts_regions;
    if (!next->has_cycles)
        return;
    unified_continue_cycle(head, next->first_cycle);
    own->last_cycle = next->last_cycle;
}

static Occupancy scaled(Occupancy sizes, double factor) {
    return (Occupancy){sizes.before_bytes * factor, sizes.after_bytes * factor,
                       sizes.committed_bytes * factor};
}

static void settle(Piece *piece) {
    const UnifiedPiece *own = unified_piece(piece);
    double region_bytes = piece->run.region_bytes > 0 ? piece->run.region_bytes : NAN;
    for (guint i = 0; own->counts_regions && i < piece->run.tallies->len; i++)
        g_array_index(piece->run.tallies, Tally, i).bytes *= region_bytes;
    for (guint i = 0; own->counts_regions && i < piece->run.generations->len; i++) {
        Generations *sizes = &g_array_index(piece->run.generations, Generations, i);
        *sizes =
            (Generations){scaled(sizes->young, region_bytes), scaled(sizes->old, region_bytes)};
    }
}

const LogFormat UNIFIED_FORMAT = {"hotspot-unified",     "jvm",
                                  .dates_are_utc = true, .state_size = sizeof(UnifiedPiece),
                                  .join = join,          .settle = settle};
