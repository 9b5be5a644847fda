/* A malloc is preloaded. The dynamic linker then binds every call to it, unless the program has a
 * definition of its own. So it is in use if it is mapped first, and the program has none. */
#include "harness/runtimes/command/worker/manager.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/environment.h"

#define GLIBC_FILE "libc.so.6"
#define ALLOCATOR_FILE "lib(je|mi|tc)malloc[^/]*$"

/* The C worker finds the library, and proves that it defines malloc and free. */
static void check(char *const *words, json_t *answer) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (char *const *word = words; *word; word++)
        if (g_str_has_prefix(*word, "gc=") || g_str_has_prefix(*word, "gc."))
            g_ptr_array_add(arguments, *word);
    g_autoptr(json_t) found = keys_ask_c_worker("check", arguments);
    json_object_set(answer, "library", json_object_get(found, "library"));
}

static const char *library_of(const json_t *answer) {
    return member_text(json_object_get(answer, "library"), "path");
}

static bool is_glibc(char *const *words) {
    return g_str_equal(keys_text(words, "gc"), "glibc");
}

/* Even libc is preloaded, to come before an allocator that the program is linked to. */
static GStrv choose(char *const *words, json_t *answer, GStrv environment) {
    check(words, answer);
    const char *library = is_glibc(words) ? GLIBC_FILE : library_of(answer);
    if (strpbrk(library, " :"))
        reply_status("skipped", "LD_PRELOAD can't name %s, which has a space or a colon", library);
    g_autofree char *list =
        g_strjoin(" ", library, g_environ_getenv(environment, "LD_PRELOAD"), NULL);
    environment = g_environ_setenv(environment, "LD_PRELOAD", list, TRUE);
    bool wants_huge_pages = g_strcmp0(keys_text(words, "huge-pages"), "on") == 0;
    return wants_huge_pages ? environment_ask_for_huge_pages(environment, keys_text(words, "gc"))
                            : environment;
}

static gboolean matches(gpointer path, gpointer value G_GNUC_UNUSED, gpointer pattern) {
    return g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
}

static const char *find_library(const Evidence *evidence, const char *pattern) {
    return evidence->libraries ? g_hash_table_find(evidence->libraries, matches, (gpointer)pattern)
                               : NULL;
}

/* The first library that defines malloc wins, and a script may have put its own ahead of ours. */
static char *find_earlier_rival(const Evidence *evidence, const char *library) {
    g_autofree char *own = g_path_get_basename(library);
    g_auto(GStrv) preloaded =
        g_strsplit_set(startup_variable(&evidence->startup, "LD_PRELOAD") ?: "", " :", -1);
    for (char **path = preloaded; *path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        size_t stem = strcspn(own, ".-");
        if (strncmp(name, own, stem) == 0 && strcspn(name, ".-") == stem)
            break;
        if (g_regex_match_simple("^" ALLOCATOR_FILE, name, G_REGEX_RAW, 0))
            return g_strdup(*path);
    }
    return NULL;
}

static char *disprove(char *const *words, const Evidence *evidence, json_t *answer) {
    const char *path = evidence->path;
    if (evidence->program.is_go)
        return g_strdup_printf("%s is a Go program, whose heap does not come from malloc", path);
    if (evidence->program.is_static)
        return g_strdup_printf("%s is statically linked, so its malloc can't be replaced", path);
    if (evidence->program.own_malloc)
        return g_strdup_printf("%s has its own %s linked in, which can't be replaced", path,
                               evidence->program.own_malloc);
    if (!evidence->libraries && !evidence->program.is_elf)
        return g_strdup_printf("%s ended too soon to see whether it loaded the allocator", path);
    /* A sanitizer's build of the C worker knows no file for glibc. */
    if (evidence->libraries && *library_of(answer) == '/' &&
        !g_hash_table_contains(evidence->libraries, library_of(answer)))
        return g_strdup_printf(
            "%s did not load %s: it is set-user-ID, has another C library, or was "
            "started without LD_PRELOAD",
            path, library_of(answer));
    g_autofree char *earlier =
        find_earlier_rival(evidence, is_glibc(words) ? GLIBC_FILE : library_of(answer));
    if (earlier)
        return g_strdup_printf("the command preloads %s ahead of this allocator", earlier);
    if (!is_glibc(words))
        return NULL;
    const char *rival = find_library(evidence, "/" ALLOCATOR_FILE);
    if (rival && evidence->program.calls_new)
        return g_strdup_printf("%s is linked to %s, whose operator new glibc can't replace", path,
                               rival);
    if (!rival)
        json_object_del(record_get(answer, FIELD(environment)), "LD_PRELOAD");
    return NULL;
}

const Manager MALLOC_MANAGER = {.check = check,
                                .choose = choose,
                                .disprove = disprove,
                                .refusal = "^<jemalloc>: (Invalid|Malformed) conf"};
