#pragma once

#include "plots/draw/figure.h"

/* These are the suffixes of a figure's files, ending with NULL. */
extern const char *const FIGURE_SUFFIXES[];

/* Writes NAME.gp and NAME.csv into `dir`, and runs the first. A failure leaves no pictures. */
bool gnuplot_run(const char *name, const char *script, const char *data, const char *dir,
                 GError **error);

/* Writes each figure's script and data into `dir` and runs gnuplot on them, a figure to a CPU. A
 * figure that fails leaves no pictures and stops no other; the first failure is reported. */
bool gnuplot_draw(const GPtrArray *figures, const FigureSize *size, const char *dir,
                  GError **error);

/* Does as gnuplot_draw(), and also gives each Figure its pages. */
bool gnuplot_draw_pages(const GPtrArray *figures, const FigureSize *size, const char *dir,
                        GError **error);
