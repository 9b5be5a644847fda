/* These scanners read what all log formats share. Each takes a cursor into a line that ends with
 * NUL, and moves it only on success. None depends on the locale. */
#pragma once

#include "results/import/parsing/jvm_run.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define NS_PER_MS ((gint64)1000000)
#define NS_PER_S ((gint64)1000000000)
#define KIB 1024.0
#define MIB (KIB * KIB)

#define NO_OCCUPANCY ((Occupancy){NAN, NAN, NAN})
#define NO_GENERATIONS ((Generations){NO_OCCUPANCY, NO_OCCUPANCY})

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* This is inline, since most comparisons end at the first character. */
static inline bool scan_text(const char **cursor, const char *text) {
    const char *at = *cursor;
    for (; *text; text++, at++)
        if (*at != *text)
            return false;
    *cursor = at;
    return true;
}

static inline bool starts_with(const char *at, const char *text) {
    return scan_text(&at, text);
}

static inline const char *skip_spaces(const char *at) {
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static inline const char *back_over_digits(const char *line, const char *at) {
    while (at > line && is_digit(at[-1]))
        at--;
    return at;
}

/* Returns what follows the first `text` in `line`, or NULL. */
static inline const char *find_after(const char *line, const char *text) {
    const char *found = strstr(line, text);
    return found ? found + strlen(text) : NULL;
}

/* Reads a whole number of up to 18 digits. */
static inline bool scan_integer(const char **cursor, gint64 *value) {
    const char *at = *cursor;
    guint64 sum = 0;
    for (; is_digit(*at); at++)
        sum = sum * 10 + (guint64)(*at - '0');
    if (at == *cursor || at - *cursor > 18)
        return false;
    *value = (gint64)sum;
    *cursor = at;
    return true;
}

/* Reads a number with a decimal point or comma, and multiplies it by `unit`, a power of ten. The
 * result is exact, and at most SCAN_TIME_MAX_NS. */
bool scan_decimal(const char **cursor, gint64 unit, gint64 *value);

/* This is 73 years, so that sums and differences of a few times can't overflow. */
#define SCAN_TIME_MAX_NS (G_MAXINT64 / 4)

/* Reads "512K", "1.5G", "0,0B", "64KB" or "12 K". */
bool scan_size(const char **cursor, double *bytes);

/* Reads "BEFORE->AFTER(COMMITTED)". Either size may be followed by a size or a percentage in
 * parentheses, or by nothing. */
bool scan_transition(const char **cursor, Occupancy *sizes);

/* Reads "2024-05-06T07:08:09", with an optional fraction and zone. */
bool scan_iso_date(const char **cursor, gint64 *date_ns);

/* Returns the zone of the first such date in a line, in seconds east of UTC, or 0. */
int scan_zone_in(const char *line);

/* Reads "May 06 07:08:09 2024", with an optional weekday before it. */
bool scan_ctime_date(const char **cursor, gint64 *date_ns);

/* A table of Naming maps the start of a text to a name. It ends with a NULL prefix. */
typedef struct {
    const char *prefix;
    const char *name;
} Naming;

/* Returns the name of the first row that matches, or else that of the last row. */
static inline const char *name_by_prefix(const Naming *table, const char *text) {
    while (table->prefix && !starts_with(text, table->prefix))
        table++;
    return table->name;
}
