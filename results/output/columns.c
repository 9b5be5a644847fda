#include "results/output/columns.h"

#include <math.h>
#include <string.h>

#include "results/base/text.h"
#include "results/base/values.h"
#include "results/output/rows.h"

typedef struct {
    GStrv wanted;
    bool wants_filled;
    json_t *known; /* has each name that any row has: true if it has a value there */
    json_t *rows;  /* with dotted names, and only the values that may be wanted */
} Picker;

static void picker_clear(Picker *self) {
    g_strfreev(self->wanted);
    json_decref(self->known);
    json_decref(self->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picker, picker_clear)

static void pick_members(Picker *self, json_t *picked, const char *prefix, json_t *object) {
    static const char *const SPREAD[] = {"statuses", "counters", "per_object", "gc_stats", NULL};
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        g_autofree char *name = g_strconcat(prefix, key, NULL),
                        *longer = g_strconcat(name, ".", NULL);
        if (json_is_object(value) && (*prefix || g_strv_contains(SPREAD, key))) {
            pick_members(self, picked, longer, value);
            continue;
        }
        bool is_filled =
            !json_is_null(value) && !json_is_object(value) && !g_str_equal(name, "rankings");
        json_object_set_new(
            self->known, name,
            json_boolean(is_filled || json_is_true(json_object_get(self->known, name))));
        if ((self->wants_filled && is_filled) ||
            g_strv_contains((const char *const *)self->wanted, name))
            json_object_set(picked, name, value);
    }
}

static void pick(json_t *row, void *data) {
    Picker *self = data;
    json_t *picked = json_object();
    pick_members(self, picked, "", row);
    json_array_append_new(self->rows, picked);
}

/* The names of events have dashes, and may have capitals, so the others are spelt in our way only
 * if they have no dot. */
static bool picker_start(Picker *self, const char *list, GError **error) {
    *self = (Picker){value_split_list(list, error), false, json_object(), json_array()};
    for (char **name = self->wanted; name && *name; name++) {
        for (char *at = *name; !strchr(*name, '.') && *at; at++)
            *at = (char)(*at == '-' ? '_' : g_ascii_tolower(*at));
        self->wants_filled |= g_str_equal(*name, COLUMNS_FILLED);
    }
    return self->wanted != NULL;
}

/* Returns borrowed names. */
static GPtrArray *choose_names(const Picker *self, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new(), known = g_ptr_array_new();
    for (void *at = json_object_iter(self->known); at; at = json_object_iter_next(self->known, at))
        g_ptr_array_add(known, (gpointer)json_object_iter_key(at));
    guint count = known->len;
    g_ptr_array_add(known, NULL);
    for (char **name = self->wanted; *name; name++) {
        bool is_all = g_str_equal(*name, COLUMNS_FILLED);
        if (!is_all && count > 0 && !json_object_get(self->known, *name)) {
            const char *nearest = value_nearest(*name, (const char *const *)known->pdata);
            value_error(error, "unknown column \"%s\" (%s%s)", *name,
                        nearest ? "try " : "the first line of --format csv has their names",
                        nearest ?: "");
            return NULL;
        }
        for (guint i = 0; is_all && i < count; i++)
            if (json_is_true(json_object_get(self->known, known->pdata[i])))
                text_add_once(names, known->pdata[i]);
        if (!is_all)
            text_add_once(names, *name);
    }
    return g_steal_pointer(&names);
}

/* `values` is the metric of a comparison's columns `value` and `reference_value`, or NULL. */
static char *cell_text(const char *name, const json_t *value, const Field *values) {
    g_autofree char *stem = g_strndup(name, strlen(name) - (g_str_has_suffix(name, "_low")    ? 4
                                                            : g_str_has_suffix(name, "_high") ? 5
                                                                                              : 0));
    const Field *metric = g_str_has_suffix(stem, "value") ? values : metric_find(stem);
    if (!value || json_is_null(value))
        return g_strdup("n/a");
    if (!json_is_number(value) ||
        (!metric && json_is_integer(value) && !g_str_equal(stem, "ratio")))
        return text_setting(value, g_str_has_suffix(name, "_bytes") ? UNIT_BYTES : UNIT_NUMBER);
    ShownUnit shown = metric ? metric_shown_unit(metric) : (ShownUnit){UNIT_NUMBER, 1, ""};
    g_autofree char *text = text_quantity(fabs(json_number_value(value)) * shown.scale, shown.unit);
    return g_strconcat(json_number_value(value) < 0 ? "-" : "", text, shown.suffix, NULL);
}

static char *render_page(const Picker *self, const GPtrArray *names, const Field *values,
                         PageStyle style) {
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    for (guint c = 0; c < names->len; c++) {
        bool is_text =
            json_is_string(json_object_get(json_array_get(self->rows, 0), names->pdata[c]));
        g_ptr_array_add(headings, g_strconcat(is_text ? "<" : ">", names->pdata[c], NULL));
    }
    g_ptr_array_add(headings, NULL);
    g_autoptr(Grid) grid = grid_new((const char *const *)headings->pdata);
    for (size_t r = 0; r < json_array_size(self->rows); r++)
        for (guint c = 0; c < names->len; c++)
            grid_cell(grid,
                      cell_text(names->pdata[c],
                                json_object_get(json_array_get(self->rows, r), names->pdata[c]),
                                values));
    Page page = {g_string_new(NULL), style};
    page_grid(&page, grid);
    return g_string_free(page.text, FALSE);
}

static char *render(const Picker *self, const Field *values, Format format, GError **error) {
    g_autoptr(GPtrArray) names = choose_names(self, error);
    if (!names)
        return NULL;
    if (format_is_for_people(format))
        return render_page(self, names, values, format_page_style(format));
    json_auto_t *rows = json_array();
    for (size_t r = 0; r < json_array_size(self->rows); r++) {
        json_t *row = json_object();
        for (guint c = 0; c < names->len; c++)
            json_object_set(row, names->pdata[c],
                            json_object_get(json_array_get(self->rows, r), names->pdata[c])
                                ?: json_null());
        json_array_append_new(rows, row);
    }
    return rows_render(rows, format == FORMAT_CSV);
}

char *columns_of_summary(const Summary *summary, const char *list, Format format, GError **error) {
    g_auto(Picker) picker = {0};
    if (!picker_start(&picker, list, error))
        return NULL;
    summary_each_row(summary, pick, &picker);
    return render(&picker, NULL, format, error);
}

char *columns_of_comparison(const Comparison *comparison, const char *list, Format format,
                            GError **error) {
    g_auto(Picker) picker = {0};
    if (!picker_start(&picker, list, error))
        return NULL;
    comparison_each_row(comparison, pick, &picker);
    return render(&picker, comparison->summary->baseline ? NULL : comparison->metric, format,
                  error);
}
