#include "results/import/unwrap/prefix.h"

#include "results/import/parsing/scan.h"
#include "results/import/unwrap/envelope.h"

#define ESCAPE '\033'

size_t prefix_drop_colours(char *line, size_t length) {
    char *out = memchr(line, ESCAPE, length);
    if (!out)
        return length;
    for (const char *in = out; *in;) {
        if (*in == ESCAPE && in[1] == '[') {
            in += 2 + strspn(in + 2, G_CSET_DIGITS ";?");
            in += *in != '\0';
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
    return (size_t)(out - line);
}

static const char *end_of_name(const char *at) {
    while (g_ascii_isalnum(*at) || *at == '-' || *at == '_' || *at == '.' || *at == '/')
        at++;
    return at;
}

static void add_name(GString *origin, const char *start, const char *end) {
    if (origin->len)
        g_string_append_c(origin, ' ');
    g_string_append_len(origin, start, end - start);
}

/* Reads "web-1  | " of Docker Compose, or "[pod/web-1/app] " of kubectl. */
static const char *skip_container(const char *line, GString *origin) {
    bool is_pod = starts_with(line, "[pod/");
    const char *name = line + is_pod, *end = end_of_name(name), *bar = skip_spaces(end);
    if (end == name || (is_pod ? *end != ']' : bar == end || *bar != '|'))
        return line;
    add_name(origin, name, end);
    const char *rest = (is_pod ? end : bar) + 1;
    return rest + (*rest == ' ');
}

/* Reads "2026-01-05T10:00:00.1Z " or "Jan  5 10:00:00 ". HotSpot's own dates end with a colon. */
static const char *skip_date(const char *line) {
    const size_t syslog_length = strlen("Jan  5 10:00:00");
    const char *at = line;
    gint64 date_ns;
    if (is_digit(*at))
        return scan_iso_date(&at, &date_ns) && *at == ' ' ? at + 1 : line;
    if (!g_ascii_isupper(*at) || strnlen(at, syslog_length) < syslog_length || at[3] != ' ' ||
        at[6] != ' ' || at[9] != ':' || at[12] != ':')
        return line;
    at += syslog_length;
    at += *at == '.' ? 1 + strspn(at + 1, G_CSET_DIGITS) : 0;
    return *at == ' ' ? at + 1 : line;
}

/* Reads what follows a date: "stdout F " of a container runtime, or "HOST PROGRAM[PID]: ". */
static const char *skip_sender(const char *text, GString *origin) {
    const char *at = text;
    if ((scan_text(&at, "stdout ") || scan_text(&at, "stderr ")) && (*at == 'F' || *at == 'P'))
        return at + 1 + (at[1] == ' ');
    const char *host_end = end_of_name(text);
    if (host_end == text || *host_end != ' ' || (at = end_of_name(host_end + 1)) == host_end + 1)
        return text;
    gint64 pid;
    bool has_pid = scan_text(&at, "[") && scan_integer(&at, &pid) && scan_text(&at, "]");
    if (*at != ':' || (!has_pid && is_digit(at[-1])))
        return text;
    add_name(origin, text, at);
    return at + 1 + (at[1] == ' ');
}

char *prefix_skip(char *line, GString *origin) {
    if (*line == ' ' || *line == '<' || (*line == '[' && line[1] != 'p'))
        return line;
    const char *after_name = skip_container(line, origin), *text = skip_date(after_name);
    if (text != after_name)
        text = skip_sender(text, origin);
    return line + (text - line);
}
