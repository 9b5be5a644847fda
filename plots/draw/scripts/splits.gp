# Draws panel p: a bar for each row, filled for the mutator's part and hollow for the collector's.
# Those parts stand in columns 3 and 4, in place of an interval.
draw = "plot " . each . own . "using 2:1:(x_from):3:($1-0.34):($1+0.34):(colour($1)) \
    with boxxyerror lc rgb variable fill transparent solid 0.45 noborder notitle, " . \
  each . own . "using 2:1:(x_from):2:($1-0.34):($1+0.34):(colour($1)) \
    with boxxyerror lc rgb variable lw 0.7 fill empty notitle, " . values
