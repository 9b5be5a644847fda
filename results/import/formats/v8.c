/* This parses the lines that V8, and so Node, prints under --trace-gc.
 *
 *   [PID:ISOLATE]  END ms: KIND USED (SIZE) -> USED (SIZE) MB, [pooled: N MB,] PAUSE [/ EXTERNAL]
 * ms
 *                  [(REMARK)]... CAUSE[; WHY THIS KIND]
 *
 * The steps of incremental marking are given only as a sum in a remark, and are not pauses here. */
#include "results/import/formats/v8.h"

#include "results/import/parsing/parser.h"

static const LogFormat FORMAT = {.name = "v8-trace-gc", .runtime = "node"};

const char *v8_read_start(const char *line, gint64 *uptime_ns) {
    gint64 pid;
    if (!scan_text(&line, "[") || !scan_integer(&line, &pid) || (*line != ':' && *line != ']'))
        return NULL;
    line += strspn(line, G_CSET_DIGITS ":abcdefxABCDEF");
    if (!scan_text(&line, "]"))
        return NULL;
    line = skip_spaces(line);
    gint64 time_ns;
    if (!scan_decimal(&line, NS_PER_MS, &time_ns) || !scan_text(&line, " ms: "))
        return NULL;
    *uptime_ns = time_ns;
    return line;
}

bool v8_read_isolate(const char *line, GString *name) {
    gint64 uptime_ns;
    if (!v8_read_start(line, &uptime_ns))
        return false;
    g_string_append_len(g_string_assign(name, "isolate "), line + 1,
                        (gssize)strcspn(line + 1, "]"));
    return true;
}

static bool scan_megabytes(const char **cursor, double *bytes) {
    const gint64 million = 1000000;
    gint64 millionths;
    if (!scan_decimal(cursor, million, &millionths))
        return false;
    *bytes = round((double)millionths * MIB / (double)million);
    return true;
}

static bool scan_space(const char **cursor, double *used_bytes, double *size_bytes) {
    return scan_megabytes(cursor, used_bytes) && scan_text(cursor, " (") &&
           scan_megabytes(cursor, size_bytes) && scan_text(cursor, ")");
}

static const char *read_cause(Builder *builder, const char *at) {
    static const char *const ENDINGS[] = {
        " GC in old space requested", " scavenge might not succeed", " promotion limit reached"};
    while (*(at = skip_spaces(at)) == '(' && strchr(at, ')'))
        at = strchr(at, ')') + 1;
    at += *at == '[';
    size_t length = strcspn(at, ";]");
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        const char *ending = memmem(at, length, ENDINGS[i], strlen(ENDINGS[i]));
        length = ending ? (size_t)(ending - at) : length;
    }
    while (length > 0 && at[length - 1] == ' ')
        length--;
    return builder_name(builder, at, length);
}

/* V8 often renames its collections, so any line with their sizes is a pause, whatever its name.
 * Returns NULL for other lines, such as those of --trace-gc-verbose. */
static const char *kind_of(const char *text) {
    size_t length = strcspn(text, G_CSET_DIGITS);
    if (memmem(text, length, "Scavenge", strlen("Scavenge")) || starts_with(text, "Minor M"))
        return "minor";
    if (memmem(text, length, "Mark-", strlen("Mark-")))
        return "full";
    return strstr(text, ") -> ") && strstr(text, ") MB, ") ? "other" : NULL;
}

static bool read_line(void *state G_GNUC_UNUSED, Builder *builder, const char *line,
                      size_t length G_GNUC_UNUSED) {
    gint64 end_ns, length_ns;
    const char *at = NULL;
    for (const char *start = line; !at && (start = strchr(start, '[')); start++)
        at = v8_read_start(start, &end_ns);
    const char *kind = at ? kind_of(at) : NULL;
    if (!kind)
        return at != NULL;
    builder_time(builder, &FORMAT, (Stamp){NO_TIME, end_ns, NO_TIME}, true);
    builder->piece->run.collector = "v8";
    Occupancy heap;
    at += strcspn(at, G_CSET_DIGITS);
    bool readable =
        scan_space(&at, &heap.before_bytes, &heap.committed_bytes) && scan_text(&at, " -> ") &&
        scan_space(&at, &heap.after_bytes, &heap.committed_bytes) && scan_text(&at, " MB, ");
    if (readable && starts_with(at, "pooled: "))
        at = find_after(at, "MB, ") ?: at;
    if (!readable || !scan_decimal(&at, NS_PER_MS, &length_ns) || !(at = find_after(at, " ms"))) {
        builder_unread(builder, &FORMAT, builder->line, "the pause's sizes or length can't be read",
                       false);
        return true;
    }
    if (piece_repeats_pause(builder->piece, end_ns - length_ns, length_ns, false))
        return true;
    piece_add_pause(builder->piece, end_ns - length_ns, length_ns, kind, read_cause(builder, at),
                    heap);
    piece_add_heap(builder->piece, end_ns, kind, heap, NULL, true);
    return true;
}

const Parser V8_PARSER = {0, read_line, NULL};
