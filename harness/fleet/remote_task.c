#include "harness/fleet/remote_task.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/fleet/node.h"
#include "harness/plan/workers.h"
#include "results/base/error.h"

#define MESSAGE_START "gcstress: "
enum { READ_BYTES = 256 * 1024 };

RemoteTask *remote_task_new(Inbox *inbox, guint part) {
    RemoteTask *remote = g_new(RemoteTask, 1);
    *remote = (RemoteTask){.inbox = inbox,
                           .part = part,
                           .messages = g_ptr_array_new_with_free_func(g_free),
                           .unread = {g_string_new(NULL), g_string_new(NULL)}};
    return remote;
}

void remote_task_free(RemoteTask *remote) {
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        g_string_free(remote->unread[stream], TRUE);
    g_ptr_array_unref(remote->messages);
    g_free(remote->node);
    g_free(remote->size);
    g_free(remote->failure);
    g_free(remote->waits_for);
    g_free(remote->arriving);
    g_free(remote);
}

static bool take_plan(RemoteTask *remote, const json_t *event, GError **error) {
    g_free(remote->node);
    remote->node = g_strdup(member_text(event, "node"));
    g_free(remote->size);
    remote->size = g_strdup(member_text(event, "size"));
    const char *before = inbox_part_node(remote->inbox, remote->part);
    if (before && !g_str_equal(before, remote->node)) {
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE,
                    "its earlier trials ran on %s, so the rest can't run on %s", before,
                    remote->node);
        return false;
    }
    const json_t *manifest = json_object_get(event, "manifest");
    return !manifest || inbox_start(remote->inbox, manifest, error);
}

static bool take_piece(RemoteTask *remote, const json_t *event, GError **error) {
    bool is_first = g_strcmp0(remote->arriving, member_text(event, "id")) != 0;
    g_free(remote->arriving);
    remote->arriving = g_strdup(member_text(event, "id"));
    return inbox_add_piece(remote->inbox, event, is_first, error);
}

static bool take_event(RemoteTask *remote, const json_t *event, GError **error) {
    const char *kind = member_text(event, "event");
    if (g_str_equal(kind, "plan"))
        return take_plan(remote, event, error);
    if (g_str_equal(kind, "file"))
        return take_piece(remote, event, error);
    if (g_str_equal(kind, "trial")) {
        remote->trials_done++;
        remote->trials_left -= remote->trials_left > 0;
        return inbox_add_trial(remote->inbox, json_object_get(event, "record"), remote->node,
                               error);
    }
    if (g_str_equal(kind, "progress")) {
        remote->trials_left = (guint)member_count(event, "left");
        remote->left_s = json_number_value(json_object_get(event, "left_s"));
    } else if (g_str_equal(kind, "done")) {
        remote->done = true;
    } else if (g_str_equal(kind, "failed")) {
        g_free(remote->failure);
        remote->failure = g_strdup(member_text(event, "reason"));
        remote->bad_usage = json_is_true(json_object_get(event, "usage"));
    } else {
        /* The line may have been a piece of a file, so no later trial is sure to be whole. */
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "what it sent is damaged");
        return false;
    }
    return true;
}

/* Lines before the first event come from a login script, and are ignored. */
static void take_event_line(RemoteTask *remote, const char *line) {
    if (remote->broken || remote->done || (!remote->node && !g_str_has_prefix(line, EVENT_START)))
        return;
    g_autoptr(json_t) event = json_loads(line, 0, NULL);
    g_autoptr(GError) error = NULL;
    if (take_event(remote, event, &error))
        return;
    g_free(remote->failure);
    remote->failure = g_strdup(error->message);
    remote->broken = true;
}

static void take_message(RemoteTask *remote, char *line) {
    size_t start = g_str_has_prefix(line, MESSAGE_START) ? strlen(MESSAGE_START) : 0;
    if (*g_strchomp(line + start))
        g_ptr_array_add(remote->messages, g_strdup(line + start));
}

bool remote_task_read(RemoteTask *remote, Stream stream, int fd) {
    GString *unread = remote->unread[stream];
    gsize old = unread->len;
    g_string_set_size(unread, old + READ_BYTES);
    ssize_t got = read(fd, unread->str + old, READ_BYTES);
    bool goes_on = got > 0 || (got < 0 && errno == EINTR);
    g_string_truncate(unread, old + (gsize)MAX(got, 0));

    char *line = unread->str, *end = unread->str + unread->len;
    for (char *at = line + old; (at = memchr(at, '\n', (size_t)(end - at))); line = ++at) {
        *at = '\0';
        if (stream == STREAM_EVENTS)
            take_event_line(remote, line);
        else
            take_message(remote, line);
    }
    g_string_erase(unread, 0, line - unread->str);
    return goes_on;
}

void remote_task_end(RemoteTask *remote, const char *cause) {
    take_message(remote, remote->unread[STREAM_MESSAGES]->str);
    if (!remote->done && !remote->failure)
        remote->failure = g_strdup(cause);
    remote->ended = true;
    g_clear_pointer(&remote->waits_for, g_free);
}
