/* Pieces are taken in order of time. Each (the tail) continues the run that ended last before it
 * (the head) if it seems to be the same JVM: it has the same start time, a file name that differs
 * only by a rotation suffix, or in concatenated files the next collection number. File numbers are
 * circular, so they say nothing about order. */
#include "results/import/join.h"

#include "results/import/overlap.h"
#include "results/import/timeline.h"

/* Timestamps may disagree by this much between two files of one JVM. */
#define OVERLAP_NS (100 * NS_PER_MS)
#define BIRTH_TOLERANCE_NS NS_PER_S
#define FAMILY_BIRTH_TOLERANCE_NS (60 * NS_PER_S)
/* J9 numbers every XML element, so its numbers jump between two pauses. */
#define SPARSE_SEQUENCE_STEP 100
#define DENSE_SEQUENCE_STEP 2
/* Only this many of the latest runs are tried, which keeps the joining linear. */
#define RUNS_TRIED 256

char *join_family(const char *path) {
    static GRegex *endings;
    if (g_once_init_enter(&endings))
        g_once_init_leave(
            &endings,
            g_regex_new("(\\.[0-9]{1,4}|-[0-9]{8,10})?(\\.current)?(\\.gz|\\.bz2|\\.xz|\\.zst)?$",
                        G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL));
    return g_regex_replace_literal(endings, path, -1, 0, "", 0, NULL);
}

static const char *last_file(const Piece *piece) {
    return piece->run.files->pdata[piece->run.files->len - 1];
}

static bool are_rotated_files(const Piece *head, const Piece *tail) {
    /* Files that were concatenated keep the line that tells of each rotation. */
    if (last_file(head) == last_file(tail))
        return tail->starts_late;
    g_autofree char *first = join_family(last_file(head)), *second = join_family(last_file(tail));
    return g_str_equal(first, second);
}

static bool are_numbered(const Piece *head, const Piece *tail) {
    return head->numbering.last != NO_SEQUENCE && tail->numbering.first != NO_SEQUENCE;
}

/* Some numbers are not those of a collection's start, so a few may lie between two files. */
static bool numbers_adjoin(const Piece *head, const Piece *tail) {
    gint64 step = tail->numbering.first - head->numbering.last;
    return are_numbered(head, tail) && step >= -1 &&
           step <= (tail->numbering.seen ? DENSE_SEQUENCE_STEP : SPARSE_SEQUENCE_STEP);
}

/* Returns whether a file that shows only collector `vague` may be from a JVM that runs `exact`.
 * Young collections look the same whichever collector has the old generation. */
static bool may_be(const char *vague, const char *exact) {
    return !vague || (exact && (starts_with(exact, vague) ||
                                (g_str_equal(vague, "serial") && g_str_equal(exact, "cms")) ||
                                (g_str_equal(vague, "cms") && g_str_equal(exact, "parnew"))));
}

static bool may_share_writer(const JvmRun *first, const JvmRun *second) {
    return !first->writer || !second->writer || first->writer == second->writer;
}

/* A whole copy of a log under another name is taken to be meant as a run of its own. */
static bool repeats(const Piece *head, const Piece *tail) {
    if (!may_share_writer(&head->run, &tail->run) || !overlap_exists(head, tail))
        return false;
    return !overlap_is_whole(head, tail) || head->run.first_ns != tail->run.first_ns ||
           last_file(head) == last_file(tail) || are_rotated_files(head, tail);
}

static bool continues(const Piece *head, const Piece *tail) {
    const JvmRun *first = &head->run, *second = &tail->run;
    if (tail->starts_jvm || !may_share_writer(first, second) || first->format != second->format ||
        first->clock != second->clock ||
        !(may_be(first->collector, second->collector) ||
          may_be(second->collector, first->collector)) ||
        second->first_ns + OVERLAP_NS < first->last_ns || second->last_ns < first->last_ns)
        return false;
    if (are_numbered(head, tail) && tail->numbering.first + 1 < head->numbering.last)
        return false;
    bool rotated = are_rotated_files(head, tail);
    if (head->last_birth_ns != NO_TIME && tail->first_birth_ns != NO_TIME)
        return ABS(head->last_birth_ns - tail->first_birth_ns) <=
               (rotated ? FAMILY_BIRTH_TOLERANCE_NS : BIRTH_TOLERANCE_NS);
    bool next_number = numbers_adjoin(head, tail) && tail->numbering.first > 0;
    return rotated || (next_number && last_file(head) == last_file(tail));
}

static gint64 longest_quiet_ns(const JvmRun *run) {
    gint64 longest_ns = 0;
    for (guint i = 1; i < run->pauses->len; i++) {
        const Pause *pause = &g_array_index(run->pauses, Pause, i);
        longest_ns = MAX(longest_ns, pause->start_ns - pause[-1].start_ns);
    }
    return longest_ns;
}

/* Returns the N of "gc.log.N", or -1. */
static gint64 file_number(const char *path) {
    g_autofree char *family = join_family(path);
    const char *ending = path + strlen(family);
    gint64 number;
    return scan_text(&ending, ".") && scan_integer(&ending, &number) ? number : -1;
}

/* Unified logs are checked for gaps once they are whole. Without any collection numbers, a missing
 * file shows as a silence unlike any inside the files. */
static bool leaves_gap(const Piece *head, const Piece *tail) {
    if (head->numbering.seen || tail->numbering.seen || !jvm_run_has_events(&tail->run))
        return false;
    if (are_numbered(head, tail))
        return !numbers_adjoin(head, tail);
    gint64 before = file_number(last_file(head)), after = file_number(last_file(tail));
    if (before >= 0 && after >= 0 && ABS(after - before) == 1)
        return false;
    return (tail->run.first_ns - head->run.last_ns) / 2 >
           MAX(longest_quiet_ns(&head->run), longest_quiet_ns(&tail->run));
}

static void renumber_thread(Piece *head, const JvmRun *tail, gint32 *thread) {
    if (*thread != PAUSE_ALL_THREADS) {
        const char *name = tail->threads->pdata[*thread];
        *thread = piece_thread(head, name, strlen(name));
    }
}

static void append_array(GArray *head, const GArray *tail) {
    g_array_append_vals(head, tail->data, tail->len);
}

static void append_events(Piece *head, JvmRun *tail) {
    JvmRun *run = &head->run;
    for (guint i = 0; i < tail->pauses->len; i++)
        renumber_thread(head, tail, &g_array_index(tail->pauses, Pause, i).thread);
    for (guint i = 0; i < tail->pacing->len; i++)
        renumber_thread(head, tail, &g_array_index(tail->pacing, PauseSum, i).thread);
    for (guint i = 0; i < tail->heap_events->len; i++) {
        HeapEvent *event = &g_array_index(tail->heap_events, HeapEvent, i);
        event->generations += event->generations < 0 ? 0 : (gint32)run->generations->len;
    }
    for (size_t i = 0; i < SERIES_COUNT; i++)
        append_array(run->series[i], tail->series[i]);
    append_array(run->generations, tail->generations);
    run->repeated_count += tail->repeated_count;
    for (guint i = 0; i < tail->unread->len; i++)
        piece_add_unread(head, g_array_index(tail->unread, UnreadLine, i));
    run->unread_count += tail->unread_count - tail->unread->len;
}

static void add_file(JvmRun *run, const JvmRun *tail) {
    if (run->files->pdata[run->files->len - 1] != tail->files->pdata[0])
        g_ptr_array_add(run->files, tail->files->pdata[0]);
}

static void append_facts(JvmRun *run, JvmRun *tail) {
    if (may_be(run->collector, tail->collector))
        run->collector = tail->collector;
    if (!run->jvm_version)
        run->jvm_version = g_steal_pointer(&tail->jvm_version);
    run->heap_max_bytes = fmax(run->heap_max_bytes, tail->heap_max_bytes);
    run->young_max_bytes = fmax(run->young_max_bytes, tail->young_max_bytes);
    run->old_max_bytes = fmax(run->old_max_bytes, tail->old_max_bytes);
    run->stalls_unknown = run->stalls_unknown ?: tail->stalls_unknown;
    run->collected_unknown = run->collected_unknown ?: tail->collected_unknown;
    run->timeline_unknown = run->timeline_unknown ?: tail->timeline_unknown;
    run->region_bytes = fmax(run->region_bytes, tail->region_bytes);
    run->writer = run->writer ?: tail->writer;
    run->lists_only_gc_stops |= tail->lists_only_gc_stops;
    run->has_gap |= tail->has_gap;
    run->has_summed_pauses |= tail->has_summed_pauses;
    run->ends_amid_sizes = tail->ends_amid_sizes;
    run->last_ns = tail->last_ns;
    add_file(run, tail);
}

/* A pause that began in the head ends in the tail, unless the tail has no pause either. */
static void carry_open_pause(Piece *head, const Piece *tail) {
    if (tail->first_pause_sequence == NO_SEQUENCE && !tail->open_pause.line)
        return;
    gint64 ahead = tail->first_pause_sequence - head->open_sequence;
    if (head->open_pause.line && ahead != 0 && ahead != 1)
        piece_add_unread(head, head->open_pause);
    head->open_pause = tail->open_pause;
    head->open_sequence = tail->open_sequence;
}

static void append_piece(Piece *head, Piece *tail) {
    guint seam = head->run.pauses->len, heap_seam = head->run.heap_events->len;
    carry_open_pause(head, tail);
    if (head->run.format->join)
        head->run.format->join(head, tail);
    append_events(head, &tail->run);
    append_facts(&head->run, &tail->run);
    if (tail->first_pause_sequence != NO_SEQUENCE) {
        if (tail->first_pause_sequence + 1 == head->last_pause_sequence)
            piece_absorb_full(head, seam, heap_seam);
        head->last_pause_sequence = tail->last_pause_sequence;
    }
    head->order = MIN(head->order, tail->order);
    head->is_unordered |= tail->is_unordered;
    numbering_append(&head->numbering, &tail->numbering);
    if (tail->last_birth_ns != NO_TIME)
        head->last_birth_ns = tail->last_birth_ns;
    piece_free(tail);
}

static void merge_overlap(Piece *head, Piece *tail) {
    if (overlap_remove(head, tail)) {
        append_piece(head, tail);
    } else {
        add_file(&head->run, &tail->run);
        piece_free(tail);
    }
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_order(gconstpointer a, gconstpointer b) {
    return COMPARE((*(Piece *const *)a)->order, (*(Piece *const *)b)->order);
}

/* Orders pieces by time, failing that by collection number, and failing that as they were read. */
static int by_start(gconstpointer a, gconstpointer b) {
    const Piece *first = *(Piece *const *)a, *second = *(Piece *const *)b;
    return COMPARE(first->run.first_ns, second->run.first_ns)
               ?: COMPARE(second->starts_jvm, first->starts_jvm)
               ?: COMPARE(first->numbering.first, second->numbering.first)
               ?: by_order(a, b);
}

static bool is_better_head(const Piece *head, const Piece *best, const Piece *tail) {
    return !best || (COMPARE(numbers_adjoin(head, tail), numbers_adjoin(best, tail))
                         ?: COMPARE(head->run.last_ns, best->run.last_ns)) > 0;
}

void join_pieces(GPtrArray *pieces) {
    g_ptr_array_sort(pieces, by_start);
    gsize count;
    g_autofree Piece **sorted = (Piece **)g_ptr_array_steal(pieces, &count);
    for (gsize i = 0; i < count; i++) {
        Piece *best = NULL, *repeated = NULL;
        for (guint j = pieces->len; !repeated && j > 0 && pieces->len - j < RUNS_TRIED; j--) {
            Piece *head = pieces->pdata[j - 1];
            if (repeats(head, sorted[i])) {
                repeated = head;
            } else if (repeats(sorted[i], head)) {
                /* With rounded times, the later of two fetches can be sorted first. */
                pieces->pdata[j - 1] = repeated = sorted[i];
                sorted[i] = head;
            } else if (continues(head, sorted[i]) && is_better_head(head, best, sorted[i])) {
                best = head;
            }
        }
        if (repeated) {
            merge_overlap(repeated, sorted[i]);
        } else if (best) {
            best->run.has_gap |= leaves_gap(best, sorted[i]);
            append_piece(best, sorted[i]);
        } else {
            g_ptr_array_add(pieces, sorted[i]);
        }
    }
    g_ptr_array_sort(pieces, by_order);
    for (guint i = 0; i < pieces->len; i++)
        timeline_settle(pieces->pdata[i]);
}
