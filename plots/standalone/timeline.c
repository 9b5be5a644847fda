#include "plots/standalone/timeline.h"

#include "plots/charts/profile.h"
#include "plots/draw/gnuplot.h"
#include "plots/draw/label.h"
#include "plots/draw/resource.h"
#include "plots/draw/script.h"
#include "results/events/mmu.h"
#include "results/events/pauses.h"

#include <math.h>

#define NS_PER_S 1e9
enum { SLICES = 600, HEAP_SLICES = 2000, STRIP_ROWS = 16, MOST_KINDS = 6, MOST_LANES = 8 };
/* A row of the strip has this many cells. Pauses of one kind that end in one are drawn once. */
enum { STRIP_CELLS = 2000 };

typedef struct {
    const Timeline *timeline;
    gint64 run_ns;
    GString *data;
    double most_mib, mmu;
    gint64 worst_end_ns, strip_start_ns;
    bool resident;
    GPtrArray *kinds;
} Drawing;

static const Pause *pause_at(const Drawing *drawing, guint index) {
    return &g_array_index(drawing->timeline->pauses, Pause, index);
}

static void add_row(Drawing *drawing, const char *part, double x, double y, double x_end,
                    double y_end) {
    g_string_append_printf(drawing->data, "%s,%.9g,%.9g,%.9g,%.9g\n", part, x, y, x_end, y_end);
}

static bool add_heap(Drawing *drawing, GError **error) {
    Series *series = series_new("", STYLE_QUOTED);
    bool read = profile_trial_heap(drawing->timeline->trial, series, error);
    profile_envelope(series->points, HEAP_SLICES);
    drawing->resident = series->variant_order > 0;
    for (guint i = 0; i < series->points->len; i++) {
        Point point = g_array_index(series->points, Point, i);
        add_row(drawing, "memory", point.x, point.y, point.x, point.low);
        if (point.low < point.y)
            add_row(drawing, "memory", point.x, point.low, point.x, point.low);
        drawing->most_mib = fmax(drawing->most_mib, point.y);
    }
    series_free(series);
    return read;
}

/* Returns the pauses between two times, clipped and relative to `from_ns`. `next` only advances. */
static GArray *pauses_between(const Drawing *drawing, guint *next, gint64 from_ns, gint64 to_ns) {
    const GArray *all = drawing->timeline->pauses;
    while (*next < all->len && pause_at(drawing, *next)->end_ns <= from_ns)
        ++*next;
    GArray *some = g_array_new(FALSE, FALSE, sizeof(Pause));
    for (guint i = *next; i < all->len && pause_at(drawing, i)->start_ns < to_ns; i++) {
        Pause pause = *pause_at(drawing, i);
        pause.start_ns = MAX(pause.start_ns, from_ns) - from_ns;
        pause.end_ns = MIN(pause.end_ns, to_ns) - from_ns;
        if (pause.end_ns > pause.start_ns)
            g_array_append_val(some, pause);
    }
    return some;
}

static void add_activity(Drawing *drawing) {
    guint next = 0;
    for (gint64 slice = 0, first = -1; slice <= SLICES; slice++) {
        gint64 slice_ns = drawing->run_ns / SLICES + 1;
        g_autoptr(GArray) some =
            pauses_between(drawing, &next, slice * slice_ns, (slice + 1) * slice_ns);
        bool active = some->len > 0 && slice < SLICES;
        if (!active && first >= 0)
            add_row(drawing, "active", (double)(first * slice_ns) / NS_PER_S, 0,
                    (double)(slice * slice_ns) / NS_PER_S, 1);
        first = !active ? -1 : first < 0 ? slice : first;
    }
}

/* Each slice shows the least utilisation of the windows that end in it, so the lowest is the MMU.
 * Slices have a least length, or they would read the same pauses over and over. */
static void add_utilization(Drawing *drawing) {
    const gint64 most_slices_per_window = 32, window_ns = drawing->timeline->window_ns;
    gint64 slice_ns = MAX(drawing->run_ns / SLICES, window_ns / most_slices_per_window) + 1;
    guint next = 0;
    for (gint64 from_ns = window_ns; from_ns < drawing->run_ns; from_ns += slice_ns) {
        gint64 to_ns = MIN(from_ns + slice_ns, drawing->run_ns);
        g_autoptr(GArray) some = pauses_between(drawing, &next, from_ns - window_ns, to_ns);
        double least = mmu_at(some, to_ns - from_ns + window_ns, window_ns);
        add_row(drawing, "utilization", (double)from_ns / NS_PER_S, least, (double)to_ns / NS_PER_S,
                least);
        if (!(least >= drawing->mmu)) {
            drawing->mmu = least;
            drawing->worst_end_ns = to_ns;
        }
    }
}

static gint64 strip_start_ns(const Drawing *drawing) {
    const Timeline *timeline = drawing->timeline;
    if (!isnan(timeline->strip_s))
        return llround(timeline->strip_s * NS_PER_S);
    gint64 rows = MIN(drawing->worst_end_ns / timeline->window_ns - STRIP_ROWS / 2,
                      drawing->run_ns / timeline->window_ns + 1 - STRIP_ROWS);
    return MAX(rows, 0) * timeline->window_ns;
}

/* x is the time into the row, and y counts rows. Each thread has a lane within a row. */
static void add_strip_row(Drawing *drawing, const GArray *pauses, guint row) {
    guint lanes =
        (guint)fmin(fmax(trial_number(drawing->timeline->trial, FIELD(threads)), 1), MOST_LANES);
    gint64 last_cells[MOST_KINDS][MOST_LANES + 1] = {0};
    for (guint i = 0; i < pauses->len; i++) {
        const Pause *pause = &g_array_index(pauses, Pause, i);
        bool of_all = pause->thread == PAUSE_ALL_THREADS;
        guint kind = text_add_once(drawing->kinds, pause->kind);
        kind = MIN(kind, MOST_KINDS - 1);
        guint lane = of_all ? lanes : (guint)pause->thread % lanes;
        gint64 cell = 1 + (gint64)((double)pause->end_ns / (double)drawing->timeline->window_ns *
                                   STRIP_CELLS);
        if (last_cells[kind][lane] == cell)
            continue;
        last_cells[kind][lane] = cell;
        const double gap = 0.1, height = (1 - 2 * gap) / (of_all ? 1 : lanes);
        double top = row + gap + (of_all ? 0 : lane * height);
        g_autofree char *part = g_strdup_printf("pause%u", kind + 1);
        add_row(drawing, part, (double)pause->start_ns / NS_PER_S, top,
                (double)pause->end_ns / NS_PER_S, top + height);
    }
}

static void add_strip(Drawing *drawing) {
    gint64 row_ns = drawing->timeline->window_ns;
    drawing->strip_start_ns = strip_start_ns(drawing);
    guint next = 0;
    for (guint row = 0; row < STRIP_ROWS; row++) {
        gint64 from_ns = drawing->strip_start_ns + row * row_ns;
        g_autoptr(GArray) some = pauses_between(drawing, &next, from_ns, from_ns + row_ns);
        add_strip_row(drawing, some, row);
    }
}

static char *utilization_heading(const Drawing *drawing) {
    const Timeline *timeline = drawing->timeline;
    g_autofree char *window = label_quantity((double)timeline->window_ns / NS_PER_S, UNIT_S);
    if (json_is_false(trial_json(timeline->trial, FIELD(pauses_observed))))
        return g_strdup("Utilisation: n/a, since an allocator has no pauses to observe");
    if (isnan(drawing->mmu))
        return g_strdup_printf("Utilisation: n/a, since the run is shorter than %s", window);
    g_autofree char *target =
        isnan(timeline->target) ? NULL : g_strdup_printf("; target %g%%", 100 * timeline->target);
    return g_strdup_printf("Utilisation of the last %s: MMU %s%.1f%%%s", window,
                           trial_is(timeline->trial, FIELD(mmu_upper_bound)) ? "at most " : "",
                           floor(drawing->mmu * 1e3) / 10, target ?: "");
}

static char *script(const Drawing *drawing) {
    const double usual_shape = 0.95, character_width = 0.58;
    const Timeline *timeline = drawing->timeline;
    const FigureSize *size = &timeline->size;
    GString *out = g_string_new("# To redraw the SVG, PNG and PDF, run in this folder: gnuplot "
                                "timeline.gp\n\nset encoding utf8\n");
    guint characters = (guint)(size->width_pt / size->font_pt / character_width);
    g_autofree char *title = label_shorten(size->bare ? "" : timeline->title, characters);
    g_autofree char *heading = utilization_heading(drawing);
    script_set_text(out, "name", "timeline");
    script_set_text(out, "title_text", title);
    script_set_text(out, "memory_heading",
                    drawing->resident ? "Resident memory"
                                      : "Heap in use; shaded while pauses occur");
    script_set_text(out, "utilization_heading", heading);
    g_string_append_printf(out, "array kind[%u] = [", MIN(drawing->kinds->len, MOST_KINDS) + 1);
    for (guint i = 0; i < MIN(drawing->kinds->len, MOST_KINDS); i++) {
        bool stands_for_more = i + 1 == MOST_KINDS && drawing->kinds->len > MOST_KINDS;
        g_autofree char *kind =
            label_shorten(stands_for_more ? "others" : drawing->kinds->pdata[i], characters / 4);
        label_append_gnuplot(out, kind);
        g_string_append(out, ", ");
    }
    /* An array can't be empty, and gnuplot 6.0.2 needs this spare entry to be text too. */
    g_string_append_printf(out,
                           "'']\nrun_s = %.9e; window_s = %.9e; target = %g; most_mib = %.9e\n"
                           "strip_s = %.9e; strip_rows = %d\n\n# Sizes in points.\n"
                           "width = %.2f; height = %.2f; font_size = %.2f\n"
                           "png_pixels_per_point = %.6f; svg_pixels_per_point = %.6f\n\n",
                           (double)drawing->run_ns / NS_PER_S,
                           (double)timeline->window_ns / NS_PER_S,
                           isnan(timeline->target) ? -1 : timeline->target, drawing->most_mib,
                           (double)drawing->strip_start_ns / NS_PER_S, STRIP_ROWS, size->width_pt,
                           size->height_pt > 0 ? size->height_pt : usual_shape * size->width_pt,
                           size->font_pt, size->png_pixels_per_pt, size->svg_pixels_per_pt);
    const char *parts[] = {"draw/scripts/axes.gp", "draw/scripts/terminal.gp",
                           "draw/scripts/timeline.gp"};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        resource_append(out, parts[i]);
    return g_string_free(out, FALSE);
}

bool timeline_draw(const Timeline *timeline, const char *dir, GError **error) {
    g_autoptr(GString) data = g_string_new("part,x,y,x_end,y_end\n");
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    Drawing drawing = {.timeline = timeline,
                       .run_ns =
                           MAX(llround(trial_number(timeline->trial, FIELD(wall_s)) * NS_PER_S), 1),
                       .data = data,
                       .most_mib = 1,
                       .mmu = NAN,
                       .kinds = kinds};
    if (!add_heap(&drawing, error))
        return false;
    add_activity(&drawing);
    if (!json_is_false(trial_json(timeline->trial, FIELD(pauses_observed))))
        add_utilization(&drawing);
    add_strip(&drawing);
    g_autofree char *text = script(&drawing);
    return gnuplot_run("timeline", text, data->str, dir, error);
}
