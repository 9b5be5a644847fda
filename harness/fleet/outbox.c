#include "harness/fleet/outbox.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "harness/base/process.h"
#include "harness/plan/workers.h"
#include "results/base/error.h"
#include "results/folder/files.h"

enum { PIECE_BYTES = 48 * 1024, DOUBT_MS = 500 };

/* GNU parallel ends a job whose sshd has gone, but a shared ssh connection outlives its client, so
 * the node must notice by itself that nobody reads its output. */
static gpointer watch_reader(gpointer unused G_GNUC_UNUSED) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    while (poll(&output, 1, -1) < 1)
        continue;
    kill(getpid(), SIGTERM);
    return NULL;
}

void outbox_open(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before); /* so that the new thread takes no signal */
    g_thread_unref(g_thread_new("reader", watch_reader, NULL));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    putchar('\n'); /* a login script may have left a line unended */
}

bool outbox_send(const char *event, json_t *members, GError **error) {
    g_autoptr(json_t) line = json_pack("{s:s}", "event", event);
    json_object_update_new(line, members);
    g_autofree char *text = json_dumps(line, JSON_COMPACT);
    return (puts(text) != EOF && fflush(stdout) == 0) ||
           results_fail_errno(error, "send", "the results");
}

void outbox_send_progress(const Progress *progress) {
    outbox_send("progress",
                json_pack("{s:i, s:f}", "left", (int)progress->steps_left, "left_s",
                          progress_left_s(progress)),
                NULL);
}

static bool send_file(const char *id, const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;
    const char *bytes = g_mapped_file_get_contents(file) ?: "";
    gsize length = g_mapped_file_get_length(file), sent = 0;
    do {
        gsize piece = MIN(length - sent, PIECE_BYTES);
        g_autofree char *data = g_base64_encode((const guchar *)bytes + sent, piece);
        if (!outbox_send("file", json_pack("{s:s, s:s, s:s}", "id", id, "name", name, "data", data),
                         error))
            return false;
        sent += piece;
    } while (sent < length);
    g_unlink(path);
    return true;
}

/* A machine that shuts down, or a job at its time limit, may end the worker before this process.
 * That trial is unfinished, and has not failed. */
static bool check_not_ending(const json_t *record, GError **error) {
    if (!answer_is(record, "crash") && !answer_is(record, "invalid"))
        return true;
    poll(NULL, 0, DOUBT_MS);
    if (process_is_interrupted())
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "interrupted");
    return !process_is_interrupted();
}

bool outbox_send_trial(const json_t *record, const char *dir, GError **error) {
    if (!check_not_ending(record, error))
        return false;
    const char *id = member_text(record, "id");
    g_autofree char *folder = g_build_filename(dir, TRIALS_DIR, id, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL); /* NULL for a skipped trial */
    for (const char *name; files && (name = g_dir_read_name(files));)
        if (!send_file(id, folder, name, error))
            return false;
    if (!outbox_send("trial", json_pack("{s:O}", "record", record), error))
        return false;
    fdatasync(STDOUT_FILENO); /* Slurm's output file must survive a crash of the node */
    return true;
}
