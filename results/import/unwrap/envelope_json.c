#include "results/base/error.h"
#include "results/import/parsing/parser.h"
#include "results/import/unwrap/envelope.h"

#include <jansson.h>

#define JSON_SPACE " \t\n"
/* A value is first tried in this much text, so that little is read ahead. */
#define FIRST_TRY_BYTES ((size_t)4096)
#define JSON_FLAGS (JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL)

typedef struct {
    MessageVisitor *visit;
    void *data;
    GString *origin; /* from the objects around the value */
    bool stopped;
} Walk;

/* NOLINTNEXTLINE(misc-no-recursion): Jansson limits the depth. */
static void add_origins(GString *origin, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (json_is_object(value))
            add_origins(origin, value);
        else if (json_is_string(value) && envelope_field_use(key) == FIELD_ORIGIN)
            envelope_add_origin(origin, json_string_value(value));
    }
}

static const char *message_of(json_t *value) {
    /* Loki writes [nanoseconds, line]. */
    const char *time = json_string_value(json_array_get(value, 0));
    if (time && *time && !time[strspn(time, G_CSET_DIGITS)])
        return json_string_value(json_array_get(value, 1));
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member) {
        if (json_is_string(member) && envelope_field_use(key) == FIELD_MESSAGE)
            return json_string_value(member);
    }
    return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): Jansson limits the depth. */
static void walk_value(Walk *walk, json_t *value) {
    gsize outer_length = walk->origin->len;
    add_origins(walk->origin, value);
    const char *message = message_of(value), *key;
    json_t *member;
    if (message) {
        walk->stopped |= !walk->visit(walk->data, walk->origin->str, message);
    } else {
        for (size_t i = 0; i < json_array_size(value); i++)
            walk_value(walk, json_array_get(value, i));
        json_object_foreach(value, key, member) {
            walk_value(walk, member);
        }
    }
    g_string_truncate(walk->origin, outer_length);
}

bool envelope_read_json_line(const char *line, MessageVisitor *visit, void *data) {
    json_auto_t *value = json_loads(line, JSON_FLAGS, NULL);
    if (!value)
        return false;
    g_autoptr(GString) origin = g_string_new(NULL);
    walk_value(&(Walk){visit, data, origin, false}, value);
    return true;
}

bool envelope_is_json_document(const char *text) {
    const char *at = text + strspn(text, JSON_SPACE), *first = at;
    if (*at == '[')
        at += 1 + strspn(at + 1, JSON_SPACE);
    if (*at != '{' || at[1 + strspn(at + 1, JSON_SPACE)] != '"')
        return false;
    size_t line_length = strcspn(at, "\n");
    json_error_t fault;
    json_auto_t *value = json_loadb(at, line_length, JSON_FLAGS, &fault);
    return at != first || (!value && (size_t)fault.position >= line_length);
}

/* Returns the value that starts the unread text, and sets `used`. Returns NULL without an error if
 * the value is longer than one record may be, or is cut by the end of the file. */
static json_t *read_value(Lines *lines, size_t *used, GError **error) {
    json_error_t fault;
    size_t size;
    for (size_t wanted = FIRST_TRY_BYTES; wanted <= RECORD_MAX_BYTES; wanted *= 16) {
        const char *text = lines_peek(lines, wanted, &size, error);
        if (!text)
            return NULL;
        json_t *value = json_loadb(text, size, JSON_FLAGS, &fault);
        *used = (size_t)fault.position;
        if (value)
            return value;
        /* The text may also end inside a character, of at most this many bytes. */
        if (*used + 4 < size) {
            g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "the JSON is damaged: %s",
                        fault.text);
            return NULL;
        }
    }
    if (size < RECORD_MAX_BYTES)
        g_set_error_literal(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "the JSON ends early");
    return NULL;
}

/* A value that is too long to hold is entered, and the values inside it are read one by one. */
bool envelope_read_json_document(Lines *lines, MessageVisitor *visit, void *data, GError **error) {
    g_autoptr(GString) origin = g_string_new(NULL);
    g_autoptr(GError) cause = NULL;
    Walk walk = {visit, data, origin, false};
    size_t size;
    for (const char *text;
         !walk.stopped && !cause && (text = lines_peek(lines, 1, &size, &cause)) && size > 0;) {
        size_t used = strcspn(text, "[{\"");
        if (used == 0 && *text == '"') {
            json_error_t fault;
            text = lines_peek(lines, RECORD_MAX_BYTES / 2, &size, &cause);
            json_auto_t *string =
                text ? json_loadb(text, size, JSON_FLAGS | JSON_DECODE_ANY, &fault) : NULL;
            used = string ? (size_t)fault.position : 0;
            if (text && !string)
                g_set_error(&cause, RESULTS_ERROR, RESULTS_ERROR_FILE,
                            "a JSON string is damaged, or is longer than the limit: %s",
                            fault.text);
        } else if (used == 0) {
            json_auto_t *value = read_value(lines, &used, &cause);
            used = value ? used : 1;
            walk_value(&walk, value);
        }
        lines_skip(lines, used);
    }
    bool ok = !cause;
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return ok;
}
