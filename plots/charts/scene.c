#include "plots/charts/scene.h"

#include "plots/charts/series.h"
#include "plots/draw/label.h"

#include <math.h>

/* A plot that was asked for by name gets this many times the room. */
enum { ROOM_WHEN_NAMED = 5 };
/* Past this, the counts that are there for GCR don't each get a panel in the other plots. */
enum { MAX_PANELS_WITH_ALL_COUNTS = 6 };
enum { MAX_NAMED = 8 };

/* What is given up for room, in this order, and the filter that brings it back. */
static const struct {
    Setting setting;
    const char *filter;
} SACRIFICES[] = {
    {SETTING_ITERATIONS, "with --count"}, {SETTING_HEAP, "with --heap"},
    {SETTING_ITEMS, "with --items"},      {SETTING_LIVE, "with --live"},
    {SETTING_GC_CPUS, "with --gc-cpus"},  {SETTING_THREADS, "with --threads"},
    {SETTING_PIN, "with --pin"},          {SETTING_STRUCTURE, "with --structure"},
};

static void scene_free(Scene *scene) {
    g_ptr_array_unref(scene->subjects);
    g_free(scene);
}

static GHashTable *index_new(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 free_value);
}

static Settings held_fixed(const Chart *chart, const Subject *subject) {
    Settings settings = subject->settings;
    if (chart->plot->along != SETTING_NONE)
        settings.phrase[chart->plot->along] = NULL;
    if (chart->plot->comparison)
        settings.phrase[SETTING_MACHINE] = NULL;
    return settings;
}

/* Adds the subject to the scene of its heap among `same_work`; or, having no heap limit, to all. */
static void place(const Subject *subject, Settings settings, GPtrArray *same_work,
                  GPtrArray *scenes) {
    const char *heap = settings.phrase[SETTING_HEAP];
    bool placed = false;
    for (guint i = 0; i < same_work->len; i++) {
        Scene *scene = same_work->pdata[i];
        if (!heap || heap == scene->settings.phrase[SETTING_HEAP]) {
            g_ptr_array_add(scene->subjects, (gpointer)subject);
            placed = true;
        }
    }
    if (placed)
        return;
    Scene *scene = g_new(Scene, 1);
    guint work = same_work->len ? ((Scene *)same_work->pdata[0])->work : scenes->len;
    *scene = (Scene){.settings = settings, .subjects = g_ptr_array_new(), .work = work};
    g_ptr_array_add(scene->subjects, (gpointer)subject);
    g_ptr_array_add(same_work, scene);
    g_ptr_array_add(scenes, scene);
}

static GPtrArray *gather(const Chart *chart) {
    GPtrArray *scenes = g_ptr_array_new_with_free_func((GDestroyNotify)scene_free);
    g_autoptr(GHashTable) by_work = index_new((GDestroyNotify)g_ptr_array_unref);
    const GArray *subjects = chart->atlas->subjects;
    for (int unbounded = 0; unbounded <= 1; unbounded++) {
        for (guint i = 0; i < subjects->len; i++) {
            const Subject *subject = &g_array_index(subjects, Subject, i);
            if (unbounded != !subject->configuration->heap_spec || !series_admits(chart, subject))
                continue;
            Settings settings = held_fixed(chart, subject);
            g_autoptr(GBytes) key = settings_key(settings, SETTING_HEAP);
            if (!g_hash_table_contains(by_work, key))
                g_hash_table_insert(by_work, g_bytes_ref(key), g_ptr_array_new());
            place(subject, settings, g_hash_table_lookup(by_work, key), scenes);
        }
    }
    return scenes;
}

/* Whether some collector has the values to make a line of. */
static bool has_curve(const Chart *chart, const Scene *scene) {
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Subject *a = scene->subjects->pdata[i];
        for (guint j = 0; j < i; j++) {
            const Subject *b = scene->subjects->pdata[j];
            if (g_str_equal(a->configuration->gc, b->configuration->gc) &&
                islessgreater(subject_number(a, chart->plot->along),
                              subject_number(b, chart->plot->along)))
                return true;
        }
    }
    return false;
}

static guint count_values(const Chart *chart, const Scene *scene) {
    guint values = 0;
    for (guint i = 0; i < scene->subjects->len; i++)
        values += series_value(chart, scene->subjects->pdata[i]).value >= 0;
    return values;
}

static bool all_zero(const Chart *chart, const GPtrArray *scenes) {
    for (guint s = 0; s < scenes->len; s++) {
        const GPtrArray *subjects = ((Scene *)scenes->pdata[s])->subjects;
        for (guint i = 0; i < subjects->len; i++)
            if (series_value(chart, subjects->pdata[i]).value > 0)
                return false;
    }
    return true;
}

static void drop_empty(Chart *chart, GPtrArray *scenes) {
    guint admitted = scenes->len;
    for (guint s = scenes->len; chart->plot->compares && !chart->atlas->request->plots && s-- > 0;)
        if (((Scene *)scenes->pdata[s])->subjects->len < 2)
            g_ptr_array_remove_index(scenes, s);
    for (guint s = scenes->len; chart->plot->along != SETTING_NONE && s-- > 0;)
        if (!has_curve(chart, scenes->pdata[s]))
            g_ptr_array_remove_index(scenes, s);
    if (!admitted)
        chart_note(chart, "%s", series_unadmitted(chart));
    else if (!scenes->len)
        chart_note(chart, "%s", chart->plot->needs);
    for (guint s = 0; s < scenes->len;) {
        const Scene *scene = scenes->pdata[s];
        if (count_values(chart, scene)) {
            s++;
            continue;
        }
        for (guint i = 0; i < scene->subjects->len; i++)
            series_note_missing(chart, scene->subjects->pdata[i]);
        g_ptr_array_remove_index(scenes, s);
    }
    if (scenes->len && chart->event && all_zero(chart, scenes)) {
        chart_note(chart, "Every median is zero.");
        g_ptr_array_set_size(scenes, 0);
    }
}

/* The fuller scene; then the larger count, heap or number of threads. */
static bool is_better(const Chart *chart, const Scene *a, const Scene *b, Setting setting) {
    guint in_a = count_values(chart, a), in_b = count_values(chart, b);
    return in_a != in_b ? in_a > in_b
                        : subject_number(a->subjects->pdata[0], setting) >
                              subject_number(b->subjects->pdata[0], setting);
}

static void note_left_out(Chart *chart, guint count, const GPtrArray *phrases, const char *filter) {
    g_autofree char *panels = label_count(count, "panel");
    g_autofree char *which = label_join(phrases, MAX_NAMED);
    chart_note(chart, "Left out for room: %s (%s). Select them %s.", panels, which, filter);
}

/* Of scenes that differ only in the setting, keeps one. */
static void keep_one(Chart *chart, GPtrArray *scenes, Setting setting, const char *filter) {
    g_autoptr(GHashTable) best = index_new(NULL);
    for (guint s = 0; s < scenes->len; s++) {
        g_autoptr(GBytes) key = settings_key(((Scene *)scenes->pdata[s])->settings, setting);
        const Scene *rival = g_hash_table_lookup(best, key);
        if (!rival || is_better(chart, scenes->pdata[s], rival, setting))
            g_hash_table_insert(best, g_bytes_ref(key), scenes->pdata[s]);
    }
    g_autoptr(GPtrArray) phrases = g_ptr_array_new();
    guint before = scenes->len;
    for (guint s = 0; s < scenes->len;) {
        const Scene *scene = scenes->pdata[s];
        g_autoptr(GBytes) key = settings_key(scene->settings, setting);
        if (g_hash_table_lookup(best, key) == scene) {
            s++;
            continue;
        }
        text_add_once(phrases, scene->settings.phrase[setting] ?: "none");
        g_ptr_array_remove_index(scenes, s);
    }
    if (scenes->len < before)
        note_left_out(chart, before - scenes->len, phrases, filter);
}

static void truncate_scenes(Chart *chart, GPtrArray *scenes, guint room) {
    g_autoptr(GPtrArray) phrases = g_ptr_array_new();
    for (guint s = room; s < scenes->len; s++) {
        const Settings *settings = &((Scene *)scenes->pdata[s])->settings;
        text_add_once(phrases, settings->phrase[SETTING_WORKLOAD] ?: settings->phrase[SETTING_SOURCE] ?: "none");
        if (settings->phrase[SETTING_MACHINE])
            text_add_once(phrases, settings->phrase[SETTING_MACHINE]);
    }
    note_left_out(chart, scenes->len - room, phrases,
                  subjects_are_logs(chart->atlas->summary)
                      ? "with --gc, or import fewer logs together"
                      : "with --workload, one folder at a time");
    g_ptr_array_set_size(scenes, (gint)room);
}

/* Subjects lie in the summary's order. */
static int summary_order(gconstpointer left, gconstpointer right) {
    const Scene *a = *(Scene *const *)left, *b = *(Scene *const *)right;
    const Subject *in_a = a->subjects->pdata[0], *in_b = b->subjects->pdata[0];
    return a->line != b->line ? (int)a->line - (int)b->line : (in_a > in_b) - (in_a < in_b);
}

/* Brings together the scenes that differ only in structure and count, to be one line of the grid.
 */
static void arrange(GPtrArray *scenes) {
    g_ptr_array_sort(scenes, summary_order);
    g_autoptr(GHashTable) lines = index_new(NULL);
    for (guint s = 0; s < scenes->len; s++) {
        Scene *scene = scenes->pdata[s];
        Settings settings = scene->settings;
        settings.phrase[SETTING_ITERATIONS] = NULL;
        GBytes *key = settings_key(settings, SETTING_STRUCTURE);
        const Scene *previous = g_hash_table_lookup(lines, key);
        scene->line = previous ? previous->line : s;
        g_hash_table_insert(lines, key, scene);
    }
    g_ptr_array_sort(scenes, summary_order);
}

GPtrArray *scenes_choose(Chart *chart) {
    GPtrArray *scenes = gather(chart);
    arrange(scenes);
    drop_empty(chart, scenes);
    bool named = chart->atlas->request->plots != NULL;
    guint room = chart->plot->max_panels * (named ? ROOM_WHEN_NAMED : 1);
    for (gsize i = 0; i < G_N_ELEMENTS(SACRIFICES); i++) {
        bool counts = SACRIFICES[i].setting == SETTING_ITERATIONS && !named;
        if (scenes->len > (counts ? MAX_PANELS_WITH_ALL_COUNTS : room))
            keep_one(chart, scenes, SACRIFICES[i].setting, SACRIFICES[i].filter);
    }
    if (scenes->len > room)
        truncate_scenes(chart, scenes, room);
    return scenes;
}
