# Draws panel p: a marker for each point. Columns: x, y.
draw = "plot for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:2 \
  with points lc rgb pen_colour[series_pen[s]] lw 1.1 pt pen_point[series_pen[s]] ps marker notitle"
