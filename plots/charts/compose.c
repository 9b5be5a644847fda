#include "plots/charts/compose.h"

#include "plots/charts/heap_drift.h"
#include "plots/charts/runtimes.h"
#include "plots/charts/scene.h"
#include "plots/charts/series.h"
#include "plots/draw/label.h"
#include "plots/draw/layout.h"

#include <math.h>
#include <string.h>

/* More curves than this can't be followed in one panel, so they are dealt out among several. */
enum { MAX_CURVES = 10 };
enum { MAX_SPARSE_ROWS = 12 };
enum { MAX_FIGURES = 12, MAX_FIGURES_WHEN_NAMED = 60 };
enum { MAX_TITLE_CHARACTERS = 20, MAX_NAMED = 8 };

/* A panel that has no figure yet. */
typedef struct {
    const char *phrase[PHRASE_TOTAL];
    GPtrArray *series;
    guint family;
    const Scene *scene;
} Tile;

static void tile_free(Tile *tile) {
    g_ptr_array_unref(tile->series);
    g_free(tile);
}

static const char *batch_phrase(const Scene *scene) {
    double least = NAN, most = NAN;
    for (guint i = 0; i < scene->subjects->len; i++) {
        const GPtrArray *ok = ((Subject *)scene->subjects->pdata[i])->configuration->ok;
        for (guint t = 0; t < ok->len; t++) {
            least = fmin(least, trial_number(ok->pdata[t], FIELD(latency_batch)));
            most = fmax(most, trial_number(ok->pdata[t], FIELD(latency_batch)));
        }
    }
    g_autofree char *text =
        least < most ? g_strdup_printf("unequal samples of %.0f to %.0f iterations", least, most)
                     : g_strdup_printf("samples of %.0f iteration%s", most, most > 1 ? "s" : "");
    return isnan(most) ? NULL : g_intern_string(text);
}

/* How badly a series would be confused with those in a panel; least where its collector is. */
static guint confusion(const GPtrArray *panel, const Series *series, guint room) {
    guint score = 1 + panel->len + (panel->len >= room ? 10000 : 0);
    for (guint i = 0; i < panel->len; i++) {
        const Series *other = panel->pdata[i];
        if (g_str_equal(other->collector, series->collector))
            return 0;
        score += (other->style.marker == series->style.marker ? 1000U : 0) +
                 (other->style.colour == series->style.colour ? 100U : 0);
    }
    return score;
}

static void deal_series(GPtrArray *series, Tile **tiles, guint parts) {
    guint room = (series->len - 1) / MAX(parts, 1) + 1;
    while (series->len) {
        Series *next = g_ptr_array_steal_index(series, 0);
        guint best = 0;
        for (guint part = 1; part < parts; part++)
            if (confusion(tiles[part]->series, next, room) <
                confusion(tiles[best]->series, next, room))
                best = part;
        g_ptr_array_add(tiles[best]->series, next);
    }
}

static void name_part(Tile *tile, guint part, guint parts) {
    const guint most_named = 3;
    g_autoptr(GPtrArray) collectors = g_ptr_array_new();
    for (guint i = 0; i < tile->series->len; i++)
        text_add_once(collectors, ((Series *)tile->series->pdata[i])->collector);
    g_autofree char *name = collectors->len <= most_named
                                ? text_join(collectors, ", ")
                                : g_strdup_printf("part %u of %u", part + 1, parts);
    tile->phrase[PHRASE_PART] = g_intern_string(name);
}

/* Panels of one piece of work share their axes, unless that would squeeze the shorter runs. */
static guint family_of(const Plot *plot, const Scene *scene, guint first_tile) {
    bool over_time = plot->profile && plot->x.scale == SCALE_LINEAR;
    return plot->paper ? 0 : over_time ? first_tile : scene->work;
}

static void add_tiles(Chart *chart, const Scene *scene, GPtrArray *tiles) {
    g_autoptr(GPtrArray) series = series_of_scene(chart, scene);
    if (!series->len)
        return;
    const char *drift = heap_drift_note(chart, scene);
    guint first = tiles->len;
    guint parts = shape_has_rows(chart->plot->shape) ? 1 : (series->len - 1) / MAX_CURVES + 1;
    for (guint part = 0; part < parts; part++) {
        Tile *tile = g_new0(Tile, 1);
        tile->scene = scene;
        memcpy(tile->phrase, scene->settings.phrase, sizeof tile->phrase);
        tile->phrase[PHRASE_BATCH] = chart->plot->in_batches ? batch_phrase(scene) : NULL;
        tile->phrase[PHRASE_DRIFT] = drift;
        tile->series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
        tile->family = family_of(chart->plot, scene, first);
        g_ptr_array_add(tiles, tile);
    }
    deal_series(series, (Tile **)tiles->pdata + first, parts);
    for (guint i = tiles->len; i-- > first;)
        if (((Tile *)tiles->pdata[i])->series->len == 0)
            g_ptr_array_remove_index(tiles, i);
    for (guint i = first; tiles->len - first > 1 && i < tiles->len; i++)
        name_part(tiles->pdata[i], i - first, tiles->len - first);
}

static bool varies(const GPtrArray *tiles, guint phrase) {
    for (guint i = 1; i < tiles->len; i++)
        if (((Tile *)tiles->pdata[i])->phrase[phrase] != ((Tile *)tiles->pdata[0])->phrase[phrase])
            return true;
    return false;
}

static void append_phrase(GString *text, const char *separator, const char *phrase) {
    g_string_append_printf(text, "%s%s", text->len ? separator : "", phrase);
}

static void add_panel(Figure *figure, const GPtrArray *tiles, const Tile *tile) {
    g_autoptr(GString) title = g_string_new(NULL);
    g_autoptr(GString) detail = g_string_new(NULL);
    guint order[PHRASE_TOTAL];
    phrases_in_caption_order(order);
    for (gsize i = 0; i < PHRASE_TOTAL; i++) {
        guint which = order[i];
        const char *phrase = tile->phrase[which];
        if (!phrase || !varies(tiles, which))
            continue;
        bool leads = !detail->len && (!title->len || which == AXIS_structure);
        if (leads && (glong)title->len + g_utf8_strlen(phrase, -1) < MAX_TITLE_CHARACTERS)
            append_phrase(title, " ", phrase);
        else
            append_phrase(detail, ", ", phrase);
    }
    figure_add_panel(figure, &(Panel){title->str, detail->str, tile->series, tile->family});
}

static bool any_interval(const GPtrArray *tiles) {
    for (guint t = 0; t < tiles->len; t++) {
        const GPtrArray *all = ((Tile *)tiles->pdata[t])->series;
        for (guint s = 0; s < all->len; s++) {
            const GArray *points = ((Series *)all->pdata[s])->points;
            for (guint i = 0; i < points->len; i++)
                if (!isnan(g_array_index(points, Point, i).low))
                    return true;
        }
    }
    return false;
}

static bool any_model(const GPtrArray *tiles) {
    for (guint t = 0; t < tiles->len; t++) {
        const GPtrArray *all = ((Tile *)tiles->pdata[t])->series;
        for (guint s = 0; s < all->len; s++)
            if (collector_is_model(((Series *)all->pdata[s])->collector))
                return true;
    }
    return false;
}

static char *caption(const Chart *chart, const GPtrArray *tiles) {
    const Tile *first = tiles->pdata[0];
    bool one_thread =
        !varies(tiles, AXIS_threads) && g_strcmp0(first->phrase[AXIS_threads], "1 thread") == 0;
    GString *text = g_string_new(NULL);
    guint order[PHRASE_TOTAL];
    phrases_in_caption_order(order);
    for (gsize i = 0; i < PHRASE_TOTAL; i++) {
        guint which = order[i];
        if (first->phrase[which] && !varies(tiles, which) && !(which == AXIS_scaling && one_thread))
            append_phrase(text, ", ", first->phrase[which]);
    }
    bool logs = chart->plot->log_reading && subjects_are_logs(chart->set->summary);
    append_phrase(text, ". ", logs ? chart->plot->log_reading : chart->plot->reading);
    if (shape_has_intervals(chart->plot->shape) && chart->metric != FIELD(min_heap_bytes))
        append_phrase(text, " ",
                      any_interval(tiles) ? "Whiskers: 95% intervals."
                                          : "Too few repetitions for intervals.");
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    bool unlike_pages = false, took_turns = false;
    for (guint t = 0; t < tiles->len; t++) {
        const GPtrArray *subjects = ((Tile *)tiles->pdata[t])->scene->subjects;
        const Configuration *any = ((Subject *)subjects->pdata[0])->configuration;
        for (guint i = 0; i < subjects->len; i++) {
            const Configuration *each = ((Subject *)subjects->pdata[i])->configuration;
            unlike_pages |= each->more_huge_pages || configurations_differ_in_pages(each, any);
            took_turns |= configuration_took_turns(each);
            g_ptr_array_add(shown, (gpointer)each);
        }
    }
    if (took_turns && chart->metric && (chart->metric->needs & (NEEDS_PAUSES | NEEDS_LATENCY)))
        append_phrase(text, " ", "Measured in turns: a change of turns adds tens of µs.");
    if (unlike_pages)
        append_phrase(text, " ", "Some of these had far more memory in huge pages than others.");
    if (chart->why_unlike)
        g_string_append_printf(text, " Don't compare the machines: %s.", chart->why_unlike);
    g_autoptr(GPtrArray) runtimes = runtimes_to_note(shown);
    for (guint i = 0; i < runtimes->len; i++)
        append_phrase(text, " ", ((const Runtime *)runtimes->pdata[i])->caption);
    if (runtimes->len && metric_is_overhead(chart->metric))
        append_phrase(text, " ", "Each runtime has its own baseline.");
    if (any_model(tiles))
        append_phrase(text, " ", MODELS_CAPTION);
    return g_string_free(text, FALSE);
}

static const char *structure_at(const GPtrArray *tiles, guint index) {
    return ((Tile *)tiles->pdata[index])->phrase[AXIS_structure];
}

static guint structure_period(const GPtrArray *tiles) {
    guint period = 1;
    while (period < tiles->len && structure_at(tiles, period) != structure_at(tiles, 0))
        period++;
    for (guint i = period; i < tiles->len; i++)
        if (structure_at(tiles, i) != structure_at(tiles, i - period))
            return 0;
    return period;
}

static Figure *assemble(const Chart *chart, const GPtrArray *tiles, const char *name) {
    g_autofree char *fixed = caption(chart, tiles);
    PlotAxis y = chart->plot->y;
    y.label = chart->y_label;
    y.unit = chart->y_unit;
    Figure *figure = figure_new(name, chart->title, fixed, chart->plot->shape, chart->plot->x, y);
    figure->period = structure_period(tiles);
    for (guint i = 0; i < tiles->len; i++)
        add_panel(figure, tiles, tiles->pdata[i]);
    for (guint i = 0; chart->plot->stall_profile && i < figure->pens->len; i++)
        if (((Series *)figure->pens->pdata[i])->variant)
            figure->y.label = "Pause or stall";
    return figure;
}

/* Slugs can coincide. */
static void claim_name(const Chart *chart, Figure *figure) {
    g_autofree char *wanted = g_strdup(figure->name);
    for (guint n = 2; g_hash_table_contains(chart->set->names, figure->name); n++) {
        g_free(figure->name);
        figure->name = g_strdup_printf("%s_%u", wanted, n);
    }
    g_hash_table_add(chart->set->names, g_strdup(figure->name));
}

/* Moves out the tiles that have the same phrase as the first. */
static GPtrArray *take_alike(GPtrArray *tiles, guint which) {
    const char *phrase = ((Tile *)tiles->pdata[0])->phrase[which];
    GPtrArray *alike = g_ptr_array_new();
    for (guint i = 0; i < tiles->len;) {
        if (((Tile *)tiles->pdata[i])->phrase[which] == phrase)
            g_ptr_array_add(alike, g_ptr_array_steal_index(tiles, i));
        else
            i++;
    }
    return alike;
}

/* Panels share their rows, so those of unlike collectors would be mostly empty. */
static bool is_sparse(const Figure *figure, const GPtrArray *tiles) {
    guint filled = 0;
    for (guint i = 0; i < tiles->len; i++)
        filled += ((Tile *)tiles->pdata[i])->series->len;
    return shape_has_rows(figure->shape) && figure->pens->len > MAX_SPARSE_ROWS &&
           2 * filled < tiles->len * figure->pens->len;
}

/* Makes one figure if it fits; otherwise one for each value of the first setting that varies. */
static void divide(Chart *chart, const GPtrArray *tiles, const char *name) {
    const gsize longest_name = 160;
    g_autoptr(Figure) figure = assemble(chart, tiles, name);
    g_autoptr(Layout) layout = layout_new(figure, &chart->set->request->size);
    guint order[PHRASE_TOTAL], which = PHRASE_NONE;
    phrases_in_division_order(order);
    for (guint i = 0; which == PHRASE_NONE && i < PHRASE_TOTAL; i++)
        which = varies(tiles, order[i]) ? order[i] : PHRASE_NONE;
    if ((layout->fits && !is_sparse(figure, tiles)) || which == PHRASE_NONE) {
        claim_name(chart, figure);
        g_ptr_array_add(chart->figures, g_steal_pointer(&figure));
        return;
    }
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    g_ptr_array_extend(rest, (GPtrArray *)tiles, NULL, NULL);
    while (rest->len) {
        g_autoptr(GPtrArray) alike = take_alike(rest, which);
        g_autofree char *slug = label_slug(((Tile *)alike->pdata[0])->phrase[which] ?: "");
        g_autofree char *longer = g_strjoin("-", name, *slug ? slug : NULL, NULL);
        g_autofree char *bounded = g_strndup(longer, longest_name);
        divide(chart, alike, bounded);
    }
}

static void limit_figures(Chart *chart) {
    guint room = chart->set->request->plots ? MAX_FIGURES_WHEN_NAMED : MAX_FIGURES;
    if (chart->figures->len <= room)
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = room; i < chart->figures->len; i++)
        g_ptr_array_add(names, ((Figure *)chart->figures->pdata[i])->name);
    g_autofree char *which = label_join(names, MAX_NAMED);
    chart_note_left_out(chart, which, NULL, NULL);
    g_ptr_array_set_size(chart->figures, (gint)room);
}

void compose_figures(Chart *chart) {
    g_autoptr(GPtrArray) scenes = scenes_choose(chart);
    g_autoptr(GPtrArray) tiles = g_ptr_array_new_with_free_func((GDestroyNotify)tile_free);
    for (guint i = 0; i < scenes->len; i++)
        add_tiles(chart, scenes->pdata[i], tiles);
    if (tiles->len)
        divide(chart, tiles, chart->name);
    limit_figures(chart);
}
