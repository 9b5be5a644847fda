#include "harness/fleet/script.h"

#include <gio/gio.h>

#include "harness/fleet/node.h"

/* A leading ~/ becomes $HOME, since only the other machine knows its home folder. */
static char *quote_path(const char *path) {
    gboolean at_home = g_str_has_prefix(path, "~/");
    g_autofree char *quoted = g_shell_quote(at_home ? path + 1 : path);
    return g_strconcat(at_home ? "\"$HOME\"" : "", quoted, NULL);
}

char *script_new(const char *program, const char *other, const char *redirections) {
    g_autoptr(GBytes) body = g_resources_lookup_data("/gcstress/harness/fleet/start.sh", 0, NULL);
    g_autofree char *first = quote_path(program), *second = quote_path(other ?: "");
    return g_strdup_printf("#!/bin/sh\nset -- %s %s 'gcstress " GCSTRESS_VERSION "' " NODE_COMMAND
                           "\n{\n%s} %s\n",
                           first, second, (const char *)g_bytes_get_data(body, NULL), redirections);
}
