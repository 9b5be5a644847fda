#include "plots/draw/resource.h"

#include <gio/gio.h>

void resource_append(GString *out, const char *path) {
    g_autofree char *name = g_strconcat("/gcstress/plots/", path, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(name, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_assert(bytes);
    g_string_append_len(out, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}
