#include "harness/runtimes/jvm/memory.h"

#include "platforms/probes/readings.h"

#include <glib.h>
#include <sys/stat.h>

enum { STAT_BLOCK_BYTES = 512 };

char *jvm_heap_file(const char *folder) {
    g_autofree char *path = g_strconcat(folder, "/fd", NULL);
    g_autoptr(GDir) files = g_dir_open(path, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *link = g_build_filename(path, name, NULL);
        g_autofree char *target = g_file_read_link(link, NULL);
        if (target && g_str_has_prefix(target, "/memfd:java_heap"))
            return g_steal_pointer(&link);
    }
    return NULL;
}

bool jvm_rss_bytes(const char *folder, const char *heap_file, uint64_t *bytes) {
    if (!heap_file)
        return reading_status_bytes(folder, "VmRSS", bytes);
    uint64_t anonymous = 0, of_files = 0;
    struct stat heap;
    if (!reading_status_bytes(folder, "RssAnon", &anonymous) ||
        !reading_status_bytes(folder, "RssFile", &of_files) || stat(heap_file, &heap) != 0)
        return false;
    *bytes = anonymous + of_files + (uint64_t)heap.st_blocks * STAT_BLOCK_BYTES;
    return true;
}
