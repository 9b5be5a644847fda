# To redraw the SVG, PNG and PDF, run in this folder: gnuplot timeline.gp

set encoding utf8
name = "timeline"
array title_line[2] = ["Pauses over time", 0]
array fixed_line[3] = ["paper, list, 1 thread, count 20000, live 16M, items 40, pin cores, on xeon. The repetition with the median wall time. Of pauses that overlap here,", "the longest is drawn.", 0]

# A scale is linear, signed, log, count, share or percentile.
x_label = "Time"
x_scale = "linear"
x_unit = "s"
y_label = "Pause"
y_scale = "log"
y_unit = "s"

# Sizes in points: the figure, the margins of its grid, and those of each cell.
width = 720.00; height = 465.00; font_size = 9.00; columns = 2; legend_columns = 7
top = 54.9; left = 13.5; bottom = 11.7
cell_top = 18.9; cell_left = 39.6; cell_right = 16.2; cell_bottom = 18.0
png_pixels_per_point = 1.666667; svg_pixels_per_point = 1.333333

# Every array ends in a spare 0.
array legend_label[5] = ["boehm", "gen", "marksweep", "semispace", 0]
array legend_colour[5] = [0x117733, 0x332288, 0x44aa99, 0x88ccee, 0]
array legend_point[5] = [8, 7, 9, 6, 0]
array legend_dash[5] = [1, 1, 1, 1, 0]
array legend_slot[5] = [0, 1, 2, 3, 0]

# A pen draws one row, or one curve in each panel.
array pen_colour[5] = [0x117733, 0x332288, 0x44aa99, 0x88ccee, 0]
array pen_point[5] = [8, 7, 9, 6, 0]
array pen_dash[5] = [1, 1, 1, 1, 0]
array row_label[1] = [0]
array row_variant[1] = [0]

# The panels, and the extent of their data.
array panel_title[5] = ["heap 2.5x", "heap 3x", "heap 4x", "heap 6x", 0]
array detail_line[1] = [0]
array first_detail[6] = [1, 1, 1, 1, 1, 0]
array first_series[6] = [1, 5, 9, 13, 17, 0]
array series_pen[17] = [1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 0]
array x_least[5] = [0.000423573, 0.00026248, 0.000848231, 7.9799e-05, 0]
array x_most[5] = [1.15777659, 0.801762357, 0.540367492, 0.59182154, 0]
array y_least[5] = [1.8939e-05, 1.8954e-05, 3.6611e-05, 2.4317e-05, 0]
array y_most[5] = [0.02213483, 0.01708953, 0.018958143, 0.024774238, 0]

# Draws panel p: a marker for each event, on a stem where its pen is dashed. Columns: x, y.
draw = "plot \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 \
    using 1:(pen_dash[series_pen[s]] > 1 ? $2 : NaN) \
    with impulses lc rgb (pen_colour[series_pen[s]] + 0x70000000) lw 0.5 dt pen_dash[series_pen[s]], \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:2 \
    with points lc rgb pen_colour[series_pen[s]] lw 1 pt pen_point[series_pen[s]] ps 0.65 * marker"

# Ranges and ticks. gnuplot's own ticks crowd a small panel, and round a log range out to decades.
# `room` is how many labels fit along the axis.

is_log(scale) = scale eq 'log' || scale eq 'percentile'
padding(least, most) = (1.0 * most / least)**0.06 * (most < 1.02 * least ? 1.2 : 1)
margin(least, most) = most > least ? 0.07 * (most - least) : 1
range_from(scale, least, most) = scale eq 'signed' ? least - margin(least, most) : \
  scale eq 'log' ? least / padding(least, most) : \
  scale eq 'percentile' ? 1 : scale eq 'count' ? 1 - 0.05 * most : scale eq 'share' ? -0.03 : 0
range_to(scale, least, most) = scale eq 'signed' ? most + margin(least, most) : \
  scale eq 'log' ? most * padding(least, most) : \
  scale eq 'percentile' ? (most < 10 ? 10 : most)**1.04 : scale eq 'share' ? 1.03 : most * 1.05

thousands(v) = floor(log10(v) / 3 + 1e-9)
prefixed(v, k, unit) = sprintf('%g', v / 1e3**k) . \
  (k == 0 ? '' : word('p n µ m . k M G', k + 5)) . unit
superscript(n) = (n > 9 ? superscript(n / 10) : '') . word('⁰ ¹ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹', n % 10 + 1)
power(v, n) = (v < 1.001 * 10.0**n ? '' : sprintf('%g×', v / 10.0**n)) . '10' . superscript(n)
tick_label(v, scale, unit, to) = scale eq 'percentile' ? sprintf('%.12g', 100 - 100.0 / v) : \
  scale eq 'signed' ? sprintf('%g', v + 0.0) : \
  v < 1e-12 ? '0' : unit eq '' && to > 1e10 && v >= 1 ? power(v, floor(log10(v) + 1e-9)) : \
  (unit eq '' && (v < 1e3 || to < 1e4)) || (unit ne '' && v >= 1) || unit eq 'min' || unit eq 'h' ? \
  sprintf('%g', v) . unit : prefixed(v, thousands(v), unit)

# The nth tick: multiples of a round step, 1 2 5 10 ..., or every so many decades.
round_up(m) = m <= 1 ? 1 : m <= 2 ? 2 : m <= 5 ? 5 : 10
round_step(raw) = 10.0**floor(log10(raw)) * round_up(raw / 10.0**floor(log10(raw)))
even_step(scale, from, to, room) = scale eq 'count' && to - from < room ? 1 : \
  round_step((to - from) / room)
even_tick(n, step, from) = (floor(from / step) + n) * step
thirds_tick(n, from) = 10.0**(floor(log10(from)) + n / 3) * word('1 2 5', n % 3 + 1)
decade_tick(n, step, from) = 10.0**((floor(log10(from) / step) + n) * step)
log_tick(n, scale, from, decades, room) = scale eq 'log' && decades * 3 <= room + 1 ? \
  thirds_tick(n, from) : decade_tick(n, ceil(decades / room), from)
tick(n, scale, from, to, room) = !is_log(scale) || to < 6 * from ? \
  even_tick(n, even_step(scale, from, to, is_log(scale) ? room * 0.8 : room), from) : \
  log_tick(n, scale, from, log10(1.0 * to / from), room)

# A long run is ticked in minutes or hours.
tick_unit(scale, unit, to) = unit ne 's' || is_log(scale) || to < 300 ? unit : to < 10800 ? 'min' : 'h'
length_of(unit) = unit eq 'h' ? 3600.0 : unit eq 'min' ? 60.0 : 1.0

tick_item(v, scale, unit, from, to) = v < from || v > to || (scale eq 'count' && v < 1) ? '' : \
  sprintf(',"%s" %.12g', tick_label(v, scale, unit, to), v * length_of(unit))
tick_items(n, scale, unit, from, to, room) = n > room + 4 ? '' : \
  tick_item(tick(n, scale, from, to, room), scale, unit, from, to) . \
  tick_items(n + 1, scale, unit, from, to, room)
ticks(scale, unit, from, to, room) = \
  tick_items(0, scale, unit, from / length_of(unit), to / length_of(unit), room)[2:*] . \
  (scale eq 'percentile' && log10(to) * 1.8 < room ? ',"50" 2' : '')

# An end of an interval, from column c; or the value itself where that is unknown or off the axis.
whisker(c, from, to) = column(strcol(c) eq 'NaN' || column(c) < from || column(c) > to ? 2 : c)
# Where an interval that ends at v leaves the axis, if it does.
overrun(v, from, to) = v > to ? 0.9999 * to : v < from ? 1.0001 * from : NaN

# The commands that set up an axis.
axis(xy, scale, unit, from, to, room) = sprintf('unset logscale %s; set %srange [%.12g:%.12g]; ', \
  xy, xy, from, to) . (is_log(scale) ? sprintf('set logscale %s; ', xy) : '') . \
  sprintf('set %stics (%s)', xy, ticks(scale, tick_unit(scale, unit, to), from, to, room))

# Fonts and colours, and the commands that open the picture of each format.

family = 'sans-serif'
normal = sprintf('%s,%.2f', family, font_size)
small = sprintf('%s,%.2f', family, 0.88 * font_size)
ink = 0x222222; faint = 0x666666; rule = 0xe4e4e4
line = 1.4 * font_size; small_line = 1.2 * font_size; inset = 0.5 * font_size
stroke = font_size / 10

# From points, measured from the top left corner, to screen coordinates.
X(x) = x / width
Y(y) = 1 - y / height

# Each terminal has its own idea of a point; these factors make them agree.
open_svg = "k = svg_pixels_per_point; marker = 0.092 * font_size * k; weight = ' Bold'; \
  set terminal svg size floor(width * k + 0.5), floor(height * k + 0.5) noenhanced font normal \
    fontscale k linewidth k * stroke dashlength k background 'white' rounded"
open_png = "k = png_pixels_per_point; marker = 0.078 * font_size * k; weight = ':Bold'; \
  set terminal pngcairo size floor(width * k + 0.5), floor(height * k + 0.5) noenhanced \
    font normal fontscale 0.75 * k linewidth k * stroke dashlength 2 rounded"
open_pdf = "marker = 0.086 * font_size; weight = ':Bold'; \
  set terminal pdfcairo size width / 72, height / 72 noenhanced \
    font normal fontscale 0.75 linewidth 2 * stroke dashlength 2 rounded"
open_picture(format) = value('open_' . format) . "; set output name . '.' . format; \
  bold = sprintf('%s%s,%.2f', family, weight, font_size); \
  heading = sprintf('%s%s,%.2f', family, weight, 1.12 * font_size)"

# The frame: headings, legend and the grid of panels, once for each format.

data = name . '.csv'
set datafile separator comma
arrow_head = 0.5 * font_size / width

panels = |panel_title| - 1
rows = |row_label| - 1
cell_width = (width - left) / columns
cell_height = (height - top - bottom) / ((panels + columns - 1) / columns)
area_width = cell_width - cell_left - cell_right
area_height = cell_height - cell_top - cell_bottom
area_height = area_height > line ? area_height : line
at_least_2(room) = room > 2 ? room : 2
x_room = at_least_2(area_width / font_size / (x_scale eq 'percentile' ? 3.1 : 3.6))
y_room = at_least_2(area_height / font_size / 1.9)

# Drawn in white first, this keeps a hollow marker clear of the lines that pass behind it.
backing(point) = point > 3 && point % 2 == 0 ? point + 1 : -1

do for [format in 'svg png pdf'] {
  eval open_picture(format)
  set dashtype 2 (4, 4); set dashtype 3 (1, 3); set dashtype 4 (7, 3, 1, 3)
  set dashtype 5 (11, 4); set dashtype 6 (4, 3, 1, 3, 1, 3)
  set multiplot
  unset key
  set border (rows ? 1 : 3) back lc rgb faint lw 0.6
  set tics nomirror out scale 0.35, 0 textcolor rgb ink font small
  set xtics offset 0, 0.35
  set ytics offset 0.5, 0
  set grid xtics ytics back lt 1 lc rgb rule lw 0.5
  set errorbars 0.06 * font_size
  set pointintervalbox 0.001

  y = inset
  do for [i = 1 : |title_line| - 1] {
    set label title_line[i] at screen X(inset), Y(y + line / 2) font heading textcolor rgb ink
    y = y + line
  }
  do for [i = 1 : |fixed_line| - 1] {
    set label fixed_line[i] at screen X(inset), Y(y + small_line / 2) font small textcolor rgb faint
    y = y + small_line
  }
  do for [i = 1 : |legend_label| - 1] {
    at_x = inset + legend_slot[i] % legend_columns * (width - 2 * inset) / legend_columns
    at_y = Y(y + (legend_slot[i] / legend_columns + 0.8) * line)
    set arrow from screen X(at_x), at_y to screen X(at_x + 2.6 * font_size), at_y nohead \
      lc rgb legend_colour[i] lw 1.2 dt legend_dash[i]
    if (legend_point[i] > 0) {
      set label '' at screen X(at_x + 1.3 * font_size), at_y front \
        point pt backing(legend_point[i]) ps marker lc rgb 'white'
      set label '' at screen X(at_x + 1.3 * font_size), at_y front \
        point pt legend_point[i] ps marker lc rgb legend_colour[i] lw 1.1
    }
    set label legend_label[i] at screen X(at_x + 3 * font_size), at_y textcolor rgb ink
  }
  set label x_label at screen X((left + cell_left + width - cell_right) / 2), \
    Y(height - 0.9 * font_size) center textcolor rgb ink
  set label y_label at screen X(0.9 * font_size), Y((top + cell_top + height - bottom - cell_bottom) / 2) \
    center rotate by 90 textcolor rgb ink

  do for [p = 1 : panels] {
    area_x = left + (p - 1) % columns * cell_width + cell_left
    area_y = top + (p - 1) / columns * cell_height + cell_top
    set lmargin at screen X(area_x); set rmargin at screen X(area_x + area_width)
    set tmargin at screen Y(area_y); set bmargin at screen Y(area_y + area_height)

    y = area_y - cell_top + 0.4 * font_size
    if (panel_title[p] ne '') {
      set label panel_title[p] at screen X(area_x), Y(y + line / 2) font bold textcolor rgb ink
      y = y + line
    }
    do for [i = first_detail[p] : first_detail[p+1] - 1] {
      set label detail_line[i] at screen X(area_x), Y(y + small_line / 2) font small \
        textcolor rgb faint
      y = y + small_line
    }

    x_from = range_from(x_scale, x_least[p], x_most[p])
    x_to = range_to(x_scale, x_least[p], x_most[p])
    eval axis('x', x_scale, x_unit, x_from, x_to, x_room)
    if (rows) {
      set yrange [rows + 0.6 : 0.4]
      unset ytics
      do for [i = 1 : rows] {
        if ((p - 1) % columns == 0) {
          set label row_label[i] at screen X(inset), first i textcolor rgb ink
          set label row_variant[i] at screen X(left), first i right font small textcolor rgb faint
        }
        if (i > 1 && row_label[i] ne '' && row_variant[i] ne '') {
          set arrow from graph 0, first i - 0.5 to graph 1, first i - 0.5 nohead back \
            lc rgb rule lw 0.5
        }
      }
    } else {
      y_from = range_from(y_scale, y_least[p], y_most[p])
      y_to = range_to(y_scale, y_least[p], y_most[p])
      eval axis('y', y_scale, y_unit, y_from, y_to, y_room)
    }
    eval draw
    unset label
    unset arrow
  }
  unset multiplot
  unset output
}
