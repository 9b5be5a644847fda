#include "plots/charts/scene.h"

#include "plots/draw/label.h"

#include <math.h>

/* A plot that was asked for by name gets this many times the room. */
enum { ROOM_WHEN_NAMED = 5 };
enum { MAX_NAMED = 8 };

/* The axes whose values are given up for room, in this order. */
static const Field *const SACRIFICES[] = {FIELD(count),      FIELD(heap_spec), FIELD(items),
                                          FIELD(live_bytes), FIELD(gc_cpus),   FIELD(threads),
                                          FIELD(pin),        FIELD(structure)};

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
    if (chart->plot->along)
        settings.phrase[chart->plot->along->axis] = NULL;
    if (chart->set->comparison)
        settings.phrase[PHRASE_MACHINE] = NULL;
    return settings;
}

/* Adds the subject to the scene of its heap among `same_work`; or, having no heap limit, to all. */
static void place(const Subject *subject, Settings settings, GPtrArray *same_work,
                  GPtrArray *scenes) {
    const char *heap = settings.phrase[AXIS_heap_spec];
    bool placed = false;
    for (guint i = 0; i < same_work->len; i++) {
        Scene *scene = same_work->pdata[i];
        if (!heap || heap == scene->settings.phrase[AXIS_heap_spec]) {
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
    const GArray *subjects = chart->set->subjects;
    for (int unbounded = 0; unbounded <= 1; unbounded++) {
        for (guint i = 0; i < subjects->len; i++) {
            const Subject *subject = &g_array_index(subjects, Subject, i);
            if (unbounded != !subject->configuration->heap_spec || !chart_admits(chart, subject))
                continue;
            Settings settings = held_fixed(chart, subject);
            g_autoptr(GBytes) key = settings_key(settings, AXIS_heap_spec);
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
        values += chart_value(chart, scene->subjects->pdata[i]).value >= 0;
    return values;
}

static bool all_zero(const Chart *chart, const GPtrArray *scenes) {
    for (guint s = 0; s < scenes->len; s++) {
        const GPtrArray *subjects = ((Scene *)scenes->pdata[s])->subjects;
        for (guint i = 0; i < subjects->len; i++)
            if (chart_value(chart, subjects->pdata[i]).value > 0)
                return false;
    }
    return true;
}

static void drop_empty(Chart *chart, GPtrArray *scenes) {
    guint admitted = scenes->len;
    for (guint s = scenes->len; chart->plot->compares && !chart->set->request->plots && s-- > 0;)
        if (((Scene *)scenes->pdata[s])->subjects->len < 2)
            g_ptr_array_remove_index(scenes, s);
    for (guint s = scenes->len; chart->plot->along && s-- > 0;)
        if (!has_curve(chart, scenes->pdata[s]))
            g_ptr_array_remove_index(scenes, s);
    bool lacks_paper = chart->plot->paper && !chart->set->paper->len;
    if (!admitted && chart->plot->unadmitted && !lacks_paper)
        chart_note(chart, "%s", chart->plot->unadmitted);
    else if (!scenes->len)
        chart_note(chart, "%s", chart->plot->needs);
    for (guint s = 0; s < scenes->len;) {
        const Scene *scene = scenes->pdata[s];
        if (count_values(chart, scene)) {
            s++;
            continue;
        }
        for (guint i = 0; i < scene->subjects->len; i++)
            chart_note_missing(chart, scene->subjects->pdata[i]);
        g_ptr_array_remove_index(scenes, s);
    }
    if (scenes->len && chart->event && all_zero(chart, scenes)) {
        chart_note(chart, "Every median is zero.");
        g_ptr_array_set_size(scenes, 0);
    }
}

/* The fuller scene; then the larger count, heap or number of threads. */
static bool is_better(const Chart *chart, const Scene *a, const Scene *b, const Field *axis) {
    guint in_a = count_values(chart, a), in_b = count_values(chart, b);
    return in_a != in_b ? in_a > in_b
                        : subject_number(a->subjects->pdata[0], axis) >
                              subject_number(b->subjects->pdata[0], axis);
}

static void note_left_out(Chart *chart, guint count, const GPtrArray *phrases,
                          const Subject *example, const Field *axis) {
    g_autofree char *panels = label_count(count, "panel");
    g_autofree char *which = label_join(phrases, MAX_NAMED);
    g_autofree char *what = g_strdup_printf("%s (%s)", panels, which);
    chart_note_left_out(chart, what, example->configuration, axis);
}

/* Of scenes that differ only in the setting, keeps one. */
static void keep_one(Chart *chart, GPtrArray *scenes, const Field *axis) {
    g_autoptr(GHashTable) best = index_new(NULL);
    for (guint s = 0; s < scenes->len; s++) {
        g_autoptr(GBytes) key = settings_key(((Scene *)scenes->pdata[s])->settings, axis->axis);
        const Scene *rival = g_hash_table_lookup(best, key);
        if (!rival || is_better(chart, scenes->pdata[s], rival, axis))
            g_hash_table_insert(best, g_bytes_ref(key), scenes->pdata[s]);
    }
    g_autoptr(GPtrArray) phrases = g_ptr_array_new();
    guint before = scenes->len;
    const Subject *example = NULL;
    for (guint s = 0; s < scenes->len;) {
        const Scene *scene = scenes->pdata[s];
        g_autoptr(GBytes) key = settings_key(scene->settings, axis->axis);
        if (g_hash_table_lookup(best, key) == scene) {
            s++;
            continue;
        }
        text_add_once(phrases, scene->settings.phrase[axis->axis] ?: "none");
        example = example ?: scene->subjects->pdata[0];
        g_ptr_array_remove_index(scenes, s);
    }
    if (example)
        note_left_out(chart, before - scenes->len, phrases, example, axis);
}

static void truncate_scenes(Chart *chart, GPtrArray *scenes, guint room) {
    g_autoptr(GPtrArray) phrases = g_ptr_array_new();
    for (guint s = room; s < scenes->len; s++) {
        const Settings *settings = &((Scene *)scenes->pdata[s])->settings;
        text_add_once(phrases, settings->phrase[AXIS_workload] ?: settings->phrase[PHRASE_SOURCE] ?: "none");
        if (settings->phrase[PHRASE_MACHINE])
            text_add_once(phrases, settings->phrase[PHRASE_MACHINE]);
    }
    note_left_out(chart, scenes->len - room, phrases,
                  ((Scene *)scenes->pdata[room])->subjects->pdata[0],
                  subjects_are_logs(chart->set->summary) ? FIELD(gc) : FIELD(workload));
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
        settings.phrase[AXIS_count] = NULL;
        GBytes *key = settings_key(settings, AXIS_structure);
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
    bool named = chart->set->request->plots != NULL;
    guint room = chart->plot->max_panels * (named ? ROOM_WHEN_NAMED : 1);
    for (gsize i = 0; i < G_N_ELEMENTS(SACRIFICES) && scenes->len > room; i++)
        keep_one(chart, scenes, SACRIFICES[i]);
    if (scenes->len > room)
        truncate_scenes(chart, scenes, room);
    return scenes;
}
