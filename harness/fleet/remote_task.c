#include "harness/fleet/remote_task.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/fleet/node.h"
#include "harness/plan/workers.h"
#include "results/base/error.h"

#define MESSAGE_START "gcstress: "
enum { READ_BYTES = 256 * 1024 };

Errand *errand_new(Inbox *inbox, guint part) {
    Errand *errand = g_new(Errand, 1);
    *errand = (Errand){.inbox = inbox,
                       .part = part,
                       .messages = g_ptr_array_new_with_free_func(g_free),
                       .unread = {g_string_new(NULL), g_string_new(NULL)}};
    return errand;
}

void errand_free(Errand *errand) {
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        g_string_free(errand->unread[stream], TRUE);
    g_ptr_array_unref(errand->messages);
    g_free(errand->node);
    g_free(errand->size);
    g_free(errand->failure);
    g_free(errand->waits_for);
    g_free(errand->arriving);
    g_free(errand);
}

static bool take_plan(Errand *errand, const json_t *event, GError **error) {
    g_free(errand->node);
    errand->node = g_strdup(member_text(event, "node"));
    g_free(errand->size);
    errand->size = g_strdup(member_text(event, "size"));
    const char *before = inbox_part_node(errand->inbox, errand->part);
    if (before && !g_str_equal(before, errand->node)) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "its earlier trials ran on %s, so the rest can't run on %s", before,
                    errand->node);
        return false;
    }
    const json_t *manifest = json_object_get(event, "manifest");
    return !manifest || inbox_start(errand->inbox, manifest, error);
}

static bool take_piece(Errand *errand, const json_t *event, GError **error) {
    bool is_first = g_strcmp0(errand->arriving, member_text(event, "id")) != 0;
    g_free(errand->arriving);
    errand->arriving = g_strdup(member_text(event, "id"));
    return inbox_add_piece(errand->inbox, event, is_first, error);
}

static bool take_event(Errand *errand, const json_t *event, GError **error) {
    const char *kind = member_text(event, "event");
    if (g_str_equal(kind, "plan"))
        return take_plan(errand, event, error);
    if (g_str_equal(kind, "file"))
        return take_piece(errand, event, error);
    if (g_str_equal(kind, "trial")) {
        errand->trials_done++;
        errand->trials_left -= errand->trials_left > 0;
        return inbox_add_trial(errand->inbox, json_object_get(event, "record"), errand->node,
                               error);
    }
    if (g_str_equal(kind, "progress")) {
        errand->trials_left = (guint)member_count(event, "left");
        errand->left_s = json_number_value(json_object_get(event, "left_s"));
    } else if (g_str_equal(kind, "done")) {
        errand->done = true;
    } else if (g_str_equal(kind, "failed")) {
        g_free(errand->failure);
        errand->failure = g_strdup(member_text(event, "reason"));
        errand->bad_usage = json_is_true(json_object_get(event, "usage"));
    } else {
        /* It may have been a piece of a file, so no later trial can be trusted to be whole. */
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "what it sent is damaged");
        return false;
    }
    return true;
}

/* What comes before the first event is a login script's. */
static void take_event_line(Errand *errand, const char *line) {
    if (errand->broken || errand->done || (!errand->node && !g_str_has_prefix(line, EVENT_START)))
        return;
    g_autoptr(json_t) event = json_loads(line, 0, NULL);
    g_autoptr(GError) error = NULL;
    if (take_event(errand, event, &error))
        return;
    g_free(errand->failure);
    errand->failure = g_strdup(error->message);
    errand->broken = true;
}

static void take_message(Errand *errand, char *line) {
    size_t start = g_str_has_prefix(line, MESSAGE_START) ? strlen(MESSAGE_START) : 0;
    if (*g_strchomp(line + start))
        g_ptr_array_add(errand->messages, g_strdup(line + start));
}

bool errand_read(Errand *errand, Stream stream, int fd) {
    GString *unread = errand->unread[stream];
    gsize old = unread->len;
    g_string_set_size(unread, old + READ_BYTES);
    ssize_t got = read(fd, unread->str + old, READ_BYTES);
    bool goes_on = got > 0 || (got < 0 && errno == EINTR);
    g_string_truncate(unread, old + (gsize)MAX(got, 0));

    char *line = unread->str, *end = unread->str + unread->len;
    for (char *at = line + old; (at = memchr(at, '\n', (size_t)(end - at))); line = ++at) {
        *at = '\0';
        if (stream == STREAM_EVENTS)
            take_event_line(errand, line);
        else
            take_message(errand, line);
    }
    g_string_erase(unread, 0, line - unread->str);
    return goes_on;
}

void errand_end(Errand *errand, const char *cause) {
    take_message(errand, errand->unread[STREAM_MESSAGES]->str);
    if (!errand->done && !errand->failure)
        errand->failure = g_strdup(cause);
    errand->ended = true;
    g_clear_pointer(&errand->waits_for, g_free);
}
