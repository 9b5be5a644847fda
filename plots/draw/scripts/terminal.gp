# Sets fonts and colours, and defines the commands that open the picture of each format.

family = 'sans-serif'
normal = sprintf('%s,%.2f', family, font_size)
small = sprintf('%s,%.2f', family, 0.88 * font_size)
ink = 0x222222; faint = 0x666666; rule = 0xe4e4e4
line = 1.4 * font_size; small_line = 1.2 * font_size; inset = 0.5 * font_size
stroke = font_size / 10

# These convert points, measured from the top left corner, to screen coordinates.
X(x) = x / width
Y(y) = 1 - y / height

# Each terminal has its own idea of a point; these factors make them agree.
open_svg = "k = svg_pixels_per_point; marker = 0.092 * font_size * k; weight = ' Bold'; \
  set terminal svg size floor(width * k + 0.5), floor(height * k + 0.5) noenhanced font normal \
    fontscale k linewidth k * stroke dashlength k background 'white' rounded"
open_png = "k = png_pixels_per_point; marker = 0.078 * font_size * k; weight = ':Bold'; \
  set terminal pngcairo size floor(width * k + 0.5), floor(height * k + 0.5) noenhanced \
    font normal fontscale 0.75 * k linewidth k * stroke dashlength 2 rounded"
open_pdf = "marker = 0.086 * font_size; weight = ':Bold'; \
  set terminal pdfcairo size width / 72, height / 72 noenhanced \
    font normal fontscale 0.75 linewidth 2 * stroke dashlength 2 rounded"
open_picture(format) = value('open_' . format) . "; set output (exists('picture') ? picture : name) . '.' . format; \
  bold = sprintf('%s%s,%.2f', family, weight, font_size); \
  heading = sprintf('%s%s,%.2f', family, weight, 1.12 * font_size)"
