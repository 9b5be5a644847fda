#include "harness/fleet/hosts.h"

#include <string.h>

#include "harness/request/suite.h"

#define WORD "[A-Za-z0-9_][A-Za-z0-9_.-]*"
#define HOST_PATTERN "^(" WORD "@)?" WORD "(:[0-9]{1,5})?\\z"
/* Pasted lists may also have quotes, byte order marks and no-break spaces between names. */
#define BETWEEN_NAMES "[\\s,;\"'\\x{2018}\\x{2019}\\x{201C}\\x{201D}\\x{FEFF}\\x{A0}]+"
#define HEADING "^(host|node|machine|server)[ _-]?(name)?s?:?$"

static gboolean same_host(gconstpointer a, gconstpointer b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

bool hosts_check(const char *name, GError **error) {
    return g_regex_match_simple(HOST_PATTERN, name, 0, 0) ||
           value_error(error,
                       "\"%.80s\" is not a host (write NAME, USER@NAME or NAME:PORT, and give "
                       "anything else a name in your ssh configuration)",
                       name);
}

static bool add_host(GPtrArray *hosts, const char *name, GError **error) {
    if (!hosts_check(name, error))
        return false;
    if (!g_ptr_array_find_with_equal_func(hosts, name, same_host, NULL))
        g_ptr_array_add(hosts, g_strdup(name));
    return hosts->len <= MAX_MACHINES ||
           value_error(error, "more than %d hosts, which is the limit", MAX_MACHINES);
}

/* Leaves in each line its words with one space between them, and counts the lines that have any. */
static guint clean_lines(GStrv lines) {
    g_autoptr(GRegex) between = g_regex_new(BETWEEN_NAMES, 0, 0, NULL);
    guint filled = 0;
    bool first = true;
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        raw[*raw == ';' ? 0 : strcspn(raw, "#")] = '\0';
        *line = g_strstrip(g_regex_replace_literal(between, raw, -1, 0, " ", 0, NULL));
        if (!**line)
            continue;
        if (first && g_regex_match_simple(HEADING, *line, G_REGEX_CASELESS, 0))
            **line = '\0';
        else
            filled++;
        first = false;
    }
    return filled;
}

/* In a file of several lines, a second word is refused: it may be a remark or another column. */
static bool add_line(GPtrArray *hosts, const char *line, bool is_alone, GError **error) {
    g_auto(GStrv) names = g_strsplit(line, " ", -1);
    if (!is_alone && g_strv_length(names) > 1)
        return value_error(error, "\"%.80s\" is not one host (write one a line; # starts a remark)",
                           line);
    for (char **name = names; *name; name++)
        if (!add_host(hosts, *name, error))
            return false;
    return true;
}

static bool add_file(GPtrArray *hosts, const char *path, GError **error) {
    g_autofree char *text = suite_read_file(path, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_regex_split_simple("\\r\\n?|\\n", text, 0, 0);
    guint filled = clean_lines(lines);
    for (guint i = 0; lines[i]; i++) {
        if (!add_line(hosts, lines[i], filled == 1, error)) {
            g_prefix_error(error, "%s: line %u: ", path, i + 1);
            return false;
        }
    }
    return filled > 0 || value_error(error, "%s names no host (write one a line)", path);
}

static bool is_file(const char *item) {
    return strchr(item, '/') || (strchr(item, '.') && g_file_test(item, G_FILE_TEST_IS_REGULAR));
}

GPtrArray *hosts_read(const Setting *setting, GError **error) {
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < setting->values->len; i++) {
        const char *item = setting_at(setting, i)->text;
        if (!(is_file(item) ? add_file : add_host)(hosts, item, error)) {
            setting_blame(setting, error);
            return NULL;
        }
    }
    return g_steal_pointer(&hosts);
}
