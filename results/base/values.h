/* The values that users type, in flags and in suite files. Parsers ignore surrounding space and
 * letter case. Their errors are in G_OPTION_ERROR and say what is wrong and what would work; the
 * caller prefixes where (g_prefix_error). */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Sizes and counts stay exact in JSON readers that use doubles. */
#define VALUE_MAX (UINT64_C(1) << 53)
#define VALUE_MAX_THREADS 1024

/* Sets a usage error and returns false. */
bool value_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets `unknown WHAT "NAME"`, with the nearest of the NULL-terminated `known`, or all of them where
 * none is near. Returns false. */
bool value_unknown(GError **error, const char *what, const char *name, const char *const *known);

/* The member of `known` that `name` is probably a slip for, or NULL. */
const char *value_nearest(const char *name, const char *const *known);

/* Finds `text` among `known`. */
bool value_parse_choice(const char *text, const char *what, const char *const *known, guint *index,
                        GError **error);

/* yes/no, on/off, true/false, 1/0. */
bool value_parse_switch(const char *text, bool *on, GError **error);

/* Binary sizes: 64M, 64m, 64MB, 64 MiB, 0.0625G, 67108864. Rounded to whole bytes. */
bool value_parse_size(const char *text, uint64_t *bytes, GError **error);

/* Whole decimal numbers from min to max: 20000, 20_000, 20k, 2e4, 0.02M. */
bool value_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count,
                       GError **error);

/* Above zero: 90, 90s, 1.5m, 2 min, 1h, 500ms, 20us. A bare number is seconds. */
bool value_parse_duration(const char *text, double *seconds, GError **error);

/* Likewise, or zero. */
bool value_parse_moment(const char *text, double *seconds, GError **error);
/* From 0 to 1: 0.7, 70%. */
bool value_parse_share(const char *text, double *share, GError **error);
/* 0.5, 50%, 2, 2x. */
bool value_parse_factor(const char *text, double *factor, GError **error);
/* From 0 up: 5, 2.5%. */
bool value_parse_percent(const char *text, double *percent, GError **error);
/* From 50 to 100: 99, 99.9%, p99. */
bool value_parse_percentile(const char *text, double *percent, GError **error);

/* A count, or FROM:TO:STEP, which stands for first + i * step for each i below length. */
typedef struct {
    uint64_t first, step, length;
} ValueRange;
bool value_parse_range(const char *text, uint64_t min, uint64_t max, ValueRange *range,
                       GError **error);

/* 64M (min_bytes == max_bytes), 8M..1G, 3x (multiple > 0), or "default": 3x, with 64M as min_bytes.
 * For "jvm-default" the planner finds the range. */
typedef struct {
    double multiple;
    uint64_t min_bytes, max_bytes;
    bool jvm_default;
} HeapSpec;
bool value_parse_heap(const char *text, HeapSpec *heap, GError **error);
/* The one spelling that records carry as heap_spec: "64M", "8M..1G", "2.5x", "default". */
char *value_format_heap(const HeapSpec *heap);

/* Exact, in the largest unit that divides it: "64M", "1536K", "100". */
char *value_format_size(uint64_t bytes);
/* Exact to a nanosecond: "500us", "5ms", "1.5s". */
char *value_format_time(double seconds);
/* Rough, for people: "8 s", "2 min 10 s", "1 h 5 min". */
char *value_format_duration(double seconds);

/* Splits at unescaped commas and trims the items. Backslashes are kept, for value_parse_spec.
 * Empty items are dropped; a list with no item is an error (NULL). */
GStrv value_split_list(const char *text, GError **error);

/* NAME:key=value:key=value, where a backslash escapes the next character. The name and keys are in
 * lower case with `-` for `_`; values are unescaped. No key but SPEC_ENV may be repeated. */
#define SPEC_ENV "env"
typedef struct {
    char *name;
    GStrv keys, values; /* parallel, never NULL */
} ValueSpec;
ValueSpec *value_parse_spec(const char *text, GError **error);
/* The same, for naming the collector or workload of a result. There a text option may have colons
 * without backslashes, as in flags=-XX:+Flag. Only a plan knows which options are text, so this
 * guesses, but always alike for the same text. */
ValueSpec *value_read_spec(const char *text, GError **error);
/* The text as it was written, but without these options. `keys` ends with NULL. */
char *value_spec_without(const char *text, const char *const *keys);
void value_spec_free(ValueSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueSpec, value_spec_free)
/* NULL where the key was not given. */
const char *value_spec_lookup(const ValueSpec *spec, const char *key);

/* A name as we spell it: trimmed, in lower case, with `-` for `_`. */
char *value_canonical_name(const char *text);

/* Valid UTF-8 with `?` for every control character but newline and tab: safe on a terminal. */
char *value_printable(const char *text);
