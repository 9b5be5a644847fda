# Draws panel p: medians joined by lines, with their intervals. An interval that runs off the axis
# ends in an arrow. Columns: x, y, low, high.
draw = "plot \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 \
    using 1:2:(whisker(3, y_from, y_to)):(whisker(4, y_from, y_to)) \
    with yerrorbars lc rgb pen_colour[series_pen[s]] lw 0.7 pt -1 notitle, \
  for [end = 3 : 4] for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 \
    using 1:(arrow_start(end, y_from, y_to)):(0):(overrun(column(end), y_from, y_to) - $2) \
    with vectors head size screen arrow_head, 25 fixed lc rgb pen_colour[series_pen[s]] lw 0.7 notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:2 \
    with lines lc rgb pen_colour[series_pen[s]] lw 1.2 dt pen_dash[series_pen[s]] notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:2 \
    with points lc rgb 'white' pt backing(pen_point[series_pen[s]]) ps marker notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:2 \
    with points lc rgb pen_colour[series_pen[s]] lw 1.1 pt pen_point[series_pen[s]] ps marker notitle"
