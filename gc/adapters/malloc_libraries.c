#include "gc/adapters/malloc_libraries.h"

#include "gc/adapters/preload.h"

#include <gnu/libc-version.h>
#include <malloc.h>
#include <stdio.h>

static void glibc_statistics(gc_statistic *out) {
    struct mallinfo2 info = mallinfo2();
    out[0] = (gc_statistic){"in_use_bytes", info.uordblks + info.hblkhd, false};
    out[1] = (gc_statistic){"mapped_bytes", info.arena + info.hblkhd, false};
}

const gc_malloc_library gc_glibc_library = {
    .files = {GC_LIBC_FILE},
    .when_missing = "the C library is not glibc",
    .signature = "gnu_get_libc_version",
    .hidden_bytes = sizeof(size_t),
    .version = gnu_get_libc_version,
    .statistics = glibc_statistics,
};

static bool jemalloc_control(const char *name, void *value, size_t size, bool write) {
    int (*mallctl)(const char *, void *, size_t *, void *, size_t) = gc_malloc_symbol("mallctl");
    return mallctl(name, value, &size, write ? value : NULL, write ? size : 0) == 0;
}

static const char *jemalloc_version(void) {
    const char *version;
    return jemalloc_control("version", &version, sizeof version, false) ? version : NULL;
}

static void jemalloc_statistics(gc_statistic *out) {
    uint64_t epoch = 1; /* writing it refreshes the statistics */
    jemalloc_control("epoch", &epoch, sizeof epoch, true);
    size_t bytes;
    if (jemalloc_control("stats.allocated", &bytes, sizeof bytes, false))
        *out++ = (gc_statistic){"in_use_bytes", bytes, false};
    if (jemalloc_control("stats.resident", &bytes, sizeof bytes, false))
        *out = (gc_statistic){"resident_bytes", bytes, false};
}

const gc_malloc_library gc_jemalloc_library = {
    .files = {"libjemalloc.so.2"},
    .when_missing = "jemalloc is not installed (package libjemalloc2)",
    .signature = "mallctl",
    .version = jemalloc_version,
    .statistics = jemalloc_statistics,
};

/* mimalloc's version can't be split into parts: 209 is 2.0.9, and later releases add a digit. */
static const char *mimalloc_version(void) {
    static char text[16];
    int (*version)(void) = gc_malloc_symbol("mi_version");
    snprintf(text, sizeof text, "%d", version());
    return text;
}

static void mimalloc_statistics(gc_statistic *out) {
    void (*info)(size_t *, size_t *, size_t *, size_t *, size_t *, size_t *, size_t *, size_t *) =
        gc_malloc_symbol("mi_process_info");
    if (!info)
        return;
    size_t committed, peak_committed;
    info(NULL, NULL, NULL, NULL, NULL, &committed, &peak_committed, NULL);
    out[0] = (gc_statistic){"committed_bytes", committed, false};
    out[1] = (gc_statistic){"peak_committed_bytes", peak_committed, false};
}

const gc_malloc_library gc_mimalloc_library = {
    .files = {"libmimalloc.so.2", "libmimalloc.so.3"},
    .when_missing = "mimalloc is not installed (package libmimalloc2.0, or libmimalloc3 on newer "
                    "systems)",
    .signature = "mi_version",
    .version = mimalloc_version,
    .statistics = mimalloc_statistics,
};

static const char *tcmalloc_version(void) {
    const char *(*version)(int *, int *, const char **) = gc_malloc_symbol("tc_version");
    return version(NULL, NULL, NULL);
}

static void tcmalloc_statistics(gc_statistic *out) {
    int (*property)(const char *, size_t *) =
        gc_malloc_symbol("MallocExtension_GetNumericProperty");
    size_t bytes;
    if (property && property("generic.current_allocated_bytes", &bytes))
        *out++ = (gc_statistic){"in_use_bytes", bytes, false};
    if (property && property("generic.total_physical_bytes", &bytes))
        *out = (gc_statistic){"physical_bytes", bytes, false};
}

const gc_malloc_library gc_tcmalloc_library = {
    .files = {"libtcmalloc_minimal.so.4"},
    .when_missing = "tcmalloc is not installed (package libtcmalloc-minimal4)",
    .signature = "tc_version",
    .version = tcmalloc_version,
    .statistics = tcmalloc_statistics,
};

const gc_malloc_library *gc_malloc_library_in_use(void) {
    static const gc_malloc_library *const known[] = {&gc_glibc_library, &gc_jemalloc_library,
                                                     &gc_mimalloc_library, &gc_tcmalloc_library};
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++)
        if (gc_malloc_symbol(known[i]->signature))
            return known[i];
    return NULL;
}
