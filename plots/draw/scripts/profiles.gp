# Draws panel p: dense lines with a few markers, shaded down to dotted bounds where there are any.
# Columns: x, y, bound, and y again where a marker goes.
draw = "plot \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 \
    using 1:2:(strcol(3) eq 'NaN' ? $2 : $3) \
    with filledcurves fc rgb pen_colour[series_pen[s]] fill transparent solid 0.1 noborder notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:3 \
    with lines lc rgb pen_colour[series_pen[s]] lw 1.3 dt 3 notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:2 \
    with lines lc rgb pen_colour[series_pen[s]] lw 1.1 dt pen_dash[series_pen[s]] notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:4 \
    with points lc rgb 'white' pt backing(pen_point[series_pen[s]]) ps marker notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:4 \
    with points lc rgb pen_colour[series_pen[s]] lw 1.1 pt pen_point[series_pen[s]] ps marker notitle"
