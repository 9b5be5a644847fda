#include "results/import/parsing/piece.h"

/* Threads take their timestamps before they take the log's lock, so lines can be out of order. */
#define LINE_DISORDER_NS (10 * NS_PER_S)
#define PAUSE_DISORDER_NS (2 * NS_PER_MS)
#define REPEATS_TRIED 64
#define LONGEST_NAME 64

const char UNREAD_PAUSES[] = "some of the log's pauses could not be read";
const char NEVER_ENDS[] = "the pause starts and never ends";
const char STALL[] = "stall";
const char RELOCATION_STALL[] = "relocation stall";

void piece_free(Piece *piece) {
    jvm_run_clear(&piece->run);
    numbering_clear(&piece->numbering);
    g_clear_pointer(&piece->thread_numbers, g_hash_table_unref);
    g_free(piece->state);
    g_free(piece);
}

gint32 piece_thread(Piece *piece, const char *name, size_t length) {
    if (!piece->thread_numbers)
        piece->thread_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_utf8_make_valid(name, (gssize)length);
    gpointer number;
    if (!g_hash_table_lookup_extended(piece->thread_numbers, key, NULL, &number)) {
        number = GUINT_TO_POINTER(piece->run.threads->len);
        g_hash_table_insert(piece->thread_numbers, key, number);
        g_ptr_array_add(piece->run.threads, g_steal_pointer(&key));
    }
    return GPOINTER_TO_INT(number);
}

void piece_add_unread(Piece *piece, UnreadLine unread) {
    piece->run.unread_count++;
    if (piece->run.unread->len < UNREAD_LINES_KEPT)
        g_array_append_val(piece->run.unread, unread);
}

void piece_add_pause(Piece *piece, gint64 start_ns, gint64 length_ns, const char *kind,
                     const char *cause, Occupancy heap) {
    Pause pause = {.start_ns = start_ns,
                   .end_ns = start_ns + length_ns,
                   .kind = kind,
                   .thread = PAUSE_ALL_THREADS,
                   .before_bytes = heap.before_bytes,
                   .after_bytes = heap.after_bytes,
                   .cause = cause};
    g_array_append_val(piece->run.pauses, pause);
}

static const Pause *last_pause(const Piece *piece) {
    const GArray *pauses = piece->run.pauses;
    return pauses->len ? &g_array_index(pauses, Pause, pauses->len - 1) : NULL;
}

static bool has_times(const Pause *pause, gint64 start_ns, gint64 end_ns) {
    return pause->start_ns == start_ns && pause->end_ns == end_ns;
}

/* Returns the index after the recent pause that has these times and must be this one, or 0. */
static guint find_repeated(const Piece *piece, gint64 start_ns, gint64 end_ns,
                           bool has_old_number) {
    const GArray *pauses = piece->run.pauses;
    guint awaited = piece->after_repeated;
    if (awaited > 0 && awaited < pauses->len &&
        has_times(&g_array_index(pauses, Pause, awaited), start_ns, end_ns))
        return awaited + 1;
    bool timed = piece->run.clock != LOG_CLOCK_NONE, has_moved_on = false;
    gint64 since_ns = 0;
    for (guint i = pauses->len; i > 0 && pauses->len - i < (timed ? REPEATS_TRIED : 1); i--) {
        const Pause *earlier = &g_array_index(pauses, Pause, i - 1);
        if (earlier->end_ns + PAUSE_DISORDER_NS < start_ns)
            break;
        if (earlier->stall)
            continue;
        since_ns += MIN(earlier->end_ns - earlier->start_ns, NS_PER_S);
        has_moved_on |=
            since_ns > STAMP_STEP_NS || (earlier->start_ns > start_ns && earlier->end_ns > end_ns);
        if (has_times(earlier, start_ns, end_ns) && (has_old_number || (timed && has_moved_on)))
            return i;
    }
    return 0;
}

bool piece_repeats_pause(Piece *piece, gint64 start_ns, gint64 length_ns, bool has_old_number) {
    piece->after_repeated = find_repeated(piece, start_ns, start_ns + length_ns, has_old_number);
    piece->run.repeated_count += piece->after_repeated > 0;
    return piece->after_repeated > 0;
}

void piece_add_cpu(Piece *piece, CpuTime cpu) {
    const Pause *pause = last_pause(piece);
    if (!pause)
        return;
    cpu.time_ns = pause->end_ns;
    cpu.pause_ns = pause->end_ns - pause->start_ns;
    GArray *times = piece->run.cpu_times;
    if (times->len < piece->run.pauses->len)
        g_array_append_val(times, cpu);
}

void piece_add_failure(Piece *piece, const char *name) {
    const Pause *pause = last_pause(piece);
    if (!pause)
        return;
    Failure failure = {pause->end_ns, name};
    g_array_append_val(piece->run.failures, failure);
}

void piece_add_stall(Piece *piece, gint64 start_ns, gint64 length_ns, gint32 thread,
                     const char *kind) {
    Pause stall = {start_ns, start_ns + length_ns, kind, thread, TRUE, NAN, NAN, NULL};
    g_array_append_val(piece->run.pauses, stall);
}

void piece_add_heap(Piece *piece, gint64 time_ns, const char *kind, Occupancy heap,
                    const Generations *generations, bool ends_cycle) {
    HeapEvent event = {time_ns, kind, heap, -1, ends_cycle};
    if (generations &&
        !(isnan(generations->young.after_bytes) && isnan(generations->old.after_bytes))) {
        event.generations = (gint32)piece->run.generations->len;
        g_array_append_vals(piece->run.generations, generations, 1);
    }
    if (ends_cycle || event.generations >= 0 || !isnan(heap.after_bytes))
        g_array_append_val(piece->run.heap_events, event);
}

static bool is_kind(const char *kind, const char *name) {
    return strcmp(kind, name) == 0;
}

void piece_absorb_full(Piece *piece, guint index, guint heap_index) {
    GArray *pauses = piece->run.pauses, *events = piece->run.heap_events;
    if (index == 0 || index >= pauses->len || heap_index == 0 || heap_index >= events->len)
        return;
    Pause *outer = &g_array_index(pauses, Pause, index), *inner = outer - 1;
    if (!is_kind(outer->kind, "minor") || !is_kind(inner->kind, "full") ||
        inner->end_ns - inner->start_ns > outer->end_ns - outer->start_ns)
        return;
    HeapEvent *event = &g_array_index(events, HeapEvent, heap_index);
    outer->kind = event->kind = "full";
    if (event->generations < 0)
        event->generations = event[-1].generations;
    g_array_remove_index(pauses, index - 1);
    g_array_remove_index(events, heap_index - 1);
}

const char *builder_name(Builder *builder, const char *text, size_t length) {
    char name[LONGEST_NAME + 1];
    if (length == 0 || length > LONGEST_NAME || !g_ascii_isalpha(*text))
        return NULL;
    const char **cached = &builder->names[(length + (guchar)text[length / 2]) % NAMES_CACHED];
    if (*cached && strncmp(*cached, text, length) == 0 && !(*cached)[length])
        return *cached;
    *(char *)mempcpy(name, text, length) = '\0';
    if (name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " .()_-:/")])
        return NULL;
    return *cached = g_intern_string(name);
}

Piece *builder_new_piece(Builder *builder, const LogFormat *format) {
    Piece *piece = g_new(Piece, 1);
    *piece = (Piece){.order = builder->pieces->len,
                     .first_birth_ns = NO_TIME,
                     .last_birth_ns = NO_TIME,
                     .last_pause_ns = NO_TIME,
                     .numbering = NO_NUMBERING,
                     .state = g_malloc0(format->state_size),
                     .first_pause_sequence = NO_SEQUENCE,
                     .last_pause_sequence = NO_SEQUENCE};
    jvm_run_init(&piece->run, format);
    g_ptr_array_add(piece->run.files, (gpointer)builder->file);
    g_ptr_array_add(builder->pieces, piece);
    return builder->piece = piece;
}

Piece *builder_piece(Builder *builder, const LogFormat *format) {
    Piece *piece = builder->piece;
    return piece && piece->run.format == format ? piece : builder_new_piece(builder, format);
}

Piece *builder_start_jvm(Builder *builder, const LogFormat *format) {
    Piece *piece = builder_piece(builder, format);
    if (jvm_run_has_events(&piece->run) || piece->numbering.seen)
        piece = builder_new_piece(builder, format);
    piece->starts_jvm = true;
    return piece;
}

static gint64 time_in(const Piece *piece, Stamp stamp) {
    if (piece->run.clock == LOG_CLOCK_NANOS)
        return stamp.nanos;
    if (piece->run.clock == LOG_CLOCK_DATE)
        return stamp.date_ns == NO_TIME ? NO_TIME : stamp.date_ns + piece->date_shift_ns;
    if (stamp.uptime_ns == NO_TIME && stamp.date_ns != NO_TIME && piece->last_birth_ns != NO_TIME)
        return CLAMP(stamp.date_ns - piece->last_birth_ns, piece->run.last_ns, SCAN_TIME_MAX_NS);
    return stamp.uptime_ns;
}

static bool goes_back(const Piece *piece, gint64 time_ns, bool of_pause) {
    return time_ns + LINE_DISORDER_NS < piece->run.last_ns ||
           (of_pause && time_ns + PAUSE_DISORDER_NS < piece->last_pause_ns);
}

bool piece_goes_back(const Piece *piece, Stamp stamp) {
    gint64 time_ns = time_in(piece, stamp);
    return time_ns != NO_TIME && goes_back(piece, time_ns, true);
}

/* Uptime can rise from one JVM's last line to the next JVM's first. The second JVM then shows by
 * its start time (date minus uptime), which is after that last line. */
static bool born_later(const Piece *piece, Stamp stamp) {
    gint64 born_ns = stamp_birth_ns(stamp);
    return piece->run.clock == LOG_CLOCK_UPTIME && born_ns != NO_TIME &&
           piece->last_birth_ns != NO_TIME && piece->numbering.last == NO_SEQUENCE &&
           born_ns - piece->last_birth_ns > MAX(piece->run.last_ns, NS_PER_S);
}

static void start_clock(Piece *piece, Stamp stamp, const char *line) {
    JvmRun *run = &piece->run;
    run->zone_s = stamp.date_ns == NO_TIME ? 0 : scan_zone_in(line);
    run->clock = stamp.nanos != NO_TIME       ? LOG_CLOCK_NANOS
                 : stamp.uptime_ns != NO_TIME ? LOG_CLOCK_UPTIME
                                              : LOG_CLOCK_DATE;
    run->first_ns = run->last_ns = time_in(piece, stamp);
    run->first_date_ns = stamp.date_ns;
}

/* A file that starts inside its first line's timestamps still has that line's pause. */
static void place_first_pause(JvmRun *run) {
    if (run->heap_events->len)
        g_array_index(run->heap_events, HeapEvent, 0).time_ns = run->first_ns;
    if (run->pauses->len) {
        Pause *pause = &g_array_index(run->pauses, Pause, 0);
        pause->start_ns = run->first_ns - (pause->end_ns - pause->start_ns);
        pause->end_ns = run->first_ns;
        run->timeline_unknown = "the first pause has no timestamp";
    }
}

gint64 builder_time(Builder *builder, const LogFormat *format, Stamp stamp, bool of_pause) {
    Piece *piece = builder_piece(builder, format);
    if (piece->run.clock == LOG_CLOCK_NONE && stamp_has_time(stamp)) {
        if (piece->run.pauses->len > 1 || piece->run.heap_events->len > 1)
            piece = builder_new_piece(builder, format);
        start_clock(piece, stamp, builder->text);
        place_first_pause(&piece->run);
    }
    gint64 time_ns = time_in(piece, stamp);
    if (time_ns == NO_TIME)
        return piece->run.last_ns;

    bool back = goes_back(piece, time_ns, of_pause);
    if (back && piece->run.clock == LOG_CLOCK_DATE && piece->numbering.last != NO_SEQUENCE &&
        piece->run.last_ns - time_ns + piece->date_shift_ns < SCAN_TIME_MAX_NS / 8) {
        /* The numbering went on, so this is the same JVM. */
        piece->date_shift_ns += piece->run.last_ns - time_ns;
        piece->run.timeline_unknown = "the log's clock was set back";
        time_ns = piece->run.last_ns;
    } else if (back || born_later(piece, stamp)) {
        piece = builder_new_piece(builder, format);
        start_clock(piece, stamp, builder->text);
        time_ns = piece->run.last_ns;
    }
    piece->run.last_ns = MAX(piece->run.last_ns, time_ns);
    if (of_pause)
        piece->last_pause_ns = time_ns;
    if (stamp_birth_ns(stamp) != NO_TIME)
        piece->last_birth_ns = stamp_birth_ns(stamp);
    if (piece->first_birth_ns == NO_TIME)
        piece->first_birth_ns = piece->last_birth_ns;
    return time_ns;
}

void builder_unread(Builder *builder, const LogFormat *format, guint64 line, const char *problem,
                    bool at_edge) {
    Piece *piece = builder_piece(builder, format);
    piece_add_unread(piece, (UnreadLine){builder->file, line, problem});
    if (!at_edge)
        piece->run.timeline_unknown = UNREAD_PAUSES;
}
