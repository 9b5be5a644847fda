# Plots with a row for each series share these parts: the interval, a marker at the value, and the
# value as text. An interval that runs off the axis ends in an arrow. Columns: row, value, low,
# high, text.
colour(row) = pen_colour[int(row)]
intervals = "data skip 1 index p-1 \
    using 2:1:(whisker(3, x_from, x_to)):(whisker(4, x_from, x_to)):(colour($1)) \
    with xerrorbars lc rgb variable lw 0.9 pt -1, \
  for [end = 3 : 4] data skip 1 index p-1 \
    using (arrow_start(end, x_from, x_to)):1:(overrun(column(end), x_from, x_to) - $2):(0): \
      (colour($1)) \
    with vectors head size screen arrow_head, 25 fixed lc rgb variable lw 0.9, "
values = "data skip 1 index p-1 using 2:1:(backing(pen_point[int($1)])) \
    with points pt variable lc rgb 'white' ps marker, \
  data skip 1 index p-1 using 2:1:(pen_point[int($1)]):(colour($1)) \
    with points pt variable lc rgb variable lw 1.1 ps marker, \
  data skip 1 index p-1 using (0.99999 * x_to):1:5 \
    with labels left offset 1, 0 font small textcolor rgb ink"
