#include "results/base/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define JVM_DEFAULT_HEAP "jvm-default"

bool value_error(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
    va_end(arguments);
    return false;
}

/* Names */

/* Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a) + 1, columns = strlen(b) + 1;
    g_autofree size_t *cost = g_new(size_t, rows * columns);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++) {
            size_t *cell = &cost[i * columns + j];
            if (i == 0 || j == 0) {
                *cell = i + j;
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            *cell = MIN(*(cell - columns - 1) + differ, MIN(*(cell - 1), *(cell - columns)) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                *cell = MIN(*cell, *(cell - 2 * columns - 2) + 1);
        }
    }
    return cost[rows * columns - 1];
}

const char *value_nearest(const char *name, const char *const *known) {
    enum { LONGEST_SLIP = 64, SHORTEST_PREFIX = 3 };
    size_t length = strlen(name + strspn(name, "-"));
    if (strlen(name) > LONGEST_SLIP)
        return NULL;
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; *known; known++) {
        size_t distance = edit_distance(name, *known);
        bool extends = g_str_has_prefix(*known, name) || g_str_has_prefix(name, *known);
        bool near = distance <= 1 + length / 4 || (extends && length >= SHORTEST_PREFIX);
        if (near && distance < least) {
            nearest = *known;
            least = distance;
        }
    }
    return nearest;
}

bool value_unknown(GError **error, const char *what, const char *name, const char *const *known) {
    const char *nearest = value_nearest(name, known);
    if (nearest)
        return value_error(error, "unknown %s \"%s\" (did you mean %s?)", what, name, nearest);
    if (!*known)
        return value_error(error, "unknown %s \"%s\" (there are none)", what, name);
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    return value_error(error, "unknown %s \"%.80s\" (choose from %s)", what, name, all);
}

char *value_canonical_name(const char *text) {
    return g_strdelimit(g_strstrip(g_ascii_strdown(text, -1)), "_", '-');
}

bool value_parse_choice(const char *text, const char *what, const char *const *known, guint *index,
                        GError **error) {
    g_autofree char *name = value_canonical_name(text);
    for (*index = 0; known[*index]; ++*index) {
        g_autofree char *candidate = value_canonical_name(known[*index]);
        if (g_str_equal(name, candidate))
            return true;
    }
    return value_unknown(error, what, text, known);
}

bool value_parse_switch(const char *text, bool *on, GError **error) {
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1", NULL};
    guint index = 0;
    if (!value_parse_choice(text, "value", words, &index, NULL))
        return value_error(error, "\"%s\" is neither on nor off", text);
    *on = index % 2 == 1;
    return true;
}

char *value_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(printable,
                                g_unichar_iscntrl(c) && c != '\n' && c != '\t' ? '?' : c);
    }
    return g_string_free(printable, FALSE);
}

/* Numbers */

typedef struct {
    const char *spellings; /* between bars */
    long double factor;
} Unit;

static const Unit size_units[] = {
    {"||b|byte|bytes|", 1},     {"|k|kb|ki|kib|", 0x1p10L}, {"|m|mb|mi|mib|", 0x1p20L},
    {"|g|gb|gi|gib|", 0x1p30L}, {"|t|tb|ti|tib|", 0x1p40L}, {NULL, 0},
};
static const Unit count_units[] = {
    {"||", 1}, {"|k|", 1e3L}, {"|m|", 1e6L}, {"|g|", 1e9L}, {NULL, 0}};
static const Unit time_units[] = {
    {"||s|sec|secs|second|seconds|", 1},
    {"|ms|", 1e-3L},
    {"|us|µs|μs|", 1e-6L},
    {"|ns|", 1e-9L},
    {"|m|min|mins|minute|minutes|", 60},
    {"|h|hr|hour|hours|", 3600},
    {NULL, 0},
};
static const Unit share_units[] = {{"||", 1}, {"|%|", 0.01L}, {NULL, 0}};
static const Unit percent_units[] = {{"||%|th|", 1}, {NULL, 0}};
static const Unit multiple_units[] = {{"|x|×|", 1}, {NULL, 0}};

/* An unsigned decimal number and one of the units. A long double holds any 64-bit integer. */
static bool parse_quantity(const char *text, const Unit *units, long double *quantity) {
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("^\\s*\\+?((?:\\d+(?:_\\d+)*(?:\\.\\d+)?|\\.\\d+)(?:e[-+]?\\d+)?)"
                              "\\s*([^\\s|]*)\\s*$",
                              G_REGEX_RAW, 0, NULL);
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, lower, 0, &match))
        return false;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    g_autofree char *suffix = g_match_info_fetch(match, 2);
    g_autoptr(GString) number = g_string_new(digits);
    g_string_replace(number, "_", "", 0);
    g_autofree char *spelling = g_strconcat("|", suffix, "|", NULL);
    for (; units->spellings; units++) {
        if (strstr(units->spellings, spelling)) {
            *quantity = strtold(number->str, NULL) * units->factor;
            return true;
        }
    }
    return false;
}

static bool parse_size(const char *text, const char *examples, uint64_t *bytes, GError **error) {
    long double quantity = 0;
    if (!parse_quantity(text, size_units, &quantity))
        return value_error(error, "\"%s\" is not a size (try %s)", text, examples);
    if (quantity > VALUE_MAX)
        return value_error(error, "\"%s\" is too large (the most is 8192T)", text);
    *bytes = (uint64_t)roundl(quantity);
    return true;
}

bool value_parse_size(const char *text, uint64_t *bytes, GError **error) {
    return parse_size(text, "512K, 64M or 1.5G", bytes, error);
}

bool value_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count,
                       GError **error) {
    const long double rounding_slack = 1e-9L; /* 0.07k is 70, though 0.07 has no exact form */
    long double quantity = 0;
    if (!parse_quantity(text, count_units, &quantity) ||
        fabsl(quantity - roundl(quantity)) > rounding_slack)
        return value_error(error, "\"%s\" is not a whole number of %" PRIu64 " or more", text, min);
    quantity = roundl(quantity);
    if (quantity < min)
        return value_error(error, "\"%s\" is too small (the least is %" PRIu64 ")", text, min);
    if (quantity > max)
        return value_error(error, "\"%s\" is too large (the limit is %" PRIu64 ")", text, max);
    *count = (uint64_t)quantity;
    return true;
}

bool value_parse_duration(const char *text, double *seconds, GError **error) {
    const long double year_s = 365 * 24 * 3600;
    long double quantity = 0;
    if (!parse_quantity(text, time_units, &quantity) || (double)quantity <= 0)
        return value_error(error, "\"%s\" is not a time above zero (try 500ms, 90s or 10m)", text);
    if (quantity > year_s)
        return value_error(error, "\"%s\" is too long (the limit is a year)", text);
    *seconds = (double)quantity;
    return true;
}

bool value_parse_moment(const char *text, double *seconds, GError **error) {
    long double quantity = 1;
    *seconds = 0;
    return (parse_quantity(text, time_units, &quantity) && quantity == 0) ||
           value_parse_duration(text, seconds, error);
}

bool value_parse_share(const char *text, double *share, GError **error) {
    long double quantity = 0;
    if (!parse_quantity(text, share_units, &quantity) || (double)quantity > 1)
        return value_error(error, "\"%s\" is not a share from 0 to 1 (try 0.7 or 70%%)", text);
    *share = (double)quantity;
    return true;
}

bool value_parse_factor(const char *text, double *factor, GError **error) {
    g_autofree char *number = g_strstrip(g_ascii_strdown(text, -1));
    if (g_str_has_suffix(number, "x"))
        number[strlen(number) - 1] = '\0';
    long double quantity = 0;
    if (!parse_quantity(number, share_units, &quantity))
        return value_error(error, "\"%s\" is not a factor (try 0.5, 50%% or 2)", text);
    *factor = (double)quantity;
    return true;
}

bool value_parse_percent(const char *text, double *percent, GError **error) {
    *percent = g_ascii_strtod(text, NULL);
    return (g_regex_match_simple("^\\s*\\+?([0-9]+\\.?[0-9]*|\\.[0-9]+)\\s*%?\\s*$", text,
                                 G_REGEX_RAW, 0) &&
            isfinite(*percent)) ||
           value_error(error, "\"%s\" is not a percentage from 0 up (try 5 or 2.5%%)", text);
}

bool value_parse_percentile(const char *text, double *percent, GError **error) {
    long double quantity = 0;
    if (!parse_quantity(text + MIN(strspn(text, "pP"), 1), percent_units, &quantity) ||
        quantity < 50 || quantity > 100)
        return value_error(error, "\"%s\" is not a percentile from 50 to 100 (try 99 or 99.9)",
                           text);
    *percent = (double)quantity;
    return true;
}

bool value_parse_range(const char *text, uint64_t min, uint64_t max, ValueRange *range,
                       GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 4);
    *range = (ValueRange){.step = 1, .length = 1};
    if (g_strv_length(parts) <= 1)
        return value_parse_count(text, min, max, &range->first, error);
    if (g_strv_length(parts) != 3)
        return value_error(error, "\"%s\" is not FROM:TO:STEP (try 1000:5000:1000)", text);
    uint64_t last = 0;
    if (!value_parse_count(parts[0], min, max, &range->first, error) ||
        !value_parse_count(parts[1], min, max, &last, error) ||
        !value_parse_count(parts[2], 1, VALUE_MAX, &range->step, error)) {
        g_prefix_error(error, "in FROM:TO:STEP \"%s\", ", text);
        return false;
    }
    if (last < range->first)
        return value_error(error, "\"%s\" ends before it starts (write FROM:TO:STEP)", text);
    range->length = (last - range->first) / range->step + 1;
    return true;
}

bool value_parse_heap(const char *text, HeapSpec *heap, GError **error) {
    /* 3X is a multiple, but 64X is more likely a size with a slip in its unit. */
    enum { LARGEST_MULTIPLE = 1000, LARGEST_CAPITAL_MULTIPLE = 10 };
    *heap = (HeapSpec){0};
    g_autofree char *word = value_canonical_name(text);
    if (g_str_equal(word, "default")) {
        *heap = (HeapSpec){.multiple = 3, .min_bytes = 64 << 20};
        return true;
    }
    if (g_str_equal(word, JVM_DEFAULT_HEAP)) {
        heap->jvm_default = true;
        return true;
    }
    long double multiple = 0;
    if (parse_quantity(text, multiple_units, &multiple) &&
        (multiple <= LARGEST_CAPITAL_MULTIPLE || !strchr(text, 'X'))) {
        heap->multiple = (double)multiple;
        if (heap->multiple <= 0 || heap->multiple > LARGEST_MULTIPLE)
            return value_error(error, "\"%s\" is not a multiple above 0 and up to %dx (try 3x)",
                               text, LARGEST_MULTIPLE);
        return true;
    }
    const char *dots = strstr(text, "..");
    g_autofree char *first = dots ? g_strndup(text, (gsize)(dots - text)) : g_strdup(text);
    const char *examples = dots ? "8M..1G" : "64M or 3x";
    if (!parse_size(first, examples, &heap->min_bytes, error) ||
        !parse_size(dots ? dots + 2 : text, examples, &heap->max_bytes, error))
        return false;
    if (heap->min_bytes < 1024)
        return value_error(error, "\"%s\" is under 1K: is a unit missing? (try %s)", text,
                           examples);
    if (heap->max_bytes < heap->min_bytes)
        return value_error(error, "\"%s\" ends below its start (try 8M..1G)", text);
    return true;
}

char *value_format_size(uint64_t bytes) {
    static const char *const suffixes[] = {"", "K", "M", "G", "T"};
    size_t unit = 0;
    for (; bytes > 0 && bytes % 1024 == 0 && unit + 1 < G_N_ELEMENTS(suffixes); unit++)
        bytes /= 1024;
    return g_strdup_printf("%" PRIu64 "%s", bytes, suffixes[unit]);
}

char *value_format_heap(const HeapSpec *heap) {
    if (heap->jvm_default)
        return g_strdup(JVM_DEFAULT_HEAP);
    if (heap->multiple > 0 && heap->min_bytes > 0)
        return g_strdup("default");
    if (heap->multiple > 0)
        return g_strdup_printf("%.10gx", heap->multiple);
    if (heap->min_bytes == heap->max_bytes)
        return value_format_size(heap->max_bytes);
    g_autofree char *min = value_format_size(heap->min_bytes);
    g_autofree char *max = value_format_size(heap->max_bytes);
    return g_strconcat(min, "..", max, NULL);
}

char *value_format_time(double seconds) {
    double ns = round(seconds * 1e9);
    return ns >= 1e9   ? g_strdup_printf("%.15gs", ns / 1e9)
           : ns >= 1e6 ? g_strdup_printf("%.15gms", ns / 1e6)
                       : g_strdup_printf("%.15gus", ns / 1e3);
}

char *value_format_duration(double seconds) {
    double whole = ceil(seconds);
    if (whole < 60)
        return g_strdup_printf("%.0f s", whole);
    if (whole < 3600)
        return g_strdup_printf("%.0f min %.0f s", floor(whole / 60), fmod(whole, 60));
    return g_strdup_printf("%.0f h %.0f min", floor(whole / 3600), floor(fmod(whole, 3600) / 60));
}

/* Lists and specs */

/* The length of the text before the first unescaped separator. */
static size_t span_until(const char *text, char separator) {
    size_t length = 0;
    while (text[length] && text[length] != separator)
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

/* The trimmed, non-empty pieces between unescaped separators. */
static GStrv split_escaped(const char *text, char separator) {
    g_autoptr(GStrvBuilder) pieces = g_strv_builder_new();
    while (*text) {
        size_t length = span_until(text, separator);
        g_autofree char *piece = g_strndup(text, length);
        if (*g_strstrip(piece))
            g_strv_builder_add(pieces, piece);
        text += text[length] ? length + 1 : length;
    }
    return g_strv_builder_end(pieces);
}

static char *unescape(const char *text) {
    GString *plain = g_string_new(NULL);
    for (; *text; text++)
        g_string_append_c(plain, *text == '\\' && text[1] ? *++text : *text);
    return g_string_free(plain, FALSE);
}

GStrv value_split_list(const char *text, GError **error) {
    g_auto(GStrv) items = split_escaped(text, ',');
    if (!items[0]) {
        value_error(error, "a value is needed");
        return NULL;
    }
    return g_steal_pointer(&items);
}

ValueSpec *value_parse_spec(const char *text, GError **error) {
    g_auto(GStrv) pieces = split_escaped(text, ':');
    if (!pieces[0]) {
        value_error(error, "\"%s\" has no name (write NAME or NAME:key=value)", text);
        return NULL;
    }
    g_autoptr(ValueSpec) spec = g_new0(ValueSpec, 1);
    spec->name = value_canonical_name(pieces[0]);
    spec->keys = g_new0(char *, g_strv_length(pieces));
    spec->values = g_new0(char *, g_strv_length(pieces));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; pieces[i + 1]; i++) {
        char *option = pieces[i + 1];
        char *equals = option + span_until(option, '=');
        if (equals == option || !*equals || !equals[1]) {
            value_error(error, "\"%s\" in \"%s\" is not key=value (write \\: for a colon)", option,
                        text);
            return NULL;
        }
        *equals = '\0';
        spec->keys[i] = value_canonical_name(option);
        spec->values[i] = unescape(g_strchug(equals + 1));
        if (!g_hash_table_add(seen, spec->keys[i]) && !g_str_equal(spec->keys[i], SPEC_ENV)) {
            value_error(error, "\"%s\" sets %s twice", text, spec->keys[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&spec);
}

ValueSpec *value_read_spec(const char *text, GError **error) {
    g_auto(GStrv) pieces = split_escaped(text, ':');
    g_autoptr(GString) escaped = g_string_new(pieces[0] ?: text);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 1; pieces[0] && pieces[i]; i++) {
        size_t length = span_until(pieces[i], '=');
        bool is_option = length > 0 && pieces[i][length] && pieces[i][length + 1] &&
                         !g_str_has_suffix(pieces[i - 1], "-XX") &&
                         (g_hash_table_add(seen, g_strndup(pieces[i], length)) ||
                          g_str_has_prefix(pieces[i], SPEC_ENV "="));
        g_string_append_printf(escaped, "%s:%s", is_option || i == 1 ? "" : "\\", pieces[i]);
    }
    return value_parse_spec(escaped->str, error);
}

char *value_spec_without(const char *text, const char *const *keys) {
    g_auto(GStrv) pieces = split_escaped(text, ':');
    GString *kept = g_string_new(pieces[0]);
    for (size_t i = 1; pieces[0] && pieces[i]; i++) {
        g_autofree char *written = g_strndup(pieces[i], span_until(pieces[i], '='));
        g_autofree char *key = value_canonical_name(written);
        if (!g_strv_contains(keys, key))
            g_string_append_printf(kept, ":%s", pieces[i]);
    }
    return g_string_free(kept, FALSE);
}

void value_spec_free(ValueSpec *spec) {
    g_free(spec->name);
    g_strfreev(spec->keys);
    g_strfreev(spec->values);
    g_free(spec);
}

const char *value_spec_lookup(const ValueSpec *spec, const char *key) {
    for (size_t i = 0; spec->keys[i]; i++)
        if (g_str_equal(spec->keys[i], key))
            return spec->values[i];
    return NULL;
}
