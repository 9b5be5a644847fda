#include "harness/base/scratch.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Its input ends when the driver does. */
static const char JANITOR[] = "trap '' INT TERM HUP; group=0\n"
                              "while read -r line; do group=$line; done\n"
                              "[ \"$group\" = 0 ] || { kill -s KILL -- \"-$group\"; sleep 0.2; }\n"
                              "chmod -R u+rwX \"$1\"; rm -rf \"$1\"";

static void leave_group(gpointer unused G_GNUC_UNUSED) {
    setsid();
}

bool scratch_open(Scratch *self, GError **error) {
    g_autofree char *made = g_dir_make_tmp("gcstress-XXXXXX", error);
    if (!made)
        return false;
    self->path = g_canonicalize_filename(made, NULL);
    const char *argv[] = {"/bin/sh", "-c", JANITOR, "gcstress-janitor", self->path, NULL};
    if (g_spawn_async_with_pipes(NULL, (char **)argv, NULL,
                                 G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                                     G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                                 leave_group, NULL, &self->janitor, &self->orders, NULL, NULL,
                                 error))
        return true;
    g_rmdir(self->path);
    g_clear_pointer(&self->path, g_free);
    return false;
}

void scratch_note_group(const Scratch *self, GPid group) {
    dprintf(self->orders, "%d\n", group);
}

void scratch_close(Scratch *self) {
    if (!self->path)
        return;
    close(self->orders);
    waitpid(self->janitor, NULL, 0);
    g_clear_pointer(&self->path, g_free);
}
