# Draws panel p: a ratio for each row, about a line at 1.
do for [p = 1 : |panel_title| - 1] {
  x_least[p] = x_least[p] < 0.95 ? x_least[p] : 0.95
  x_most[p] = x_most[p] > 1.05 ? x_most[p] : 1.05
}
draw = "set arrow from 1, graph 0 to 1, graph 1 nohead back lc rgb faint lw 0.9; plot " . \
  intervals . values
