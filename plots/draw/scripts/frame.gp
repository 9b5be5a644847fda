# Draws the headings, the legend and the grid of panels, once for each picture format. If `paged` is
# set, each panel gets a page of its own.

data = name . '.csv'
picture = paged ? name . '.column' : name
set datafile separator comma
arrow_head = 0.5 * font_size / width

panels = |panel_title| - 1
rows = |row_label| - 1
cell_width = (width - left) / columns
cell_height = (height - top - bottom) / (paged ? 1 : (panels + columns - 1) / columns)
area_width = cell_width - cell_left - cell_right
area_height = cell_height - cell_top - cell_bottom
area_height = area_height > line ? area_height : line
at_least_2(room) = room > 2 ? room : 2
x_room = at_least_2(area_width / font_size / (x_scale eq 'percentile' ? 3.1 : 3.6))
y_room = at_least_2(area_height / font_size / 1.9)

# This filled marker is drawn in white first, to hide the lines behind a hollow one.
backing(point) = point > 3 && point % 2 == 0 ? point + 1 : point

# The report finds a series by its place. So on a page of its own, each part of a `draw` command
# must go through all the panel's series, in its innermost loop.

do for [format in (paged ? 'svg pdf' : 'svg png pdf')] for [page = 1 : (paged ? panels : 1)] {
  if (page == 1) { eval open_picture(format) }
  if (paged && format eq 'svg') { set output sprintf('%s.%d.svg', picture, page) }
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
  set label x_label at screen X(paged && rows ? width / 2 : (left + cell_left + width - cell_right) / 2), \
    Y(height - 0.9 * font_size) center textcolor rgb ink
  set label y_label at screen X(0.9 * font_size), Y((top + cell_top + height - bottom - cell_bottom) / 2) \
    center rotate by 90 textcolor rgb ink

  do for [p = page : (paged ? page : panels)] {
    area_x = left + (p - page) % columns * cell_width + cell_left
    area_y = top + (p - page) / columns * cell_height + cell_top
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

    x_to = range_to(x_scale, x_least[p], x_most[p])
    x_from = ticked_from(x_scale, x_unit, x_least[p], x_most[p], x_room)
    eval ticked_axis('x', x_scale, x_unit, x_least[p], x_most[p], x_room)
    if (rows) {
      set yrange [rows + 0.6 : 0.4]
      unset ytics
      do for [i = 1 : rows] {
        if (!paged && (p - 1) % columns == 0) {
          set label row_label[i] at screen X(inset), first i textcolor rgb ink
          set label row_variant[i] at screen X(left), first i right font small textcolor rgb faint
        }
        if (i > 1 && pen_name[i] ne pen_name[i-1] && row_variant[i] ne '') {
          set arrow from graph 0, first i - 0.5 to graph 1, first i - 0.5 nohead back \
            lc rgb rule lw 0.5
        }
      }
    } else {
      y_to = range_to(y_scale, y_least[p], y_most[p])
      y_from = ticked_from(y_scale, y_unit, y_least[p], y_most[p], y_room)
      eval ticked_axis('y', y_scale, y_unit, y_least[p], y_most[p], y_room)
    }
    eval draw
    unset label
    unset arrow
  }
  unset multiplot
  if (page == (paged ? panels : 1)) { unset output }
}
