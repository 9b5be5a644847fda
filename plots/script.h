#pragma once

/* The two sources of a figure: NAME.gp, which draws it, and NAME.csv, which that reads. */

#include "plots/figure.h"

char *script_gnuplot(const Figure *figure, const FigureSize *size);
char *script_data(const Figure *figure);
