#include "plots/charts/heap_drift.h"

#include "plots/draw/label.h"

#include <math.h>

/* Each thread's own few objects move the live size a little, and a JVM rounds its heap. */
#define SAME_WITHIN 1.05

typedef struct {
    double least, most;
} Span;

static void widen(Span *span, double value) {
    *span = (Span){fmin(span->least, value), fmax(span->most, value)};
}

static bool is_wide(Span span) {
    return span.most > SAME_WITHIN * span.least;
}

typedef struct {
    Span heap_bytes, multiple;
} Curve;

/* Maps each collector to its Curve. */
static GHashTable *curves_of(const Scene *scene) {
    GHashTable *curves = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < scene->subjects->len; i++) {
        const Configuration *point = ((const Subject *)scene->subjects->pdata[i])->configuration;
        Curve *curve = g_hash_table_lookup(curves, point->gc);
        if (!curve) {
            curve = g_memdup2(&(Curve){{NAN, NAN}, {NAN, NAN}}, sizeof *curve);
            g_hash_table_insert(curves, (gpointer)point->gc, curve);
        }
        double heap_bytes = trial_number(point->settings, FIELD(heap_bytes));
        widen(&curve->heap_bytes, heap_bytes);
        widen(&curve->multiple, heap_bytes / trial_number(point->settings, FIELD(peak_live_bytes)));
    }
    return curves;
}

const char *heap_drift_note(Chart *chart, const Scene *scene) {
    if (!chart->plot->along || chart->plot->along == FIELD(heap_spec))
        return NULL;
    g_autoptr(GHashTable) curves = curves_of(scene);
    Span all = {NAN, NAN};
    bool asked = true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, curves);
    for (gpointer value; g_hash_table_iter_next(&each, NULL, &value);) {
        const Curve *curve = value;
        if (!is_wide(curve->heap_bytes))
            continue;
        widen(&all, curve->heap_bytes.least);
        widen(&all, curve->heap_bytes.most);
        asked &= curve->multiple.least > 0 && !is_wide(curve->multiple);
    }
    if (!is_wide(all))
        return NULL;
    g_autofree char *least = label_quantity(all.least, UNIT_BYTES);
    g_autofree char *most = label_quantity(all.most, UNIT_BYTES);
    g_autofree char *phrase = g_strdup_printf("heap varies from %s to %s", least, most);
    if (!asked)
        chart_note(chart,
                   "The %s along the axis, which changes how often collectors run. To hold it "
                   "fixed, give --heap a size.",
                   phrase);
    return g_intern_string(phrase);
}
