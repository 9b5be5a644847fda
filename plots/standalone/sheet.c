#include "plots/standalone/sheet.h"

#include <math.h>
#include <string.h>

enum { MOST_PANELS = 15 };

struct Sheet {
    GTree *panels; /* an array of Series, by title */
    GPtrArray *names;
};

static int by_title(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED) {
    return strverscmp(a, b);
}

Sheet *sheet_new(void) {
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){g_tree_new_full(by_title, NULL, g_free, (GDestroyNotify)g_ptr_array_unref),
                     g_ptr_array_new()};
    return sheet;
}

void sheet_free(Sheet *sheet) {
    g_tree_unref(sheet->panels);
    g_ptr_array_unref(sheet->names);
    g_free(sheet);
}

Series *sheet_series(Sheet *sheet, const char *panel, const char *name, const char *variant,
                     guint variant_order) {
    GPtrArray *all = g_tree_lookup(sheet->panels, panel);
    if (!all) {
        all = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
        g_tree_insert(sheet->panels, g_strdup(panel), all);
    }
    for (guint i = 0; i < all->len; i++) {
        Series *series = all->pdata[i];
        if (g_str_equal(series->collector, name) && series->variant_order == variant_order)
            return series;
    }
    Series *series = series_new(name, STYLE_QUOTED);
    series->variant = g_strdup(variant);
    series->variant_order = variant_order;
    g_ptr_array_add(all, series);
    g_ptr_array_add(sheet->names, series->collector);
    return series;
}

void series_add(Series *series, double x, double y) {
    Point point = {x, y, NAN, NAN};
    g_array_append_val(series->points, point);
}

void sheet_add_figures(Sheet *sheet, const Figure *model, bool shared, GPtrArray *figures) {
    g_autoptr(Styles) styles = styles_new(sheet->names);
    Figure *figure = NULL;
    guint count = 0;
    for (GTreeNode *node = g_tree_node_first(sheet->panels); node;
         node = g_tree_node_next(node), count++) {
        if (count % MOST_PANELS == 0) {
            g_autofree char *name =
                count ? g_strdup_printf("%s-%u", model->name, count / MOST_PANELS + 1)
                      : g_strdup(model->name);
            figure = figure_new(name, model->title, model->fixed, model->shape, model->x, model->y);
            g_ptr_array_add(figures, figure);
        }
        GPtrArray *all = g_tree_node_value(node);
        for (guint i = 0; i < all->len; i++) {
            Series *series = all->pdata[i];
            series->style = series->quoted ? STYLE_QUOTED : styles_get(styles, series->collector);
        }
        figure_add_panel(figure, &(Panel){g_tree_node_key(node), "", all, shared ? 0 : count});
    }
}
