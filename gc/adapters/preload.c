#include "gc/adapters/preload.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* LD_PRELOAD has no way to quote a space or a colon, so such a file is named by a descriptor. */
#define LIBRARY_FD 99
#define LIBRARY_FD_PATH "/proc/self/fd/99"

const char gc_preload_not_found[] = "the library is missing, or is not a shared library for this "
                                    "machine";

static struct link_map *library_defining(void *symbol) {
    Dl_info info;
    void *map = NULL;
    return symbol && dladdr1(symbol, &info, &map, RTLD_DL_LINKMAP) ? map : NULL;
}

static struct link_map *library_serving_malloc(void) {
    return library_defining(dlsym(RTLD_DEFAULT, "malloc"));
}

void *gc_malloc_symbol(const char *name) {
    void *symbol = dlsym(RTLD_DEFAULT, name);
    return library_defining(symbol) == library_serving_malloc() ? symbol : NULL;
}

static struct link_map *library_loaded_as(const char *name) {
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map = NULL;
    return handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map : NULL;
}

static const char *name_for_loader(const char *file) {
    if (!strpbrk(file, " :"))
        return file;
    int fd = open(file, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        dup2(fd, LIBRARY_FD);
        close(fd);
    }
    return LIBRARY_FD_PATH;
}

/* The value of LD_PRELOAD for this library. Under --turns the worker's clock must stay loaded, and
 * ahead of the library, which may be libc. */
static const char *preload_list(const char *name) {
    static char list[2 * PATH_MAX];
    const char *clock = getenv("GCSTRESS_TURN_CLOCK");
    snprintf(list, sizeof list, "%s%s%s", clock ? clock : "", clock ? " " : "", name);
    return list;
}

static gc_library run_again(const char *name, char **argv) {
    setenv("LD_PRELOAD", preload_list(name), 1);
    execv("/proc/self/exe", argv);
    return (gc_library){.unavailable = "the worker could not start itself again with the library"};
}

static gc_library prove(const char *name) {
    static char path[PATH_MAX];
    struct link_map *server = library_serving_malloc();
    if (!server || library_loaded_as(name) != server || !gc_malloc_symbol("free"))
        return (gc_library){.unavailable =
                                "the library loads, but malloc and free are not its own"};
    return (gc_library){.path = realpath(server->l_name, path)};
}

gc_library gc_preload(const char *const *files, char **argv) {
    /* A sanitizer's malloc can't be replaced. It stands in for glibc's, and rules out others. */
    if (dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes"))
        return strcmp(files[0], GC_LIBC_FILE) == 0
                   ? (gc_library){.path = "the sanitizer's allocator"}
                   : (gc_library){.unavailable = "a sanitizer build can't replace malloc"};

    const char *current = getenv("LD_PRELOAD");
    const char *const *next = files;
    for (const char *const *file = files; current && *file; file++) {
        const char *name = name_for_loader(*file);
        if (strcmp(current, preload_list(name)) != 0)
            continue;
        if (library_loaded_as(name))
            return prove(name);
        next = file + 1;
    }
    return *next ? run_again(name_for_loader(*next), argv)
                 : (gc_library){.unavailable = gc_preload_not_found};
}
