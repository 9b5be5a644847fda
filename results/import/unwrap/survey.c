#include "results/import/unwrap/survey.h"

#include "results/import/formats/decorations.h"
#include "results/import/formats/go.h"
#include "results/import/formats/legacy_stamp.h"
#include "results/import/formats/v8.h"

/* A JVM takes a line's date and its uptime one after the other, and may be preempted between. */
#define BIRTH_JITTER_NS (50 * NS_PER_MS)
enum { LEAST_TURNS = 4, LEAST_TWINS = 2 };

static Stamp legacy_stamp(const char *line) {
    const char *end = line + strspn(line, G_CSET_DIGITS "-+.,:# ");
    while (*end == 'T' && is_digit(end[1]))
        end += 1 + strspn(end + 1, G_CSET_DIGITS "-+.,:# ");
    return legacy_stamp_before(line, end);
}

/* JRockit's collections start with their uptime, as in "[memory ] [YC#1] 1.200-1.300: ". */
static Stamp jrockit_stamp(const char *at) {
    Stamp stamp = NO_STAMP;
    gint64 uptime_ns;
    while (*(at = skip_spaces(at)) == '[' && strchr(at, ']'))
        at = strchr(at, ']') + 1;
    if (scan_decimal(&at, NS_PER_S, &uptime_ns) && (*at == '-' || *at == ':'))
        stamp.uptime_ns = uptime_ns;
    return stamp;
}

Stamp survey_stamp(const char *line) {
    Stamp stamp = NO_STAMP;
    Decorations decorations;
    const char *value;
    if (go_read_start(line, NULL, &stamp.uptime_ns) || v8_read_start(line, &stamp.uptime_ns))
        return stamp;
    if (is_digit(*line))
        return legacy_stamp(line);
    if (*line == '[' && (value = strstr(line, "[memory ]")))
        return jrockit_stamp(value);
    if (*line == '[' && decorations_read(line, &decorations))
        return decorations.stamp;
    if (*skip_spaces(line) == '<' && (value = find_after(line, " timestamp=\"")) &&
        !scan_iso_date(&value, &stamp.date_ns))
        scan_ctime_date(&value, &stamp.date_ns);
    return stamp;
}

bool survey_is_same_birth(gint64 first_ns, gint64 second_ns) {
    return ABS(first_ns - second_ns) <= BIRTH_JITTER_NS;
}

static gint64 time_of(Stamp stamp) {
    return stamp.date_ns != NO_TIME     ? stamp.date_ns
           : stamp.uptime_ns != NO_TIME ? stamp.uptime_ns
                                        : stamp.nanos;
}

static bool are_twins(const LogLine *first, const LogLine *second) {
    return first->length == second->length && g_str_equal(first->text, second->text) &&
           g_str_equal(first->origin, second->origin);
}

static bool has_twin(const LogLine *lines, size_t count, size_t index, size_t within) {
    for (size_t i = index - MIN(index, within); i < MIN(count, index + within + 1); i++)
        if (i != index && are_twins(&lines[i], &lines[index]))
            return true;
    return false;
}

/* Lines without a time repeat by chance, so they count only when their twin is next to them. */
static bool is_doubled(const LogLine *lines, size_t count, const gint64 *times_ns, bool by_stamps) {
    size_t judged = 0, paired = 0;
    for (size_t i = 0; i < count; i++) {
        if (by_stamps ? times_ns[i] == NO_TIME : lines[i].length == 0)
            continue;
        judged++;
        paired += has_twin(lines, count, i, by_stamps ? TWIN_WITHIN_LINES : 1);
    }
    return paired >= (size_t)2 * LEAST_TWINS && 10 * paired >= 9 * judged;
}

/* Each line is compared with the one before it from the same origin. */
static bool is_newest_first(const LogLine *lines, size_t count, const gint64 *times_ns) {
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    size_t rises = 0, falls = 0;
    for (size_t i = 0; i < count; i++) {
        if (times_ns[i] == NO_TIME)
            continue;
        const gint64 *before_ns = g_hash_table_lookup(latest, lines[i].origin);
        if (before_ns && lines[before_ns - times_ns].envelope != lines[i].envelope) {
            rises += times_ns[i] > *before_ns;
            falls += times_ns[i] < *before_ns;
        }
        g_hash_table_insert(latest, (gpointer)lines[i].origin, (gpointer)&times_ns[i]);
    }
    return falls >= 2 && falls > 3 * rises;
}

Survey survey_lines(const LogLine *lines, size_t count) {
    Survey survey = {0};
    g_autofree gint64 *times_ns = g_new(gint64, count + 1);
    gint64 birth_ns = NO_TIME, other_birth_ns = NO_TIME;
    guint returns = 0;
    for (size_t i = 0; i < count; i++) {
        Stamp stamp = survey_stamp(lines[i].text);
        times_ns[i] = time_of(stamp);
        survey.stamped += times_ns[i] != NO_TIME;
        gint64 born_ns = stamp_birth_ns(stamp);
        if (born_ns == NO_TIME || (birth_ns != NO_TIME && survey_is_same_birth(born_ns, birth_ns)))
            continue;
        /* A JVM that was preempted gives one odd start, whereas another JVM repeats its own. */
        returns += other_birth_ns != NO_TIME && ABS(born_ns - other_birth_ns) <= 2 * NS_PER_MS
                       ? 1
                       : -MIN(returns, 1);
        survey.mixes_births |= returns + 2 >= LEAST_TURNS;
        other_birth_ns = birth_ns;
        birth_ns = born_ns;
    }
    survey.is_newest_first = is_newest_first(lines, count, times_ns);
    survey.is_doubled = is_doubled(lines, count, times_ns, survey.stamped > 0);
    return survey;
}
