#include "results/import/parsing/scan.h"

/* Past this a double no longer holds every whole number. */
#define SIZE_MAX_BYTES 0x1p53

static bool at_fraction(const char *at) {
    return (*at == '.' || *at == ',') && is_digit(at[1]);
}

static inline gint64 scan_fraction(const char **cursor, gint64 unit) {
    const char *at = *cursor;
    gint64 sum = 0;
    if (at_fraction(at)) {
        for (at++; is_digit(*at); at++) {
            unit = (gint64)((guint64)unit / 10);
            sum += unit * (*at - '0');
        }
    }
    *cursor = at;
    return sum;
}

bool scan_decimal(const char **cursor, gint64 unit, gint64 *value) {
    const char *at = *cursor;
    gint64 whole;
    if (!scan_integer(&at, &whole) || __builtin_mul_overflow(whole, unit, &whole) ||
        whole > SCAN_TIME_MAX_NS - unit)
        return false;
    *value = whole + scan_fraction(&at, unit);
    *cursor = at;
    return true;
}

static double size_unit(char letter) {
    switch (letter) {
    case 'B':
        return 1;
    case 'K':
        return KIB;
    case 'M':
        return KIB * KIB;
    case 'G':
        return KIB * KIB * KIB;
    case 'T':
        return KIB * KIB * KIB * KIB;
    default:
        return 0;
    }
}

bool scan_size(const char **cursor, double *bytes) {
    const char *at = *cursor;
    gint64 whole;
    if (!scan_integer(&at, &whole))
        return false;
    gint64 millionths = scan_fraction(&at, 1000000);
    at += *at == ' ';
    double unit = size_unit(*at);
    double size = (double)whole * unit;
    if (millionths)
        size += round((double)millionths * unit / 1e6);
    if (unit == 0 || size > SIZE_MAX_BYTES)
        return false;
    *bytes = size;
    *cursor = at + (unit > 1 && at[1] == 'B' ? 2 : 1);
    return true;
}

/* "(SIZE)" gives the size; "(12%)" and nothing at all give NAN. */
static double scan_capacity(const char **cursor) {
    const char *at = *cursor;
    double bytes = NAN;
    gint64 percent;
    at += *at == ' ';
    if (!scan_text(&at, "(") ||
        !(scan_size(&at, &bytes) || (scan_integer(&at, &percent) && scan_text(&at, "%"))) ||
        !scan_text(&at, ")"))
        return NAN;
    *cursor = at;
    return bytes;
}

bool scan_transition(const char **cursor, Occupancy *sizes) {
    const char *at = *cursor;
    Occupancy found;
    if (!scan_size(&at, &found.before_bytes))
        return false;
    scan_capacity(&at);
    if (!scan_text(&at, "->") || !scan_size(&at, &found.after_bytes))
        return false;
    found.committed_bytes = scan_capacity(&at);
    *sizes = found;
    *cursor = at;
    return true;
}

static bool scan_digits(const char **cursor, int count, int *value) {
    *value = 0;
    for (int i = 0; i < count; i++) {
        if (!is_digit((*cursor)[i]))
            return false;
        *value = *value * 10 + ((*cursor)[i] - '0');
    }
    *cursor += count;
    return true;
}

static bool scan_time_of_day(const char **cursor, int *seconds) {
    int hour, minute, second;
    if (!scan_digits(cursor, 2, &hour) || !scan_text(cursor, ":") ||
        !scan_digits(cursor, 2, &minute) || !scan_text(cursor, ":") ||
        !scan_digits(cursor, 2, &second))
        return false;
    *seconds = (hour * 60 + minute) * 60 + second;
    return hour < 24 && minute < 60 && second <= 60;
}

/* The date is computed here, since GDateTime would allocate for every line. */
static bool since_1970(int year, int month, int day, int seconds, gint64 *date_ns) {
    static const int DAYS_BEFORE[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    /* In these years every fourth is a leap year, and two dates add up without overflow. */
    if (year < 1970 || year > 2099 || month < 1 || month > 12 || day < 1 || day > 31)
        return false;
    int leap_days = (year - 1969) / 4 + (year % 4 == 0 && month > 2);
    gint64 days = (year - 1970) * 365 + leap_days + DAYS_BEFORE[month - 1] + day - 1;
    *date_ns = (days * 86400 + seconds) * NS_PER_S;
    return true;
}

static int scan_zone_s(const char **cursor) {
    const char *at = *cursor + 1;
    int hours, minutes;
    if (scan_text(cursor, "Z") || (**cursor != '+' && **cursor != '-') ||
        !scan_digits(&at, 2, &hours))
        return 0;
    at += *at == ':';
    if (!scan_digits(&at, 2, &minutes))
        return 0;
    int offset_s = (hours * 60 + minutes) * (**cursor == '-' ? -60 : 60);
    *cursor = at;
    return offset_s;
}

bool scan_iso_date(const char **cursor, gint64 *date_ns) {
    const char *at = *cursor;
    int year, month, day, seconds;
    if (!scan_digits(&at, 4, &year) || !scan_text(&at, "-") || !scan_digits(&at, 2, &month) ||
        !scan_text(&at, "-") || !scan_digits(&at, 2, &day) || !scan_text(&at, "T") ||
        !scan_time_of_day(&at, &seconds) || !since_1970(year, month, day, seconds, date_ns))
        return false;
    *date_ns += scan_fraction(&at, NS_PER_S);
    *date_ns -= scan_zone_s(&at) * NS_PER_S;
    *cursor = at;
    return true;
}

int scan_zone_in(const char *line) {
    int seconds;
    for (const char *at = line; (at = strchr(at, 'T'));) {
        at++;
        if (scan_time_of_day(&at, &seconds)) {
            scan_fraction(&at, NS_PER_S);
            return scan_zone_s(&at);
        }
    }
    return 0;
}

static int scan_month(const char **cursor) {
    static const char *const MONTHS[] = {"Jan ", "Feb ", "Mar ", "Apr ", "May ", "Jun ",
                                         "Jul ", "Aug ", "Sep ", "Oct ", "Nov ", "Dec "};
    for (int i = 0; i < 12; i++)
        if (scan_text(cursor, MONTHS[i]))
            return i + 1;
    return 0;
}

bool scan_ctime_date(const char **cursor, gint64 *date_ns) {
    const char *at = *cursor;
    int month = scan_month(&at);
    if (!month && strnlen(at, 4) == 4) {
        at += 4;
        month = scan_month(&at);
    }
    at = skip_spaces(at);
    gint64 day;
    int seconds, year;
    if (!scan_integer(&at, &day) || day > 31 || !scan_text(&at, " ") ||
        !scan_time_of_day(&at, &seconds) || !scan_text(&at, " ") || !scan_digits(&at, 4, &year) ||
        !since_1970(year, month, (int)day, seconds, date_ns))
        return false;
    *cursor = at;
    return true;
}
