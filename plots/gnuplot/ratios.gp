# Draws panel p: a ratio for each row with its interval, about a line at 1. Columns: row, ratio,
# low, high, and the ratio as text.
do for [p = 1 : |panel_title| - 1] {
  x_least[p] = x_least[p] < 0.95 ? x_least[p] : 0.95
  x_most[p] = x_most[p] > 1.05 ? x_most[p] : 1.05
}
colour(row) = pen_colour[int(row)]
draw = "set arrow from 1, graph 0 to 1, graph 1 nohead back lc rgb faint lw 0.9; plot \
  data skip 1 index p-1 using 2:1:3:4:(colour($1)) with xerrorbars lc rgb variable lw 0.9 pt -1, \
  data skip 1 index p-1 using 2:1:(pen_point[int($1)]):(colour($1)) \
    with points pt variable lc rgb variable lw 1.1 ps marker, \
  data skip 1 index p-1 using (x_edge):1:5 with labels left offset 0.4, 0 font small textcolor rgb ink"
