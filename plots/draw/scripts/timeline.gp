
# Draws memory, utilisation, and a strip of pauses in which time wraps from row to row. Each data
# row is a point or a box, and names its part in column 1. Memory is in MiB, and time in seconds.

data = name . '.csv'
set datafile separator comma
part(wanted, c) = strcol(1) eq wanted ? column(c) : NaN
array colour[6] = [0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x000000]
kinds = |kind| - 1
key_columns = floor(width / font_size / 11)
key_lines = (kinds + key_columns - 1) / key_columns

left = 5.6 * font_size; right = width - 1.5 * font_size
top = inset + (title_text eq '' ? 0 : 1.2 * line)
room = height - top - 3 * line - 3 * 1.5 * line - key_lines * line
x_room = (right - left) / font_size / 4.5
panel(from, size, words) = sprintf('set tmargin at screen %f; set bmargin at screen %f; ', \
  Y(from + line), Y(from + line + size)) . \
  sprintf('set label %s at screen %f, %f font bold textcolor rgb ink', words, X(inset), \
    Y(from + 0.4 * line))
strip_heading = 'Single pauses: each row goes on from the last'

do for [format in 'svg png pdf'] {
  eval open_picture(format)
  set multiplot
  unset key
  set border 3 front lc rgb faint lw 0.6
  set tics nomirror out scale 0.35, 0 textcolor rgb ink font small
  set xtics offset 0, 0.35
  set ytics offset 0.5, 0
  set grid xtics ytics back lt 1 lc rgb rule lw 0.5
  set lmargin at screen X(left); set rmargin at screen X(right)

  set label title_text at screen X(inset), Y(inset + line / 2) font heading textcolor rgb ink
  eval panel(top, 0.3 * room, 'memory_heading')
  set label 'MiB' at screen X(0.9 * font_size), graph 0.5 center rotate by 90 textcolor rgb ink
  eval axis('x', 'linear', 's', 0, run_s, x_room)
  eval axis('y', 'linear', '', 0, 1.05 * most_mib, 4)
  plot -1 lc rgb 'white' notitle, \
    data skip 1 using (part('active', 2)):(0):2:4:(0):(1.05 * most_mib) \
      with boxxyerror fc rgb 0xf6e7a1 fill solid noborder notitle, \
    data skip 1 using (part('memory', 2)):3 with lines lc rgb 0xd55e00 lw 1.2 title 'Memory'
  unset label

  at = top + 0.3 * room + 2.5 * line
  eval panel(at, 0.25 * room, 'utilization_heading')
  set yrange [-0.03 : 1.05]
  set ytics ('0' 0, '25%%' 0.25, '50%%' 0.5, '75%%' 0.75, '100%%' 1)
  plot target with lines lc rgb 0x0072b2 lw 1.1 dt (4, 4) title 'Target', \
    data skip 1 using (part('utilization', 2)):3 with steps lc rgb 0x009e73 lw 1.1 title 'Utilisation'
  unset label

  at = at + 0.25 * room + 2.5 * line
  eval panel(at, 0.45 * room, 'strip_heading')
  eval axis('x', 'linear', 's', 0, window_s, x_room)
  set yrange [strip_rows : 0]
  unset ytics
  set grid xtics noytics
  do for [row = 0 : strip_rows - 1 : 3] {
    set label sprintf('%.6g s', strip_s + row * window_s) at graph -0.01, first row + 0.5 right \
      font small textcolor rgb ink
  }
  do for [i = 1 : kinds] {
    at_x = inset + (i - 1) % key_columns * width / key_columns
    at_y = Y(height - (key_lines - (i - 1) / key_columns - 0.3) * line)
    set label '' at screen X(at_x + inset), at_y point pt 5 ps marker lc rgb colour[i]
    set label kind[i] at screen X(at_x + 3 * inset), at_y textcolor rgb ink
  }
  plot -1 lc rgb 'white' notitle, for [i = 1 : kinds] data skip 1 \
    using (part(sprintf('pause%d', i), 2)):3:2:4:3:5 \
    with boxxyerror lc rgb colour[i] lw 0.3 fill solid title kind[i]
  unset label
  unset multiplot
  unset output
}
