# Draws panel p: a bar for each row.
draw = "plot " . each . own . "using 2:1:(x_from):2:($1-0.36):($1+0.36):(colour($1)) \
    with boxxyerror lc rgb variable fill transparent solid 0.3 noborder notitle, " . \
  intervals . values
