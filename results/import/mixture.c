#include "results/import/mixture.h"

#include "results/import/overlap.h"

/* Fewer signs than this can come from a restart, or from files that were concatenated. */
enum { LEAST_SIGNS = 3 };
#define OVERLAP_NS (2 * NS_PER_MS)

/* When two processes take turns, each step back lands later than the last, and is followed by lines
 * that carry on from where the last piece ended. After restarts, that is so only by chance. */
static bool takes_turns(const Piece *before, const Piece *after) {
    if (before->numbering.first != NO_SEQUENCE && after->numbering.first != NO_SEQUENCE)
        return after->numbering.first > 0 && after->numbering.first <= before->numbering.last &&
               (after->numbering.first > before->numbering.first ||
                after->numbering.last > before->numbering.last);
    return after->run.first_ns < before->run.last_ns &&
           after->run.first_ns > before->run.first_ns && after->run.last_ns > before->run.last_ns;
}

/* One process can't begin a pause while it is in another. */
static bool has_simultaneous_pauses(const Piece *piece) {
    const JvmRun *run = &piece->run;
    if (run->clock == LOG_CLOCK_NONE || run->timeline_unknown || piece->is_unordered ||
        piece->numbering.first != NO_SEQUENCE)
        return false;
    guint signs = 0;
    for (guint i = 1; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        signs += pause->start_ns + OVERLAP_NS < pause[-1].end_ns;
    }
    return signs >= LEAST_SIGNS && signs >= run->pauses->len / 10;
}

const char *mixture_find(const GPtrArray *pieces) {
    guint steps = 0, turns = 0, reused = 0;
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = pieces->pdata[i], *before = i ? pieces->pdata[i - 1] : NULL;
        reused += piece->reused_numbers;
        if (has_simultaneous_pauses(piece))
            return "many of its pauses begin before the last has ended";
        if (!before || piece->starts_jvm || piece->starts_late ||
            before->run.format != piece->run.format || overlap_exists(before, piece))
            continue;
        steps++;
        turns += takes_turns(before, piece);
    }
    if (turns >= LEAST_SIGNS && 4 * turns >= 3 * steps)
        return "its times keep going back and forth";
    return reused + 1 >= LEAST_SIGNS ? "different collections have the same number" : NULL;
}
