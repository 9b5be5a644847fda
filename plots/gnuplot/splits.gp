# Draws panel p: a bar for each row, filled for the mutator's part and hollow for the collector's.
# Columns: row, total, the mutator's part, the collector's, and the total as text.
colour(row) = pen_colour[int(row)]
draw = "plot \
  data skip 1 index p-1 using 2:1:(x_from):3:($1-0.34):($1+0.34):(colour($1)) \
    with boxxyerror lc rgb variable fill transparent solid 0.45 noborder, \
  data skip 1 index p-1 using 2:1:(x_from):2:($1-0.34):($1+0.34):(colour($1)) \
    with boxxyerror lc rgb variable lw 0.7 fill empty, \
  data skip 1 index p-1 using 2:1:(pen_point[int($1)]):(colour($1)) \
    with points pt variable lc rgb variable lw 1.1 ps marker, \
  data skip 1 index p-1 using (x_edge):1:5 with labels left offset 0.4, 0 font small textcolor rgb ink"
