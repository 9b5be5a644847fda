#pragma once

/* A figure has two source files: the script NAME.gp, and the data NAME.csv that it reads. */

#include "plots/draw/figure.h"

char *script_gnuplot(const Figure *figure, const FigureSize *size);
char *script_data(const Figure *figure);

/* Appends a line that sets a gnuplot variable to a text. NULL gives an empty text. */
void script_set_text(GString *out, const char *variable, const char *text);
