#include "plots/draw/style.h"

#include <stdbool.h>
#include <string.h>

/* These are Paul Tol's "muted" colours, made for colour-blind readers, and black; then a grey that
 * no collector gets. In greyscale the markers tell collectors apart. */
static const guint32 COLOURS[STYLE_COLOURS + 1] = {0x332288, 0xcc6677, 0x44aa99, 0x999933,
                                                   0x882255, 0x117733, 0x000000, 0xaa4499,
                                                   0x88ccee, 0xddcc77, 0x777777};
const Style STYLE_QUOTED = {STYLE_COLOURS, 10};

#define CIRCLE "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"
#define SQUARE "M-4-4h8v8h-8z"
#define UP "M0-5l4.5 8.5h-9z"
#define DOWN "M0 5l4.5-8.5h-9z"
#define DIAMOND "M0-5l5 5l-5 5l-5-5z"
#define PLUS "M-5 0h10M0-5v10"
#define CROSS "M-4-4l8 8M-4 4l8-8"

/* These are the point types that gnuplot draws alike as SVG, PNG and PDF. */
static const struct {
    int point_type;
    const char *path;
    bool filled;
} MARKERS[STYLE_MARKERS] = {
    {7, CIRCLE, true},      {5, SQUARE, true},    {9, UP, true},      {13, DIAMOND, true},
    {11, DOWN, true},       {6, CIRCLE, false},   {4, SQUARE, false}, {8, UP, false},
    {10, DOWN, false},      {12, DIAMOND, false}, {2, CROSS, false},  {1, PLUS, false},
    {3, PLUS CROSS, false},
};

/* Styles are assigned in this order, so that a plain name keeps its style beside other kinds. */
typedef enum { NAME_PLAIN, NAME_HYPHENATED, NAME_WITH_OPTIONS, NAME_KINDS } NameKind;

/* With these salts, no two of the built-in C collectors hash to the same colour or marker, and no
 * two of HotSpot's do. Changing one recolours every report. */
static const struct {
    guint32 colour, marker;
} SALTS[NAME_KINDS] = {{4609108, 40116004}, {17390, 92572}, {1, 2}};

struct Styles {
    GHashTable *by_name; /* of Style */
    guint colour_uses[STYLE_COLOURS];
    guint marker_uses[STYLE_MARKERS];
    guint pair_uses[STYLE_COLOURS][STYLE_MARKERS];
};

static guint salted_hash(const char *name, guint32 salt) {
    const guint64 golden_ratio = 0x9e3779b97f4a7c15;
    guint64 mixed = (g_str_hash(name) ^ ((guint64)salt << 32) ^ salt) * golden_ratio;
    return (guint)(((mixed ^ (mixed >> 32)) * golden_ratio) >> 32);
}

static NameKind kind_of(const char *name) {
    return strchr(name, ':') ? NAME_WITH_OPTIONS : strchr(name, '-') ? NAME_HYPHENATED : NAME_PLAIN;
}

static Style preferred_style(const char *name) {
    return (Style){salted_hash(name, SALTS[kind_of(name)].colour) % STYLE_COLOURS,
                   salted_hash(name, SALTS[kind_of(name)].marker) % STYLE_MARKERS};
}

/* Sharing both colour and marker is worst, then sharing a marker, all that greyscale keeps. */
static guint64 crowding(const Styles *styles, Style style) {
    return (guint64)styles->pair_uses[style.colour][style.marker] << 40 |
           (guint64)styles->marker_uses[style.marker] << 20 | styles->colour_uses[style.colour];
}

static Style least_crowded(const Styles *styles, Style preferred) {
    Style best = preferred;
    for (guint i = 0; i < STYLE_COLOURS * STYLE_MARKERS; i++) {
        Style style = {(preferred.colour + i / STYLE_MARKERS) % STYLE_COLOURS,
                       (preferred.marker + i) % STYLE_MARKERS};
        if (crowding(styles, style) < crowding(styles, best))
            best = style;
    }
    return best;
}

static void assign(Styles *styles, const char *name, Style style) {
    styles->colour_uses[style.colour]++;
    styles->marker_uses[style.marker]++;
    styles->pair_uses[style.colour][style.marker]++;
    g_hash_table_insert(styles->by_name, g_strdup(name), g_memdup2(&style, sizeof style));
}

static int by_name(gconstpointer left, gconstpointer right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Names whose preferred style clashes with nothing get it before any other name is moved. */
static void assign_kind(Styles *styles, const GPtrArray *names, NameKind kind) {
    for (int moving = 0; moving <= 1; moving++) {
        for (guint i = 0; i < names->len; i++) {
            const char *name = names->pdata[i];
            if (kind_of(name) == kind && !g_hash_table_contains(styles->by_name, name) &&
                (moving || crowding(styles, preferred_style(name)) == 0))
                assign(styles, name, least_crowded(styles, preferred_style(name)));
        }
    }
}

Styles *styles_new(const GPtrArray *names) {
    Styles *styles = g_new0(Styles, 1);
    styles->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)names, NULL, NULL);
    g_ptr_array_sort(sorted, by_name);
    for (NameKind kind = 0; kind < NAME_KINDS; kind++)
        assign_kind(styles, sorted, kind);
    return styles;
}

void styles_free(Styles *styles) {
    g_hash_table_unref(styles->by_name);
    g_free(styles);
}

Style styles_get(const Styles *styles, const char *name) {
    const Style *style = g_hash_table_lookup(styles->by_name, name);
    return style ? *style : preferred_style(name);
}

guint32 style_rgb(Style style) {
    return COLOURS[style.colour];
}

int style_gnuplot_point(Style style) {
    return MARKERS[style.marker].point_type;
}

char *style_svg(Style style) {
    return g_strdup_printf("<svg class=\"marker\" viewBox=\"-6 -6 12 12\" color=\"#%06x\">"
                           "<path d=\"%s\" fill=\"%s\"/></svg>",
                           style_rgb(style), MARKERS[style.marker].path,
                           MARKERS[style.marker].filled ? "currentColor" : "none");
}
