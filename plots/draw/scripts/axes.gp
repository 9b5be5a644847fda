# These functions choose ranges and ticks, since gnuplot's own ticks crowd a small panel and round a
# log range out to decades. `room` is how many labels fit along the axis.

is_log(scale) = scale eq 'log' || scale eq 'percentile'
padding(least, most) = (1.0 * most / least)**0.06 * (most < 1.02 * least ? 1.2 : 1)
margin(least, most) = most > least ? 0.07 * (most - least) : 1
range_from(scale, least, most) = scale eq 'signed' ? least - margin(least, most) : \
  scale eq 'log' ? least / padding(least, most) : \
  scale eq 'percentile' ? 1 : scale eq 'count' ? 1 - 0.05 * most : scale eq 'share' ? -0.03 : 0
range_to(scale, least, most) = scale eq 'signed' ? most + margin(least, most) : \
  scale eq 'log' ? most * padding(least, most) : \
  scale eq 'percentile' ? (most < 10 ? 10 : most)**1.04 : scale eq 'share' ? 1.03 : most * 1.05

thousands(v) = floor(log10(v) / 3 + 1e-9)
prefixed(v, k, unit) = sprintf('%g', v / 1e3**k) . \
  (k == 0 ? '' : word('p n µ m . k M G', k + 5)) . unit
superscript(n) = (n > 9 ? superscript(n / 10) : '') . word('⁰ ¹ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹', n % 10 + 1)
power(v, n) = (v < 1.001 * 10.0**n ? '' : sprintf('%g×', v / 10.0**n)) . '10' . superscript(n)
binary(v, k) = sprintf('%g ', v / 1024.0**k) . word('B KiB MiB GiB', k + 1)
tick_label(v, scale, unit, to) = scale eq 'percentile' ? sprintf('%.12g', 100 - 100.0 / v) : \
  scale eq 'signed' ? sprintf('%g', v + 0.0) : unit eq 'B' ? binary(v, floor(log(v) / log(1024) + 1e-9)) : \
  v < 1e-12 ? '0' : unit eq '' && to > 1e10 && v >= 1 ? power(v, floor(log10(v) + 1e-9)) : \
  (unit eq '' && (v < 1e3 || to < 1e4)) || (unit ne '' && v >= 1) || unit eq 'min' || unit eq 'h' ? \
  sprintf('%g', v) . unit : prefixed(v, thousands(v), unit)

# Ticks are multiples of a round step, or follow 1 2 5 10 ..., or come every so many decades.
round_up(m) = m <= 1 ? 1 : m <= 2 ? 2 : m <= 5 ? 5 : 10
round_step(raw) = 10.0**floor(log10(raw)) * round_up(raw / 10.0**floor(log10(raw)))
even_step(scale, from, to, room) = scale eq 'count' && to - from < room ? 1 : \
  round_step((to - from) / (is_log(scale) ? room * 0.8 : room))
even_tick(n, step, from) = (floor(from / step) + n) * step
thirds_tick(n, from) = 10.0**(floor(log10(from)) + n / 3) * word('1 2 5', n % 3 + 1)
decade_tick(n, step, from) = 10.0**((floor(log10(from) / step) + n) * step)
log_tick(n, scale, from, decades, room) = scale eq 'log' && decades * 3 <= room + 1 ? \
  thirds_tick(n, from) : decade_tick(n, ceil(decades / room), from)
# A log axis has no zero, so it takes even ticks only if their step is within its start.
tick(n, scale, from, to, room) = \
  !is_log(scale) || (to < 6 * from && even_step(scale, from, to, room) <= from) ? \
  even_tick(n, even_step(scale, from, to, room), from) : \
  log_tick(n, scale, from, log10(1.0 * to / from), room)

# A long run is ticked in minutes or hours.
tick_unit(scale, unit, to) = unit ne 's' || is_log(scale) || to < 300 ? unit : to < 10800 ? 'min' : 'h'
length_of(unit) = unit eq 'h' ? 3600.0 : unit eq 'min' ? 60.0 : 1.0

# Sizes are ticked at powers of four, or of a power of four.
size_tick(n, from, to, room) = 4.0**(ceil(log(from) / log(4)) + n * ceil(1.4 * log(to / from) / log(4) / room))

nth_tick(n, scale, unit, from, to, room) = unit eq 'B' ? size_tick(n, from, to, room) : tick(n, scale, from, to, room)

# Ticks are chosen for the range `from` to `to`, and are kept down to `lowest`.
tick_item(v, scale, unit, lowest, to) = v < lowest || v > to || (scale eq 'count' && v < 1) ? '' : \
  sprintf(',"%s" %.12g', tick_label(v, scale, unit, to), v * length_of(unit))
tick_items(n, scale, unit, lowest, from, to, room) = n > room + 4 ? '' : \
  tick_item(nth_tick(n, scale, unit, from, to, room), scale, unit, lowest, to) . \
  tick_items(n + 1, scale, unit, lowest, from, to, room)
ticks(scale, unit, lowest, from, to, room) = \
  tick_items(0, scale, unit, lowest / length_of(unit), from / length_of(unit), to / length_of(unit), room)[2:*] . \
  (scale eq 'percentile' && log10(to) * 1.8 < room ? ',"50" 2' : '')

# An axis that does not start at zero reaches down to a tick, so that the least value can be read off.
tick_below(n, scale, unit, least, from, to, room) = nth_tick(n + 1, scale, unit, from, to, room) > least ? \
  nth_tick(n, scale, unit, from, to, room) : tick_below(n + 1, scale, unit, least, from, to, room)
reach_down(scale, tick, from) = tick >= from || (scale eq 'log' && tick <= 0) ? from : tick - 1e-6 * abs(tick)
ticked_from(scale, unit, least, most, room) = scale ne 'log' && scale ne 'signed' ? range_from(scale, least, most) : \
  reach_down(scale, tick_below(0, scale, unit, least, range_from(scale, least, most), range_to(scale, least, most), room), \
    range_from(scale, least, most))

# Gives an interval's end from column c, or the value itself if that end is unknown or off the axis.
whisker(c, from, to) = column(strcol(c) eq 'NaN' || column(c) < from || column(c) > to ? 2 : c)
# Gives where an interval that ends at v leaves the axis, or NaN if it does not.
overrun(v, from, to) = v > to ? 0.9999 * to : v < from ? 1.0001 * from : NaN
# Gives the start of an arrow to that place, or NaN: gnuplot 6 draws a vector of NaN length.
arrow_start(c, from, to) = column(c) > to || column(c) < from ? column(2) : NaN

# These give the commands that set up an axis: for a range, and for the extent of some data.
axis_down_to(xy, scale, unit, lowest, from, to, room) = sprintf('unset logscale %s; set %srange [%.12g:%.12g]; ', \
  xy, xy, lowest, to) . (is_log(scale) ? sprintf('set logscale %s; ', xy) : '') . \
  sprintf('set %stics (%s)', xy, ticks(scale, tick_unit(scale, unit, to), lowest, from, to, room))
axis(xy, scale, unit, from, to, room) = axis_down_to(xy, scale, unit, from, from, to, room)
ticked_axis(xy, scale, unit, least, most, room) = axis_down_to(xy, scale, unit, ticked_from(scale, unit, least, most, room), \
  range_from(scale, least, most), range_to(scale, least, most), room)
