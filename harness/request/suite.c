#include "harness/request/suite.h"

#include <errno.h>
#include <gio/gio.h>
#include <stdio.h>
#include <string.h>

#include "results/base/values.h"

#define SUITE_RESOURCES "/gcstress/harness/request/suites/"
enum { SUITE_MAX_BYTES = 1024 * 1024 };

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv suite_builtin_names(void) {
    GStrv names = g_resources_enumerate_children(SUITE_RESOURCES, 0, NULL);
    for (char **name = names; *name; name++)
        *strrchr(*name, '.') = '\0';
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

static char *read_builtin(const char *name) {
    g_autofree char *path = g_strconcat(SUITE_RESOURCES, name, ".ini", NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
    return g_strdup(g_bytes_get_data(bytes, NULL));
}

static char *refuse_unreadable(const char *path, int cause, GError **error) {
    value_error(error, "cannot read %s: %s", path, g_strerror(cause));
    return NULL;
}

/* Not g_file_get_contents, which would read an endless pipe or device to its end. */
char *suite_read_file(const char *path, GError **error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return refuse_unreadable(path, errno, error);
    g_autofree char *bytes = g_malloc(SUITE_MAX_BYTES + 1);
    size_t length = fread(bytes, 1, SUITE_MAX_BYTES + 1, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return refuse_unreadable(path, cause, error);
    if (length > SUITE_MAX_BYTES)
        value_error(error, "%s: larger than 1 MiB, the limit for a suite file", path);
    else if (memchr(bytes, '\0', length))
        value_error(error, "%s: not UTF-8 text (if it is UTF-16, save it as UTF-8)", path);
    else
        return g_utf8_make_valid(bytes, (gssize)length);
    return NULL;
}

char *suite_read(const char *name, GError **error) {
    g_auto(GStrv) names = suite_builtin_names();
    const char *const *builtin = (const char *const *)names;
    guint index = 0;
    if (value_parse_choice(name, "suite", builtin, &index, NULL))
        return read_builtin(names[index]);
    if (strpbrk(name, "./") || g_file_test(name, G_FILE_TEST_EXISTS))
        return suite_read_file(name, error);
    value_unknown(error, "suite or file", name, builtin);
    return NULL;
}
