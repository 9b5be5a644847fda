/* A temporary folder that is removed even if the driver is killed: by a small process of its own,
 * which also ends the process group that was last named to it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *path;
    GPid janitor;
    int orders;
} Scratch;

bool scratch_open(Scratch *self, GError **error);
/* 0 once that group has ended. */
void scratch_note_group(const Scratch *self, GPid group);
/* Returns when the folder is gone. */
void scratch_close(Scratch *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_close)
