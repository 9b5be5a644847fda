#include "harness/runtimes/command/worker/startup.h"

#include <string.h>

/* Returns the words of a file in which each ends with a zero byte, or NULL if it can't be read. */
static GStrv read_words(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, NULL))
        return NULL;
    GPtrArray *words = g_ptr_array_new();
    for (const char *word = text; word < text + size; word += strlen(word) + 1)
        g_ptr_array_add(words, g_strdup(word));
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

static bool is_intact(char *const *environment) {
    for (; *environment; environment++)
        if (!strchr(*environment, '='))
            return false;
    return true;
}

void startup_read(Startup *self, const char *folder) {
    if (self->environment && *self->environment)
        return;
    g_autofree char *link = g_build_filename(folder, "fd", "2", NULL);
    g_autofree char *error_file = g_file_read_link(link, NULL);
    g_auto(GStrv) environment = read_words(folder, "environ");
    g_auto(GStrv) arguments = read_words(folder, "cmdline");
    /* A process that has ended, or is amid an exec, has no arguments. */
    if (!arguments || !*arguments)
        return;
    if (environment && (*environment || self->arguments) && is_intact(environment)) {
        g_strfreev(self->environment);
        self->environment = g_steal_pointer(&environment);
    }
    if (!self->arguments)
        self->arguments = g_steal_pointer(&arguments);
    if (!self->error_file)
        self->error_file = g_steal_pointer(&error_file);
}

void startup_clear(Startup *self) {
    g_strfreev(self->arguments);
    g_strfreev(self->environment);
    g_free(self->error_file);
    *self = (Startup){0};
}

const char *startup_variable(const Startup *self, const char *name) {
    return self->environment ? g_environ_getenv(self->environment, name) ?: "" : NULL;
}

bool startup_lacks(const Startup *self, const char *name, const char *value) {
    const char *seen = startup_variable(self, name);
    g_autofree char *escaped = g_regex_escape_string(value, -1);
    g_autofree char *pattern = g_strdup_printf("(^|[ ,:/])%s($|[ ,:])", escaped);
    return seen && !g_regex_match_simple(pattern, seen, G_REGEX_RAW, 0);
}
