# Draws panel p: a marker for each series with its note below it, the steps that lead on from some,
# and the level lines. Columns: x, y, y where a marker goes, y of a level line, note.
draw = "plot \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 \
    using 1:(strcol(4) eq 'NaN' ? $2 : NaN) with lines lc rgb faint lw 1 notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:4 \
    with lines lc rgb pen_colour[series_pen[s]] lw 0.8 dt 2 notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 every ::0::0 using 1:3 \
    with points lc rgb 'white' pt backing(pen_point[series_pen[s]]) ps marker notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 every ::0::0 using 1:3 \
    with points lc rgb pen_colour[series_pen[s]] lw 1.1 pt pen_point[series_pen[s]] ps marker notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 every ::0::0 \
    using 1:3:(strcol(5)) with labels offset 0, -0.65 font small textcolor rgb ink notitle"
