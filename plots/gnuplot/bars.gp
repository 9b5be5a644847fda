# Draws panel p: a bar for each row, its marker at the median, and its interval. Columns: row,
# value, low, high, and the value as text.
colour(row) = pen_colour[int(row)]
draw = "plot \
  data skip 1 index p-1 using 2:1:(x_from):2:($1-0.36):($1+0.36):(colour($1)) \
    with boxxyerror lc rgb variable fill transparent solid 0.3 noborder, \
  data skip 1 index p-1 using 2:1:3:4:(colour($1)) with xerrorbars lc rgb variable lw 0.9 pt -1, \
  data skip 1 index p-1 using 2:1:(pen_point[int($1)]):(colour($1)) \
    with points pt variable lc rgb variable lw 1.1 ps marker, \
  data skip 1 index p-1 using (x_edge):1:5 with labels left offset 0.4, 0 font small textcolor rgb ink"
