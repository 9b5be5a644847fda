#include "plots/draw/figure_size.h"

#include "results/base/text.h"

#include <math.h>

static const double PT_PER_IN = 72, PT_PER_PX = 0.75;
static const double USUAL_WIDTH_PT = 720, USUAL_PNG_DPI = 120, PRINT_DPI = 300;
static const double LEAST_WIDTH_PT = 144, LEAST_HEIGHT_PT = 108, MOST_PIXELS = 8000;
/* The font is 7 points in a paper's column, the least that publishers accept, and 9 if wide. */
static const double COLUMN_FONT_PT = 7, USUAL_FONT_PT = 9, USUAL_FONT_FROM_PT = 560;

/* Pixels are not listed here, since a size in pixels also sets the resolution. */
static const struct {
    const char *name;
    double points;
} LENGTH_UNITS[] = {{"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}, {"pt", 1}};

FigureSize figure_size_default(void) {
    return (FigureSize){.width_pt = USUAL_WIDTH_PT,
                        .font_pt = USUAL_FONT_PT,
                        .png_pixels_per_pt = USUAL_PNG_DPI / PT_PER_IN,
                        .svg_pixels_per_pt = 1 / PT_PER_PX};
}

FigureSize figure_size_of_pages(bool wide) {
    const double column_in = 3.3;
    FigureSize size = figure_size_default();
    size.bare = size.paged = true;
    size.width_pt = wide ? size.width_pt : column_in * PT_PER_IN;
    size.font_pt = wide ? size.font_pt : COLUMN_FONT_PT;
    return size;
}

/* Returns 0 for pixels. */
static double points_per(const char *unit) {
    for (gsize i = 0; i < G_N_ELEMENTS(LENGTH_UNITS); i++)
        if (g_ascii_strcasecmp(unit, LENGTH_UNITS[i].name) == 0)
            return LENGTH_UNITS[i].points;
    return 0;
}

static FigureSize size_in_points(double width_pt, double height_pt) {
    return (FigureSize){width_pt, height_pt, 0, PRINT_DPI / PT_PER_IN, 1 / PT_PER_PX, true, false};
}

/* Past the usual width, more pixels give a sharper figure rather than smaller type. */
static FigureSize size_in_pixels(double width, double height) {
    double pixels_per_pt = fmax(1 / PT_PER_PX, width / USUAL_WIDTH_PT);
    return (FigureSize){width / pixels_per_pt,
                        height / pixels_per_pt,
                        0,
                        pixels_per_pt,
                        pixels_per_pt,
                        false,
                        false};
}

static bool bad_size(GError **error, const char *text, const char *why) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--size: \"%s\" %s (try 3.3inx2.5in, 8.5x6cm, 800x600 in pixels, or a width alone)",
                text, why);
    return false;
}

bool figure_size_parse(const char *text, FigureSize *size, GError **error) {
    *size = figure_size_default();
    if (!text)
        return true;
#define LENGTH "\\s*([0-9]+\\.?[0-9]*|\\.[0-9]+)\\s*(in|cm|mm|pt|px|)\\s*"
    g_autofree char *printable = text_printable(text);
    g_auto(GStrv) parts =
        g_regex_split_simple("^" LENGTH "(?:[x×]" LENGTH ")?$", printable, G_REGEX_CASELESS, 0);
    guint count = g_strv_length(parts);
    if (count < 3)
        return bad_size(error, text, "is not a size");
    bool has_height = count > 4;
    const char *height_unit = has_height && *parts[4] ? parts[4] : parts[2];
    const char *width_unit = *parts[2] ? parts[2] : height_unit;
    double width = g_ascii_strtod(parts[1], NULL), across = points_per(width_unit);
    double height = has_height ? g_ascii_strtod(parts[3], NULL) : 0, down = points_per(height_unit);
    if ((across > 0) != (down > 0))
        return bad_size(error, text, "mixes pixels with a length");
    *size =
        across > 0 ? size_in_points(width * across, height * down) : size_in_pixels(width, height);
    size->font_pt = CLAMP(round(USUAL_FONT_PT * sqrt(size->width_pt / USUAL_FONT_FROM_PT)),
                          COLUMN_FONT_PT, USUAL_FONT_PT);
    if (size->width_pt < LEAST_WIDTH_PT || (has_height && size->height_pt < LEAST_HEIGHT_PT))
        return bad_size(error, text, "is below the limit of 2x1.5in, or 192x144 pixels");
    if (!(fmax(size->width_pt, size->height_pt) * size->png_pixels_per_pt <= MOST_PIXELS))
        return bad_size(error, text, "is above the limit of 8000 pixels, or 26in, a side");
    return true;
}
