#include "harness/base/ini.h"

#include <string.h>

#include "results/base/values.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

static const struct {
    const char *open, *close;
} quotes[] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};

static void entry_free(gpointer data) {
    IniEntry *entry = data;
    g_free(entry->key);
    g_free(entry->value);
    g_free(entry->raw);
    g_free(entry);
}

/* Copies the quoted text at the start of `text` and returns what follows; or NULL if none. */
static const char *take_quoted(const char *text, GString *value) {
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        if (strncmp(text, quotes[i].open, strlen(quotes[i].open)) != 0)
            continue;
        const char *inside = text + strlen(quotes[i].open);
        const char *end = strstr(inside, quotes[i].close);
        if (!end)
            return NULL;
        g_string_append_len(value, inside, end - inside);
        return end + strlen(quotes[i].close);
    }
    return NULL;
}

/* Drops a trailing comment, and the quotes round the value or round the items of a list. */
static char *read_value(const char *text) {
    GString *value = g_string_new(NULL);
    bool item_starts = true, after_space = false;
    while (*text && !(after_space && (*text == '#' || *text == ';'))) {
        const char *rest = item_starts ? take_quoted(text, value) : NULL;
        after_space = rest || g_ascii_isspace(*text);
        item_starts = !rest && (*text == ',' || (item_starts && after_space));
        if (!rest)
            g_string_append_c(value, *text);
        text = rest ? rest : text + 1;
    }
    return g_strstrip(g_string_free(value, FALSE));
}

static bool is_blank(const char *text) {
    text += strspn(text, " \t");
    return !*text || *text == '#' || *text == ';';
}

static bool read_header(const char *line, IniEntry *entry, GError **error) {
    const char *end = strchr(line, ']');
    if (!end || !is_blank(end + 1))
        return value_error(error, "\"%.80s\" is not a section header (write [name])", line);
    entry->value = g_strstrip(g_strndup(line + 1, (gsize)(end - line - 1)));
    return *entry->value || value_error(error, "the section has no name (write [name])");
}

/* key = value, key: value, or a key alone. */
static bool read_key(const char *line, IniEntry *entry, GError **error) {
    size_t length = strcspn(line, "=:#; \t");
    const char *rest = line + length + strspn(line + length, " \t");
    bool has_value = *rest == '=' || *rest == ':';
    if (length == 0 || (!has_value && !is_blank(rest)))
        return value_error(error, "\"%.80s\" is not key = value (a comment starts with #)", line);
    entry->key = g_strndup(line, length);
    entry->value = has_value ? read_value(rest + 1) : NULL;
    entry->raw = g_strstrip(g_strdup(has_value ? rest + 1 : ""));
    return true;
}

/* A collector's options come after a colon, so only an earlier = makes it a key. */
static bool starts_entry(const char *line) {
    size_t length = strcspn(line, "=:,[");
    return line[length] == '=' || line[length] == '[' ||
           (line[length] == ':' && line[length + 1] == ' ');
}

static GStrv split_lines(const char *text) {
    g_autoptr(GString) plain = g_string_new(NULL);
    while (*text) {
        if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
            text += strlen(BYTE_ORDER_MARK);
        } else if (strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
            g_string_append_c(plain, ' ');
            text += strlen(NO_BREAK_SPACE);
        } else {
            text += text[0] == '\r' && text[1] == '\n';
            g_string_append_c(plain, *text++);
        }
    }
    return g_strsplit_set(plain->str, "\r\n", -1);
}

/* A value that is empty or ends in a comma goes on, as a list, in the indented lines below it.
 * Returns the last line used. */
static guint read_continuation(IniEntry *entry, GStrv lines, guint last) {
    if (*entry->value && !g_str_has_suffix(entry->value, ","))
        return last;
    GString *list = g_string_new(entry->value);
    for (guint next = last + 1; lines[next]; next++) {
        if (is_blank(lines[next]))
            continue;
        if (!g_ascii_isspace(*lines[next]) || starts_entry(lines[next]))
            break;
        g_autofree char *more = read_value(lines[next]);
        if (list->len > 0 && list->str[list->len - 1] != ',')
            g_string_append_c(list, ',');
        g_string_append(list, more);
        last = next;
    }
    g_free(entry->value);
    entry->value = g_string_free(list, FALSE);
    return last;
}

GPtrArray *ini_parse(const char *name, const char *text, GError **error) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    g_auto(GStrv) lines = split_lines(text);
    for (guint i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        if (is_blank(line))
            continue;
        IniEntry *entry = g_new0(IniEntry, 1);
        g_ptr_array_add(entries, entry);
        entry->line = i + 1;
        if (!(*line == '[' ? read_header : read_key)(line, entry, error)) {
            g_prefix_error(error, "%s: line %u: ", name, entry->line);
            return NULL;
        }
        if (entry->key && entry->value)
            i = read_continuation(entry, lines, i);
    }
    return g_steal_pointer(&entries);
}
