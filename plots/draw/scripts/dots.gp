# Draws panel p: a dot for each row, since a bar's length means nothing on a logarithmic axis.
draw = "plot " . intervals . values
