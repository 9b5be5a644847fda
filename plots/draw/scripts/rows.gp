# Plots with a row for each series share these parts: the interval, a marker at the value, and the
# value as text. An interval that runs off the axis ends in an arrow. Columns: row, value, low,
# high, text. On pages of their own, the rows are drawn one by one, so that the report can tell them apart.
colour(row) = pen_colour[int(row)]
each = "for [s = first_series[p] : (paged ? first_series[p+1] - 1 : first_series[p])] "
own = "data skip 1 index p-1 every ::(s - first_series[p])::(paged ? s - first_series[p] : rows) "
intervals = each . own . "using 2:1:(whisker(3, x_from, x_to)):(whisker(4, x_from, x_to)):(colour($1)) \
    with xerrorbars lc rgb variable lw 0.9 pt -1 notitle, " . \
  "for [end = 3 : 4] " . each . own . \
    "using (arrow_start(end, x_from, x_to)):1:(overrun(column(end), x_from, x_to) - $2):(0):(colour($1)) \
    with vectors head size screen arrow_head, 25 fixed lc rgb variable lw 0.9 notitle, "
values = each . own . "using 2:1:(backing(pen_point[int($1)])) \
    with points pt variable lc rgb 'white' ps marker notitle, " . \
  each . own . "using 2:1:(pen_point[int($1)]):(colour($1)) \
    with points pt variable lc rgb variable lw 1.1 ps marker notitle, " . \
  each . own . "using (0.99999 * x_to):1:5 \
    with labels left offset 1, 0 font small textcolor rgb ink notitle"
if (paged) {
  values = values . ", " . each . own . "using (0.99999 * x_to):1:(row_label[int($1)]) \
      with labels left offset screen X(inset - area_x - area_width), 0 textcolor rgb ink notitle, " . \
    each . own . "using (0.99999 * x_to):1:(row_variant[int($1)]) \
      with labels right offset screen X(left - area_x - area_width), 0 font small textcolor rgb faint notitle"
}
