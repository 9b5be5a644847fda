#include "plots/draw/style.h"

#include <stdbool.h>
#include <string.h>

/* Each has a contrast of 3 or more against white. The last is a grey that no collector gets. In
 * greyscale, and for colour-blind readers, the markers tell collectors apart. */
enum { BLUE, ORANGE, BLACK, GREEN, PURPLE, OLIVE, WINE, TEAL, ROSE, INDIGO };
static const guint32 COLOURS[STYLE_COLOURS + 1] = {0x0066bb, 0xd55e00, 0x000000, 0x117733,
                                                   0xaa4499, 0x8a7a00, 0x882255, 0x009999,
                                                   0xdd5577, 0x332288, 0x777777};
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

/* Styles are assigned in this order, so that a name of an earlier kind keeps its own. */
typedef enum { NAME_USUAL, NAME_OF_A_JVM, NAME_OTHER, NAME_KINDS } NameKind;

/* The collectors that are compared most often have a style of their own, with an index into
 * MARKERS. */
static const struct {
    const char *name;
    Style style;
} USUAL[] = {
    {"gen", {BLUE, 0}},           {"marksweep", {ORANGE, 1}},  {"glibc", {BLACK, 2}},
    {"jemalloc", {GREEN, 3}},     {"mimalloc", {PURPLE, 4}},   {"tcmalloc", {OLIVE, 7}},
    {"boehm", {WINE, 5}},         {"semispace", {TEAL, 6}},    {"markcompact", {ROSE, 8}},
    {"nogc", {INDIGO, 9}},        {"rc-immix", {INDIGO, 10}},  {"immix", {ROSE, 11}},
    {"concurrent", {OLIVE, 12}},  {"jvm-g1", {TEAL, 9}},       {"jvm-zgc", {WINE, 12}},
    {"jvm-parallel", {OLIVE, 6}}, {"jvm-serial", {INDIGO, 5}}, {"jvm-shenandoah", {ROSE, 8}},
};

struct Styles {
    GHashTable *by_name; /* of Style */
    guint colour_uses[STYLE_COLOURS];
    guint marker_uses[STYLE_MARKERS];
    guint pair_uses[STYLE_COLOURS][STYLE_MARKERS];
};

static const Style *usual_style(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(USUAL); i++)
        if (g_str_equal(USUAL[i].name, name) || (g_str_has_prefix(USUAL[i].name, "jvm-") &&
                                                 g_str_equal(USUAL[i].name + strlen("jvm-"), name)))
            return &USUAL[i].style;
    return NULL;
}

static NameKind kind_of(const char *name) {
    return !usual_style(name)               ? NAME_OTHER
           : g_str_has_prefix(name, "jvm-") ? NAME_OF_A_JVM
                                            : NAME_USUAL;
}

static Style preferred_style(const char *name) {
    const guint64 golden_ratio = 0x9e3779b97f4a7c15;
    guint hash = (guint)(g_str_hash(name) * golden_ratio >> 40);
    return usual_style(name) ? *usual_style(name)
                             : (Style){hash % STYLE_COLOURS, hash % STYLE_MARKERS};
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
