/* A piece is the part of a JVM run that lies unbroken in one file. The parsers fill pieces through
 * a Builder, which notices where one ends; join.c then puts them together into runs. */
#pragma once

#include "results/import/parsing/numbering.h"
#include "results/import/parsing/scan.h"

/* A Stamp holds a line's timestamps, with NO_TIME for those that it lacks. */
typedef struct {
    gint64 date_ns;
    gint64 uptime_ns;
    gint64 nanos;
} Stamp;

#define NO_STAMP ((Stamp){NO_TIME, NO_TIME, NO_TIME})

/* Timestamps are rounded to this. */
#define STAMP_STEP_NS NS_PER_MS

static inline bool stamp_has_time(Stamp stamp) {
    return stamp.uptime_ns != NO_TIME || stamp.date_ns != NO_TIME || stamp.nanos != NO_TIME;
}

/* Returns when the JVM started, if the stamp has both a date and an uptime; or NO_TIME. */
static inline gint64 stamp_birth_ns(Stamp stamp) {
    bool both = stamp.date_ns != NO_TIME && stamp.uptime_ns != NO_TIME;
    return both ? stamp.date_ns - stamp.uptime_ns : NO_TIME;
}

struct Piece {
    JvmRun run; /* first, so that a piece can be handed out as its run */
    guint order;
    bool starts_jvm;  /* the JVM's start-up lines were seen */
    bool starts_late; /* it is known that collections came before it */
    /* The JVM's start (date minus uptime) is kept for both ends of the piece, as clocks drift. */
    gint64 first_birth_ns, last_birth_ns;
    gint64 last_pause_ns; /* the timestamp of the latest pause */
    gint64 date_shift_ns; /* makes up for a wall clock that was set back */
    Numbering numbering;
    bool is_unordered; /* its pauses are not logged in order */
    /* A unified log can rotate between any two lines, so a pause may span two pieces. */
    UnreadLine open_pause; /* begun and not ended; line 0 if there is none */
    gint64 open_sequence;  /* that pause's GC number */
    gint64 first_pause_sequence, last_pause_sequence;
    guint pauses_at_last_stop;
    guint after_repeated; /* the index after the pause that was just read again, or 0 */
    guint reused_numbers; /* collections under a number that an earlier one had */

    void *state; /* the format's own, which starts zeroed */
    GHashTable *thread_numbers;
};

enum { NAMES_CACHED = 16 };

typedef struct {
    GPtrArray *pieces;
    Piece *piece;     /* the one being filled, or NULL */
    const char *file; /* interned */
    guint64 line;
    const char *text;    /* of that line */
    const char *refusal; /* which limit the file exceeded, or NULL */
    const char *names[NAMES_CACHED];
} Builder;

void piece_free(Piece *piece);
gint32 piece_thread(Piece *piece, const char *name, size_t length);
void piece_add_unread(Piece *piece, UnreadLine unread);

/* Adds a pause of all threads. */
void piece_add_pause(Piece *piece, gint64 start_ns, gint64 length_ns, const char *kind,
                     const char *cause, Occupancy heap);
/* Returns whether this is one of the last pauses again, and counts it if so. Two fetches in one
 * file may share too little for the time to go back. Two real pauses can have the same times only
 * if they and all between them fit into one step of the timestamps. */
bool piece_repeats_pause(Piece *piece, gint64 start_ns, gint64 length_ns, bool has_old_number);
/* Returns whether a pause with this stamp would be out of order. */
bool piece_goes_back(const Piece *piece, Stamp stamp);
/* Each of these two describes the last pause, and does nothing if there is none. */
void piece_add_cpu(Piece *piece, CpuTime cpu);
void piece_add_failure(Piece *piece, const char *name);
/* These are the kinds of stall. timeline_settle() drops a relocation stall or makes it a STALL. */
extern const char STALL[], RELOCATION_STALL[];
void piece_add_stall(Piece *piece, gint64 start_ns, gint64 length_ns, gint32 thread,
                     const char *kind);
/* Does nothing where there is neither a size nor the end of a cycle. `generations` may be NULL. */
void piece_add_heap(Piece *piece, gint64 time_ns, const char *kind, Occupancy heap,
                    const Generations *generations, bool ends_cycle);

/* Removes the full collection just before pause `index`, which was part of that pause. */
void piece_absorb_full(Piece *piece, guint index, guint heap_index);

/* Interns the name of a cause or an operation. Returns NULL for a text that is no plain name, so
 * that what is returned is safe as a cell of CSV. */
const char *builder_name(Builder *builder, const char *text, size_t length);

/* Returns the piece being filled, or a new one if there is none in this format. */
Piece *builder_piece(Builder *builder, const LogFormat *format);
Piece *builder_new_piece(Builder *builder, const LogFormat *format);

/* Call this for a JVM's start-up line. It starts a new piece, unless this has only such lines. */
Piece *builder_start_jvm(Builder *builder, const LogFormat *format);

/* Returns the stamp's time in the piece's clock, or the latest time if it has none. Starts a new
 * piece if the stamp shows another JVM. Pauses are logged in order, so with `of_pause` a step back
 * of more than PAUSE_DISORDER_NS is enough to show one. */
gint64 builder_time(Builder *builder, const LogFormat *format, Stamp stamp, bool of_pause);

/* Reports an unreadable line. With `at_edge`, the file's start or end cut the pause, so the
 * timeline has no hole. */
void builder_unread(Builder *builder, const LogFormat *format, guint64 line, const char *problem,
                    bool at_edge);

/* The first is a reason for `timeline_unknown`, and the second is an UnreadLine's problem. */
extern const char UNREAD_PAUSES[], NEVER_ENDS[];
