# Draws panel p: a marker for each event, on a stem where its pen is dashed. Columns: x, y.
draw = "plot \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 \
    using 1:(pen_dash[series_pen[s]] > 1 ? $2 : NaN) \
    with impulses lc rgb (pen_colour[series_pen[s]] + 0x70000000) lw 0.5 dt pen_dash[series_pen[s]] notitle, \
  for [s = first_series[p] : first_series[p+1] - 1] data skip 1 index s-1 using 1:2 \
    with points lc rgb pen_colour[series_pen[s]] lw 1 pt pen_point[series_pen[s]] ps 0.65 * marker notitle"
