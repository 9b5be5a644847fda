#pragma once

/* The two sources of a figure: NAME.gp, which draws it, and NAME.csv, which that reads. */

#include "plots/draw/figure.h"

char *script_gnuplot(const Figure *figure, const FigureSize *size);
char *script_data(const Figure *figure);

/* Appends a line that gives a gnuplot variable a text, or for NULL an empty one. */
void script_set_text(GString *out, const char *variable, const char *text);
