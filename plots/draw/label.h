#pragma once

/* Text for people, and the quoting that keeps users' text from becoming anything else. */

#include "results/base/text.h"

/* One line of at most `width` characters, with an ellipsis in the middle where it is cut. */
char *label_shorten(const char *text, guint width);
/* Lines of at most `width` characters, broken after commas or at spaces where there are any. */
GStrv label_wrap(const char *text, guint width);
/* Lower-case ASCII letters, digits and single hyphens, for a file's name. */
char *label_slug(const char *text);
/* "a", "a and b", "a, b and c"; past `limit` items, "a, b and 3 more". */
char *label_join(const GPtrArray *items, guint limit);

/* Three significant digits, with the prefixes that axes use: "7.89M", "64 MiB", "312 ms". */
char *label_quantity(double value, Unit unit);
/* A time into a run: "312 ms", "41.5 s", "12 min 5 s", "3 h 20 min". */
char *label_moment(double seconds);
/* "1 trial", "2 trials". */
char *label_count(guint count, const char *noun);

/* Appends a gnuplot string literal. */
void label_append_gnuplot(GString *out, const char *text);
