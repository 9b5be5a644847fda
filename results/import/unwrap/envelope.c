#include "results/import/unwrap/envelope.h"

#include <string.h>

static bool is_among(const char *name, const char *const *known) {
    for (; *known; known++)
        if (*name == **known && strcmp(name, *known) == 0)
            return true;
    return false;
}

/* Names are compared by their letters alone, and "kubernetes.pod_name" by its last part. */
FieldUse envelope_field_use(const char *name) {
    static const char *const MESSAGES[] = {"log",     "message", "msg", "textpayload", "line",
                                           "content", "body",    "raw", "logmessage",  NULL};
    static const char *const ORIGINS[] = {
        "host",          "hostname",    "pod",       "podname",       "container",  "pid",
        "containername", "containerid", "logstream", "logstreamname", "instanceid", NULL};
    char letters[sizeof "logstreamname" + 1];
    size_t length = 0;
    for (; *name; name++) {
        if (*name == '.')
            length = 0;
        else if (g_ascii_isalpha(*name) && length + 1 < sizeof letters)
            letters[length++] = (char)(*name | ('a' - 'A'));
    }
    letters[length] = '\0';
    return is_among(letters, MESSAGES)  ? FIELD_MESSAGE
           : is_among(letters, ORIGINS) ? FIELD_ORIGIN
                                        : FIELD_OTHER;
}

void envelope_add_origin(GString *origin, const char *value) {
    if (origin->len && *value)
        g_string_append_c(origin, ' ');
    g_string_append(origin, value);
}
