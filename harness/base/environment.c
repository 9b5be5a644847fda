#include "harness/base/environment.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "results/base/json_text.h"

/* Those of glibc and jemalloc, mimalloc (in either case), tcmalloc, Boehm, Go and the loader. */
#define TUNING                                                                                     \
    "^((JE_)?MALLOC_|(?i:mimalloc_)|TCMALLOC_|GC_|(GOGC|GOMEMLIMIT|GLIBC_TUNABLES|LD_PRELOAD)$)"
/* Other programs use GC_ too, and results get published. */
#define SECRET "TOKEN|SECRET|PASSW|KEY|CREDENTIAL"

static int by_name(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

bool environment_is_tuning(const char *name) {
    return g_regex_match_simple(TUNING, name, G_REGEX_RAW, 0) &&
           !g_regex_match_simple(SECRET, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

json_t *environment_describe(void) {
    g_auto(GStrv) names = g_listenv();
    qsort(names, g_strv_length(names), sizeof *names, by_name);
    json_t *variables = json_object();
    for (char **name = names; *name; name++)
        if (environment_is_tuning(*name))
            json_object_set_new(variables, *name, json_from_text(g_getenv(*name)));
    return variables;
}

char *environment_warning(void) {
    json_auto_t *variables = environment_describe();
    if (json_object_size(variables) == 0)
        return NULL;
    GString *text = g_string_new("the environment can change the results, and is recorded:");
    const char *name;
    json_t *value;
    json_object_foreach(variables, name, value) {
        g_string_append_printf(text, " %s=%s", name, json_string_value(value));
    }
    return g_string_free(text, FALSE);
}

GStrv environment_put(GStrv environment, const char *setting) {
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    return g_environ_setenv(environment, parts[0], parts[1], TRUE);
}

GStrv environment_append(GStrv environment, const char *name, const char *separator,
                         const char *value) {
    const char *before = g_environ_getenv(environment, name);
    g_autofree char *list = before && *before ? g_strconcat(before, separator, value, NULL) : NULL;
    return g_environ_setenv(environment, name, list ?: value, TRUE);
}

GStrv environment_ask_for_huge_pages(GStrv environment, const char *collector) {
    static const struct {
        const char *collector, *name, *separator, *value;
    } REQUESTS[] = {
        {"glibc", "GLIBC_TUNABLES", ":", "glibc.malloc.hugetlb=1"},
        {"jemalloc", "MALLOC_CONF", ",", "thp:always"},
        /* Later versions renamed this option, and still read the old name. */
        {"mimalloc", "MIMALLOC_LARGE_OS_PAGES", NULL, "1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(REQUESTS); i++) {
        const char *name = REQUESTS[i].name, *value = REQUESTS[i].value;
        if (g_str_equal(collector, REQUESTS[i].collector) || g_str_equal(collector, "malloc"))
            environment = REQUESTS[i].separator
                              ? environment_append(environment, name, REQUESTS[i].separator, value)
                              : g_environ_setenv(environment, name, value, TRUE);
    }
    return environment;
}
