#include "platforms/probes/counter_plan.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool take(const char **text, char expected) {
    if (**text != expected)
        return false;
    ++*text;
    return true;
}

static bool take_number(const char **text, uint64_t most, uint64_t *number) {
    if (!isxdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, 16);
    *text = end;
    return errno == 0 && *number <= most;
}

static bool take_field(const char **text, char before, uint64_t most, uint64_t *number) {
    return take(text, before) && take_number(text, most, number);
}

static bool take_encoding(const char **text, unsigned kinds, counter_encoding *encoding) {
    uint64_t kind, type, excluded;
    if (!take_field(text, 'p', kinds, &kind) || !take_field(text, '.', UINT32_MAX, &type) ||
        !take_field(text, '.', UINT64_MAX, &encoding->config) ||
        !take_field(text, '.', UINT64_MAX, &encoding->config1) ||
        !take_field(text, '.', COUNTER_EXCLUDE_KERNEL, &excluded))
        return false;
    encoding->kind = (unsigned)kind;
    encoding->type = (uint32_t)type;
    encoding->excluded = (unsigned)excluded;
    return true;
}

/* Kinds must ascend, and kind 0 must be the only one, so that nothing is counted twice. */
static bool take_encodings(const char **text, unsigned kinds, counter_event *event) {
    unsigned previous = 0;
    do {
        counter_encoding encoding;
        if (!take_encoding(text, kinds, &encoding) ||
            (event->encoding_count > 0 && (previous == 0 || encoding.kind <= previous)))
            return false;
        previous = encoding.kind;
        event->encodings[event->encoding_count++] = encoding;
    } while (take(text, '@'));
    return true;
}

static bool take_event(const char **text, unsigned kinds, counter_event *event) {
    size_t length = strcspn(*text, "@,");
    if (length == 0 || length > COUNTER_MAX_NAME)
        return false;
    memcpy(event->name, *text, length);
    *text += length;
    if (!take(text, '@'))
        return false;
    if (!take(text, 'u'))
        return take_encodings(text, kinds, event);
    uint64_t field;
    if (!take_number(text, COUNTER_USAGE_FIELDS - 1, &field))
        return false;
    event->usage_field = (counter_usage_field)field;
    return true;
}

static bool take_plan(const char *text, counter_plan *plan) {
    uint64_t kinds;
    if (!take_number(&text, COUNTER_MAX_KINDS, &kinds))
        return false;
    plan->kinds = (unsigned)kinds;
    while (plan->event_count < COUNTER_MAX_EVENTS && take(&text, ','))
        if (!take_event(&text, plan->kinds, &plan->events[plan->event_count++]))
            return false;
    return *text == '\0';
}

bool counter_plan_parse(counter_plan *plan, const char *text) {
    memset(plan, 0, sizeof *plan);
    if (*text == '\0' || take_plan(text, plan))
        return true;
    memset(plan, 0, sizeof *plan);
    return false;
}
