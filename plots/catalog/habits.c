#include "plots/catalog/habits.h"

#include <string.h>

static const char *const HABITS[] = {"pool", "finalizable", "collect-every", NULL};

/* The workload's name and other options. Interned. */
static const char *plain_workload(const Subject *subject) {
    g_auto(GStrv) parts = g_strsplit(subject->settings.phrase[SETTING_WORKLOAD] ?: "", ":", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (GStrv part = parts; *part; part++) {
        g_autofree char *name = g_ascii_strdown(*part, (gssize)strcspn(*part, "="));
        if (!g_strv_contains(HABITS, g_strdelimit(g_strstrip(name), "_", '-')))
            g_string_append_printf(text, "%s%s", text->len ? ":" : "", *part);
    }
    return g_intern_string(text->str);
}

const Subject *habits_find_plain(const GArray *subjects, const Subject *subject) {
    Settings wanted = subject->settings;
    wanted.phrase[SETTING_WORKLOAD] = plain_workload(subject);
    if (wanted.phrase[SETTING_WORKLOAD] == subject->settings.phrase[SETTING_WORKLOAD])
        return NULL;
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *other = &g_array_index(subjects, Subject, i);
        if (memcmp(&other->settings, &wanted, sizeof wanted) == 0 &&
            g_str_equal(other->configuration->gc, subject->configuration->gc))
            return other;
    }
    return NULL;
}
