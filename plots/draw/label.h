#pragma once

/* These functions format labels, and quote users' text so that gnuplot can't run it. */

#include "results/base/text.h"

/* Returns one line of at most `width` characters, with an ellipsis in the middle if cut. */
char *label_shorten(const char *text, guint width);
/* Returns lines of at most `width` characters, broken after commas or at spaces if possible. */
GStrv label_wrap(const char *text, guint width);
/* Reduces a text to lower-case ASCII letters, digits and single hyphens, for a file's name. */
char *label_slug(const char *text);
/* Gives "a", "a and b" or "a, b and c", and past `limit` items "a, b and 3 more". */
char *label_join(const GPtrArray *items, guint limit);

/* Gives three significant digits, with the axes' prefixes: "7.89M", "64 MiB", "312 ms". */
char *label_quantity(double value, Unit unit);
/* Formats a time since a run began: "312 ms", "41.5 s", "12 min 5 s", "3 h 20 min". */
char *label_moment(double seconds);
/* Gives "1 trial" or "2 trials". */
char *label_count(guint count, const char *noun);

/* Appends a gnuplot string literal. */
void label_append_gnuplot(GString *out, const char *text);
